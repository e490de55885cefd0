import {type Object3D, Quaternion, Vector3} from 'three';

import type {Arena} from './core/arena.js';
import * as c from './generated/c.js';

/** Keeps an object and its root in C in step. Either side may move it. */
export class Root {
    readonly #object: Object3D & {velocity: Vector3};
    readonly #root: c.flinch_root;
    /** As both sides last had them. */
    readonly #position = new Vector3();
    readonly #quaternion = new Quaternion();
    #heading = 0;
    #moving = false;

    constructor(object: Object3D & {velocity: Vector3}, arena: Arena) {
        this.#object = object;
        this.#root = c.flinch_default_root(arena.make(c.flinch_root));
    }

    get heading(): number {
        return 2 * Math.atan2(this.#object.quaternion.y, this.#object.quaternion.w);
    }

    /** C forgets a velocity in a stagger, so one is given again in every frame. */
    get changed(): boolean {
        const {position, quaternion, velocity} = this.#object;
        return this.#moving || velocity.lengthSq() !== 0 || !position.equals(this.#position) || !quaternion.equals(this.#quaternion);
    }

    /** The object's place, for C. It loses any tilt, which the bodies would not have. */
    take(): c.flinch_root {
        const {position, quaternion, velocity} = this.#object, root = this.#root;
        root.position = position;
        root.heading = this.heading;
        root.velocity = velocity;
        if (!Number.isFinite(position.lengthSq() + root.heading)) return root; // C refuses it, now and next time
        if (quaternion.x !== 0 || quaternion.z !== 0) this.#object.rotation.set(0, root.heading, 0);
        this.#position.copy(position);
        this.#quaternion.copy(quaternion);
        this.#heading = root.heading;
        this.#moving = velocity.lengthSq() !== 0;
        return root;
    }

    follow({position, heading}: c.flinch_root): void {
        if (!this.#position.equals(position)) this.#object.position.copy(this.#position.copy(position));
        if (heading === this.#heading) return;
        this.#heading = heading;
        this.#object.rotation.set(0, heading, 0);
        this.#quaternion.copy(this.#object.quaternion);
    }
}
