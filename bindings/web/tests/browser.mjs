// Chromium, and a folder served to it on this machine.
import {execFileSync} from 'node:child_process';

import {chromium} from 'playwright-core';
import {preview} from 'vite';

export function launch() {
    const executablePath = process.env.FLINCH_CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).trim();
    return chromium.launch({executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic']});
}

export async function serve(outDir) {
    const server = await preview({configFile: false, logLevel: 'silent', appType: 'mpa', build: {outDir}, preview: {host: '127.0.0.1', port: 0}});
    return {url: server.resolvedUrls.local[0], close: () => server.close()};
}

/** `faults` gathers exceptions, errors on the console, and requests to anywhere else, which are not sent. */
export async function visit(browser, url, options = {}) {
    const context = await browser.newContext(options), page = await context.newPage(), faults = [];
    await context.route(address => address.protocol.startsWith('http') && address.origin !== new URL(url).origin, route => {
        faults.push(`a request to ${route.request().url()}`);
        return route.abort();
    });
    page.on('pageerror', error => faults.push(error.stack));
    page.on('console', message => message.type() === 'error' && faults.push(message.text()));
    page.setDefaultTimeout(120_000);
    await page.addInitScript(takeOverFrames);
    await page.goto(url);
    return {page, faults};
}

/**
 * For addInitScript. Drawing in software takes up to a second a frame, so the test gives the page its frames, and only the
 * last of a run is drawn.
 */
export function takeOverFrames() {
    const gl = WebGL2RenderingContext.prototype;
    const waiting = [];
    let time = 0, draws = true;
    globalThis.requestAnimationFrame = callback => waiting.push(callback);
    for (const name of ['drawElements', 'drawArrays', 'clear']) {
        const draw = gl[name];
        gl[name] = function (...values) {
            if (draws) draw.apply(this, values);
        };
    }
    globalThis.runFrames = (seconds, drawn) => {
        for (let left = Math.max(Math.round(30 * seconds), 1); left > 0; left--) {
            draws = drawn && left === 1;
            time += 1000 / 30;
            for (const callback of waiting.splice(0)) callback(time);
        }
    };
}
