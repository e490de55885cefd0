/** Turns the pointer and the keyboard into presses of a tool. */
import {type Ray, Vector2, type Vector3} from 'three';

import {element} from './page.js';
import type {Stage} from './stage.js';
import type {Press} from './tools.js';

/** In milliseconds: a press this short is a plain click, and one that much longer is fully charged. */
const CLICK_TIME = 120, CHARGE_TIME = 1000;
/** In pixels, and in pixels and radians a second. */
const CLICK_SLACK = 10, AIM_SPEED = 260, TURN_SPEED = 1.8;

export class Input {
    readonly #reticle = element('reticle', HTMLElement);
    readonly #ring = element('charge', SVGElement);
    readonly #keys = new Set<string>();
    /** The keyboard's aim, from the hero's heart. */
    readonly #offset = new Vector2();
    readonly #aim = new Vector2();
    #held: {press: Press; since: number; from: Vector2; at: Vector2; pointer?: number} | undefined;

    constructor(readonly stage: Stage, readonly begin: (ray: Ray) => Press | undefined) {
        const {canvas} = stage, place = (event: PointerEvent): Vector2 => new Vector2(event.clientX, event.clientY);
        // It captures, so as to come before the camera's controls.
        canvas.addEventListener('pointerdown', event => {
            canvas.classList.remove('keyboard');
            if (this.#held?.press.loose) this.cancel(); // a second finger zooms
            else if (event.isPrimary && event.button === 0) this.#press(place(event), event.timeStamp, event.pointerId);
        }, {capture: true});
        addEventListener('pointermove', event => {
            const held = this.#held;
            if (held?.pointer === event.pointerId && held.at.copy(place(event)).distanceTo(held.from) > CLICK_SLACK && held.press.loose) this.cancel();
        });
        addEventListener('pointerup', event => {
            if (this.#held?.pointer === event.pointerId) this.#release(event.timeStamp);
        });
        for (const type of ['pointercancel', 'blur']) addEventListener(type, () => {
            this.#keys.clear();
            this.cancel();
        });
        canvas.addEventListener('focus', () => canvas.classList.toggle('keyboard', canvas.matches(':focus-visible')));
        addEventListener('keydown', event => {
            this.#keyDown(event);
        });
        addEventListener('keyup', event => {
            this.#keys.delete(event.code);
            if (event.code === 'Space' && this.#held && this.#held.pointer === undefined) this.#release(event.timeStamp);
        });
    }

    update(heart: Vector3, dt: number): void {
        const axis = (less: string, more: string): number => Number(this.#keys.has(more)) - Number(this.#keys.has(less));
        const step = new Vector2(axis('ArrowLeft', 'ArrowRight'), axis('ArrowUp', 'ArrowDown')).multiplyScalar(AIM_SPEED * dt), held = this.#held;
        this.stage.turn(axis('KeyA', 'KeyD') * TURN_SPEED * dt);
        // A drag's aim must not follow what it drags.
        if (held?.press.move) this.#aim.add(step);
        else this.#aim.copy(this.stage.toPage(heart)).add(this.#offset.add(step).clampLength(0, Math.min(innerWidth, innerHeight) / 2));
        moveTo(this.#reticle, this.#aim);
        this.#ring.classList.toggle('on', held?.press.charges === true);
        if (!held) return;
        held.press.move?.(this.stage.rayAt(held.at));
        moveTo(this.#ring, held.at);
        this.#ring.style.setProperty('--charge', String(chargeAfter(performance.now() - held.since)));
    }

    cancel(): void {
        this.#held?.press.end?.();
        this.#held = undefined;
        this.stage.controls.enabled = true;
    }

    #keyDown(event: KeyboardEvent): void {
        const {canvas} = this.stage, {code, target} = event;
        if ((target !== canvas && target !== document.body) || event.ctrlKey || event.metaKey || event.altKey) return;
        if (!/^(Arrow.*|Space|KeyA|KeyD)$/.test(code)) return;
        event.preventDefault();
        canvas.focus();
        canvas.classList.add('keyboard');
        this.#keys.add(code);
        if (code === 'Space' && !event.repeat) this.#press(this.#aim, event.timeStamp);
    }

    #press(at: Vector2, since: number, pointer?: number): void {
        const press = this.#held ? undefined : this.begin(this.stage.rayAt(at));
        if (!press) return;
        this.#held = {press, since, from: at.clone(), at, pointer};
        this.stage.controls.enabled = press.loose;
    }

    #release(time: number): void {
        const held = this.#held;
        held?.press.release?.(this.stage.rayAt(held.at), chargeAfter(time - held.since));
        this.cancel();
    }
}

function chargeAfter(milliseconds: number): number {
    return Math.min(Math.max((milliseconds - CLICK_TIME) / CHARGE_TIME, 0), 1);
}

function moveTo({style}: ElementCSSInlineStyle, {x, y}: Vector2): void {
    style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
}
