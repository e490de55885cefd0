/** The sliders, and the profile that they make. */
import type {Profile} from 'flinch-three';

import {element} from './page.js';
import {recall, remember} from './settings.js';

type Dial = [key: string, label: string, low: number, high: number, help: string];

const GROUPS: Record<string, Dial[]> = {
    Reactions: [
        ['flinch_strength', 'Flinch', 0, 3, 'How far a blow throws what it strikes'],
        ['stagger_speed', 'Staggers from', 0.1, 3, 'The least hit that staggers, in N s for each kilogram'],
        ['knock_down_speed', 'Falls from', 0.1, 6, 'The least hit that knocks down, in N s for each kilogram'],
        ['stagger_travel', 'Stagger travel', 0.25, 2, 'More is slower to catch itself'],
        ['arm_swing', 'Arm swing', 0, 2, 'How far the arms swing in a stagger'],
    ],
    Ragdoll: [
        ['fall_tension', 'Tension', 0, 2, 'How hard a fall reaches and guards; 0 is limp'],
        ['fight_range', 'Fights a fall', 0, 1, 'How far past its limit it still takes steps before it goes down'],
        ['get_up_fade', 'Get-up fade', 0.1, 1.5, 'Seconds from the lying pose into the get-up'],
    ],
    Dents: [
        ['impact', 'Depth', 0, 5, 'How deep the skin is pushed in'],
        ['reach', 'Reach', 0, 5, 'How wide the dent is'],
        ['focus', 'Focus', 0, 5, 'How sharp its edge is'],
        ['rebound', 'Ring', 0, 5, 'How high the skin rises around it'],
    ],
};

/** These are in each region. The rest are at the profile's top. */
const OF_REGIONS = new Set(GROUPS.Dents.map(([key]) => key));

export function makeSlider(parent: Element, [key, text, low, high, help]: Dial, initial: number, changed: () => void): HTMLInputElement {
    const label = Object.assign(document.createElement('label'), {className: 'dial', title: help}), output = document.createElement('output');
    const input = Object.assign(document.createElement('input'), {type: 'range', min: String(low), max: String(high), step: '0.05', ariaLabel: text});
    input.value = String(recall(key, initial));
    output.value = input.valueAsNumber.toFixed(2);
    input.addEventListener('input', () => {
        output.value = input.valueAsNumber.toFixed(2);
        remember(key, input.valueAsNumber);
        changed();
    });
    label.append(text, input, output);
    parent.append(label);
    return input;
}

export class Dials {
    readonly #inputs = new Map<string, HTMLInputElement>();
    readonly #defaults = new Map<string, number>();

    /** `plain` is any rig's own profile. */
    constructor(plain: Profile, changed: () => void) {
        for (const [title, dials] of Object.entries(GROUPS)) {
            const group = element('dials', HTMLElement).appendChild(document.createElement('fieldset'));
            group.append(Object.assign(document.createElement('legend'), {textContent: title}));
            for (const dial of dials) {
                const [key] = dial, initial = OF_REGIONS.has(key) ? 1 : plain[key as keyof Profile] as number;
                this.#defaults.set(key, initial);
                this.#inputs.set(key, makeSlider(group, dial, initial, () => {
                    this.#keepOrder(key);
                    changed();
                }));
            }
        }
    }

    reset(): void {
        for (const [key, value] of this.#defaults) this.#set(key, value);
    }

    /** `base`, with whatever is off its default. `derived` is the rig's whole profile before any dial. */
    profile(base: Profile, derived: Profile): Profile {
        const moved = [...this.#defaults].filter(([key, value]) => this.#get(key) !== value).map(([key]) => [key, this.#get(key)] as const);
        const profile: Profile = {version: 1, ...base, ...Object.fromEntries(moved.filter(([key]) => !OF_REGIONS.has(key)))};
        const shape = moved.filter(([key]) => OF_REGIONS.has(key));
        if (shape.length) profile.regions = Object.fromEntries(Object.entries(derived.regions ?? {})
            .map(([name, region]) => [name, {...region, dent: {...region.dent, ...Object.fromEntries(shape)}}]));
        return profile;
    }

    #get(key: string): number {
        return this.#inputs.get(key)?.valueAsNumber ?? NaN;
    }

    #set(key: string, value: number): void {
        const input = this.#inputs.get(key);
        if (input && input.valueAsNumber !== value) Object.assign(input, {valueAsNumber: value}).dispatchEvent(new Event('input'));
    }

    /** What knocks down is never less than what staggers. */
    #keepOrder(moved: string): void {
        if (this.#get('stagger_speed') > this.#get('knock_down_speed'))
            this.#set(moved === 'stagger_speed' ? 'knock_down_speed' : 'stagger_speed', this.#get(moved));
    }
}
