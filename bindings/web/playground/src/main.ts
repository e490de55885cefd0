import {FlinchHelper, FlinchRig, FlinchWorld, JoltPhysics, loadFlinch, type Profile} from 'flinch-three';
import initJolt from 'jolt-physics/wasm';

import {Actors} from './actors.js';
import {addShortcuts, download, makeToolChoice, onClick, onFiles, onToggle} from './controls.js';
import {Dials} from './dials.js';
import {loadCharacter, mainFile} from './files.js';
import {Input} from './input.js';
import {Level} from './level.js';
import {causeOf, element, painted, say} from './page.js';
import {Stage} from './stage.js';
import {Status} from './status.js';
import {EXAMPLE, Timeline} from './timeline.js';
import {Tools} from './tools.js';

const SLOW = 0.2, LONGEST_FRAME = 0.1;
/** Deriving a rig takes a few frames, so it waits until a slider has been still for this many milliseconds. */
const TUNING_DELAY = 120;

/** The character on show. `base` is what its profile keeps under the dials. */
interface Subject {
    name: string;
    base: Profile;
    derived: Profile;
    free?(): void;
}

export async function start(flinchBytes: ArrayBuffer, joltBytes: ArrayBuffer): Promise<void> {
    const stage = new Stage(element('view', HTMLCanvasElement)), panel = element('panel', HTMLElement);
    const [jolt] = await Promise.all([initJolt({wasmBinary: joltBytes}), loadFlinch(flinchBytes)]);
    const physics = new JoltPhysics(jolt), world = await FlinchWorld.create({physics});
    const level = new Level(physics), actors = new Actors(world, stage.scene, FlinchRig.mannequin());
    const tools = new Tools(world, level, actors), helper = new FlinchHelper(world), timeline = new Timeline(world);
    const status = new Status(world, actors), tool = makeToolChoice(), input = new Input(stage, ray => tools[tool()](ray));
    let subject: Subject = {name: 'mannequin', base: {}, derived: actors.hero.rig.getProfile()}, timer = 0, loads = 0;
    const dials = new Dials(subject.derived, () => {
        clearTimeout(timer);
        timer = window.setTimeout(tune, TUNING_DELAY);
    });

    function tune(): void {
        const {rig} = actors.hero, profile = dials.profile(subject.base, subject.derived);
        try {
            rig.setProfile({...profile, montages: {...rig.humanoid && EXAMPLE, ...profile.montages}});
        } catch (error) {
            say(`The dials could not be applied: ${causeOf(error)}.`, 'error');
        }
    }

    async function open(files: File[]): Promise<void> {
        const {name} = mainFile(files), load = ++loads;
        say(`Reading ${name}…`);
        await painted();
        let loaded;
        try {
            const {rig, cooked, missing} = loaded = await loadCharacter(files);
            if (load !== loads) return;
            if (!rig.bodyCount) throw new Error('no bodies could be fitted to its skeleton');
            const derived = rig.getProfile(), previous = subject;
            input.cancel();
            actors.replace(rig);
            subject = {...loaded, name: name.replace(/\.[^.]*$/, ''), base: cooked ? derived : {}, derived};
            loaded = undefined;
            previous.free?.();
            say(`${name}: ${rig.humanoid ? 'a humanoid' : 'a creature'} of ${String(rig.joints.length)} joints and ${String(rig.bodyCount)} bodies.` +
                (missing.size ? ` It is shown without ${[...missing].join(', ')}.` : ''));
            tune();
            timeline.offer(actors.hero);
            reset();
        } catch (error) {
            if (load === loads) say(`${name} could not be opened: ${causeOf(error)}.`, 'error');
        } finally {
            loaded?.rig.dispose();
            loaded?.free();
        }
    }

    function reset(): void {
        input.cancel();
        level.reset();
        actors.reset();
        stage.home();
        status.clear();
    }

    function frame(dt: number): void {
        input.update(actors.heart, dt);
        world.update(dt);
        tools.update(dt * world.timeScale);
        timeline.update();
        if (helper.visible) helper.update();
        if (stage.controls.enabled) stage.follow(actors.focus, dt);
        stage.covered = panel.offsetWidth > innerWidth / 2 ? panel.offsetHeight : 0;
        stage.render();
    }

    stage.scene.add(level, helper, tools.flash);
    tune();
    timeline.offer(actors.hero);
    onToggle('tune', on => panel.hidden = !on, 'aria-expanded');
    onToggle('slow', on => world.timeScale = on ? SLOW : 1);
    onToggle('bodies', on => helper.visible = on);
    onToggle('crowd', on => {
        actors.setCrowd(on);
        stage.setDistance(on ? 1.6 : 1);
    });
    onClick('reset', reset);
    onClick('defaults', () => {
        dials.reset();
    });
    onClick('download', () => {
        download(`${subject.name}.profile.json`, `${JSON.stringify(dials.profile(subject.base, subject.derived), null, 2)}\n`);
    });
    onClick('play', () => {
        try {
            timeline.play(actors.hero);
        } catch (error) {
            say(`The montage cannot play: ${causeOf(error)}.`, 'error');
        }
    });
    onFiles(files => void open(files));
    addShortcuts();

    frame(0);
    let last = Infinity;
    requestAnimationFrame(function next(now) {
        requestAnimationFrame(next);
        frame(Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME));
        last = now;
    });
}
