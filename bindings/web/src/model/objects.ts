/** Between three.js's objects and C's. They are told by their flags, since an app may hold two copies of three.js. */
import {type Matrix4, type Mesh, type Object3D, type QuaternionLike, type SkinnedMesh, Vector3, type Vector3Like} from 'three';

import {type Address, floats} from '../core/memory.js';
import type * as c from '../generated/c.js';

export function isMesh(object: Object3D): object is Mesh {
    return 'isMesh' in object;
}

export function isSkinnedMesh(object: Object3D): object is SkinnedMesh {
    return 'isSkinnedMesh' in object;
}

/** The root and all below it, parents first. A clone's are in the same order. */
export function descendants(root: Object3D): Object3D[] {
    const all: Object3D[] = [];
    root.traverse(object => all.push(object));
    return all;
}

export function vector(from: Vector3Like): Vector3 {
    return new Vector3(from.x, from.y, from.z);
}

export function writeTransform(to: c.flinch_transform, from: {position: Vector3Like; quaternion: QuaternionLike; scale: Vector3Like}): void {
    to.translation = from.position;
    to.rotation = from.quaternion;
    to.scale = from.scale;
}

/** As a flinch_mat3x4. */
export function writeMatrix(to: Address, {elements}: Matrix4): void {
    const all = floats(), at = to >>> 2;
    for (let row = 0; row < 3; row++)
        for (let column = 0; column < 4; column++) all[at + 4 * row + column] = elements[4 * column + row];
}

export function readMatrix(from: Address, to: Matrix4): Matrix4 {
    const m = floats(), i = from >>> 2;
    return to.set(m[i], m[i + 1], m[i + 2], m[i + 3], m[i + 4], m[i + 5], m[i + 6], m[i + 7],
        m[i + 8], m[i + 9], m[i + 10], m[i + 11], 0, 0, 0, 1);
}
