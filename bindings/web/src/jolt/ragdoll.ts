/** One slot's bodies and joints. They are made once, and move in and out of the simulation. */
import type Jolt from 'jolt-physics';
import {Quaternion, Vector3} from 'three';

import {Arena} from '../core/arena.js';
import {type Address, item} from '../core/memory.js';
import * as c from '../generated/c.js';
import {type Host, type Member, readQuaternion, readVector} from './host.js';
import {Joint} from './joint.js';

const MAX_SPEED = 1e5;
/** Near half a turn in a step, past which a solver cannot tell the direction. */
const MAX_SPIN = 180;

/** The Jolt body is the bare capsule; `center` and `rotation` place that in Flinch's frame of the body. */
interface Part extends Member {
    body: Jolt.Body;
    id: Jolt.BodyID;
    motion: Jolt.MotionProperties;
    shape: Jolt.Shape;
    solid: boolean;
    center: Vector3;
    rotation: Quaternion;
    inverseRotation: Quaternion;
    joint?: Joint;
}

const position = new Vector3(), offset = new Vector3(), rotation = new Quaternion();

export class JoltRagdoll {
    /** The game's collision group that it ignores. */
    group = 0;
    readonly #host: Host;
    readonly #arena = new Arena();
    readonly #parts: Part[] = [];
    #inside = false;
    #tick = 1 / 60;

    constructor(host: Host) {
        this.#host = host;
    }

    /** Gives a flinch_status. */
    build(bodies: Address, count: number): number {
        const forms = this.#arena.make(c.web_part, count), room = this.#arena.make(c.flinch_quat);
        const status = c.flinch_web_parts_init(bodies, count, forms);
        for (let i = 0; status === c.FLINCH_OK && i < count; i++) {
            const def = item(c.flinch_physics_body, bodies, i), form = item(c.web_part, forms, i), part = this.#addPart(def, form.form);
            if (!part) return c.FLINCH_PHYSICS_FULL;
            if (def.parent < 0) continue;
            const {constraint} = part.joint = new Joint(this.#host, form, this.#parts[def.parent].body, part.body, room);
            constraint.SetConstraintPriority(count - 1 - i); // from the tips to the root
            constraint.SetNumVelocityStepsOverride(Math.max(12, count));
            constraint.SetNumPositionStepsOverride(3);
        }
        return status;
    }

    enter(states: Address, group: number): void {
        const {bodies, system, jolt} = this.#host;
        this.leave();
        this.group = group >>> 0;
        for (const part of this.#parts) {
            this.#setSimulated(part, true, false);
            part.motion.SetLinearDamping(0);
            part.motion.SetAngularDamping(0);
            part.joint?.drive();
        }
        this.#place(states);
        for (const {id, joint} of this.#parts) {
            bodies.AddBody(id, jolt.EActivation_Activate);
            if (joint) system.AddConstraint(joint.constraint);
        }
        this.#inside = true;
    }

    leave(): void {
        if (!this.#inside) return;
        for (const {id, joint} of this.#parts) {
            if (joint) this.#host.system.RemoveConstraint(joint.constraint);
            this.#host.bodies.RemoveBody(id);
        }
        for (const {body} of this.#parts) this.#host.wakeAround(body);
        this.#inside = false;
    }

    control(controls: Address, seconds: number): void {
        const host = this.#host;
        this.#wake();
        this.#tick = seconds;
        for (const part of this.#parts) {
            const wanted = item(c.flinch_body_control, controls, part.index), {simulated} = wanted;
            if (simulated !== part.simulated) {
                if (!simulated) host.wakeAround(part.body);
                part.joint?.giveWay();
            }
            this.#setSimulated(part, simulated, wanted.blocks);
            part.joint?.drive(wanted);
            if (simulated) {
                part.motion.SetLinearDamping(wanted.drag);
                part.motion.SetAngularDamping(wanted.spin_drag);
            } else if (seconds > 0) {
                toCapsule(part, wanted);
                part.body.MoveKinematic(host.point(position), host.quaternion(rotation), seconds);
            }
        }
    }

    write(states: Address): void {
        if (this.#inside) for (const {body} of this.#parts) this.#host.wakeAround(body);
        this.#place(states);
        this.#wake();
    }

    /** It comes after each tick, so the limits close here. */
    read(states: Address): void {
        for (const {body, center, inverseRotation, index, joint} of this.#parts) {
            const state = item(c.flinch_body_state, states, index);
            state.rotation = readQuaternion(rotation, body.GetRotation()).multiply(inverseRotation);
            state.position = readVector(position, body.GetCenterOfMassPosition()).sub(offset.copy(center).applyQuaternion(rotation));
            state.velocity = readVector(offset, body.GetLinearVelocity());
            state.spin = readVector(offset, body.GetAngularVelocity());
            joint?.close(this.#tick);
        }
    }

    get awake(): boolean {
        return this.#parts.some(({body}) => body.IsActive());
    }

    sleep(): void {
        if (this.#inside) for (const {id} of this.#parts) this.#host.bodies.DeactivateBody(id);
    }

    free(): void {
        const {jolt, bodies, members} = this.#host;
        this.leave();
        for (const {joint} of this.#parts) joint?.constraint.Release();
        for (const {body, id, shape} of this.#parts) {
            members.delete(jolt.getPointer(body.GetCollisionGroup()));
            bodies.DestroyBody(id);
            jolt.destroy(id);
            shape.Release();
        }
        this.#arena.free();
    }

    #addPart(def: c.flinch_physics_body, form: c.capsule): Part | undefined {
        const host = this.#host, {jolt} = host, {radius, half_length, inertia} = form, index = this.#parts.length;
        const shape = half_length < 1e-3 * radius ? new jolt.SphereShape(radius) : new jolt.CapsuleShape(half_length, radius);
        const settings = new jolt.BodyCreationSettings(shape, host.point(position.set(0, 0, 0)), host.quaternion(rotation.identity()),
            jolt.EMotionType_Dynamic, host.layer);
        settings.mCollisionGroup.SetGroupFilter(host.groupFilter);
        settings.mFriction = def.friction;
        settings.mMaxLinearVelocity = MAX_SPEED;
        settings.mMaxAngularVelocity = MAX_SPIN;
        settings.mMotionQuality = jolt.EMotionQuality_LinearCast;
        const body = host.bodies.CreateBody(settings), made = jolt.getPointer(body) !== 0;
        if (made) shape.AddRef();
        jolt.destroy(settings);
        if (!made) return undefined;
        // Set directly: Jolt takes the inertia of a small character's hand for zero, and replaces it.
        const motion = body.GetMotionProperties();
        motion.SetInverseMass(1 / def.mass);
        motion.SetInverseInertia(host.vector(offset.set(1, 1, 1).divide(inertia)), host.quaternion(rotation));
        const part: Part = {
            ragdoll: this, index, ignores: [def.ignores, def.more_ignores], simulated: true, solid: true,
            body, id: new jolt.BodyID(body.GetID().GetIndexAndSequenceNumber()), motion, shape, center: new Vector3().copy(form.center),
            rotation: new Quaternion().copy(form.rotation), inverseRotation: new Quaternion().copy(form.rotation).invert(),
        };
        host.members.set(jolt.getPointer(body.GetCollisionGroup()), part);
        this.#parts.push(part);
        return part;
    }

    #setSimulated(part: Part, simulated: boolean, blocks: boolean): void {
        const {jolt, bodies, nothing} = this.#host, solid = simulated || blocks;
        if (solid !== part.solid) bodies.SetShape(part.id, solid ? part.shape : nothing, false, jolt.EActivation_DontActivate);
        if (simulated !== part.simulated)
            bodies.SetMotionType(part.id, simulated ? jolt.EMotionType_Dynamic : jolt.EMotionType_Kinematic, jolt.EActivation_DontActivate);
        part.solid = solid;
        part.simulated = simulated;
    }

    #place(states: Address): void {
        const host = this.#host;
        for (const part of this.#parts) {
            const state = item(c.flinch_body_state, states, part.index);
            toCapsule(part, state);
            host.bodies.SetPositionAndRotation(part.id, host.point(position), host.quaternion(rotation), host.jolt.EActivation_DontActivate);
            part.body.SetLinearVelocityClamped(host.vector(state.velocity));
            part.body.SetAngularVelocityClamped(host.vector(state.spin));
            part.joint?.giveWay();
        }
    }

    /** Activating an active body would restart its wait for sleep. */
    #wake(): void {
        if (this.#inside && !this.#parts.every(({body}) => body.IsActive()))
            for (const {id} of this.#parts) this.#host.bodies.ActivateBody(id);
    }
}

/** Sets `position` and `rotation` to those of the capsule. */
function toCapsule(part: Part, frame: c.flinch_body_state | c.flinch_body_control): void {
    rotation.copy(frame.rotation).normalize();
    position.copy(part.center).applyQuaternion(rotation).add(frame.position);
    rotation.multiply(part.rotation);
}
