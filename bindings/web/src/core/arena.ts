import * as c from '../generated/c.js';
import {FlinchError} from './error.js';
import {type Address, bytes, type Struct, type StructType} from './memory.js';

const encoder = new TextEncoder();

/** Zeroed blocks of the module's memory, which are freed together. */
export class Arena {
    /** Of all the blocks, in bytes. */
    size = 0;
    #blocks: Address[] = [];

    take(size: number): Address {
        const address = size < 2 ** 31 ? c.calloc(Math.max(size, 1), 1) : 0;
        if (!address) throw new FlinchError('out_of_memory', `there is no memory for ${String(size)} bytes`);
        this.#blocks.push(address);
        this.size += size;
        return address;
    }

    /** The first of `count`. */
    make<T extends Struct>(type: StructType<T>, count = 1): T {
        return new type(this.take(type.size * count));
    }

    /** An array with a struct for each of the `sources`. */
    map<S, T extends Struct>(type: StructType<T>, sources: readonly S[], fill: (to: T, from: S, index: number) => void): Address {
        const first = this.take(type.size * sources.length);
        sources.forEach((source, index) => {
            fill(new type(first + index * type.size), source, index);
        });
        return first;
    }

    copy(data: ArrayBufferView): Address {
        const address = this.take(data.byteLength);
        bytes().set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
        return address;
    }

    /** NULL for none. */
    text(text: string | null | undefined): Address {
        return typeof text === 'string' ? this.copy(encoder.encode(`${text}\0`)) : 0;
    }

    free(): void {
        for (const address of this.#blocks) c.free(address);
        this.#blocks = [];
        this.size = 0;
    }
}

export function withArena<T>(use: (arena: Arena) => T): T {
    const arena = new Arena();
    try {
        return use(arena);
    } finally {
        arena.free();
    }
}
