import type {Vector3} from 'three';

import type {FlinchCharacter} from './character.js';
import {textAt} from './core/memory.js';
import * as c from './generated/c.js';
import {type Tier, tierName} from './hit.js';
import type {Prop} from './jolt/props.js';
import {vector} from './model/objects.js';
import {describeMontage} from './montage.js';
import type {FlinchWorld} from './world.js';

export type CharacterState = 'animated' | 'ragdoll' | 'getting_up';

/** Who or what has touched a character. */
export interface Party {
    character?: FlinchCharacter;
    prop?: Prop;
    /** Of any other Jolt body too: its `BodyID.GetIndexAndSequenceNumber()`. */
    bodyId?: number;
}

export interface CharacterEvent {
    character: FlinchCharacter;
    /** On the world's clock, exact inside the frame. */
    time: number;
}

/** What a character dispatches, and then its world, at the end of a frame. */
export interface FlinchEventMap {
    /** `capsule` and `movement` say whether the game's capsule should collide, and its controller move it. */
    state: CharacterEvent & {state: CharacterState; capsule: boolean; movement: boolean};
    /** It has `by` if a collision gave it, and not the game. */
    hit: CharacterEvent & {tier: Tier; joint: string; point: Vector3; direction: Vector3; impulse: number; by?: Party};
    /** One of its bodies has struck something. */
    impact: CharacterEvent & {joint: string; point: Vector3; normal: Vector3; speed: number; impulse: number; other: Party};
    montage: CharacterEvent & {
        kind: 'started' | 'section' | 'notify' | 'notify_begin' | 'notify_end' | 'blend_out' | 'completed' | 'interrupted' | 'ended';
        montage: string;
        instance: number;
        /** Of the section or notify. */
        name: string;
    };
    /** A notify of the base clip. */
    clip_notify: CharacterEvent & {name: string};
    stagger_began: CharacterEvent;
    stagger_ended: CharacterEvent;
    get_up: CharacterEvent & {facing: 'up' | 'down'};
    /** There is no room to stand. It goes on trying. */
    get_up_blocked: CharacterEvent;
    grab_broke: CharacterEvent & {joint: string; point: Vector3};
    out_of_world: CharacterEvent;
    physics_failed: CharacterEvent & {status: string};
    /** A snapshot had something that the rig lacks. */
    not_restored: CharacterEvent & {name: string};
}

/** @internal */
export type AnyEvent = {[Type in keyof FlinchEventMap]: FlinchEventMap[Type] & {type: Type}}[keyof FlinchEventMap];

/** @internal */
export function stateName(state: number): CharacterState {
    return textAt(c.flinch_state_name(state)) as CharacterState;
}

function details(world: FlinchWorld, {rig}: FlinchCharacter, event: c.flinch_event): object {
    switch (event.kind) {
        case c.FLINCH_EVENT_STATE: {
            const {state, capsule, movement} = event.as_state;
            return {state: stateName(state), capsule, movement};
        }
        case c.FLINCH_EVENT_HIT: {
            const {tier, joint, point, direction, impulse, collision, by} = event.as_hit;
            return {tier: tierName(tier), joint: rig.joints[joint], point: vector(point), direction: vector(direction), impulse,
                by: collision ? world.party(by) : undefined};
        }
        case c.FLINCH_EVENT_IMPACT: {
            const {joint, point, normal, speed, impulse, other} = event.as_impact;
            return {joint: rig.joints[joint], point: vector(point), normal: vector(normal), speed, impulse, other: world.party(other)};
        }
        case c.FLINCH_EVENT_MONTAGE: {
            const {kind, montage, instance, name} = event.as_montage;
            return {kind: textAt(c.flinch_montage_event_kind_name(kind)), instance: Number(instance), name: textAt(name),
                montage: describeMontage(c.flinch_rig_montages(rig.address), montage).name};
        }
        case c.FLINCH_EVENT_CLIP_NOTIFY: return {name: textAt(event.as_montage.name)};
        case c.FLINCH_EVENT_GET_UP: return {facing: event.as_get_up.facing === c.FLINCH_FACING_DOWN ? 'down' : 'up'};
        case c.FLINCH_EVENT_GRAB_BROKE: return {joint: rig.joints[event.as_grab_broke.joint], point: vector(event.as_grab_broke.point)};
        case c.FLINCH_EVENT_PHYSICS_FAILED: return {status: textAt(c.flinch_status_name(event.as_failure))};
        case c.FLINCH_EVENT_NOT_RESTORED: return {name: textAt(event.as_not_restored.name)};
        default: return {};
    }
}

/** @internal A copy that holds nothing of the module's memory. */
export function readEvent(world: FlinchWorld, character: FlinchCharacter, event: c.flinch_event): AnyEvent {
    return {type: textAt(c.flinch_event_kind_name(event.kind)), character, time: event.time, ...details(world, character, event)} as AnyEvent;
}
