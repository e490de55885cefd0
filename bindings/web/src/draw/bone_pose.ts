import {Matrix4, type Object3D, Quaternion, Vector3} from 'three';

import type {Arena} from '../core/arena.js';
import {bytes, integerAt, items} from '../core/memory.js';
import * as c from '../generated/c.js';
import {writeTransform} from '../model/objects.js';
import type {FlinchRig} from '../rig.js';

const below = new Matrix4(), above = new Matrix4();
const local = {position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3()};

/** Reads the pose that the game has given a model's bones. */
export class BonePose {
    readonly #locals: c.flinch_transform[];
    readonly #objects: (Object3D | undefined)[];
    readonly #isJoint: Set<Object3D | null | undefined>;
    /** The joints that mending has given other parents, with those. */
    readonly #rehung = new Map<number, Object3D | undefined>();

    constructor(rig: FlinchRig, objects: (Object3D | undefined)[], arena: Arena) {
        const {joint_count: count, parents, rest} = new c.flinch_skeleton_def(c.flinch_skeleton_data(rig.info.skeleton));
        const first = arena.make(c.flinch_transform, count);
        bytes().copyWithin(first.address, rest, rest + count * c.flinch_transform.size);
        this.#locals = items(c.flinch_transform, first, count);
        this.#objects = objects;
        this.#isJoint = new Set(objects.filter(Boolean));
        objects.forEach((object, joint) => {
            const parent = objects[integerAt(parents, joint)];
            if (parent !== (this.#isJoint.has(object?.parent) ? object?.parent : undefined)) this.#rehung.set(joint, parent);
        });
    }

    read(): c.flinch_transform {
        this.#objects.forEach((object, joint) => {
            if (object) writeTransform(this.#locals[joint], object);
        });
        for (const [joint, parent] of this.#rehung) {
            this.#inModel(parent, above).invert().multiply(this.#inModel(this.#objects[joint], below))
                .decompose(local.position, local.quaternion, local.scale);
            writeTransform(this.#locals[joint], local);
        }
        return this.#locals[0];
    }

    #inModel(object: Object3D | null | undefined, matrix: Matrix4): Matrix4 {
        for (matrix.identity(); object && this.#isJoint.has(object); object = object.parent) {
            object.updateMatrix();
            matrix.premultiply(object.matrix);
        }
        return matrix;
    }
}
