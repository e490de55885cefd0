import type Jolt from 'jolt-physics';
import {type Object3D, Vector3} from 'three';

import {Arena} from '../core/arena.js';
import {type Callbacks, callbacks} from '../core/callbacks.js';
import {FlinchError} from '../core/error.js';
import {type Address, floats, integerAt, view} from '../core/memory.js';
import type {Party} from '../events.js';
import * as c from '../generated/c.js';
import {Host, type JoltModule, readVector} from './host.js';
import {Prop, type PropOptions} from './props.js';
import {JoltRagdoll} from './ragdoll.js';
import {keyOf, Scenery} from './scenery.js';

/** For a Jolt world that Flinch makes. */
export interface OwnPhysicsOptions {
    /** In m/s², downward. Default 9.81. */
    gravity?: number;
    /** A floor at y = 0. Default true. */
    ground?: boolean;
    /** Of ragdolls, scenery and props together. Default 4,096. */
    maxBodies?: number;
}

/** For the game's own Jolt world, which Flinch neither configures nor destroys. */
export interface GamePhysicsOptions {
    joltInterface: Jolt.JoltInterface;
    /** The object layer of ragdolls and props. All that it collides with is scenery. */
    layer: number;
    /** That of fixed scenery from `add`. Default: the same. */
    fixedLayer?: number;
}

const FIXED = 0, MOVING = 1;

function makeWorld(jolt: JoltModule, {gravity = 9.81, maxBodies = 4096}: OwnPhysicsOptions): Jolt.JoltInterface {
    if (!Number.isFinite(gravity)) throw new FlinchError('not_finite', 'gravity is not finite');
    if (!(Number.isInteger(maxBodies) && maxBodies >= 2 && maxBodies <= 65536))
        throw new FlinchError('out_of_range', 'maxBodies must be a whole number from 2 to 65,536');
    const settings = new jolt.JoltSettings(), pairs = new jolt.ObjectLayerPairFilterTable(2), layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
    for (const layer of [FIXED, MOVING]) {
        const broad = new jolt.BroadPhaseLayer(layer);
        pairs.EnableCollision(layer, MOVING);
        layers.MapObjectToBroadPhaseLayer(layer, broad);
        jolt.destroy(broad);
    }
    settings.mMaxBodies = maxBodies;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
    const world = new jolt.JoltInterface(settings), system = world.GetPhysicsSystem(), tuning = system.GetPhysicsSettings();
    const down = new jolt.Vec3(0, -gravity, 0);
    tuning.mPenetrationSlop = 0.002; // Jolt's 2 cm is a small character's whole arm
    tuning.mLinearCastThreshold = 1; // Jolt's own would cast a hand at walking pace
    system.SetPhysicsSettings(tuning);
    system.SetGravity(down);
    jolt.destroy(down);
    jolt.destroy(settings);
    return world;
}

function addGround(host: Host): void {
    const {jolt} = host, plane = new jolt.Plane(host.vector({x: 0, y: 1, z: 0}), 0);
    const settings = new jolt.BodyCreationSettings(new jolt.PlaneShape(plane, undefined, 1e5), host.point({x: 0, y: 0, z: 0}),
        host.quaternion({x: 0, y: 0, z: 0, w: 1}), jolt.EMotionType_Static, FIXED);
    settings.mFriction = 0.8;
    host.bodies.CreateAndAddBody(settings, jolt.EActivation_DontActivate);
    jolt.destroy(settings);
    jolt.destroy(plane);
}

/** Ragdolls on the `jolt-physics` package, for one FlinchWorld. */
export class JoltPhysics {
    readonly joltInterface: Jolt.JoltInterface;
    readonly #host: Host;
    readonly #scenery: Scenery;
    readonly #owned: boolean;
    readonly #fixedLayer: number;
    readonly #arena = new Arena();
    readonly #props = new Map<bigint, Prop>();
    #slots: (JoltRagdoll | undefined)[] = [];
    #address: Address = 0;
    #disposed = false;

    /** @param jolt What the package's default export gives, once it is awaited. It must be a build with one thread. */
    constructor(jolt: JoltModule, options: OwnPhysicsOptions | GamePhysicsOptions = {}) {
        if (!(jolt as Partial<JoltModule> | undefined)?.JoltInterface)
            throw new FlinchError('bad_argument', 'JoltPhysics needs the loaded module: pass `await initJolt()`');
        const game = 'joltInterface' in options ? options : undefined, own = options as OwnPhysicsOptions;
        if (game && !Number.isInteger(game.layer)) throw new FlinchError('bad_argument', 'the game\'s Jolt needs a layer for ragdolls');
        this.joltInterface = game?.joltInterface ?? makeWorld(jolt, own);
        this.#owned = !game;
        this.#fixedLayer = game ? game.fixedLayer ?? game.layer : FIXED;
        this.#host = new Host(jolt, this.joltInterface, game?.layer ?? MOVING);
        this.#scenery = new Scenery(this.#host);
        if (!game && own.ground !== false) addGround(this.#host);
    }

    /** Makes a body in the shape of an object's meshes, where they are now: scenery, or with a mass a prop. */
    add(object: Object3D, options: PropOptions = {}): Prop {
        this.#assertAlive();
        const prop: Prop = new Prop(this.#host, object, options, options.mass ? this.#host.layer : this.#fixedLayer,
            () => this.#props.delete(keyOf(prop.body)));
        this.#props.set(keyOf(prop.body), prop);
        return prop;
    }

    /** Frees it, with its props. Its world does this for you. */
    dispose(): void {
        if (this.#disposed) return;
        if (this.#slots.length) throw new FlinchError('in_use', 'dispose of the world, which disposes of its physics');
        for (const prop of this.#props.values()) prop.dispose();
        this.#disposed = true;
        this.#host.free();
        if (this.#owned) this.#host.jolt.destroy(this.joltInterface);
        callbacks.delete(this.#address);
        this.#arena.free();
    }

    /** @internal Of its flinch_physics. */
    get address(): Address {
        this.#assertAlive();
        if (this.#address) return this.#address;
        this.#address = this.#arena.take(c.flinch_physics.size);
        c.flinch_web_set_physics(this.#address);
        callbacks.set(this.#address, this.#callbacks());
        return this.#address;
    }

    /** @internal */
    step(seconds: number): void {
        this.joltInterface.Step(seconds, Math.max(Math.ceil(seconds * 60 - 0.01), 1));
    }

    /** @internal */
    showProps(lead: number): void {
        for (const prop of this.#props.values()) prop.show(lead);
    }

    /** @internal */
    party(key: bigint): Party {
        return key ? {prop: this.#props.get(key), bodyId: Number(key - 1n)} : {};
    }

    #assertAlive(): void {
        if (this.#disposed) throw new FlinchError('stale_id', 'the physics has been disposed of');
    }

    #clear(slot: number): void {
        this.#slots[slot]?.free();
        this.#slots[slot] = undefined;
    }

    #callbacks(): Callbacks {
        const scenery = this.#scenery, {system} = this.#host;
        return {
            reserve: count => {
                if (count && this.#slots.length) return c.FLINCH_IN_USE;
                for (const ragdoll of this.#slots) ragdoll?.free();
                this.#slots = Array.from({length: count}, () => undefined);
                return c.FLINCH_OK;
            },
            grow: count => {
                // The game must not run out of bodies for the sake of more ragdolls.
                if (system.GetNumBodies() + c.FLINCH_MAX_BODIES > system.GetMaxBodies() / (this.#owned ? 1.25 : 2)) return c.FLINCH_PHYSICS_FULL;
                this.#slots.length = Math.max(count, this.#slots.length);
                return c.FLINCH_OK;
            },
            build: (slot, bodies, count) => {
                this.#clear(slot);
                const status = (this.#slots[slot] = new JoltRagdoll(this.#host)).build(bodies, count);
                if (status !== c.FLINCH_OK) this.#clear(slot);
                return status;
            },
            clear: slot => {
                this.#clear(slot);
            },
            enter: (slot, states, group) => this.#slots[slot]?.enter(states, group),
            leave: slot => this.#slots[slot]?.leave(),
            control: (slot, controls, seconds) => this.#slots[slot]?.control(controls, seconds),
            write: (slot, states) => this.#slots[slot]?.write(states),
            read: (slot, states) => this.#slots[slot]?.read(states),
            awake: slot => this.#slots[slot]?.awake,
            sleep: slot => this.#slots[slot]?.sleep(),
            gravity: out => readVector(new Vector3(), system.GetGravity()).toArray(floats(), out >>> 2),
            sweep: (query, travel, contact) =>
                scenery.sweep(new c.flinch_physics_query(query), new c.flinch_vec3(travel), new c.flinch_physics_contact(contact)),
            overlaps: query => scenery.overlaps(new c.flinch_physics_query(query)),
            next_mover: (cursor, mover) => {
                const next = scenery.nextMover(integerAt(cursor), new c.flinch_mover(mover));
                if (next) view().setInt32(cursor, next, true);
                return next !== 0;
            },
            sweep_mover: (id, query, travel, contact) =>
                scenery.sweepMover(id, new c.flinch_physics_query(query), new c.flinch_vec3(travel), new c.flinch_physics_contact(contact)),
            push: (id, point, impulse) => {
                scenery.push(id, new c.flinch_dvec3(point), new c.flinch_vec3(impulse));
            },
        };
    }
}
