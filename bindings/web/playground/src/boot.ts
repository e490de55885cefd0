/** Shows progress while the rest arrives. */
import flinchUrl from 'flinch-three/flinch.wasm?url';
import joltUrl from 'jolt-physics/jolt-physics.wasm.wasm?url';

import {causeOf, element, painted} from './page.js';

/** About how many bytes the two modules have; a server that compresses them does not say. */
const EXPECTED_BYTES = 2.9e6;

const progress = element('progress', HTMLProgressElement), text = element('loading-text', HTMLElement);
let received = 0;

async function download(url: string): Promise<ArrayBuffer> {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`${url} gave ${String(response.status)}`);
    return new Response(response.body.pipeThrough(new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
            received += chunk.length;
            progress.value = 0.85 * Math.min(received / EXPECTED_BYTES, 1);
            controller.enqueue(chunk);
        },
    }))).arrayBuffer();
}

try {
    const [{start}, flinch, jolt] = await Promise.all([import('./main.js'), download(flinchUrl), download(joltUrl)]);
    progress.value = 0.9;
    text.textContent = 'Making the mannequin…';
    await painted();
    await start(flinch, jolt);
    element('loading', HTMLElement).hidden = true;
    element('app', HTMLElement).inert = false;
} catch (error) {
    progress.hidden = true;
    text.textContent = `The playground could not start: ${causeOf(error)}. It needs WebGL 2 and WebAssembly with SIMD.`;
}
