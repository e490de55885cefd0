/** The Jolt world that ragdolls live in, whoever owns it, and conversions to Jolt's types. */
import type Jolt from 'jolt-physics';
import type {Quaternion, QuaternionLike, Vector3, Vector3Like} from 'three';

export type JoltModule = typeof Jolt;

/** A ragdoll's body, as the collision filter sees it. */
export interface Member {
    ragdoll: {group: number};
    index: number;
    /** Bits for its own ragdoll's bodies. */
    ignores: [low: number, high: number];
    simulated: boolean;
}

export function readVector(to: Vector3, from: Jolt.Vec3 | Jolt.RVec3): Vector3 {
    return to.set(from.GetX(), from.GetY(), from.GetZ());
}

export function readQuaternion(to: Quaternion, from: Jolt.Quat): Quaternion {
    return to.set(from.GetX(), from.GetY(), from.GetZ(), from.GetW());
}

export class Host {
    readonly system: Jolt.PhysicsSystem;
    readonly bodies: Jolt.BodyInterface;
    readonly broadFilter: Jolt.BroadPhaseLayerFilter;
    readonly layerFilter: Jolt.ObjectLayerFilter;
    readonly groupFilter: Jolt.GroupFilterJS;
    /** The shape of a kinematic body that does not block. */
    readonly nothing: Jolt.Shape;
    /** By the address of the body's CollisionGroup. */
    readonly members = new Map<number, Member>();
    readonly #owned: unknown[] = [];
    readonly #vector: Jolt.Vec3;
    readonly #point: Jolt.RVec3;
    readonly #quaternion: Jolt.Quat;
    readonly #box: Jolt.AABox;

    constructor(readonly jolt: JoltModule, readonly world: Jolt.JoltInterface, readonly layer: number) {
        this.system = world.GetPhysicsSystem();
        this.bodies = this.system.GetBodyInterfaceNoLock();
        this.broadFilter = this.own(new jolt.DefaultBroadPhaseLayerFilter(world.GetObjectVsBroadPhaseLayerFilter(), layer));
        this.layerFilter = this.own(new jolt.DefaultObjectLayerFilter(world.GetObjectLayerPairFilter(), layer));
        this.#vector = this.own(new jolt.Vec3());
        this.#point = this.own(new jolt.RVec3());
        this.#quaternion = this.own(new jolt.Quat());
        this.#box = this.own(new jolt.AABox());
        this.nothing = new jolt.EmptyShape();
        this.nothing.AddRef();
        this.groupFilter = new jolt.GroupFilterJS();
        this.groupFilter.CanCollide = (first, second) => this.#canCollide(first, second);
        this.groupFilter.AddRef();
    }

    /** It is destroyed with the host. */
    own<T>(object: T): T {
        this.#owned.push(object);
        return object;
    }

    /** Each of these three gives one object again and again, so a call takes only one of a kind. */
    vector({x, y, z}: Vector3Like): Jolt.Vec3 {
        this.#vector.Set(x, y, z);
        return this.#vector;
    }

    point({x, y, z}: Vector3Like): Jolt.RVec3 {
        this.#point.Set(x, y, z);
        return this.#point;
    }

    quaternion({x, y, z, w}: QuaternionLike): Jolt.Quat {
        this.#quaternion.Set(x, y, z, w);
        return this.#quaternion;
    }

    /** `undefined` if it is gone. */
    body(id: Jolt.BodyID): Jolt.Body | undefined {
        const body = this.system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        return this.jolt.getPointer(body) ? body : undefined;
    }

    isRagdoll(body: Jolt.Body): boolean {
        return this.members.has(this.jolt.getPointer(body.GetCollisionGroup()));
    }

    /** Wakes what may have rested on a body that is going. */
    wakeAround(body: Jolt.Body): void {
        const bounds = body.GetWorldSpaceBounds();
        this.#box.mMin = bounds.mMin;
        this.#box.mMax = bounds.mMax;
        this.#box.ExpandBy(this.vector({x: 0.02, y: 0.02, z: 0.02}));
        this.bodies.ActivateBodiesInAABox(this.#box, this.broadFilter, this.layerFilter);
    }

    free(): void {
        this.nothing.Release();
        this.groupFilter.Release();
        for (const object of this.#owned) this.jolt.destroy(object);
    }

    /** Jolt passes the group that has this filter first. */
    #canCollide(first: number, second: number): boolean {
        const own = this.members.get(first), other = this.members.get(second);
        if (!own) return true;
        if (own.ragdoll === other?.ragdoll) return !(own.ignores[other.index >> 5] >>> (other.index & 31) & 1);
        if (other) return own.simulated && other.simulated;
        const {group} = own.ragdoll;
        return own.simulated && (group === 0 || this.jolt.wrapPointer(second, this.jolt.CollisionGroup).GetGroupID() >>> 0 !== group);
    }
}
