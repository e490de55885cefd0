// The packed package, in an empty folder outside the checkout, runs its README's example.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {promisify} from 'node:util';

import {launch, serve, visit} from './browser.mjs';
import {mannequinGlb, scratch} from './support.mjs';

const web = join(import.meta.dirname, '..'), game = join(scratch, 'game');
const run = async (program, ...words) => (await promisify(execFile)(program, words, {cwd: game})).stdout;
const write = (name, content) => writeFileSync(join(game, name), content);
const {packages} = JSON.parse(readFileSync(join(web, 'package-lock.json'), 'utf8'));
const example = /```js\n([^]*?)```/.exec(readFileSync(join(web, 'README.md'), 'utf8'))[1];
const STORY = /ragdoll\s+getting_up\s+animated/;

mkdirSync(join(game, 'public'), {recursive: true});
write('package.json', '{"type": "module", "private": true}');
await run('npm', 'install', '--no-audit', '--no-fund', '--ignore-scripts', '--prefer-offline', `./${(await run('npm', 'pack', '--silent', web)).trim()}`,
    ...['three', 'jolt-physics', 'vite', '@types/three'].map(name => `${name}@${packages[`node_modules/${name}`].version}`));
write('enemy.js', example);
write('public/enemy.glb', mannequinGlb());
write('index.html', '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>');
write('main.js', `import {Scene} from 'three';
    import {addEnemy} from './enemy.js';
    const world = await addEnemy(new Scene(), globalThis.url ?? 'enemy.glb');
    for (let frame = 0; frame < 600; frame++) world.update(1 / 60);
    globalThis.done = true;`);

const browser = await launch();
after(() => browser.close());

async function checkInBrowser(url) {
    const {page, faults} = await visit(browser, url);
    await page.waitForFunction(() => globalThis.done, null, {polling: 200}).catch(() => assert.fail(faults.join('\n')));
    assert.match((await page.consoleMessages()).map(message => message.text()).join('\n'), STORY);
    assert.deepEqual(faults, []);
    await page.context().close();
}

test('the example is under 20 lines, and runs in Node', async () => {
    assert.ok(example.trim().split('\n').length < 20);
    // three.js reads files by fetch, and reports its progress with an event that Node lacks.
    write('node.js', `import {readFileSync} from 'node:fs';
        globalThis.ProgressEvent = Event;
        globalThis.url = URL.createObjectURL(new Blob([readFileSync('public/enemy.glb')]));
        await import('./main.js');`);
    assert.match(await run('node', 'node.js'), STORY);
});

test('it runs under Vite, served and built', async t => {
    const vite = await import(pathToFileURL(join(game, 'node_modules/vite/dist/node/index.js')));
    const server = await (await vite.createServer({root: game, logLevel: 'silent', server: {host: '127.0.0.1', port: 0}})).listen();
    t.after(() => server.close());
    await checkInBrowser(server.resolvedUrls.local[0]);
    await vite.build({root: game, logLevel: 'error'});
    const site = await serve(join(game, 'dist'));
    t.after(() => site.close());
    await checkInBrowser(site.url);
});

test('its types pass the example, and catch a mistake', async () => {
    write('enemy.ts', `${example.replace('(scene, url)', '(scene: import("three").Scene, url: string)')}
        declare const enemy: FlinchCharacter;
        // @ts-expect-error
        enemy.addEventListener('state', event => event.impulse);
        // @ts-expect-error
        enemy.rig.setProfile({stagger_sped: 1});`);
    const said = await run(join(web, 'node_modules/.bin/tsc'), '--strict', '--noEmit', '--target', 'es2022', '--module', 'esnext',
        '--moduleResolution', 'bundler', 'enemy.ts').catch(error => error.stdout || error.message);
    // three.js's own types need WebGPU's, so not every library's can be held to this.
    assert.equal(said.replace(/^node_modules\/@types\/.*\n/gm, ''), '');
});
