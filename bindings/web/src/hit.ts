import type {Vector3, Vector3Like} from 'three';

import type {FlinchCharacter} from './character.js';
import {FlinchError} from './core/error.js';
import {textAt} from './core/memory.js';
import * as c from './generated/c.js';

export type Tier = 'none' | 'flinch' | 'stagger' | 'knock_down';

export interface TierOptions {
    /** Forces the reaction. Default: by impulse per kilogram. */
    tier?: Tier;
    maxTier?: Tier;
}

/** A direction, an impulse, and a point or a joint or both. What a cast finds has all but the impulse. */
export interface HitOptions extends TierOptions {
    /** The way that the blow travels, of any length. */
    direction: Vector3Like;
    /** In N s. A person flinches at 20, staggers at 80 and falls at 250. */
    impulse: number;
    /** On or near the skin. */
    point?: Vector3Like;
    /** A joint's name, or a role such as `head` or `hand_l`. */
    joint?: string;
    /** Outward from the skin. */
    normal?: Vector3Like;
    /** Of what struck, for the dent's width. */
    radius?: number;
    /** Freezes the character for so many real seconds. */
    hitStop?: number;
    /** Played in place of the computed reaction. */
    montage?: string;
    /** The three systems. Default: all on. */
    dent?: boolean;
    animation?: boolean;
    physics?: boolean;
}

export interface HitResult {
    tier: Tier;
    joint: string;
    point: Vector3;
    normal: Vector3;
    dented: boolean;
}

export interface CastOptions {
    /** How far the ray goes. Default 1,000 m. */
    far?: number;
    /** Sweeps a sphere. */
    radius?: number;
    ignore?: FlinchCharacter;
    /** Only characters in one of these `teams`. */
    mask?: number;
}

/** Where a cast met the skin. */
export interface CastResult {
    character: FlinchCharacter;
    point: Vector3;
    normal: Vector3;
    direction: Vector3;
    joint: string;
    distance: number;
}

export interface BlastOptions extends Pick<TierOptions, 'maxTier'>, Pick<CastOptions, 'ignore' | 'mask'> {
    center: Vector3Like;
    radius: number;
    /** On a character at the centre; it falls to 0 at `radius`. */
    impulse: number;
    /** Tilts each blow upward: 0 not at all, 1 by 45 degrees. Default 0.4. */
    lift?: number;
    /** Scenery shields. Default true. */
    occluded?: boolean;
}

/** @internal */
export function tierName(tier: number): Tier {
    return textAt(c.flinch_tier_name(tier)) as Tier;
}

/** @internal */
export function tierNumber(name: Tier | undefined, otherwise: number): number {
    if (name === undefined) return otherwise;
    for (let tier = 0; c.flinch_tier_name(tier); tier++) if (tierName(tier) === name) return tier;
    throw new FlinchError('bad_argument', `"${name}" is not a tier`);
}

/** @internal For callers with no type checker. */
export function required<T>(value: T | undefined, name: string): T {
    if (value === undefined) throw new FlinchError('bad_argument', `${name} is required`);
    return value;
}
