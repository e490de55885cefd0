/**
 * Makes a model's objects show a character. Their local transforms are never written, so an AnimationMixer keeps them to
 * itself. A joint's world matrix is worked out only when it is read, so a bone that carries nothing costs nothing.
 */
import {AttachedBindMode, Matrix4, type Object3D, type SkinnedMesh, Sphere} from 'three';

import type {FlinchCharacter} from '../character.js';
import {type Address, floats} from '../core/memory.js';
import * as c from '../generated/c.js';
import {descendants, isSkinnedMesh, readMatrix} from '../model/objects.js';
import {showDents} from './dents.js';
import {FigureSkeleton} from './skeleton.js';
import type {Skin} from './skins.js';

export class Figure {
    readonly character: FlinchCharacter;
    /** By joint. Mending may add a top joint that has none. */
    readonly objects: (Object3D | undefined)[] = [];
    /** The character's matrices in model space. */
    joints: Address = 0;
    /** Joints, skinned meshes, and whatever is between those and the character. */
    readonly #driven = new Set<Object3D>();
    readonly #meshes: SkinnedMesh[] = [];
    readonly #undo: (() => void)[] = [];
    readonly #toModel = new Matrix4();
    readonly #bounds = new Sphere();
    readonly #hips: number;
    /** Their other children, which three.js updates. */
    #attachments: Object3D[] | undefined;

    constructor(character: FlinchCharacter) {
        const {model, skins, hips} = character.rig, skeletons = new Map<Skin, FigureSkeleton>();
        this.character = character;
        this.#hips = hips;
        this.#bounds.radius = skins.radius;
        descendants(character.model).forEach((object, place) => {
            const joint = model.joints[place], skin = skins.byPlace.get(place);
            if (joint >= 0) this.objects[joint] = object;
            if (skin && isSkinnedMesh(object)) {
                const skeleton = skeletons.get(skin) ?? new FigureSkeleton(object.skeleton, this, skin);
                skeletons.set(skin, skeleton);
                this.#takeMesh(object, skeleton);
            } else if (joint >= 0) {
                const matrix = object.matrixWorld;
                this.#drive(object, () => readMatrix(this.joints + joint * c.flinch_mat3x4.size, matrix).premultiply(character.matrixWorld));
            }
        });
        for (const {parent} of this.#driven) if (parent && parent !== character && !this.#driven.has(parent)) this.#takeGroup(parent);
        this.#watch(character);
        this.prepareMaterials();
    }

    /** Called again while there are dents, since the game may have changed a material. */
    prepareMaterials(): void {
        this.#meshes.forEach(showDents);
    }

    /** After the character's own world matrix. */
    updateAttachments(): void {
        this.#toModel.copy(this.character.matrixWorld).invert();
        this.#attachments ??= [this.character, ...this.#driven].flatMap(object => object.children.filter(child => !this.#driven.has(child)));
        for (const attachment of this.#attachments) attachment.updateMatrixWorld(true);
    }

    release(): void {
        for (const undo of this.#undo) undo();
    }

    /** Around the hips, wherever they have been thrown. */
    #currentBounds(): Sphere {
        const matrices = floats(), hips = (this.joints + this.#hips * c.flinch_mat3x4.size) >>> 2;
        this.#bounds.center.set(matrices[hips + 3], matrices[hips + 7], matrices[hips + 11]);
        return this.#bounds;
    }

    /** It is skinned into model space, where the dents are. */
    #takeMesh(mesh: SkinnedMesh, skeleton: FigureSkeleton): void {
        const {bindMode, bindMatrixInverse, customDepthMaterial, customDistanceMaterial} = mesh;
        const plain = {skeleton: mesh.skeleton, bindMode, bindMatrixInverse, customDepthMaterial, customDistanceMaterial};
        Object.assign(mesh, {skeleton, bindMode: AttachedBindMode, bindMatrixInverse: this.#toModel});
        this.#compute(mesh, 'boundingSphere', () => this.#currentBounds());
        this.#meshes.push(mesh);
        this.#drive(mesh, () => this.character.matrixWorld);
        this.#undo.push(() => {
            skeleton.dispose();
            Object.assign(mesh, plain);
        });
    }

    #takeGroup(group: Object3D): void {
        const matrix = group.matrixWorld;
        this.#drive(group, () => {
            if (group.matrixAutoUpdate) group.updateMatrix();
            return matrix.multiplyMatrices((group.parent ?? this.character).matrixWorld, group.matrix);
        });
    }

    #watch(object: Object3D): void {
        for (const type of ['childadded', 'childremoved'] as const) {
            object.addEventListener(type, this.#forgetAttachments);
            this.#undo.push(() => {
                object.removeEventListener(type, this.#forgetAttachments);
            });
        }
    }

    #drive(object: Object3D, get: () => Matrix4): void {
        const {matrixWorldAutoUpdate} = object;
        object.matrixWorldAutoUpdate = false;
        this.#watch(object);
        this.#compute(object, 'matrixWorld', get);
        this.#driven.add(object);
        this.#undo.push(() => object.matrixWorldAutoUpdate = matrixWorldAutoUpdate);
    }

    /** What is assigned to the property meanwhile is ignored. */
    #compute<T, Key extends keyof T>(object: T, key: Key, get: () => T[Key]): void {
        const value = object[key];
        Object.defineProperty(object, key, {get, set: () => undefined});
        this.#undo.push(() => Object.defineProperty(object, key, {value, writable: true}));
    }

    readonly #forgetAttachments = (): void => {
        this.#attachments = undefined;
    };
}
