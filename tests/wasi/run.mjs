// node run.mjs PROGRAM ARGUMENT... runs a WASI program, which sees the checkout at its own absolute path.
import {readFileSync} from 'node:fs';
import {resolve} from 'node:path';
import {WASI} from 'node:wasi';

const args = process.argv.slice(2);
const root = resolve(import.meta.dirname, '../..');
const wasi = new WASI({version: 'preview1', args, preopens: {[root]: root}, returnOnExit: true});
const {instance} = await WebAssembly.instantiate(readFileSync(args[0]), {wasi_snapshot_preview1: wasi.wasiImport});
process.exitCode = wasi.start(instance);
