/** Scenery and props, shaped by three.js objects. */
import type Jolt from 'jolt-physics';
import {Box3, Matrix4, type Object3D, Quaternion, Vector3, type Vector3Like} from 'three';

import {FlinchError} from '../core/error.js';
import {descendants, isMesh} from '../model/objects.js';
import {type Host, readQuaternion, readVector} from './host.js';

export interface PropOptions {
    /** A `box` or a `ball` fits the object's own bounds. Default: its triangles if it is fixed, else their convex `hull`. */
    shape?: 'box' | 'ball' | 'hull' | 'mesh';
    /** In kilograms. With none it is fixed scenery. */
    mass?: number;
    velocity?: Vector3Like;
    /** Default 0.8. */
    friction?: number;
    /** Default 0. */
    restitution?: number;
}

const ONE = new Vector3(1, 1, 1);
const work = new Vector3(), turn = new Quaternion(), matrix = new Matrix4(), above = new Matrix4();

/** Three for each triangle, in the frame of `toWorld`. */
function cornersOf(object: Object3D, toWorld: Matrix4): Vector3[] {
    const corners: Vector3[] = [], toFrame = toWorld.clone().invert();
    for (const mesh of descendants(object).filter(isMesh)) {
        const {index, attributes: {position}} = mesh.geometry, count = mesh.geometry.hasAttribute('position') ? (index ?? position).count : 0;
        const mirrored = matrix.multiplyMatrices(toFrame, mesh.matrixWorld).determinant() < 0;
        for (let i = 0; i < count - count % 3; i++) {
            const corner = mirrored ? i + 2 - 2 * (i % 3) : i;
            corners.push(new Vector3().fromBufferAttribute(position, index ? index.getX(corner) : corner).applyMatrix4(matrix));
        }
    }
    if (!corners.length || !corners.every(corner => Number.isFinite(corner.lengthSq())))
        throw new FlinchError('bad_asset', `"${object.name}" has no triangles, or some that are not finite`);
    return corners;
}

function settingsFor(host: Host, kind: PropOptions['shape'], corners: Vector3[]): Jolt.ShapeSettings {
    const {jolt} = host;
    if (kind === 'box' || kind === 'ball') {
        const bounds = new Box3().setFromPoints(corners), half = bounds.getSize(new Vector3()).divideScalar(2).max(work.setScalar(1e-3));
        const centered = kind === 'ball' ? new jolt.SphereShapeSettings(Math.max(...half)) :
            new jolt.BoxShapeSettings(host.vector(half), Math.min(0.01, ...half));
        return new jolt.RotatedTranslatedShapeSettings(host.vector(bounds.getCenter(work)), host.quaternion(turn.identity()), centered);
    }
    if (kind === 'hull') {
        const hull = new jolt.ConvexHullShapeSettings();
        for (const corner of corners) hull.mPoints.push_back(host.vector(corner));
        return hull;
    }
    if (kind !== 'mesh') throw new FlinchError('bad_argument', 'a shape is box, ball, hull or mesh');
    const triangles = new jolt.TriangleList();
    triangles.resize(corners.length / 3);
    corners.forEach(({x, y, z}, i) => Object.assign(triangles.at(Math.floor(i / 3)).get_mV(i % 3), {x, y, z}));
    const mesh = new jolt.MeshShapeSettings(triangles);
    jolt.destroy(triangles);
    return mesh;
}

/** The caller releases it. */
function shapeFor(host: Host, kind: PropOptions['shape'], corners: Vector3[]): Jolt.Shape {
    const settings = settingsFor(host, kind, corners), result = settings.Create();
    const shape = result.IsValid() ? result.Get() : undefined, cause = shape ? '' : result.GetError().c_str();
    shape?.AddRef();
    result.Clear();
    host.jolt.destroy(settings);
    if (!shape) throw new FlinchError('bad_asset', `Jolt refused the shape: ${cause}`);
    return shape;
}

/** A Jolt body for an object. With a mass, the object follows it, and it hits the characters that it meets. */
export class Prop {
    readonly object: Object3D;
    #body: Jolt.Body | undefined;
    readonly #host: Host;
    readonly #removed: () => void;

    /** @internal */
    constructor(host: Host, object: Object3D, options: PropOptions, layer: number, removed: () => void) {
        const {jolt} = host, {mass = 0, shape: kind = mass ? 'hull' : 'mesh', velocity, friction = 0.8, restitution = 0} = options;
        if (!(mass >= 0 && Number.isFinite(mass + friction + restitution + work.copy(velocity ?? ONE).length())))
            throw new FlinchError('not_finite', 'a prop needs a finite velocity, friction and restitution, and a mass of 0 or more');
        if (mass && kind === 'mesh') throw new FlinchError('bad_argument', 'a mesh can only be fixed: give a prop a hull');
        const position = new Vector3(), rotation = new Quaternion();
        object.updateWorldMatrix(true, true);
        object.matrixWorld.decompose(position, rotation, work);
        const shape = shapeFor(host, kind, cornersOf(object, new Matrix4().compose(position, rotation.normalize(), ONE)));
        const settings = new jolt.BodyCreationSettings(shape, host.point(position), host.quaternion(rotation),
            mass ? jolt.EMotionType_Dynamic : jolt.EMotionType_Static, layer);
        shape.Release();
        settings.mFriction = friction;
        settings.mRestitution = restitution;
        if (mass) {
            settings.mOverrideMassProperties = jolt.EOverrideMassProperties_CalculateInertia;
            settings.mMassPropertiesOverride.mMass = mass;
            settings.mMotionQuality = jolt.EMotionQuality_LinearCast;
        }
        const body = host.bodies.CreateBody(settings);
        jolt.destroy(settings);
        if (!jolt.getPointer(body)) throw new FlinchError('physics_full', 'Jolt has no room for another body');
        host.bodies.AddBody(body.GetID(), mass ? jolt.EActivation_Activate : jolt.EActivation_DontActivate);
        if (mass && velocity) body.SetLinearVelocityClamped(host.vector(velocity));
        this.object = object;
        this.#body = body;
        this.#host = host;
        this.#removed = removed;
    }

    /** Jolt's own, for whatever else you would do with it. */
    get body(): Jolt.Body {
        if (!this.#body) throw new FlinchError('stale_id', 'the prop has been disposed of');
        return this.#body;
    }

    /** In N s, at its centre. */
    applyImpulse(impulse: Vector3Like): void {
        if (!Number.isFinite(work.copy(impulse).length())) throw new FlinchError('not_finite', 'the impulse is not finite');
        this.#host.bodies.AddImpulse(this.body.GetID(), this.#host.vector(impulse));
    }

    /** Takes the body out of Jolt. The object stays in the scene. */
    dispose(): void {
        const host = this.#host, body = this.#body;
        if (!body) return;
        const id = new host.jolt.BodyID(body.GetID().GetIndexAndSequenceNumber());
        this.#removed();
        this.#body = undefined;
        host.bodies.RemoveBody(id);
        host.wakeAround(body);
        host.bodies.DestroyBody(id);
        host.jolt.destroy(id);
    }

    /** @internal Physics runs `lead` seconds ahead of the frame, which would show in slow motion. */
    show(lead: number): void {
        const {body, object} = this, {position, quaternion, parent} = object;
        if (body.IsStatic()) return;
        readVector(position, body.GetPosition()).addScaledVector(readVector(work, body.GetLinearVelocity()), -lead);
        const spin = readVector(work, body.GetAngularVelocity()).length();
        readQuaternion(quaternion, body.GetRotation()).premultiply(turn.setFromAxisAngle(work.normalize(), -lead * spin));
        if (parent) matrix.compose(position, quaternion, ONE).premultiply(above.copy(parent.matrixWorld).invert()).decompose(position, quaternion, work);
    }
}
