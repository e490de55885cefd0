/** What a glTF says that its scene does not keep. */
import type {Object3D} from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

import {descendants} from './objects.js';

/** In the order of flinch_role. */
const BONES = ['hips', 'spine', 'chest', 'neck', 'head', 'leftUpperArm', 'leftLowerArm', 'leftHand', 'rightUpperArm',
    'rightLowerArm', 'rightHand', 'leftUpperLeg', 'leftLowerLeg', 'leftFoot', 'rightUpperLeg', 'rightLowerLeg', 'rightFoot'];

interface Bone {
    bone?: string;
    node?: number;
}

interface Document {
    nodes?: {name?: string}[];
    extensions?: Partial<Record<string, {humanoid?: {humanBones?: Bone[] | Record<string, Bone>}}>>;
}

export interface FileFacts {
    names: Map<Object3D, string>;
    /** The object of each flinch_role. */
    roles: (Object3D | undefined)[];
}

/** A VRM's table of roles is a list in version 0, and an object in version 1. */
export function readFacts({scene, parser}: Pick<GLTF, 'scene' | 'parser'>): FileFacts {
    const {nodes = [], extensions} = parser.json as Document, names = new Map<Object3D, string>(), objects = new Map<number | undefined, Object3D>();
    for (const object of descendants(scene)) {
        const node = parser.associations.get(object)?.nodes;
        if (node === undefined) continue;
        objects.set(node, object);
        names.set(object, nodes[node].name ?? '');
    }
    const table = (extensions?.VRMC_vrm ?? extensions?.VRM)?.humanoid?.humanBones ?? {};
    const bones = new Map(Object.entries(table).map(([key, {bone, node}]) => [bone ?? key, objects.get(node)]));
    return {names, roles: BONES.map(name => (name === 'chest' ? bones.get('upperChest') : undefined) ?? bones.get(name))};
}
