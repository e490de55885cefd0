// The C suite that the bundled back ends pass, as far as it is about ragdolls: see conformance.c.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {WASI} from 'node:wasi';

import {JoltPhysics} from 'flinch-three';

import {callbacks, imports} from '../dist/core/callbacks.js';
import {attach} from '../dist/core/memory.js';
import {build, loadJolt} from './support.mjs';

// Jolt's world is the game's, so the back end has no origin of its own.
const SKIPPED = 'works_far_from_zero';

test('the back end\'s bodies and joints conform', async () => {
    const jolt = await loadJolt(), wasi = new WASI({version: 'preview1', returnOnExit: true, env: {FLINCH_SKIP: SKIPPED}}), engines = new Map();
    const {instance: {exports}} = await WebAssembly.instantiate(readFileSync(join(build, 'web/wasm/bindings/web/conformance.wasm')), {
        flinch: imports,
        wasi_snapshot_preview1: {...wasi.wasiImport, proc_exit: () => assert.fail('see the message above')},
        test: {
            create(gravity, ground) {
                const physics = new JoltPhysics(jolt, {gravity, ground: ground !== 0});
                engines.set(physics.address, physics);
                return physics.address;
            },
            step: (context, seconds) => engines.get(context).step(seconds),
            destroy(context) {
                callbacks.get(context).reserve(0);
                engines.get(context).dispose();
            },
        },
    });
    wasi.initialize({exports: {memory: exports.memory}});
    attach(exports);
    assert.equal(exports.run(), 0);
});
