/** A line that says what has just happened to the hero. */
import type {FlinchWorld} from 'flinch-three';

import type {Actors} from './actors.js';
import {element} from './page.js';

const TIERS = {none: 'Dent', flinch: 'Flinch', stagger: 'Stagger', knock_down: 'Knock-down'};
const DOING = {animated: '', ragdoll: 'down', getting_up: 'getting up'};
/** For so many seconds, a lighter blow, such as a ball's second touch, does not take a blow's place. */
const BLOW_TIME = 0.4;

export class Status {
    readonly #line = element('status', HTMLElement);
    #blow: {text: string; impulse: number; time: number} | undefined;

    constructor(world: FlinchWorld, readonly actors: Actors) {
        world.addEventListener('hit', ({character, tier, impulse, time}) => {
            if (character !== actors.hero || (this.#blow && impulse < this.#blow.impulse && time < this.#blow.time + BLOW_TIME)) return;
            this.#blow = {text: `${TIERS[tier]} · ${impulse.toFixed(0)} N s`, impulse, time};
            this.#show();
        });
        world.addEventListener('state', ({character}) => {
            if (character === actors.hero) this.#show();
        });
        world.addEventListener('get_up_blocked', ({character}) => {
            if (character === actors.hero) this.#show('no room to get up');
        });
    }

    clear(): void {
        this.#blow = undefined;
        this.#show();
    }

    #show(doing = DOING[this.actors.hero.state]): void {
        this.#line.textContent = [this.#blow?.text, doing].filter(Boolean).join(' · ');
        this.#line.dataset.state = this.actors.hero.state;
    }
}
