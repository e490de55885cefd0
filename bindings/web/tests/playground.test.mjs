// Drives the built playground, and leaves screenshots in web/screenshots of the build folder.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {after, test} from 'node:test';

import {launch, serve, visit} from './browser.mjs';
import {build, command, cookedMannequin, editGlb, mannequinGlb, mannequinVrm, save} from './support.mjs';

const browser = await launch(), site = await serve(join(build, 'web/playground'));
after(() => Promise.all([browser.close(), site.close()]));

async function open(t, options) {
    const {page, faults} = await visit(browser, site.url, options);
    t.after(() => page.context().close());
    const run = (seconds, drawn = false) => page.evaluate(values => globalThis.runFrames(...values), [seconds, drawn]);
    await page.waitForSelector('#loading', {state: 'hidden'});
    await run(0.5);
    return {
        page, faults, run,
        status: () => page.textContent('#status'),
        press: name => page.getByRole('button', {name, exact: true}).click(),
        /** Of the character's chest, where the keyboard aims. */
        async aim() {
            const {x, y, width} = await page.locator('#reticle').boundingBox();
            return [x + width / 2, y + width / 2];
        },
        async shoot(name) {
            await run(0, true);
            await page.screenshot({path: join(build, `web/screenshots/${name}.png`)});
        },
        async until(state) {
            for (let time = 0; await page.getAttribute('#status', 'data-state') !== state; time += 0.2) {
                assert.ok(time < 12, `it is never ${state}`);
                await run(0.2);
            }
        },
        /** Gives the message. */
        async drop(name, bytes) {
            await page.evaluate(([name, text]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))], name));
                document.querySelector('canvas').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
            }, [name, Buffer.from(bytes).toString('base64')]);
            return page.locator('#message', {hasNotText: /^Reading/}).textContent();
        },
    };
}

/** A press of so many seconds by the events' own clock, however slow the machine is. */
async function hold(page, [x, y], seconds = 0, touch = false) {
    const session = await page.context().newCDPSession(page), timestamp = Date.now() / 1000;
    for (const [down, delay] of [[true, 0], [false, seconds]])
        await (touch ? session.send('Input.dispatchTouchEvent', {type: down ? 'touchStart' : 'touchEnd', touchPoints: down ? [{x, y}] : [], timestamp: timestamp + delay}) :
            session.send('Input.dispatchMouseEvent', {type: down ? 'mousePressed' : 'mouseReleased', x, y, button: 'left', clickCount: 1, timestamp: timestamp + delay}));
}

test('at desktop size', async t => {
    const {page, faults, run, status, press, aim, shoot, until, drop} = await open(t, {viewport: {width: 1280, height: 800}});
    const restart = async tool => {
        await press('Reset');
        await press(tool);
        await run(0.5);
    };

    await t.test('a click flinches, and a held one fells it, and it gets up', async () => {
        assert.match(await page.textContent('#hint'), /Click the character/);
        await shoot('desktop');
        await hold(page, await aim());
        await run(0.1);
        assert.match(await status(), /^Flinch/);
        await run(2);
        await hold(page, await aim(), 1.2);
        await run(0.3);
        assert.match(await status(), /^Knock-down/);
        await shoot('fall');
        await until('ragdoll');
        await until('getting_up');
        await run(1.5);
        await shoot('get-up');
        await until('animated');
    });

    await t.test('a ball staggers it, a drag lifts it, and a blast fells it in a crowd', async () => {
        await restart('Ball');
        await press('Bodies');
        await hold(page, await aim(), 0.3);
        await run(0.45);
        assert.match(await status(), /^Stagger/);
        await shoot('ball');
        await press('Bodies');

        await restart('Drag');
        const [x, y] = await aim();
        await page.mouse.move(x, y);
        await page.mouse.down();
        await page.mouse.move(x + 150, y - 200);
        await until('ragdoll');
        await run(1);
        await shoot('drag');
        await page.mouse.up();
        await until('animated');

        await restart('Blast');
        await press('Crowd');
        await run(2);
        await hold(page, [x, y + 210], 0.5);
        await run(0.1);
        assert.match(await status(), /^Knock-down/);
        await shoot('blast');
        await press('Crowd');
    });

    await t.test('a montage ends when it was predicted to, and later in slow time', async () => {
        await restart('Hit');
        await press('Tune');
        await press('Montage');
        await run(1.5);
        assert.equal(await page.textContent('#timeline-end'), 'Ends in 2.90 s');
        await shoot('tune');
        await press('Slow');
        await run(1);
        assert.match(await page.textContent('#timeline-end'), /Ends in 2\.6[67] s/);
        await press('Slow');
        await run(3);
        assert.equal(await page.textContent('#timeline-end'), 'Predicted 4.40 s, took 4.40 s');
    });

    await t.test('dials are live, survive a reload, and make a profile that the command reads', async () => {
        await page.getByRole('slider', {name: 'Falls from'}).fill('0.2');
        await page.getByRole('slider', {name: 'Depth'}).fill('2.5');
        for (const reloads of [false, true]) {
            if (reloads) await page.reload();
            await page.waitForSelector('#loading', {state: 'hidden'});
            await page.evaluate(() => new Promise(resolve => setTimeout(resolve, 200)));
            await restart('Hit');
            await hold(page, await aim());
            await run(0.1);
            assert.match(await status(), /^Knock-down · \d\d N/);
        }
        const [download] = await Promise.all([page.waitForEvent('download'), press('Download profile')]);
        const text = readFileSync(await download.path(), 'utf8'), profile = JSON.parse(text);
        assert.deepEqual([profile.stagger_speed, profile.knock_down_speed, Object.values(profile.regions)[0].dent.impact], [0.2, 0.2, 2.5]);
        mannequinGlb();
        assert.match(command('inspect', 'mannequin.glb', '--profile', save(download.suggestedFilename(), text)), /humanoid/i);
        await press('Defaults');
        await press('Tune');
    });

    await t.test('a dropped GLB, VRM or cooked file takes its place, and the keyboard hits it', async () => {
        for (const [name, bytes] of [['mine.glb', mannequinGlb()], ['<b>mine.vrm', mannequinVrm()], ['mine.flinch', cookedMannequin()]]) {
            assert.match(await drop(name, bytes), new RegExp(`^${name}: a humanoid of 65 joints`));
            await run(0.5);
            await page.keyboard.press('Space');
            await run(0.1);
            assert.match(await status(), /N s/);
        }
        await shoot('dropped');
        assert.deepEqual(faults, []);
    });

    await t.test('a bad file gets its cause, nothing is fetched for it, and the scene goes on', async () => {
        const glb = mannequinGlb();
        for (const [name, bytes, cause] of [['empty.glb', '', /is empty/], ['notes.fbx', 'Dear diary', /not a GLB/], ['model.zip', 'PK\x03\x04', /ZIP/],
            ['statue.glb', editGlb(glb, ({nodes}) => nodes.forEach(node => delete node.skin)), /not skinned/],
            ['half.flinch', cookedMannequin().subarray(0, 9000), /cut short/], ['broken.gltf', '{"asset": ', /JSON/],
            ['linked.glb', editGlb(glb, ({buffers}) => buffers[0].uri = `${site.url}elsewhere/skin.bin`), /needs skin\.bin/],
            ['half.glb', glb.subarray(0, 9000), /cut short/]]) {
            const message = await drop(name, bytes);
            assert.ok(message.startsWith(`${name} could not be opened: `) && cause.test(message), message);
        }
        await restart('Hit');
        await hold(page, await aim(), 0.5);
        await run(0.3);
        assert.match(await status(), /^Stagger/);
        await shoot('bad-file');
        assert.deepEqual(faults, []);
    });
});

test('on a phone, a held finger fells it, and every control is in view', async t => {
    const viewport = {width: 360, height: 740};
    const {page, faults, run, status, press, aim, shoot} = await open(t, {viewport, deviceScaleFactor: 1.5, isMobile: true, hasTouch: true});
    assert.match(await page.textContent('#hint'), /Tap the character/);
    await shoot('phone');
    for (const button of await page.locator('button:visible').all()) {
        const {x, y, width, height} = await button.boundingBox();
        assert.ok(x >= 0 && x + width <= viewport.width && y + height <= viewport.height && Math.min(width, height) >= 40);
    }
    await press('Tune');
    await run(0.2);
    await hold(page, await aim(), 1.2, true);
    await run(0.25);
    assert.match(await status(), /^Knock-down/);
    await shoot('phone-tune');
    assert.deepEqual(faults, []);
});
