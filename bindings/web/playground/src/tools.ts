/** What a press does. A tool takes a ray as the press begins, and may leave it to the camera. */
import type {CastResult, FlinchWorld} from 'flinch-three';
import {MathUtils, Mesh, MeshBasicMaterial, Plane, type Ray, SphereGeometry, SRGBColorSpace, Vector3} from 'three';

import type {Actors} from './actors.js';
import type {Level} from './level.js';

export interface Press {
    /** It is harder for being held. */
    charges: boolean;
    /** It is a click on the scenery, which turns the camera instead if the pointer moves. */
    loose: boolean;
    move?(ray: Ray): void;
    /** `charge` is 0 to 1. */
    release?(ray: Ray, charge: number): void;
    /** Comes however the press ends. */
    end?(): void;
}

export const HINTS = {
    hit: 'Click the character to hit it. Hold for harder.',
    ball: 'Click to throw a ball. Hold for a heavier one.',
    drag: 'Drag a hand, a foot or the head. Pull far to lift.',
    blast: 'Click the floor to set off a blast. Hold for bigger.',
};

export type ToolName = keyof typeof HINTS;

const BLAST_RADIUS = 4.5, FLASH_TIME = 0.35, BALL_SPEED = 14;

export class Tools {
    readonly flash = new Mesh(new SphereGeometry(1, 32, 16),
        new MeshBasicMaterial({transparent: true, depthWrite: false, toneMapped: false}));
    #flashAge = FLASH_TIME;

    constructor(readonly world: FlinchWorld, readonly level: Level, readonly actors: Actors) {
        this.update(0);
    }

    update(dt: number): void {
        const done = (this.#flashAge += dt) / FLASH_TIME;
        this.flash.visible = done < 1;
        this.flash.scale.setScalar(0.2 + 2 * Math.sqrt(done));
        this.flash.material.color.setHSL(0.13 - 0.07 * done, 1, 0.8 - 0.3 * done, SRGBColorSpace);
        this.flash.material.opacity = 0.9 * (1 - done) ** 2;
    }

    hit(ray: Ray): Press | undefined {
        const aimed = this.#skinAlong(ray);
        return aimed && {
            charges: true,
            loose: false,
            release: (last, charge) => {
                // If it has moved from under the pointer meanwhile, the blow lands on the same joint.
                const {character, ...contact} = this.#skinAlong(last) ?? {...aimed, point: undefined, normal: undefined};
                const speed = 0.35 + 4 * charge ** 1.6;
                if (this.world.characters.includes(character)) character.hit({...contact, impulse: speed * character.mass * character.pace});
            },
        };
    }

    ball(): Press {
        return {
            charges: true,
            loose: true,
            release: (ray, charge) => {
                const {hero} = this.actors, distance = (this.#skinAlong(ray) ?? this.level.cast(ray))?.distance ?? 10;
                const from = ray.at(0.7, new Vector3()).add(new Vector3(0, -0.35, 0)), way = ray.at(Math.min(distance, 20), new Vector3()).sub(from);
                const seconds = way.length() / BALL_SPEED;
                way.divideScalar(seconds).y += 9.81 * seconds / 2;
                this.level.throwBall(from, way, hero.mass * hero.pace * MathUtils.lerp(0.06, 0.3, charge));
            },
        };
    }

    drag(ray: Ray): Press | undefined {
        const found = this.#skinAlong(ray);
        if (!found) return undefined;
        const {character, joint, point} = found, plane = new Plane().setFromNormalAndCoplanarPoint(ray.direction, point), target = point.clone();
        const present = (): boolean => this.world.characters.includes(character);
        let lifted = false;
        character.ragdoll.grab(joint, target, {breaks: false});
        return {
            charges: false,
            loose: false,
            move(now) {
                if (!present() || !now.intersectPlane(plane, target)) return;
                target.y = Math.max(target.y, 0.05);
                if (!lifted && target.distanceTo(character.getBone(joint).getWorldPosition(new Vector3())) > 0.4 * character.height) {
                    lifted = true;
                    character.ragdoll.start({speed: 0});
                    character.ragdoll.grab(joint, target, {breaks: false});
                }
                character.ragdoll.pull(joint, target);
            },
            end() {
                if (!present()) return;
                character.ragdoll.letGo();
                if (lifted) character.getUp();
            },
        };
    }

    blast(): Press {
        return {
            charges: true,
            loose: true,
            release: (ray, charge) => {
                const found = this.#skinAlong(ray) ?? this.level.cast(ray), {hero} = this.actors, speed = MathUtils.lerp(4, 9, charge);
                if (!found) return;
                const center = ray.at(found.distance - 0.3, this.flash.position);
                this.world.blast({center, radius: BLAST_RADIUS, impulse: speed * hero.mass * hero.pace, lift: 0.7});
                this.level.scatter(center, BLAST_RADIUS, 1.5 * speed);
                this.#flashAge = 0;
            },
        };
    }

    /** A ray that just misses still counts, since a finger is wide. */
    #skinAlong(ray: Ray): CastResult | undefined {
        const far = this.level.cast(ray)?.distance ?? 100;
        return this.world.cast(ray, {far}) ?? this.world.cast(ray, {far, radius: 0.06});
    }
}
