/** Questions about everything that a ragdoll collides with, except ragdolls. */
import type Jolt from 'jolt-physics';
import {Quaternion, Vector3, type Vector3Like} from 'three';

import * as c from '../generated/c.js';
import {type Host, readVector} from './host.js';

/** Jolt has no capsule without a radius and a length. */
const THINNEST = 1e-4;
/** In m/s; no query ignores a slower prop. */
const SLOW_PROP = 0.3;
const NO_GROUP = 0xffffffff;
const UP = new Vector3(0, 1, 0);

const center = new Vector3(), point = new Vector3(), normal = new Vector3(), lever = new Vector3(), work = new Vector3();
const turn = new Quaternion();

/** A body's user data for C, where 0 is none. */
export function keyOf(body: Jolt.Body): bigint {
    return BigInt((body.GetID().GetIndexAndSequenceNumber() >>> 0) + 1);
}

export class Scenery {
    readonly #host: Host;
    readonly #bodyFilter: Jolt.BodyFilterJS;
    readonly #anyShape: Jolt.ShapeFilter;
    readonly #one: Jolt.Vec3;
    readonly #ray: Jolt.RRayCast;
    readonly #raySettings: Jolt.RayCastSettings;
    readonly #rayHits: Jolt.CastRayAllHitCollisionCollector;
    readonly #castSettings: Jolt.ShapeCastSettings;
    readonly #moverSettings: Jolt.ShapeCastSettings;
    readonly #castHits: Jolt.CastShapeAllHitCollisionCollector;
    readonly #overlapSettings: Jolt.CollideShapeSettings;
    readonly #overlap: Jolt.CollideShapeAnyHitCollisionCollector;
    readonly #active: Jolt.BodyIDVector;
    #movers: number[] = [];
    #query: Pick<c.flinch_physics_query, 'group' | 'ignored_mass'> = {group: 0, ignored_mass: 0};

    constructor(host: Host) {
        const {jolt} = this.#host = host;
        this.#bodyFilter = host.own(new jolt.BodyFilterJS());
        this.#bodyFilter.ShouldCollide = () => true;
        this.#bodyFilter.ShouldCollideLocked = body => this.#counts(jolt.wrapPointer(body, jolt.Body));
        this.#anyShape = host.own(new jolt.ShapeFilter());
        this.#one = host.own(new jolt.Vec3(1, 1, 1));
        this.#ray = host.own(new jolt.RRayCast());
        this.#raySettings = host.own(new jolt.RayCastSettings());
        this.#rayHits = host.own(new jolt.CastRayAllHitCollisionCollector());
        this.#castSettings = host.own(new jolt.ShapeCastSettings());
        this.#moverSettings = host.own(new jolt.ShapeCastSettings());
        this.#castSettings.mUseShrunkenShapeAndConvexRadius = this.#moverSettings.mUseShrunkenShapeAndConvexRadius = true;
        this.#moverSettings.mReturnDeepestPoint = true;
        this.#moverSettings.mBackFaceModeConvex = jolt.EBackFaceMode_CollideWithBackFaces;
        this.#castHits = host.own(new jolt.CastShapeAllHitCollisionCollector());
        this.#overlapSettings = host.own(new jolt.CollideShapeSettings());
        this.#overlapSettings.mBackFaceMode = jolt.EBackFaceMode_CollideWithBackFaces; // a mesh is in the way from either side
        this.#overlap = host.own(new jolt.CollideShapeAnyHitCollisionCollector());
        this.#active = host.own(new jolt.BodyIDVector());
    }

    sweep(query: c.flinch_physics_query, travel: c.flinch_vec3, contact: c.flinch_physics_contact): boolean {
        const host = this.#host, queries = host.system.GetNarrowPhaseQueryNoLock();
        if (work.copy(travel).lengthSq() < 1e-20) return false;
        this.#query = query;
        if (query.radius <= 0 && work.copy(query.axis).lengthSq() === 0) return this.#castRay(query.position, travel, contact);
        this.#castCapsule(query, travel, cast => {
            queries.CastShape(cast, this.#castSettings, host.point(center), this.#castHits, host.broadFilter, host.layerFilter,
                this.#bodyFilter, this.#anyShape);
        });
        const hit = first(this.#castHits.mHits, 0), body = hit && host.body(hit.mBodyID2);
        if (!hit || !body) return false;
        readVector(point, hit.mContactPointOn2).add(center);
        if (readVector(normal, hit.mPenetrationAxis).lengthSq() === 0) normal.copy(travel);
        normal.normalize().negate();
        this.#describe(body, hit.mFraction, contact);
        return true;
    }

    overlaps(query: c.flinch_physics_query): boolean {
        const host = this.#host;
        this.#query = query;
        this.#overlap.Reset();
        this.#withCapsule(query, (shape, place) => {
            host.system.GetNarrowPhaseQueryNoLock().CollideShape(shape, this.#one, place, this.#overlapSettings, host.point(center),
                this.#overlap, host.broadFilter, host.layerFilter, this.#bodyFilter, this.#anyShape);
        });
        return this.#overlap.HadHit();
    }

    /** Gives the cursor after the mover that it describes, or 0 after the last. */
    nextMover(cursor: number, mover: c.flinch_mover): number {
        if (cursor === 0) this.#findMovers();
        while (cursor < this.#movers.length) {
            const id = this.#movers[cursor++], body = this.#bodyWith(id);
            if (!body) continue;
            const group = body.GetCollisionGroup().GetGroupID() >>> 0, bounds = body.GetWorldSpaceBounds();
            mover.id = id;
            mover.group = group === NO_GROUP ? 0 : group;
            mover.layers = 1;
            mover.user_data = keyOf(body);
            mover.center = readVector(center, body.GetCenterOfMassPosition());
            mover.low = readVector(work, bounds.mMin).sub(center);
            mover.high = readVector(work, bounds.mMax).sub(center);
            mover.velocity = readVector(work, body.GetLinearVelocity());
            mover.spin = readVector(work, body.GetAngularVelocity());
            return cursor;
        }
        return 0;
    }

    sweepMover(id: number, query: c.flinch_physics_query, travel: c.flinch_vec3, contact: c.flinch_physics_contact): boolean {
        const host = this.#host, body = this.#bodyWith(id);
        if (!body) return false;
        this.#castCapsule(query, travel, cast => {
            body.GetTransformedShape().CastShape(cast, this.#moverSettings, host.point(center), this.#castHits, this.#anyShape);
        });
        const hit = first(this.#castHits.mHits, -Infinity);
        if (!hit || readVector(normal, hit.mPenetrationAxis).lengthSq() < 1e-20) return false;
        readVector(point, hit.mContactPointOn2).add(center);
        normal.normalize().negate();
        this.#describe(body, Math.max(hit.mFraction, 0), contact);
        if (!body.IsDynamic()) return true;
        readVector(lever, body.GetCenterOfMassPosition()).negate().add(point).cross(normal);
        contact.inverse_mass = body.GetMotionProperties().GetInverseMass() +
            lever.dot(readVector(work, body.GetInverseInertia().Multiply3x3(host.vector(lever))));
        return true;
    }

    push(id: number, at: Vector3Like, impulse: Vector3Like): void {
        const host = this.#host, body = this.#bodyWith(id);
        if (body) host.bodies.AddImpulse(body.GetID(), host.vector(impulse), host.point(at));
    }

    #counts(body: Jolt.Body): boolean {
        const {group, ignored_mass: mass} = this.#query;
        if (this.#host.isRagdoll(body) || body.IsSensor() || (group && body.GetCollisionGroup().GetGroupID() >>> 0 === group)) return false;
        return !(mass > 0 && body.IsDynamic() && body.GetMotionProperties().GetInverseMass() * mass > 1 &&
            body.GetLinearVelocity().Length() > SLOW_PROP);
    }

    /** Listed at the start, since ragdolls may enter and leave before the last is asked for. */
    #findMovers(): void {
        const host = this.#host, layers = host.world.GetObjectLayerPairFilter();
        host.system.GetActiveBodies(host.jolt.EBodyType_RigidBody, this.#active);
        this.#movers = [];
        for (let i = 0, count = this.#active.size(); i < count; i++) {
            const id = this.#active.at(i), body = host.body(id);
            if (body && !host.isRagdoll(body) && !body.IsSensor() && layers.ShouldCollide(host.layer, body.GetObjectLayer()) &&
                body.GetLinearVelocity().LengthSq() + body.GetAngularVelocity().LengthSq() > 1e-12)
                this.#movers.push(id.GetIndexAndSequenceNumber());
        }
    }

    #bodyWith(number: number): Jolt.Body | undefined {
        const {jolt} = this.#host, id = new jolt.BodyID(number), body = this.#host.body(id);
        jolt.destroy(id);
        return body;
    }

    #castRay(origin: Vector3Like, travel: Vector3Like, contact: c.flinch_physics_contact): boolean {
        const host = this.#host;
        this.#ray.mOrigin = host.point(origin);
        this.#ray.mDirection = host.vector(travel);
        this.#rayHits.Reset();
        host.system.GetNarrowPhaseQueryNoLock().CastRay(this.#ray, this.#raySettings, this.#rayHits, host.broadFilter, host.layerFilter,
            this.#bodyFilter, this.#anyShape);
        const hit = first(this.#rayHits.mHits, 0), body = hit && host.body(hit.mBodyID);
        if (!hit || !body) return false;
        point.copy(origin).addScaledVector(travel, hit.mFraction);
        readVector(normal, body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, host.point(point)));
        this.#describe(body, hit.mFraction, contact);
        return true;
    }

    /** Sets `center` to the capsule's. */
    #withCapsule(query: c.flinch_physics_query, use: (shape: Jolt.Shape, place: Jolt.RMat44) => void): void {
        const host = this.#host, length = work.copy(query.axis).length();
        const shape = new host.jolt.CapsuleShape(Math.max(length / 2, THINNEST / 10), Math.max(query.radius, THINNEST));
        center.copy(query.position).addScaledVector(work, 0.5);
        turn.setFromUnitVectors(UP, length > 0 ? work.normalize() : UP);
        shape.AddRef();
        use(shape, host.jolt.RMat44.prototype.sRotationTranslation(host.quaternion(turn), host.point(center)));
        shape.Release();
    }

    #castCapsule(query: c.flinch_physics_query, travel: Vector3Like, run: (cast: Jolt.RShapeCast) => void): void {
        const host = this.#host;
        this.#castHits.Reset();
        this.#withCapsule(query, (shape, place) => {
            const cast = new host.jolt.RShapeCast(shape, this.#one, place, host.vector(travel));
            run(cast);
            host.jolt.destroy(cast);
        });
    }

    /** With `point` and `normal`. */
    #describe(body: Jolt.Body, fraction: number, contact: c.flinch_physics_contact): void {
        contact.fraction = fraction;
        contact.point = point;
        contact.normal = normal;
        contact.velocity = readVector(work, this.#host.bodies.GetPointVelocity(body.GetID(), this.#host.point(point)));
        contact.user_data = keyOf(body);
        contact.inverse_mass = 0;
    }
}

/** The nearest hit beyond `start`. */
function first<Hit extends {mFraction: number}>(hits: {size(): number; at(index: number): Hit}, start: number): Hit | undefined {
    let nearest: Hit | undefined;
    for (let i = 0, count = hits.size(); i < count; i++) {
        const hit = hits.at(i), fraction = hit.mFraction;
        if (fraction > start && fraction <= 1 && (!nearest || fraction < nearest.mFraction)) nearest = hit;
    }
    return nearest;
}
