// node shrink.mjs MODULE.wasm makes a linked module smaller in place, with Binaryen. What it computes stays the same.
import {execFileSync} from 'node:child_process';
import {readFileSync, rmSync, writeFileSync} from 'node:fs';

const CODE = 10, DATA = 11, DATA_COUNT = 12;
const OPTIONS = [
    '--enable-simd', '--enable-bulk-memory', '--enable-nontrapping-float-to-int', '--enable-sign-ext',
    // The lowest kilobyte is the far end of the stack. With it unused, additions fold into loads and stores.
    '--low-memory-unused',
    // Short functions compress better than the long ones that inlining makes.
    '--one-caller-inline-max-function-size', '30',
];
/** In bytes: a match that is worth a compressor's while, and how far back one fades. */
const MATCH = 5, REACH = 12_000;

/** @type {(tool: string, input: Buffer | string, ...words: string[]) => Buffer} */
function run(tool, input, ...words) {
    const file = `${process.argv[2]}.part`;
    writeFileSync(file, input);
    execFileSync(tool, [file, ...words, '-o', file], {stdio: 'inherit'});
    const output = readFileSync(file);
    rmSync(file);
    return output;
}

/** The number at `at`, and where it ends. @type {(bytes: Buffer, at: number) => [number, number]} */
function leb(bytes, at) {
    if (bytes[at] < 128) return [bytes[at], at + 1];
    const [rest, end] = leb(bytes, at + 1);
    return [bytes[at] - 128 + 128 * rest, end];
}

/** Items that are each `tag` bytes, a size and that many bytes. @type {(bytes: Buffer, at: number, tag: number) => Buffer[]} */
function split(bytes, at, tag) {
    const items = [];
    while (at < bytes.length) {
        const [size, start] = leb(bytes, at + tag);
        items.push(bytes.subarray(at, at = start + size));
    }
    return items;
}

/** @type {(module: Buffer) => Buffer[]} */
const sectionsOf = module => split(module, 8, 1);

/** @type {(module: Buffer) => Buffer[]} */
function bodiesOf(module) {
    const [code] = sectionsOf(module).filter(([id]) => id === CODE);
    return split(code, leb(code, leb(code, 1)[1])[1], 0);
}

/** Indices, each of the function that has most in common with those just before it. @type {(bodies: Buffer[]) => number[]} */
function byLikeness(bodies) {
    /** @type {Map<string, {users: number[], seen: number}>} */
    const known = new Map();
    const matches = bodies.map((body, index) => [...new Set(Array.from(body, (_, at) => body.toString('latin1', at, at + MATCH)))].map(text => {
        const match = known.get(text) ?? {users: [], seen: -Infinity};
        known.set(text, match);
        match.users.push(index);
        return match;
    }));
    const scores = new Float64Array(bodies.length), left = new Set(bodies.keys()), order = [];
    /** @type {(index: number) => number} */
    const likeness = index => scores[index] / (matches[index].length + 10);
    for (let at = 0; left.size;) {
        const best = [...left].reduce((a, b) => likeness(b) > likeness(a) ? b : a), fade = Math.exp(-bodies[best].length / REACH);
        left.delete(best);
        order.push(best);
        at += bodies[best].length;
        for (const index of left) scores[index] *= fade;
        for (const match of matches[best]) {
            const gain = (1 - Math.exp((match.seen - at) / REACH)) / Math.sqrt(match.users.length);
            match.seen = at;
            for (const index of match.users) scores[index] += gain;
        }
    }
    return order;
}

/** The text format calls functions by name, so there they can be moved. @type {(module: Buffer) => string} */
function reordered(module) {
    const [head, ...functions] = run('wasm-dis', module).toString().replace(/\)\s*$/, '').split(/^(?= \(func )/m), bodies = bodiesOf(module);
    if (functions.length !== bodies.length) throw new Error('wasm-dis no longer starts a line with each function');
    return `${head}${byLikeness(bodies).map(index => functions[index]).join('')})`;
}

const linked = readFileSync(process.argv[2]);
const small = run('wasm-opt', reordered(run('wasm-opt', linked, ...OPTIONS, '--flatten', '--rereloop', '-Oz', '-Oz')), ...OPTIONS, '-Oz');
// Binaryen cuts the zeros out of the data, but they compress better than the pieces' addresses do.
writeFileSync(process.argv[2], Buffer.concat([small.subarray(0, 8), ...sectionsOf(small).filter(([id]) => id !== DATA && id !== DATA_COUNT),
    ...sectionsOf(linked).filter(([id]) => id === DATA)]));
