import type {FlinchCharacter} from './character.js';
import {type Arena, withArena} from './core/arena.js';
import {FlinchError} from './core/error.js';
import {type Address, items, textAt, view} from './core/memory.js';
import * as c from './generated/c.js';

/** A montage's timeline. Times are seconds at rate 1. */
export interface MontageInfo {
    name: string;
    length: number;
    sections: {name: string; start: number}[];
    /** One with a duration is a state. */
    notifies: {name: string; time: number; duration: number}[];
}

export interface PlayOptions {
    /** Negative plays backwards. Default 1. */
    rate?: number;
    /** Starts at this section. */
    section?: string;
    /** In seconds. Default: the montage's own. */
    blendIn?: number;
    blendOut?: number;
    /** Plays it left for right. */
    mirror?: boolean;
    /** How many times a plain clip plays; `Infinity` is until it is stopped. */
    loops?: number;
    slot?: string;
}

export interface MontageStatus {
    /** On the timeline, in seconds at rate 1. */
    position: number;
    section: string;
    weight: number;
    paused: boolean;
    /** It has completed or been interrupted, and is blending out. */
    fading: boolean;
    /** The seconds until it really ends, whatever its rate, links and blends; `Infinity` in a loop or a pause. */
    endsIn: number;
}

/** @internal */
export function describeMontage(set: Address, montage: number): MontageInfo {
    const def = new c.flinch_montage_def(c.flinch_montage_data(set, montage));
    return {
        name: textAt(def.name),
        length: c.flinch_montage_length(set, montage),
        sections: items(c.flinch_section_def, def.sections, def.section_count).map(({name, start}) => ({name: textAt(name), start})),
        notifies: items(c.flinch_notify_def, def.notifies, def.notify_count)
            .map(({name, time, duration}) => ({name: textAt(name), time, duration})),
    };
}

/** One play of a montage. A command to one that has ended throws, apart from `stop`. */
export class Montage {
    /** What its events have as their `instance`. */
    readonly instance: number;
    readonly info: MontageInfo;
    readonly #character: FlinchCharacter;
    readonly #key: bigint;

    /** @internal */
    constructor(character: FlinchCharacter, name: string, options: PlayOptions) {
        const montage = character.rig.find('montage', name);
        this.#character = character;
        this.#key = character.key;
        this.info = describeMontage(c.flinch_rig_montages(character.rig.address), montage);
        this.instance = character.command((world, id, arena) => {
            const def = c.flinch_default_play_def(arena.make(c.flinch_play_def), montage);
            def.rate = options.rate ?? def.rate;
            def.section = arena.text(options.section);
            def.slot = arena.text(options.slot);
            def.blend_in = options.blendIn ?? def.blend_in;
            def.blend_out = options.blendOut ?? def.blend_out;
            def.mirror = options.mirror ?? def.mirror;
            def.loops = options.loops === Infinity ? c.FLINCH_ENDLESS : options.loops ?? def.loops;
            const made = arena.take(8);
            character.world.check(c.flinch_character_play(world, id, def, made));
            return Number(view().getBigUint64(made, true));
        });
    }

    /** Where it is now; `undefined` once it has ended. */
    get status(): MontageStatus | undefined {
        if (this.#character.key !== this.#key) return undefined;
        return withArena(arena => {
            const {set, player} = this.#playback(arena), info = arena.make(c.flinch_instance_info);
            if (c.flinch_player_query(set, player, BigInt(this.instance), info) !== c.FLINCH_OK) return undefined;
            return {
                position: info.position, section: textAt(info.section_name), weight: info.weight, paused: info.paused,
                fading: info.phase !== c.FLINCH_INSTANCE_ACTIVE, endsIn: info.timing.ends_in,
            };
        });
    }

    /** Interrupts it, fading over `blend` seconds. Default: its own blend-out. */
    stop(blend = -1): void {
        if (this.status) this.#give((playback, instance) => c.flinch_player_stop(playback, instance, blend));
    }

    pause(): void {
        this.#give(c.flinch_player_pause);
    }

    resume(): void {
        this.#give(c.flinch_player_resume);
    }

    setRate(rate: number): void {
        this.#give((playback, instance) => c.flinch_player_set_rate(playback, instance, rate));
    }

    /** Enters a section now. */
    jump(section: string): void {
        this.#give((playback, instance, arena) => c.flinch_player_jump(playback, instance, arena.text(section), -1));
    }

    /** Says which section follows one, in this play alone; `null` ends it there. */
    setNext(section: string, next: string | null): void {
        this.#give((playback, instance, arena) => c.flinch_player_set_next(playback, instance, arena.text(section), arena.text(next)));
    }

    #playback(arena: Arena): c.flinch_playback {
        const playback = arena.make(c.flinch_playback);
        this.#character.run((world, id) => c.flinch_character_playback(world, id, playback));
        return playback;
    }

    #give(command: (playback: c.flinch_playback, instance: bigint, arena: Arena) => number): void {
        if (this.#character.key !== this.#key) throw new FlinchError('stale_id', `"${this.info.name}" has ended`);
        withArena(arena => {
            this.#character.world.check(command(this.#playback(arena), BigInt(this.instance), arena));
        });
    }
}
