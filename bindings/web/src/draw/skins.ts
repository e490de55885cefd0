/** What the characters of one rig share for drawing. */
import {type Matrix4, type Object3D, Vector3} from 'three';

import {Arena} from '../core/arena.js';
import {type Address, floats, items} from '../core/memory.js';
import * as c from '../generated/c.js';
import type {Model} from '../model/model.js';
import {descendants, isSkinnedMesh, writeMatrix} from '../model/objects.js';

/** Limbs reach further from the hips than they rest. */
const REACH = 1.6;

/** The bones of one three.js Skeleton, for C. */
export class Skin {
    readonly data: c.web_skin;
    /** Where C writes, for a skeleton to copy: the bones' matrices, or the dents. */
    readonly output: Address;
    readonly toWorld: Address;
    /** In floats. */
    readonly matricesLength: number;
    readonly bitsLength: number;
    readonly dentsLength: number;
    #matrices: Float32Array = new Float32Array();

    constructor(arena: Arena, joints: number[], inverses: Matrix4[], meshJoints: number[]) {
        this.matricesLength = 16 * joints.length;
        this.bitsLength = 4 * Math.ceil(joints.length / 4);
        this.dentsLength = this.bitsLength + c.WEB_SHAPE_FLOATS * c.FLINCH_DENT_BLOCK_CONTACTS;
        this.output = arena.take(4 * Math.max(this.matricesLength, this.dentsLength));
        this.toWorld = arena.take(c.flinch_mat3x4.size);
        this.data = arena.make(c.web_skin);
        this.data.bone_count = joints.length;
        this.data.mesh_bones = arena.copy(Int32Array.from(joints, joint => meshJoints.indexOf(joint)));
        this.data.bones = arena.map(c.flinch_bone, joints, (bone, joint, i) => {
            bone.joint = joint;
            writeMatrix(bone.inverse_bind.address, inverses[i]);
        });
    }

    /** A view, which the memory's growth empties. */
    get matrices(): Float32Array {
        if (!this.#matrices.length) this.#matrices = this.read(this.matricesLength);
        return this.#matrices;
    }

    read(length: number): Float32Array {
        return floats().subarray(this.output >>> 2, (this.output >>> 2) + length);
    }
}

export class Skins {
    /** By the mesh's place among the template's descendants. Meshes that share a skeleton share a skin. */
    readonly byPlace = new Map<number, Skin>();
    /** Of a sphere about the hips that holds any pose. */
    readonly radius: number = 0;
    readonly #arena = new Arena();

    constructor({data, template, joints}: Model, hips: Matrix4) {
        const mesh = data.mesh ? new c.flinch_mesh_def(c.flinch_mesh_data(data.mesh)) : undefined;
        const meshJoints = mesh ? items(c.flinch_bone, mesh.bones, mesh.bone_count).map(bone => bone.joint) : [];
        const objects = descendants(template), shared = new Map<Matrix4[], Skin>();
        const jointOf = new Map<Object3D, number>(objects.map((object, place) => [object, joints[place]]));
        objects.forEach((object, place) => {
            if (!isSkinnedMesh(object)) return;
            const {bones, boneInverses} = object.skeleton;
            const skin = shared.get(boneInverses) ?? new Skin(this.#arena, bones.map(bone => jointOf.get(bone) ?? 0), boneInverses, meshJoints);
            shared.set(boneInverses, skin);
            this.byPlace.set(place, skin);
        });
        const center = new Vector3().setFromMatrixPosition(hips), vertex = new Vector3();
        for (let i = 0; mesh && i < mesh.vertex_count; i++)
            this.radius = Math.max(this.radius, REACH * center.distanceTo(vertex.fromArray(floats(), (mesh.positions >>> 2) + 3 * i)));
    }

    free(): void {
        this.#arena.free();
    }
}
