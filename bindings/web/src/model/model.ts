import type {Object3D} from 'three';

import type * as c from '../generated/c.js';

/** A C model, and the three.js objects that show it. */
export interface Model {
    data: c.flinch_model;
    /** Never shown: each character gets a clone. */
    template: Object3D;
    /** The joint, or FLINCH_NONE, of each of the template's descendants. */
    joints: number[];
    free(): void;
}
