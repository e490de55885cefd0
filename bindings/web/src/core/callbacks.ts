/** The module's imports. native/callbacks.c has the other side. */
import type {Address} from './memory.js';

const NAMES = ['reserve', 'grow', 'build', 'clear', 'enter', 'leave', 'control', 'write', 'read', 'awake', 'sleep', 'sweep',
    'overlaps', 'gravity', 'next_mover', 'sweep_mover', 'push', 'on_collision', 'line'] as const;

/** They take numbers and addresses. None may throw, since C's stack would not unwind. */
export type Callbacks = Partial<Record<typeof NAMES[number], (a: number, b: number, c: number, d: number) => unknown>>;

/** By the `context` or `user` that C passes first. */
export const callbacks = new Map<Address, Callbacks>();

export const imports = Object.fromEntries(NAMES.map(name =>
    [name, (context: Address, ...values: [number, number, number, number]) => callbacks.get(context)?.[name]?.(...values)]));
