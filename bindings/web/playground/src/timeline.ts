/** Plays a montage, and shows where it is and when it will end. */
import type {FlinchCharacter, FlinchWorld, Montage, Profile} from 'flinch-three';

import {makeSlider} from './dials.js';
import {element} from './page.js';

/** For a humanoid, from its built-in clips. */
export const EXAMPLE: Profile['montages'] = {
    reel: {
        segments: ['left', 'right', 'front', 'back'].map(side => ({clip: `flinch_stagger_${side}`, end: 1.1})),
        sections: ['left', 'right', 'front', 'back'].map((name, i) => ({name, start: 1.1 * i})),
        notifies: [0.35, 1.45, 2.55, 3.65].map(time => ({name: 'step', time})),
        root_motion: true,
        root_joint: 'pelvis',
        root_turns: false,
    },
};

/** For how many seconds of the world's it shows how it ended. */
const LINGER = 3;

export class Timeline {
    readonly #box = element('timeline', HTMLElement);
    readonly #end = element('timeline-end', HTMLElement);
    readonly #playhead = element('playhead', HTMLElement);
    readonly #choice = element('montage', HTMLSelectElement);
    readonly #rate: HTMLInputElement;
    #playing: {character: FlinchCharacter; montage: Montage; began: number; predicted: number; interrupted: boolean} | undefined;
    #hideAt = 0;

    constructor(readonly world: FlinchWorld) {
        this.#rate = makeSlider(element('rate', HTMLElement), ['rate', 'Rate', 0.25, 3, 'How fast the montage plays'], 1, () => {
            const playing = this.#playing;
            if (playing?.montage.status?.fading !== false) return;
            playing.montage.setRate(this.#rate.valueAsNumber);
            playing.predicted = world.time - playing.began + playing.montage.status.endsIn;
        });
        world.addEventListener('montage', ({character, instance, kind, time}) => {
            const playing = this.#playing;
            if (playing?.character !== character || playing.montage.instance !== instance) return;
            playing.interrupted ||= kind === 'interrupted';
            if (kind === 'ended') this.#end.textContent =
                playing.interrupted ? 'Interrupted' : `Predicted ${seconds(playing.predicted)}, took ${seconds(time - playing.began)}`;
        });
    }

    /** The example first, then the model's own, then the built-in ones. */
    offer({rig}: FlinchCharacter): void {
        const names = [...new Set([...rig.montages.map(({name}) => name), ...rig.clips])];
        const rank = (name: string): number => name === 'reel' ? 0 : name.startsWith('flinch_') ? 2 : 1;
        this.#choice.replaceChildren(...names.sort((a, b) => rank(a) - rank(b)).map(name => new Option(name, name)));
    }

    play(character: FlinchCharacter): void {
        if (!this.#choice.options.length) throw new Error('this character has no clips');
        const montage = character.play(this.#choice.value, {rate: this.#rate.valueAsNumber}), {name, length, sections, notifies} = montage.info;
        const share = (time: number): string => `${String(100 * time / length)}%`;
        const mark = (tag: string, text: Partial<HTMLElement>, style: Partial<CSSStyleDeclaration>): HTMLElement => {
            const made = Object.assign(document.createElement(tag), text);
            Object.assign(made.style, style);
            return made;
        };
        this.#playing = {character, montage, began: this.world.time, predicted: montage.status?.endsIn ?? 0, interrupted: false};
        element('timeline-name', HTMLElement).textContent = name;
        element('marks', HTMLElement).replaceChildren(
            ...sections.map(({name: textContent, start}, i) =>
                mark('span', {textContent}, {left: share(start), width: share((sections.at(i + 1)?.start ?? length) - start)})),
            ...notifies.map(({name: title, time}) => mark('i', {title}, {left: share(time)})));
    }

    update(): void {
        const montage = this.#playing?.montage, status = montage?.status;
        if (montage && status) {
            this.#playhead.style.left = `${String(100 * status.position / montage.info.length)}%`;
            this.#end.textContent = Number.isFinite(status.endsIn) ? `Ends in ${seconds(status.endsIn)}` : 'Loops';
            this.#hideAt = this.world.time + LINGER;
        }
        this.#box.hidden = this.world.time >= this.#hideAt;
    }
}

function seconds(time: number): string {
    return `${time.toFixed(2)} s`;
}
