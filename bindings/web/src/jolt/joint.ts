/** A ragdoll's joint as Jolt's swing-twist constraint. Its limits give way to a pose that starts outside them, and then close. */
import type Jolt from 'jolt-physics';
import {Quaternion, Vector3} from 'three';

import * as c from '../generated/c.js';
import {type Host, readQuaternion} from './host.js';

const X = new Vector3(1, 0, 0), Z = new Vector3(0, 0, 1);
const axis = new Vector3(), turn = new Quaternion();

export class Joint {
    readonly constraint: Jolt.SwingTwistConstraint;
    readonly #host: Host;
    readonly #part: c.web_part;
    readonly #turn: c.flinch_quat;
    readonly #motors: Jolt.MotorSettings[];
    #driven = false;

    /** `room` is for a rotation on its way to C. */
    constructor(host: Host, part: c.web_part, parent: Jolt.Body, child: Jolt.Body, room: c.flinch_quat) {
        const {jolt} = host, settings = new jolt.SwingTwistConstraintSettings(), shape = part.joint;
        const axisOf = (frame: c.flinch_quat, along: Vector3): Jolt.Vec3 => host.vector(axis.copy(along).applyQuaternion(frame));
        settings.mSpace = jolt.EConstraintSpace_LocalToBodyCOM;
        settings.mPosition1 = host.point(shape.parent_anchor);
        settings.mTwistAxis1 = axisOf(shape.parent_frame, X);
        settings.mPlaneAxis1 = axisOf(shape.parent_frame, Z);
        settings.mPosition2 = host.point(shape.child_anchor);
        settings.mTwistAxis2 = axisOf(shape.child_frame, X);
        settings.mPlaneAxis2 = axisOf(shape.child_frame, Z);
        settings.mMaxFrictionTorque = shape.friction;
        this.constraint = jolt.castObject(settings.Create(parent, child), jolt.SwingTwistConstraint);
        this.constraint.AddRef();
        jolt.destroy(settings);
        this.#host = host;
        this.#part = part;
        this.#turn = room;
        this.#motors = [this.constraint.GetSwingMotorSettings(), this.constraint.GetTwistMotorSettings()];
    }

    /** Closes the limits for so long. */
    close(seconds: number, giveWay = false): void {
        const {constraint} = this, part = this.#part, room = this.#turn;
        ({x: room.x, y: room.y, z: room.z, w: room.w} = readQuaternion(turn, constraint.GetRotationInConstraintSpace()));
        if (!c.flinch_web_part_limit(part, room, giveWay, seconds)) return;
        constraint.SetTwistMinAngle(part.twist_min);
        constraint.SetTwistMaxAngle(part.twist_max);
        constraint.SetPlaneHalfConeAngle(part.swing_y);
        constraint.SetNormalHalfConeAngle(part.swing_z);
    }

    /** Opens the limits to where the joint is now. */
    giveWay(): void {
        this.constraint.ResetWarmStart();
        this.close(0, true);
    }

    /** With no `control`, it goes limp. */
    drive(control?: c.flinch_body_control): void {
        const {constraint} = this, {jolt} = this.#host, {state} = this.#part;
        if (control) c.flinch_web_part_control(this.#part, control);
        else state.frequency = 0;
        if (this.#driven !== state.frequency > 0) {
            this.#driven = !this.#driven;
            constraint.SetSwingMotorState(this.#driven ? jolt.EMotorState_Position : jolt.EMotorState_Off);
            constraint.SetTwistMotorState(this.#driven ? jolt.EMotorState_Position : jolt.EMotorState_Off);
        }
        if (!this.#driven) return;
        const torque = Math.min(state.max_torque, 1e30);
        for (const motor of this.#motors) {
            const spring = motor.mSpringSettings;
            spring.mFrequency = state.frequency;
            spring.mDamping = state.damping_ratio;
            motor.mMinTorqueLimit = -torque;
            motor.mMaxTorqueLimit = torque;
        }
        this.close(0); // Jolt keeps a target within the limits, so they open to it first
        constraint.SetTargetOrientationCS(this.#host.quaternion(turn.copy(state.target).normalize()));
    }
}
