import {type AnimationClip, Matrix4, type Object3D, type Vector3} from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

import type {FlinchCharacter} from './character.js';
import {withArena} from './core/arena.js';
import {check, FlinchError} from './core/error.js';
import {type Address, addressAt, items, textAt} from './core/memory.js';
import {Skins} from './draw/skins.js';
import * as c from './generated/c.js';
import type {Profile} from './generated/profile.js';
import {assertCanRig, loadFlinch} from './load.js';
import {mannequinModel, modelFromCooked} from './model/from_core.js';
import {modelFromScene} from './model/from_scene.js';
import {readFacts} from './model/gltf.js';
import type {Model} from './model/model.js';
import {readMatrix, vector} from './model/objects.js';
import {profileFromC, profileToC} from './model/profile.js';
import {describeMontage, type MontageInfo} from './montage.js';

/** What a loader returns: an object with all its bones and meshes below it, or a whole glTF, which brings its clips and a VRM's roles. */
export type ModelSource = Object3D | Pick<GLTF, 'scene' | 'animations' | 'parser'>;

export interface RigOptions {
    /** For Flinch to play. Default: the source's `animations`. */
    clips?: readonly AnimationClip[];
    /** What the rig is told, in place of what it would derive. */
    profile?: Profile;
}

/** @internal */
export function objectOf(source: ModelSource): Object3D {
    const object: unknown = (source as Partial<GLTF> | undefined)?.scene ?? source;
    if (!(object instanceof Object && 'isObject3D' in object))
        throw new FlinchError('bad_argument', 'a character is made from an Object3D, a glTF or a FlinchRig');
    return object as Object3D;
}

function createRig(model: c.flinch_model, profile: Profile | undefined): Address {
    if (model.rig && profile === undefined) return model.rig;
    assertCanRig();
    return withArena(arena => {
        const def = c.flinch_default_rig_def(arena.make(c.flinch_rig_def), model), made = arena.take(4), error = arena.make(c.flinch_error);
        def.profile = profileToC(arena, profile);
        check(c.flinch_rig_create(def, made, error), error);
        return addressAt(made);
    });
}

/** A model made ready to react. Any number of characters, in any worlds, share one. */
export class FlinchRig {
    /** The names of the joints, as the file has them. */
    readonly joints: readonly string[];
    /** @internal */ readonly model: Model;
    /** @internal */ readonly skins: Skins;
    /** @internal */ readonly characters = new Set<FlinchCharacter>();
    /** @internal It goes with the last of its characters. */ implicit = false;
    #address: Address;

    private constructor(model: Model, profile: Profile | undefined) {
        try {
            this.#address = createRig(model.data, profile);
        } catch (error) {
            model.free();
            throw error;
        }
        const {names, joint_count} = new c.flinch_skeleton_def(c.flinch_skeleton_data(model.data.skeleton));
        this.joints = Array.from({length: joint_count}, (_, joint) => textAt(addressAt(names, joint)));
        this.model = model;
        const hips = c.flinch_skeleton_rest_matrices(model.data.skeleton) + this.hips * c.flinch_mat3x4.size;
        this.skins = new Skins(model, readMatrix(hips, new Matrix4()));
    }

    /** Derives bodies, regions and reactions from a model, which it leaves as it is. The model's position is left out. */
    static from(source: ModelSource, {clips, profile}: RigOptions = {}): FlinchRig {
        assertCanRig();
        const object = objectOf(source);
        const facts = 'parser' in source ? readFacts(source) : {names: new Map<Object3D, string>(), roles: []};
        return new FlinchRig(modelFromScene(object, clips ?? source.animations, facts, profile), profile);
    }

    /** Loads what `flinch cook` wrote. A `profile` takes the place of the cooked one. */
    static async fromCooked(bytes: ArrayBuffer | ArrayBufferView, {profile}: Pick<RigOptions, 'profile'> = {}): Promise<FlinchRig> {
        await loadFlinch();
        return new FlinchRig(await modelFromCooked(bytes), profile);
    }

    /** The built-in figure, 1.8 m tall: with over 15,000 vertices, or about 2,000 if it is `coarse`. */
    static mannequin({profile, coarse = false}: Pick<RigOptions, 'profile'> & {coarse?: boolean} = {}): FlinchRig {
        assertCanRig();
        return new FlinchRig(mannequinModel(coarse), profile);
    }

    /** @internal */
    get address(): Address {
        if (!this.#address) throw new FlinchError('stale_id', 'the rig has been disposed of');
        return this.#address;
    }

    /** @internal */
    get info(): c.flinch_rig_info {
        return new c.flinch_rig_info(c.flinch_rig_data(this.address));
    }

    /** @internal The joint that the body is around, wherever it falls. */
    get hips(): number {
        return Math.max(c.flinch_rig_body_joint(this.address, 0), 0);
    }

    get humanoid(): boolean {
        return this.info.humanoid;
    }

    /** At scale 1. */
    get height(): number {
        return this.info.height;
    }

    /** The level way that the rest pose faces. */
    get forward(): Vector3 {
        return vector(this.info.forward);
    }

    /** How many rigid bodies its ragdoll has. */
    get bodyCount(): number {
        return this.info.body_count;
    }

    /** The names of the model's clips, and then of the built-in ones. */
    get clips(): string[] {
        const {clips, clip_count} = this.info;
        return Array.from({length: clip_count}, (_, clip) => textAt(c.flinch_clip_name(addressAt(clips, clip))));
    }

    /** The profile's montages, and then the derived ones. */
    get montages(): MontageInfo[] {
        const set = c.flinch_rig_montages(this.address), {montages, montage_count} = new c.flinch_montage_set_def(c.flinch_montage_set_data(set));
        return items(c.flinch_montage_def, montages, montage_count).map((_, montage) => describeMontage(set, montage));
    }

    /** The profile with all that was derived filled in, as `flinch init` writes it. */
    getProfile(): Profile {
        assertCanRig();
        return profileFromC(c.flinch_rig_profile(this.address));
    }

    /** Derives the rig again. Its characters carry on where they are, but their dents end, and their `Montage` handles. */
    setProfile(profile: Profile): void {
        const before = this.address, after = createRig(this.model.data, profile), moves = [];
        try {
            for (const character of this.characters) moves.push(character.prepareMove(after));
        } catch (error) {
            for (const move of moves) move.cancel();
            this.#destroy(after);
            throw error;
        }
        this.#address = after;
        for (const move of moves) move.commit();
        this.#destroy(before);
    }

    /** @internal */
    find(kind: 'joint' | 'clip' | 'montage', name: string): number {
        return withArena(arena => {
            const text = arena.text(name);
            if (kind === 'joint') {
                const joint = c.flinch_rig_find_joint(this.address, text);
                if (joint >= 0) return joint;
                throw new FlinchError('unknown_joint', `the rig has no joint or role "${name}"`);
            }
            const montage = kind === 'montage' ? c.flinch_rig_find_montage(this.address, text) : c.FLINCH_NONE;
            const clip = c.flinch_rig_find_clip(this.address, text);
            if (montage >= 0) return montage;
            if (clip >= 0) return kind === 'clip' ? clip : c.FLINCH_FIRST_CLIP_MONTAGE + clip;
            throw new FlinchError(kind === 'clip' ? 'unknown_clip' : 'no_montage', `the rig has no ${kind === 'clip' ? '' : 'montage or '}clip "${name}"`);
        });
    }

    /** Frees it, with its characters, and any geometry, materials and textures that Flinch made for it. */
    dispose(): void {
        this.implicit = false;
        for (const character of this.characters) character.dispose();
        if (!this.#address) return;
        this.#destroy(this.#address);
        this.#address = 0;
        this.skins.free();
        this.model.free();
    }

    /** A cooked rig is its model's. */
    #destroy(rig: Address): void {
        if (rig !== this.model.data.rig) check(c.flinch_rig_destroy(rig));
    }
}
