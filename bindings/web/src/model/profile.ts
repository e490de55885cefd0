/** Between a profile's JSON and its structs, by the table in io/profile/fields.c that the command reads it with. */
import {type Arena, withArena} from '../core/arena.js';
import {FlinchError} from '../core/error.js';
import {type Address, addressAt, bytes, integerAt, item, items, textAt, view} from '../core/memory.js';
import * as c from '../generated/c.js';
import type {Profile} from '../generated/profile.js';

const DEGREE = Math.PI / 180;

function refuse(path: string, cause: string, status = 'bad_file'): never {
    throw new FlinchError(status, `${path} ${cause}`);
}

function partsOf(arena: Arena, whole: c.field): c.field[] {
    const parts = arena.make(c.field, c.MAX_FIELDS);
    return items(c.field, parts, c.flinch_field_parts(whole, parts));
}

function choicesOf(about: c.field): string[] {
    const names = [];
    for (let name; (name = c.flinch_web_choice(about, names.length));) names.push(textAt(name));
    return names;
}

function choose(path: string, about: c.field, value: unknown): number {
    const names = choicesOf(about), index = names.indexOf(value as string);
    return index < 0 ? refuse(path, `must be one of ${names.join(', ')}`) : index;
}

function asNumber(path: string, about: c.field, value: unknown, whole = false): number {
    if (typeof value !== 'number' || (whole && !Number.isInteger(value))) refuse(path, `must be a${whole ? ' whole' : ''} number`);
    if (!(value >= about.low && value <= about.high))
        refuse(path, `is ${String(value)}, and must be from ${String(about.low)} to ${String(about.high)}`, 'out_of_range');
    return value;
}

function asObject(path: string, value: unknown): Record<string, unknown> {
    if (typeof value !== 'object' || !value || Array.isArray(value)) refuse(path, 'must be an object');
    return value as Record<string, unknown>;
}

function asList(path: string, value: unknown): unknown[] {
    return Array.isArray(value) ? value as unknown[] : refuse(path, 'must be a list');
}

/** Stores after the value has been worked out, which may have grown the memory. */
function store(type: 'Int32' | 'Uint32' | 'Float32' | 'Float64', at: Address, value: number): void {
    view()[`set${type}`](at, value, true);
}

function putParts(arena: Arena, path: string, about: c.field, value: unknown, owner: Address): void {
    const parts = partsOf(arena, about);
    if (about.kind === c.FIELD_TUPLE) {
        const list = asList(path, value);
        if (list.length !== parts.length) refuse(path, `must be a list of ${String(parts.length)}`);
        parts.forEach((part, i) => {
            put(arena, `${path}[${String(i)}]`, part, list[i] ?? null, owner);
        });
        return;
    }
    const object = asObject(path, value), keys = parts.map(part => textAt(part.key));
    for (const key of Object.keys(object))
        if (!keys.includes(key)) refuse(`${path}.${key}`, `is not a key: there are ${keys.join(', ')}`);
    parts.forEach((part, i) => {
        if (object[keys[i]] !== undefined) put(arena, `${path}.${keys[i]}`, part, object[keys[i]], owner);
        else if (part.required) refuse(`${path}.${keys[i]}`, 'is required');
    });
}

function putItems(arena: Arena, path: string, about: c.field, value: unknown, owner: Address): void {
    const named = about.kind === c.FIELD_MAP, size = about.item_size;
    const entries = Object.entries(named ? asObject(path, value) : asList(path, value));
    if (entries.length > about.limit) refuse(path, `has over ${String(about.limit)} entries`, 'over_limit');
    const first = arena.take(size * entries.length);
    const blank = c.flinch_field_blank(arena.make(c.any_item), about).address;
    entries.forEach(([name, part], i) => {
        const entry = first + i * size, place = named ? `${path}.${name}` : `${path}[${name}]`;
        bytes().copyWithin(entry, blank, blank + size);
        if (named) store('Uint32', entry, about.choice ? choose(place, about, name) : arena.text(name));
        put(arena, place, new c.field(about.parts), part, entry);
    });
    store('Uint32', owner + about.offset, entries.length ? first : 0);
    store('Int32', owner + about.count_offset, entries.length);
}

function put(arena: Arena, path: string, about: c.field, value: unknown, owner: Address): void {
    const at = owner + about.offset;
    if (about.flag) bytes()[owner + about.flag] = +(!about.nullable || value === null);
    switch (about.kind) {
        case c.FIELD_BOOL:
            bytes()[at] = typeof value === 'boolean' ? +value : refuse(path, 'must be true or false');
            break;
        case c.FIELD_INT: store('Int32', at, asNumber(path, about, value, true)); break;
        case c.FIELD_FLOAT: store('Float32', at, asNumber(path, about, value)); break;
        case c.FIELD_ANGLE: store('Float32', at, asNumber(path, about, value) * DEGREE); break;
        case c.FIELD_DOUBLE: store('Float64', at, asNumber(path, about, value)); break;
        case c.FIELD_CHOICE: store('Int32', at, choose(path, about, value)); break;
        case c.FIELD_VERSION: asNumber(path, about, value, true); break;
        case c.FIELD_STRING:
            if (about.nullable && value === null) break;
            store('Uint32', at, typeof value === 'string' ? arena.text(value) : refuse(path, 'must be a string'));
            break;
        case c.FIELD_DENT: {
            const {whole} = new c.flinch_dent_setting(c.flinch_dent_setting_at(about.limit));
            c.flinch_dent_setting_set(at, about.limit, asNumber(path, about, value, whole), 0);
            break;
        }
        case c.FIELD_TUPLE: case c.FIELD_OBJECT: putParts(arena, path, about, value, owner); break;
        case c.FIELD_LIST: case c.FIELD_MAP: putItems(arena, path, about, value, owner); break;
    }
}

/** NULL for none. */
export function profileToC(arena: Arena, profile: Profile | undefined): Address {
    if (profile === undefined) return 0;
    const {address} = c.flinch_default_profile(arena.make(c.flinch_profile));
    put(arena, 'profile', new c.field(c.flinch_profile_fields()), profile, address);
    return address;
}

/** The shortest decimal that gives the float back when it is multiplied by `unit`. */
function shortest(value: number, unit = 1): number {
    for (let digits = 1; digits <= 9; digits++) {
        const rounded = Number((value / unit).toPrecision(digits));
        if (Math.fround(rounded * unit) === value) return rounded;
    }
    return value / unit;
}

function isLeftOut(about: c.field, owner: Address): boolean {
    const flagged = about.flag !== 0 && bytes()[owner + about.flag] !== 0;
    if (about.kind === c.FIELD_STRING) return !addressAt(owner + about.offset) && !flagged;
    if (about.kind === c.FIELD_LIST || about.kind === c.FIELD_MAP) return integerAt(owner + about.count_offset) === 0;
    return about.kind === c.FIELD_IGNORED || (about.flag !== 0 && !flagged) ||
        (about.unset_below && view().getFloat64(owner + about.offset, true) < about.low);
}

function get(arena: Arena, about: c.field, owner: Address): unknown {
    const at = owner + about.offset;
    const entries = (): Address[] =>
        Array.from({length: integerAt(owner + about.count_offset)}, (_, i) => addressAt(at) + i * about.item_size);
    switch (about.kind) {
        case c.FIELD_BOOL: return bytes()[at] !== 0;
        case c.FIELD_INT: return integerAt(at);
        case c.FIELD_FLOAT: return shortest(view().getFloat32(at, true));
        case c.FIELD_ANGLE: return shortest(view().getFloat32(at, true), DEGREE);
        case c.FIELD_DOUBLE: return view().getFloat64(at, true);
        case c.FIELD_STRING: return addressAt(at) ? textAt(addressAt(at)) : null;
        case c.FIELD_CHOICE: return choicesOf(about)[integerAt(at)];
        case c.FIELD_DENT: return shortest(c.flinch_dent_setting_get(at, about.limit));
        case c.FIELD_VERSION: return about.high;
        case c.FIELD_TUPLE: return partsOf(arena, about).map(part => get(arena, part, owner));
        case c.FIELD_LIST: return entries().map(entry => get(arena, item(c.field, about.parts, 0), entry));
        case c.FIELD_MAP: return Object.fromEntries(entries().map(entry => [
            about.choice ? choicesOf(about)[integerAt(entry)] : textAt(addressAt(entry)), get(arena, new c.field(about.parts), entry)]));
        default: return Object.fromEntries(partsOf(arena, about).filter(part => part.required || !isLeftOut(part, owner))
            .map(part => [textAt(part.key), get(arena, part, owner)]));
    }
}

export function profileFromC(profile: Address): Profile {
    return withArena(arena => get(arena, new c.field(c.flinch_profile_fields()), profile) as Profile);
}
