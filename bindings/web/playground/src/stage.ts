/** The renderer, the light and the camera. */
import {
    Color, DirectionalLight, Fog, HemisphereLight, NeutralToneMapping, PerspectiveCamera, Ray, Raycaster, Scene, Vector2, Vector3,
    WebGLRenderer,
} from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';

const SKY = 0xdfe4ec;
const HOME = new Vector3(0, 0.9, 0), VIEW = new Vector3(0.6, 0.8, 4.7), SUN = new Vector3(5.5, 7, 3.5);

export class Stage {
    readonly scene = new Scene();
    readonly camera = new PerspectiveCamera(36, 1, 0.1, 120);
    readonly controls: OrbitControls;
    /** How much of the view, from the bottom, a panel hides. */
    covered = 0;
    readonly #renderer: WebGLRenderer;
    readonly #sun = new DirectionalLight(0xfff3e2, 2.5);
    readonly #size = new Vector2();
    #distance = 1;
    #wantedDistance = 1;

    constructor(readonly canvas: HTMLCanvasElement) {
        const rim = new DirectionalLight(0xcfe0ff, 0.9), {shadow} = this.#sun;
        this.#renderer = new WebGLRenderer({canvas, antialias: true});
        this.#renderer.shadowMap.enabled = true;
        this.#renderer.toneMapping = NeutralToneMapping;
        this.scene.background = new Color(SKY);
        this.scene.fog = new Fog(SKY, 11, 34);
        rim.position.set(-5, 3, 1);
        this.#sun.castShadow = true;
        Object.assign(shadow, {radius: 3, normalBias: 0.02, bias: -0.0004}).mapSize.setScalar(2048);
        Object.assign(shadow.camera, {left: -8, right: 8, top: 8, bottom: -8, near: -6, far: 24});
        this.scene.add(new HemisphereLight(0xe9f0ff, 0xb0aaa2, 1.45), this.#sun, this.#sun.target, rim);
        this.controls = Object.assign(new OrbitControls(this.camera, canvas),
            {enablePan: false, minDistance: 1.2, maxDistance: 20, maxPolarAngle: 0.49 * Math.PI});
        this.home();
    }

    home(): void {
        this.controls.target.copy(HOME);
        this.camera.position.copy(HOME).addScaledVector(VIEW, this.#distance);
    }

    /** Steps back by this factor, smoothly. */
    setDistance(factor: number): void {
        this.#wantedDistance = factor;
    }

    follow(point: Vector3, dt: number): void {
        const {target} = this.controls, share = 1 - Math.exp(-2.5 * dt);
        const step = point.clone().sub(target).multiplyScalar(share);
        const distance = this.#distance + (this.#wantedDistance - this.#distance) * share;
        this.camera.position.sub(target).multiplyScalar(distance / this.#distance).add(target.add(step));
        this.#distance = distance;
    }

    turn(angle: number): void {
        this.camera.position.sub(this.controls.target).applyAxisAngle(this.camera.up, angle).add(this.controls.target);
    }

    /** Through a point of the page. */
    rayAt({x, y}: Vector2): Ray {
        const caster = new Raycaster();
        caster.setFromCamera(new Vector2(2 * x / this.#size.x - 1, 1 - 2 * y / this.#size.y), this.camera);
        return new Ray().copy(caster.ray);
    }

    toPage(point: Vector3): Vector2 {
        const {x, y} = point.clone().project(this.camera);
        return new Vector2(1 + x, 1 - y).multiply(this.#size).divideScalar(2);
    }

    render(): void {
        const {clientWidth: width, clientHeight: height} = this.canvas, {camera} = this;
        if (width !== this.#size.x || height !== this.#size.y)
            this.#renderer.setDrawingBufferSize(...this.#size.set(width, height).toArray(), Math.min(devicePixelRatio, 2));
        camera.fov = width < height ? 48 : 36;
        camera.setViewOffset(width, height, 0, Math.max(this.covered, 40) / 2, width, height);
        this.controls.update();
        // Whole steps keep the shadows' edges still as the camera glides.
        this.#sun.target.position.copy(this.controls.target).setY(0).divideScalar(2).round().multiplyScalar(2);
        this.#sun.position.copy(this.#sun.target.position).add(SUN);
        this.#renderer.render(this.scene, camera);
    }
}
