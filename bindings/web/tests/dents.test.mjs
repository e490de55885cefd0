import assert from 'node:assert/strict';
import {join} from 'node:path';
import {test} from 'node:test';

import {build} from 'vite';

import {launch, serve, visit} from './browser.mjs';
import {scratch} from './support.mjs';

test('dents show on three.js\'s materials and in its shadows, where the blow landed, and heal', async t => {
    const outDir = join(scratch, 'page');
    await build({root: join(import.meta.dirname, 'page'), configFile: false, logLevel: 'error', build: {outDir, minify: false}});
    const browser = await launch(), site = await serve(outDir);
    t.after(() => Promise.all([browser.close(), site.close()]));
    const {page, faults} = await visit(browser, site.url);
    for (const trial of [...['Standard', 'Physical', 'Phong', 'Lambert', 'Normal'].map(name => ({material: `Mesh${name}Material`})),
        {material: 'MeshStandardMaterial', options: {flatShading: true}}, {material: 'MeshBasicMaterial', side: true},
        ...['DirectionalLight', 'PointLight'].map(shadowOf => ({material: 'MeshBasicMaterial', side: true, shadowOf}))]) {
        const {distances, healed, hooked, left} = await page.evaluate(values => globalThis.dentedPixels(values), trial);
        const report = `${JSON.stringify(trial)}: ${distances.length} pixels, up to ${Math.max(...distances)} m away`;
        assert.deepEqual(faults, []);
        assert.ok(distances.length > 20 && Math.max(...distances) < 0.3, report);
        assert.deepEqual({healed, ownHookRan: hooked > 0, left}, {healed: true, ownHookRan: true, left: 0}, report);
    }
});
