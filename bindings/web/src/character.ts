import {Group, type Object3D, type Object3DEventMap, Vector3, type Vector3Like} from 'three';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

import {Arena, withArena} from './core/arena.js';
import {FlinchError} from './core/error.js';
import {type Address, addressAt, copyOf, integerAt} from './core/memory.js';
import {BonePose} from './draw/bone_pose.js';
import {Figure} from './draw/figure.js';
import {type CharacterState, type FlinchEventMap, stateName} from './events.js';
import * as c from './generated/c.js';
import {type HitOptions, type HitResult, required, type Tier, tierName, tierNumber, type TierOptions} from './hit.js';
import {vector} from './model/objects.js';
import {Montage, type PlayOptions} from './montage.js';
import {Ragdoll} from './ragdoll.js';
import {FlinchRig, type ModelSource, objectOf, type RigOptions} from './rig.js';
import {Root} from './root.js';
import type {FlinchWorld} from './world.js';

export interface CharacterOptions {
    /** The model's bones are the base pose, so that an AnimationMixer, or any code of yours, animates it. */
    followBones?: boolean;
    /** The collision group of the game's capsule, which the character's bodies then ignore. */
    group?: number;
    /** The bits that it has, for the `mask` of a cast or a blast. Default 1. */
    teams?: number;
    /** Makes its falls its own. */
    seed?: number;
}

export interface ClipOptions {
    rate?: number;
    /** The seconds over which the last base pose gives way. Default 0.2. */
    blend?: number;
    mirror?: boolean;
    /** A clip that is mixed in, cycle for cycle, as a run is with a walk. */
    mix?: {clip: string; weight: number};
}

/** How much a character is worth. */
export interface Detail {
    /** Poses a second; 0, the default, is every frame. */
    poseRate?: number;
    /** The more important get Jolt's bodies when there are too few. */
    importance?: number;
    dents?: boolean;
    /** False: it falls by Flinch's own solver. */
    bodies?: boolean;
    /** Its feet rest on the real ground as it stands or walks. Default false. */
    plantFeet?: boolean;
}

/**
 * A model that reacts. Add it to the scene in the model's place. Its `position`, on the ground between the feet, and its
 * turn about Y are yours to set; Flinch moves them in a stagger, at a get-up and by root motion. A new `scale` resets it.
 */
export class FlinchCharacter extends Group<Object3DEventMap & FlinchEventMap> {
    readonly world: FlinchWorld;
    readonly rig: FlinchRig;
    /** The object that it was made from, or its own clone of the rig's. */
    readonly model: Object3D;
    readonly ragdoll: Ragdoll = new Ragdoll(this);
    /** How fast the game is moving it. A fall inherits this; it does not move the character. */
    readonly velocity = new Vector3();
    /** @internal Its user data in C, which is new each time that it is made there; 0 once it is disposed of. */
    key = 0n;
    readonly #options: CharacterOptions;
    readonly #arena = new Arena();
    readonly #id: c.flinch_character_id;
    readonly #root: Root;
    readonly #figure: Figure;
    readonly #bones: BonePose | undefined;
    readonly #madeScale = new Vector3();
    #following: boolean;
    #clip: [string, ClipOptions] | undefined;
    #detail: Detail = {};

    /** It takes over a model, with its position and its place in the scene. From a rig, it makes a model of its own. */
    constructor(world: FlinchWorld, source: ModelSource | FlinchRig, options: CharacterOptions & RigOptions = {}) {
        super();
        if (required(world, 'a world').members.size >= world.maxCharacters)
            throw new FlinchError('over_limit', `the world has its ${String(world.maxCharacters)} characters: raise maxCharacters`);
        if (!(source instanceof FlinchRig) && objectOf(source).parent instanceof FlinchCharacter)
            throw new FlinchError('in_use', 'the model is already a character: clone() that for another');
        this.world = world;
        this.#options = options;
        this.rig = source instanceof FlinchRig ? source : Object.assign(FlinchRig.from(source, options), {implicit: true});
        this.model = source instanceof FlinchRig ? clone(source.model.template) : objectOf(source);
        this.position.copy(this.model.position);
        try {
            this.scale.setScalar(this.rig.info.likely_scale);
            this.#id = this.#arena.make(c.flinch_character_id);
            this.#root = new Root(this, this.#arena);
            this.#create(this.rig.address, this.#id);
        } catch (error) {
            this.#arena.free();
            if (!(source instanceof FlinchRig)) this.rig.dispose();
            throw error;
        }
        this.model.parent?.add(this);
        this.add(this.model);
        this.model.position.set(0, 0, 0);
        this.#figure = new Figure(this);
        this.#following = options.followBones ?? false;
        this.#bones = this.#following ? new BonePose(this.rig, this.#figure.objects, this.#arena) : undefined;
        this.rig.characters.add(this);
        this.#adopt(this.#id, world.lastKey);
    }

    get state(): CharacterState {
        return stateName(this.#info().state);
    }

    /** Whether the game should be moving it. It is false in a stagger, a fall and a get-up, when a new position teleports it. */
    get movement(): boolean {
        return this.#info().movement;
    }

    get dead(): boolean {
        return this.#info().dead;
    }

    /** In kilograms, at its scale. */
    get mass(): number {
        this.#applyScale();
        return this.#info().mass;
    }

    /** At its scale. */
    get height(): number {
        this.#applyScale();
        return this.#info().height;
    }

    /** What a profile's speeds are multiplied by for a body of its size: 1 for a person. */
    get pace(): number {
        this.#applyScale();
        return this.#info().pace;
    }

    /** Dents the skin, and flinches, staggers or falls, by the impulse over its mass. Hits add up, and wear off. */
    hit(options: HitOptions): HitResult {
        return this.command((world, id, arena) => {
            const def = c.flinch_default_hit_def(arena.make(c.flinch_hit_def)), result = arena.make(c.flinch_hit_result);
            def.direction = required(options.direction, 'direction');
            def.impulse = required(options.impulse, 'impulse');
            def.point = options.point ?? def.point;
            def.normal = options.normal ?? def.normal;
            def.joint = options.joint === undefined ? def.joint : this.rig.find('joint', options.joint);
            def.montage = options.montage === undefined ? def.montage : this.rig.find('montage', options.montage);
            def.tier = tierNumber(options.tier, def.tier);
            def.max_tier = tierNumber(options.maxTier, def.max_tier);
            def.radius = options.radius ?? def.radius;
            def.hit_stop = options.hitStop ?? def.hit_stop;
            def.dent = options.dent ?? def.dent;
            def.animation = options.animation ?? def.animation;
            def.physics = options.physics ?? def.physics;
            this.world.check(c.flinch_hit(world, id, def, result));
            const {tier, joint, point, normal, dented} = result;
            return {tier: tierName(tier), joint: this.rig.joints[joint], point: vector(point), normal: vector(normal), dented};
        });
    }

    /** A shove or a gust, in m/s: it has the tiers of a hit, and no contact. */
    push(velocity: Vector3Like, {tier, maxTier}: TierOptions = {}): Tier {
        return this.command((world, id, arena) => {
            const def = c.flinch_default_push_def(arena.make(c.flinch_push_def)), result = arena.take(4);
            def.velocity = required(velocity, 'velocity');
            def.tier = tierNumber(tier, def.tier);
            def.max_tier = tierNumber(maxTier, def.max_tier);
            this.world.check(c.flinch_push(world, id, def, result));
            return tierName(integerAt(result));
        });
    }

    /** Loops one of the rig's clips as the base pose. With `null`, one that has `followBones` follows them again. */
    setClip(name: string | null, options: ClipOptions = {}): void {
        if (name === null && !this.#bones) throw new FlinchError('wrong_state', 'the character was not made with followBones');
        if (name !== null) this.run((world, id, arena) => {
            const def = c.flinch_default_base_def(arena.make(c.flinch_base_def), this.rig.find('clip', name));
            def.rate = options.rate ?? def.rate;
            def.blend = options.blend ?? def.blend;
            def.mirror = options.mirror ?? def.mirror;
            def.second_clip = options.mix ? this.rig.find('clip', options.mix.clip) : def.second_clip;
            def.second_weight = options.mix?.weight ?? def.second_weight;
            return c.flinch_character_set_base(world, id, def);
        });
        this.#following = name === null;
        this.#clip = name === null ? undefined : [name, options];
    }

    /** Plays a montage, or any clip once, over the base pose. */
    play(name: string, options: PlayOptions = {}): Montage {
        return new Montage(this, name, options);
    }

    /** Sets where the warp windows of that name take the root; `null` clears it. */
    setWarp(name: string, target: {position: Vector3Like; heading?: number} | null): void {
        this.run((world, id, arena) => {
            const root = c.flinch_default_root(arena.make(c.flinch_root));
            root.position = target?.position ?? root.position;
            root.heading = target?.heading ?? this.#root.heading;
            return c.flinch_character_set_warp(world, id, arena.text(name), target ? root : 0);
        });
    }

    /** What is left out goes back to its default. */
    setDetail(detail: Detail): void {
        this.run((world, id, arena) => {
            const def = c.flinch_default_detail(arena.make(c.flinch_detail));
            def.pose_rate = detail.poseRate ?? def.pose_rate;
            def.importance = detail.importance ?? def.importance;
            def.dents = detail.dents ?? def.dents;
            def.bodies = detail.bodies ?? def.bodies;
            def.plant_feet = detail.plantFeet ?? def.plant_feet;
            return c.flinch_character_set_detail(world, id, def);
        });
        this.#detail = {...detail};
    }

    /** One that is down gets up once it has settled and there is room. It does so unasked, unless its profile says not to. */
    getUp(): void {
        this.run(c.flinch_get_up);
    }

    /** It goes slack and stays down until `reset`, after the first half of a `montage` if it is given one. */
    kill({montage}: {montage?: string} = {}): void {
        this.run((world, id, arena) => {
            const def = c.flinch_default_kill_def(arena.make(c.flinch_kill_def));
            def.montage = montage === undefined ? def.montage : this.rig.find('montage', montage);
            return c.flinch_kill(world, id, def);
        });
    }

    /** Stands it up at its position, alive, with no montages or dents. */
    reset(): void {
        this.#applyScale();
        this.world.check(c.flinch_character_reset(this.world.address, this.handle, this.#root.take()));
    }

    /** The object of a joint or a role. Its world matrix is the pose as shown, and what you add to it follows that. */
    getBone(joint: string): Object3D {
        return this.#figure.objects[this.rig.find('joint', joint)] ?? this.model;
    }

    /** A snapshot, for a save game or a late joiner. The C library reads it too. */
    save(): Uint8Array {
        return this.command((world, id, arena) => {
            const size = arena.take(4);
            this.world.check(c.flinch_character_save(world, id, 0, 0, size));
            const buffer = arena.take(addressAt(size));
            this.world.check(c.flinch_character_save(world, id, buffer, addressAt(size), size));
            return new Uint8Array(copyOf(buffer, addressAt(size)));
        });
    }

    load(snapshot: Uint8Array): void {
        this.run((world, id, arena) => c.flinch_character_load(world, id, arena.copy(snapshot), snapshot.length));
        this.afterFrame();
    }

    /** Another character of the same rig and options, standing in the same place. */
    override clone(): this {
        const twin = new FlinchCharacter(this.world, this.rig, {...this.#options, seed: 0});
        twin.position.copy(this.position);
        twin.quaternion.copy(this.quaternion);
        twin.scale.copy(this.scale);
        return twin as this;
    }

    /** Frees it and takes it out of the scene. Its model is three.js's again; the geometry and materials that you loaded stay yours. */
    override dispose(): void {
        if (!this.key) return;
        this.world.check(c.flinch_character_destroy(this.world.address, this.#id));
        this.world.members.delete(this.key);
        this.key = 0n;
        this.#figure.release();
        this.#arena.free();
        this.remove(this.model).removeFromParent();
        this.rig.characters.delete(this);
        if (this.rig.implicit && !this.rig.characters.size) this.rig.dispose();
        super.dispose();
    }

    /** It does not walk the model, which is most of three.js's cost for a character. */
    override updateMatrixWorld(): void {
        this.updateWorldMatrix(false, false, true);
        if (this.key) this.#figure.updateAttachments();
    }

    /** @internal */
    get handle(): c.flinch_character_id {
        if (!this.key) throw new FlinchError('stale_id', 'the character has been disposed of');
        return this.#id;
    }

    /** @internal */
    command<T>(give: (world: Address, id: c.flinch_character_id, arena: Arena) => T): T {
        this.sendRoot();
        return withArena(arena => give(this.world.address, this.#id, arena));
    }

    /** @internal For a command that gives only a status. */
    run(give: (world: Address, id: c.flinch_character_id, arena: Arena) => number): void {
        this.world.check(this.command(give));
    }

    /** @internal Tells C what the game has done to the object. */
    sendRoot(): void {
        const id = this.handle;
        this.#applyScale();
        if (this.#root.changed) this.world.check(c.flinch_character_set_root(this.world.address, id, this.#root.take()));
    }

    /** @internal */
    beforeFrame(): void {
        this.sendRoot();
        if (this.#following && this.#bones)
            this.world.check(c.flinch_character_set_pose(this.world.address, this.#id, this.#bones.read(), this.rig.joints.length));
    }

    /** @internal */
    afterFrame(): void {
        this.#root.follow(this.#info().root);
    }

    /** @internal Makes it again in C, on a rig of the same model. Nothing changes until `commit`. */
    prepareMove(rig: Address, carryOn = true): {commit(): void; cancel(): void} {
        const snapshot = carryOn ? this.save() : undefined, arena = new Arena(), id = arena.make(c.flinch_character_id), {world} = this;
        const drop = (dropped: c.flinch_character_id): void => {
            if (dropped.generation) world.check(c.flinch_character_destroy(world.address, dropped));
        };
        const cancel = (): void => {
            drop(id);
            arena.free();
        };
        try {
            this.#create(rig, id);
            if (snapshot) world.check(c.flinch_character_load(world.address, id, arena.copy(snapshot), snapshot.length));
        } catch (error) {
            cancel();
            throw error;
        }
        const key = world.lastKey;
        const commit = (): void => {
            drop(this.#id);
            this.#adopt(id, key);
            arena.free();
            this.setDetail(this.#detail);
            if (this.#clip && !snapshot) this.setClip(this.#clip[0], {...this.#clip[1], blend: 0});
        };
        return {commit, cancel};
    }

    #applyScale(): void {
        if (this.key && !this.scale.equals(this.#madeScale)) this.prepareMove(this.rig.address, false).commit();
    }

    #create(rig: Address, id: c.flinch_character_id): void {
        withArena(arena => {
            const def = c.flinch_default_character_def(arena.make(c.flinch_character_def), rig), options = this.#options;
            def.position = this.position;
            def.heading = this.#root.heading;
            def.scale = this.scale;
            def.own_pose = options.followBones ?? false;
            def.group = options.group ?? def.group;
            def.layers = options.teams ?? def.layers;
            def.seed = options.seed ?? def.seed;
            def.user_data = ++this.world.lastKey;
            this.world.check(c.flinch_character_create(this.world.address, def, id));
        });
    }

    #adopt({index, generation}: c.flinch_character_id, key: bigint): void {
        this.#id.index = index;
        this.#id.generation = generation;
        this.world.members.delete(this.key);
        this.world.members.set(this.key = key, this);
        this.#madeScale.copy(this.scale);
        this.#figure.joints = withArena(arena => c.flinch_character_draw_data(arena.make(c.flinch_draw_data), this.world.address, this.#id).joints);
    }

    #info(): c.flinch_character_info {
        const {info} = this.world;
        this.world.check(c.flinch_character_query(this.world.address, this.handle, info));
        return info;
    }
}
