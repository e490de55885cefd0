import {imports} from './core/callbacks.js';
import {FlinchError} from './core/error.js';
import {attach, isAttached, wasm} from './core/memory.js';

/** snprintf brings these with it, and nothing calls them. */
const NO_FILES = Object.fromEntries(['fd_close', 'fd_seek', 'fd_write'].map(name => [name, () => 1]));

let loading: Promise<void> | undefined;

async function read(source: URL | string): Promise<BufferSource> {
    if (source instanceof URL && source.protocol === 'file:') return process.getBuiltinModule('node:fs').readFileSync(source);
    const response = await fetch(source);
    if (!response.ok) throw new Error(`${response.url} gave ${String(response.status)}`);
    return response.arrayBuffer();
}

async function load(source: URL | string | BufferSource): Promise<void> {
    try {
        const code = source instanceof URL || typeof source === 'string' ? await read(source) : source;
        attach((await WebAssembly.instantiate(code, {flinch: imports, wasi_snapshot_preview1: NO_FILES})).instance.exports);
    } catch (cause) {
        loading = undefined;
        throw new FlinchError('cannot_read', `flinch.wasm could not be loaded: ${String(cause)}`, {cause});
    }
}

/**
 * Loads the WebAssembly module, once. `FlinchWorld.create` calls it; call it first to make rigs before there is a
 * world, or to give the address or the bytes of `flinch.wasm`, or of the smaller `flinch-cooked.wasm`, yourself.
 */
export function loadFlinch(source: URL | string | BufferSource = new URL('./flinch.wasm', import.meta.url)): Promise<void> {
    return loading ??= Promise.resolve(source).then(load);
}

/** @internal */
export function assertCanRig(): void {
    if (!isAttached()) throw new FlinchError('wrong_state', 'Flinch is not loaded: await FlinchWorld.create() or loadFlinch() first');
    if (!('flinch_rig_create' in wasm))
        throw new FlinchError('unsupported', 'flinch-cooked.wasm only plays cooked files: load flinch.wasm for other models, and for profiles');
}
