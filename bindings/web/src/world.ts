import {EventDispatcher, type Vector3, type Vector3Like} from 'three';

import type {FlinchCharacter} from './character.js';
import {Arena, withArena} from './core/arena.js';
import {callbacks} from './core/callbacks.js';
import {check, FlinchError} from './core/error.js';
import {type Address, addressAt, integerAt, items} from './core/memory.js';
import {type AnyEvent, type FlinchEventMap, type Party, readEvent} from './events.js';
import * as c from './generated/c.js';
import {type BlastOptions, type CastOptions, type CastResult, required, type Tier, tierName, tierNumber} from './hit.js';
import type {JoltPhysics} from './jolt/physics.js';
import {loadFlinch} from './load.js';
import {vector} from './model/objects.js';

/** Something that moves is about to hit a character who is upright. `impulse` and `maxTier` may be changed. */
export interface Collision {
    readonly character: FlinchCharacter;
    readonly by: Party;
    readonly point: Vector3;
    readonly speed: number;
    impulse: number;
    maxTier: Tier;
}

export interface WorldOptions {
    /** The world takes it over, and disposes of it. With none, characters fall on level ground at their own feet. */
    physics?: JoltPhysics;
    /** Default 256. */
    maxCharacters?: number;
    /** In Jolt at once; any more fall by Flinch's own solver. Default: as many as Jolt has room for. */
    maxRagdolls?: number;
    /** Of physics, in seconds. Default 1/60. */
    tick?: number;
    /** A body below this height is out of the world. Default -1,000. */
    floorLimit?: number;
    /** Sees each collision first. Return `false` to refuse the hit. */
    onCollision?: (collision: Collision) => boolean | undefined;
}

/** Characters, and their frame. Its space is that of the characters' parent: metres, with Y up. */
export class FlinchWorld extends EventDispatcher<FlinchEventMap> {
    readonly physics: JoltPhysics | undefined;
    /** @internal By the key that is their user data in C. */
    readonly members = new Map<bigint, FlinchCharacter>();
    /** @internal */ readonly maxCharacters: number;
    /** @internal Room for any character's. */ readonly info: c.flinch_character_info;
    /** @internal */ lastKey = 0n;
    readonly #arena = new Arena();
    readonly #tick: number;
    #address: Address;
    #user: Address;
    #timeScale = 1;
    /** How far physics has run past the frame's time. */
    #lead = 0;
    #updating = false;
    /** What a callback threw while C was running. */
    #thrown: unknown[] = [];

    /** Loads Flinch, if it is not loaded yet, and makes a world. */
    static async create(options: WorldOptions = {}): Promise<FlinchWorld> {
        await loadFlinch();
        return new FlinchWorld(options);
    }

    private constructor({physics, maxCharacters = 256, maxRagdolls, tick, floorLimit, onCollision}: WorldOptions) {
        super();
        const arena = this.#arena;
        try {
            if (!(Number.isInteger(maxCharacters) && maxCharacters >= 1 && maxCharacters <= 2 ** 19))
                throw new FlinchError('out_of_range', 'maxCharacters must be a whole number from 1 to 524,288');
            const def = c.flinch_default_world_def(arena.make(c.flinch_world_def)), made = arena.take(4), error = arena.make(c.flinch_error);
            this.info = arena.make(c.flinch_character_info);
            def.max_characters = 2 * maxCharacters; // a new profile makes each one again before it drops the old
            def.max_ragdolls = maxRagdolls ?? def.max_ragdolls;
            def.max_joints = 1024;
            def.floor_limit = floorLimit ?? def.floor_limit;
            def.tick = this.#tick = tick ?? def.tick;
            def.user = this.#user = def.address;
            def.physics = physics?.address ?? 0;
            if (onCollision) c.flinch_web_set_on_collision(def);
            check(c.flinch_world_create(def, made, error), error);
            this.#address = addressAt(made);
        } catch (error) {
            arena.free();
            throw error;
        }
        this.physics = physics;
        this.maxCharacters = maxCharacters;
        if (onCollision) callbacks.set(this.#user, {on_collision: (collision, hit) => this.#ask(onCollision, collision, hit)});
    }

    /** @internal */
    get address(): Address {
        if (!this.#address) throw new FlinchError('stale_id', 'the world has been disposed of');
        return this.#address;
    }

    get characters(): FlinchCharacter[] {
        return [...this.members.values()];
    }

    /** The sum of its steps, each times the time scale. */
    get time(): number {
        return c.flinch_world_time(this.address);
    }

    /** Below 1 is slow motion, and 0 is hit-stop for everyone. */
    get timeScale(): number {
        return this.#timeScale;
    }

    set timeScale(scale: number) {
        this.check(c.flinch_world_set_time_scale(this.address, scale));
        this.#timeScale = scale;
    }

    /**
     * Runs a frame of `dt` real seconds, and then dispatches its events. Call it after any AnimationMixer, and before rendering.
     * @param step Steps the game's own Jolt world, in place of Flinch. It is called for each tick that is due.
     */
    update(dt: number, step?: (seconds: number) => void): void {
        const world = this.address, began = this.time;
        if (this.#updating) throw new FlinchError('wrong_state', 'the world is already in an update');
        for (const character of this.members.values()) character.beforeFrame();
        this.check(c.flinch_world_before_physics(world, dt));
        this.#updating = true;
        for (; c.flinch_world_tick_due(world); this.#lead += this.#tick) {
            this.check(c.flinch_world_begin_tick(world, this.#tick));
            this.#guard(() => {
                if (step) step(this.#tick);
                else this.physics?.step(this.#tick);
            });
            this.check(c.flinch_world_end_tick(world));
        }
        this.#updating = false;
        this.check(c.flinch_world_after_physics(world));
        this.#lead = Math.min(Math.max(this.#lead - (this.time - began), 0), this.#tick);
        this.physics?.showProps(this.#lead);
        for (const character of this.members.values()) character.afterFrame();
        for (const event of this.#events()) {
            this.#guard(() => {
                event.character.dispatchEvent(event);
            });
            this.#guard(() => {
                this.dispatchEvent(event);
            });
        }
        const thrown = this.#thrown.splice(0);
        if (thrown.length) throw thrown[0];
    }

    /** Finds the first skin along a ray, as last shown. Scenery is not tried. */
    cast(ray: {origin: Vector3Like; direction: Vector3Like}, {far = 1000, radius = 0, ignore, mask = 0}: CastOptions = {}): CastResult | undefined {
        return withArena(arena => {
            const def = c.flinch_default_cast_def(arena.make(c.flinch_cast_def), arena.make(c.flinch_dvec3), arena.make(c.flinch_vec3));
            const found = arena.make(c.flinch_cast_result);
            def.origin = required(ray.origin, 'origin');
            def.motion = vector(required(ray.direction, 'direction')).setLength(far);
            def.radius = radius;
            def.mask = mask;
            if (ignore) def.ignore = ignore.handle;
            this.check(c.flinch_cast(this.address, def, found));
            const character = found.found ? this.members.get(found.user_data) : undefined;
            return character && {
                character, point: vector(found.point), normal: vector(found.normal), direction: vector(found.direction),
                joint: character.rig.joints[found.joint], distance: found.fraction * far,
            };
        });
    }

    /** Hits every character in reach, away from the centre, and counts them. */
    blast({center, radius, impulse, lift, occluded, maxTier, ignore, mask = 0}: BlastOptions): number {
        for (const character of this.members.values()) character.sendRoot();
        return withArena(arena => {
            const def = c.flinch_default_blast_def(arena.make(c.flinch_blast_def)), count = arena.take(4);
            def.center = required(center, 'center');
            def.radius = radius;
            def.impulse = impulse;
            def.lift = lift ?? def.lift;
            def.occluded = occluded ?? def.occluded;
            def.max_tier = tierNumber(maxTier, def.max_tier);
            def.mask = mask;
            if (ignore) def.ignore = ignore.handle;
            this.check(c.flinch_blast(this.address, def, count));
            return integerAt(count);
        });
    }

    /** Frees it, with its characters and its physics. */
    dispose(): void {
        if (!this.#address) return;
        if (this.#updating) throw new FlinchError('wrong_state', 'a world cannot be disposed of during its physics');
        for (const character of this.characters) character.dispose();
        c.flinch_world_destroy(this.#address);
        callbacks.delete(this.#user);
        this.#address = this.#user = 0;
        this.#arena.free();
        this.physics?.dispose();
    }

    /** @internal */
    check(status: number): void {
        if (status !== c.FLINCH_OK) check(status, new c.flinch_error(c.flinch_world_error(this.address)));
    }

    /** @internal */
    party({character, user_data}: c.flinch_party): Party {
        if (character.generation) return {character: this.members.get(user_data)};
        return this.physics?.party(user_data) ?? {};
    }

    /** The frame is finished before a callback's exception goes on. */
    #guard(callback: () => void): void {
        try {
            callback();
        } catch (error) {
            this.#thrown.push(error);
        }
    }

    #ask(onCollision: NonNullable<WorldOptions['onCollision']>, collisionAddress: Address, hitAddress: Address): boolean {
        const {struck, by, speed} = new c.flinch_collision(collisionAddress), hit = new c.flinch_hit_def(hitAddress);
        const character = this.members.get(struck.user_data);
        let allowed = true;
        if (character) this.#guard(() => {
            const collision = {character, by: this.party(by), point: vector(hit.point), speed, impulse: hit.impulse, maxTier: tierName(hit.max_tier)};
            allowed = onCollision(collision) !== false;
            hit.impulse = collision.impulse;
            hit.max_tier = tierNumber(collision.maxTier, hit.max_tier);
        });
        return allowed;
    }

    #events(): AnyEvent[] {
        return withArena(arena => {
            const {events, count} = c.flinch_world_events(arena.make(c.flinch_events), this.address);
            return items(c.flinch_event, events, count).flatMap(event => {
                const character = this.members.get(event.user_data);
                return character ? [readEvent(this, character, event)] : [];
            });
        });
    }
}
