/** The WebAssembly module's exports and memory. */

export type Address = number;

export interface Struct {
    readonly address: Address;
}

export interface StructType<T extends Struct> {
    readonly size: number;
    new (address: Address): T;
}

type Exports = Record<string, (...values: (number | bigint)[]) => unknown>;

export let wasm: Exports;

let memory: WebAssembly.Memory | undefined;
let allBytes: Uint8Array = new Uint8Array();
let allFloats: Float32Array;
let allData: DataView;

export function attach(exports: WebAssembly.Exports): void {
    wasm = exports as Exports;
    memory = exports.memory as WebAssembly.Memory;
    wasm._initialize();
}

export function isAttached(): boolean {
    return memory !== undefined;
}

/** Growing the memory empties every view of it, so none is kept across a call to C. */
function renewViews(): void {
    const {buffer} = memory as WebAssembly.Memory;
    allBytes = new Uint8Array(buffer);
    allFloats = new Float32Array(buffer);
    allData = new DataView(buffer);
}

export function view(): DataView {
    if (allBytes.length === 0) renewViews();
    return allData;
}

export function bytes(): Uint8Array {
    if (allBytes.length === 0) renewViews();
    return allBytes;
}

export function floats(): Float32Array {
    if (allBytes.length === 0) renewViews();
    return allFloats;
}

export function addressOf(struct: Struct | Address): Address {
    return typeof struct === 'number' ? struct : struct.address;
}

export function addressAt(address: Address, index = 0): Address {
    return view().getUint32(address + 4 * index, true);
}

export function integerAt(address: Address, index = 0): number {
    return view().getInt32(address + 4 * index, true);
}

export function item<T extends Struct>(type: StructType<T>, first: Struct | Address, index: number): T {
    return new type(addressOf(first) + index * type.size);
}

export function items<T extends Struct>(type: StructType<T>, first: Struct | Address, count: number): T[] {
    return Array.from({length: count}, (_, index) => item(type, first, index));
}

/** A copy, which outlives the memory's growth. */
export function copyOf(address: Address, size: number): ArrayBuffer {
    return bytes().slice(address, address + size).buffer;
}

const decoder = new TextDecoder();

/** Empty for NULL. */
export function textAt(address: Address): string {
    return address ? decoder.decode(bytes().subarray(address, bytes().indexOf(0, address))) : '';
}
