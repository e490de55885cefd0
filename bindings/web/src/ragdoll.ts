import type {Vector3Like} from 'three';

import type {FlinchCharacter} from './character.js';
import type {Arena} from './core/arena.js';
import * as c from './generated/c.js';
import {required} from './hit.js';

export interface RecoverOptions {
    /** The bodies from this joint down. Default: all. */
    below?: string;
    /** Of the blend: at 5, the default, it takes 0.92 s, and at 0 no time. */
    speed?: number;
}

export interface RagdollOptions extends RecoverOptions {
    /** 0 shows animation and 1, the default, physics. */
    weight?: number;
    /** Of the drive toward the animated pose: 0, the default, is limp, and 1 is firm. */
    strength?: number;
}

export interface GrabOptions {
    /** The most that it pulls with, in newtons. Default: three times the character's weight. */
    strength?: number;
    /** It breaks, with `grab_broke`, when the body gets away. Default true. */
    breaks?: boolean;
}

/** A character's bodies. */
export class Ragdoll {
    readonly #character: FlinchCharacter;

    /** @internal */
    constructor(character: FlinchCharacter) {
        this.#character = character;
    }

    /** Simulates some or all of the bodies, until `recover` or a get-up. */
    start({below, weight, speed, strength}: RagdollOptions = {}): void {
        this.#character.run((world, id, arena) => {
            const def = c.flinch_default_ragdoll_def(arena.make(c.flinch_ragdoll_def));
            this.#select(def.bodies, below);
            def.weight = weight ?? def.weight;
            def.speed = speed ?? def.speed;
            def.drive.strength = strength ?? def.drive.strength;
            return c.flinch_ragdoll_start(world, id, def);
        });
    }

    /** Fades the bodies back to the animation. */
    recover({below, speed = 5}: RecoverOptions = {}): void {
        this.#character.run((world, id, arena) => c.flinch_ragdoll_recover(world, id, this.#select(arena.make(c.flinch_selection), below), speed));
    }

    /** Drags the body that carries a joint toward a point, gently or with the strength of a grab, until `letGo`. */
    pull(joint: string, target: Vector3Like): void {
        this.#character.run((world, id, arena) => c.flinch_ragdoll_pull(world, id, this.#character.rig.find('joint', joint), point(arena, target)));
    }

    /** Holds that body at a point, with a strength that can bear the character's weight. */
    grab(joint: string, target: Vector3Like, {strength, breaks}: GrabOptions = {}): void {
        this.#character.run((world, id, arena) => {
            const def = c.flinch_default_grab_def(arena.make(c.flinch_grab_def), this.#character.rig.find('joint', joint), point(arena, target));
            def.strength = strength ?? def.strength;
            def.breaks = breaks ?? def.breaks;
            return c.flinch_ragdoll_grab(world, id, def);
        });
    }

    letGo(): void {
        this.#character.run(c.flinch_ragdoll_let_go);
    }

    #select(selection: c.flinch_selection, below: string | undefined): c.flinch_selection {
        return below === undefined ? c.flinch_all_bodies(selection) : c.flinch_bodies_below(selection, this.#character.rig.find('joint', below), true);
    }
}

function point(arena: Arena, target: Vector3Like): c.flinch_dvec3 {
    const {x, y, z} = required(target, 'target');
    return Object.assign(arena.make(c.flinch_dvec3), {x, y, z});
}
