/** A wall to brace on, steps to trip on, and whatever is loose. */
import type {JoltPhysics, Prop} from 'flinch-three';
import {
    CanvasTexture, FrontSide, Group, Mesh, MeshStandardMaterial, PlaneGeometry, type Ray, Raycaster, RepeatWrapping, SphereGeometry,
    SRGBColorSpace, type Vector3,
} from 'three';
import {RoundedBoxGeometry} from 'three/addons/geometries/RoundedBoxGeometry.js';

const FLOOR_SIZE = 200, MOST_BALLS = 12;
const STONE = new MeshStandardMaterial({color: 0xe9e7e4, roughness: 0.9, shadowSide: FrontSide});
const WOOD = new MeshStandardMaterial({color: 0xd6a064, roughness: 0.75, shadowSide: FrontSide});
const RUBBER = new MeshStandardMaterial({color: 0xe8541e, roughness: 0.45});
const CRATE = new RoundedBoxGeometry(0.5, 0.5, 0.5, 2, 0.025), BALL = new SphereGeometry(0.16, 24, 16);

/** x, z, width, height and depth. */
const BLOCKS = [[-3.6, -1.6, 0.3, 1.5, 3.4], [-2.35, -4.2, 2.8, 0.55, 0.4],
    [2.1, -2.6, 2.2, 0.16, 0.36], [2.1, -2.96, 2.2, 0.32, 0.36], [2.1, -3.32, 2.2, 0.48, 0.36], [2.1, -4.3, 2.2, 0.64, 1.6]];
/** x, y, z and turn. */
const CRATES = [[-2.5, 0.25, 0.5, 0.2], [-2.45, 0.25, -0.1, -0.1], [-2.5, 0.75, 0.2, 0.5]];

function makeFloor(): Mesh {
    const tile = Object.assign(document.createElement('canvas'), {width: 256, height: 256}), pen = tile.getContext('2d');
    if (pen) {
        Object.assign(pen, {fillStyle: '#c4cad4', strokeStyle: '#b2b9c6', lineWidth: 3}).fillRect(0, 0, 256, 256);
        pen.strokeRect(0, 0, 256, 256);
    }
    const map = Object.assign(new CanvasTexture(tile), {wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace, anisotropy: 8});
    map.repeat.setScalar(FLOOR_SIZE);
    const floor = new Mesh(new PlaneGeometry(FLOOR_SIZE, FLOOR_SIZE, 20, 20).rotateX(-Math.PI / 2), new MeshStandardMaterial({map, roughness: 1}));
    floor.receiveShadow = true;
    return floor;
}

export class Level extends Group {
    readonly #physics: JoltPhysics;
    readonly #balls: Prop[] = [];
    readonly #crates: Prop[] = [];

    constructor(physics: JoltPhysics) {
        super();
        this.#physics = physics;
        this.add(makeFloor());
        for (const [x, z, width, height, depth] of BLOCKS)
            physics.add(this.#place(new Mesh(new RoundedBoxGeometry(width, height, depth, 2, 0.015), STONE), x, height / 2, z), {shape: 'box'});
        this.reset();
    }

    reset(): void {
        [...this.#balls.splice(0), ...this.#crates.splice(0)].forEach(discard);
        for (const [x, y, z, turn] of CRATES)
            this.#crates.push(this.#physics.add(this.#place(new Mesh(CRATE, WOOD), x, y, z).rotateY(turn), {shape: 'box', mass: 12}));
    }

    throwBall({x, y, z}: Vector3, velocity: Vector3, mass: number): void {
        this.#balls.push(this.#physics.add(this.#place(new Mesh(BALL, RUBBER), x, y, z), {shape: 'ball', mass, velocity, restitution: 0.35}));
        this.#balls.splice(0, this.#balls.length - MOST_BALLS).forEach(discard);
    }

    /** Throws what is loose away from a point, at up to `speed`. */
    scatter(center: Vector3, radius: number, speed: number): void {
        for (const prop of [...this.#balls, ...this.#crates]) {
            const away = prop.object.position.clone().sub(center), share = 1 - away.length() / radius;
            if (share > 0) prop.applyImpulse(away.setY(away.y + 0.6).setLength(share * speed / prop.body.GetMotionProperties().GetInverseMass()));
        }
    }

    cast(ray: Ray): {point: Vector3; distance: number} | undefined {
        return new Raycaster(ray.origin, ray.direction).intersectObject(this).at(0);
    }

    #place(mesh: Mesh, x: number, y: number, z: number): Mesh {
        mesh.position.set(x, y, z);
        mesh.castShadow = mesh.receiveShadow = true;
        this.add(mesh);
        return mesh;
    }
}

function discard(prop: Prop): void {
    prop.dispose();
    prop.object.removeFromParent();
}
