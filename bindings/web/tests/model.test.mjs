import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {gzipSync} from 'node:zlib';

import {FlinchCharacter, FlinchRig, loadFlinch} from 'flinch-three';
import {AnimationMixer, Group, Vector3} from 'three';

import {
    BACK, build, command, cookedMannequin, editGlb, mannequinGlb, mannequinVrm, parse, place, root, run, save, scratch, skinOf, worldFor,
} from './support.mjs';

await loadFlinch();

/** three.js normalises weights, and rounds rotations, in its own way. */
function assertNear(got, wanted, path = '') {
    if (typeof wanted === 'number') assert.ok(Math.abs(got - wanted) <= 1e-3 * Math.max(1, Math.abs(wanted)), `${path}: ${got}, not ${wanted}`);
    else if (typeof wanted !== 'object' || !wanted) assert.equal(got, wanted, path);
    else for (const key of Object.keys({...got, ...wanted})) assertNear(got[key], wanted[key], `${path}.${key}`);
}

function profileByCommand(file, ...options) {
    command('init', file, ...options, '-o', `${file}.json`, '--force');
    const profile = JSON.parse(readFileSync(join(scratch, `${file}.json`), 'utf8'));
    delete profile.$schema;
    return profile;
}

test('a scene from three.js gets the rig that the command derives from its file', async () => {
    const rig = FlinchRig.from(await parse());
    assertNear(rig.getProfile(), profileByCommand('mannequin.glb'));
    rig.dispose();
});

test('a prop of two materials, and names that three.js changes, give the command\'s joints too', async t => {
    const glb = editGlb(mannequinGlb(), ({nodes, meshes}) => {
        const {attributes: {POSITION}, indices} = meshes[0].primitives[0], hand = nodes.find(node => node.name === 'hand_r');
        meshes.push({name: 'blade', primitives: [0, 1].map(() => ({attributes: {POSITION}, indices}))});
        hand.children.push(nodes.push({name: 'my sword.001', extras: {name: 'other'}, mesh: meshes.length - 1, scale: [0.2, 0.2, 0.2]}) - 1);
    });
    const enemy = new FlinchCharacter(await worldFor(t), await parse(glb));
    save('armed.glb', glb);
    assert.deepEqual(enemy.rig.joints.filter(name => /sword|blade|other/.test(name)), ['my sword.001']);
    assert.deepEqual(...[enemy.rig.getProfile(), profileByCommand('armed.glb')].map(({regions}) => Object.values(regions).map(({joints}) => joints)));
    enemy.updateMatrixWorld();
    assert.deepEqual(enemy.getBone('my sword.001').children[1].matrixWorld, enemy.getBone('my sword.001').matrixWorld);
});

test('a profile is read as the command reads it', async () => {
    const gltf = await parse(), profile = {
        mass: 61, busy_hand_l: true, roles: {neck: null}, bodies: {head: {mass: 7, limit: {kind: 'hinge', max: 40}}},
        regions: {belly: {joints: ['spine'], dent: {impact: 2, max_contacts: 2}}}, slots: {upper: {mask: {spine: 0.5}}},
        montages: {m: {slot: 'upper', segments: [{clip: 'flinch_walk', end: 1}], curves: {c: [[0, 1], [1, 2]]},
            sections: [{name: 'a', start: 0, next: null}], blend_in_curve: 'inertial'}},
    };
    command('cook', 'mannequin.glb', '--profile', save('tuned.json', JSON.stringify(profile)), '-o', 'tuned.flinch');
    const rig = FlinchRig.from(gltf, {profile});
    assertNear(rig.getProfile(), profileByCommand('tuned.flinch'));
    for (const [bad, message] of [[{mas: 1}, /profile\.mas is not a key/], [{fall_tension: 3}, /fall_tension is 3, and must be from 0 to 2/],
        [{bodies: {head: {limit: {}}}}, /head\.limit\.kind is required/], [{roles: {tail: 'x'}}, /roles\.tail must be one of pelvis/],
        [{version: 2}, /version is 2/], [{reactions: {}}, /must be a list/], [null, /must be an object/]])
        assert.throws(() => rig.setProfile(bad), {name: 'FlinchError', message});
    rig.dispose();
});

test('a VRM of either version names its own roles, and names stay as the file has them', async () => {
    for (const version of [0, 1]) {
        const rig = FlinchRig.from(await parse(mannequinVrm(version)));
        assert.equal(rig.getProfile().roles.chest, '胸.1');
        rig.dispose();
    }
});

test('a model in centimetres, lying down, with its feet hung from its root, is mended and still follows its bones', async t => {
    const world = await worldFor(t), {scene} = await parse(), model = new Group().add(scene), foot = scene.getObjectByName('foot_l');
    scene.getObjectByName('pelvis').parent.attach(foot);
    scene.scale.setScalar(100);
    scene.rotation.x = Math.PI / 2;
    const enemy = new FlinchCharacter(world, model, {followBones: true});
    run(world, 0.1);
    assert.ok(enemy.rig.humanoid && Math.abs(enemy.height - 1.8) < 0.05 && place(enemy, 'head').y > 1.5);
    const before = place(enemy, 'foot_l');
    foot.position.x += 0.1;
    run(world, 0.1);
    assert.ok(place(enemy, 'foot_l').sub(before).distanceTo(new Vector3(0.1, 0, 0)) < 1e-3);
    enemy.kill();
    run(world, 3);
    assert.ok(place(enemy, 'foot_l').distanceTo(place(enemy, 'lower_leg_l')) < 0.55);
});

test('a cooked file plays as its source does, and takes an AnimationMixer', async t => {
    const world = await worldFor(t), rig = await FlinchRig.fromCooked(cookedMannequin()), gltf = await parse();
    const pair = [new FlinchCharacter(world, rig, {followBones: true}), new FlinchCharacter(world, gltf, {followBones: true})];
    const mixers = pair.map(({model}) => new AnimationMixer(model).clipAction(gltf.animations[0]).play().getMixer());
    for (const character of pair) character.hit({joint: 'head', direction: BACK, impulse: 20});
    run(world, 0.2, () => mixers.forEach(mixer => mixer.update(1 / 60)));
    assert.ok(place(pair[0], 'hand_l').distanceTo(place(pair[1], 'hand_l')) < 1e-3);
    const [first, second] = pair.map(character => (character.updateMatrixWorld(), skinOf(character).computeBoundingBox(), skinOf(character).boundingBox));
    assert.ok(first.min.distanceTo(second.min) + first.max.distanceTo(second.max) < 1e-3);
    rig.dispose();
    assert.deepEqual(world.characters, [pair[1]]);
});

test('the cooked fixture opens with its morph targets', async t => {
    const rig = await FlinchRig.fromCooked(readFileSync(join(root, 'tests/core/cooked_version_1.flinch')));
    assert.equal(skinOf(new FlinchCharacter(await worldFor(t), rig)).morphTargetInfluences.length, 1);
    assert.equal(rig.montages[0].name, 'attack');
    rig.dispose();
});

test('a model that is damaged is refused with the cause, and left as it was', async t => {
    const world = await worldFor(t);
    await assert.rejects(FlinchRig.fromCooked(cookedMannequin().subarray(0, 5000)), {status: 'bad_file', message: /cut short/});
    await assert.rejects(FlinchRig.fromCooked(mannequinGlb()), {status: 'bad_file', message: /not a cooked file/});
    for (const [damage, message] of [
        [mesh => mesh.geometry.attributes.position.setX(0, NaN), /position that is not a finite number/],
        [mesh => mesh.geometry.index.setX(0, 60000), /vertex that it lacks/],
        [mesh => mesh.geometry.attributes.skinIndex.setX(0, 200), /bone that it lacks/],
        [mesh => mesh.geometry.deleteAttribute('skinWeight'), /no skin weights/],
        [mesh => mesh.skeleton.bones[5].removeFromParent(), /bones outside/]]) {
        const {scene} = await parse();
        damage(skinOf(scene));
        assert.throws(() => new FlinchCharacter(world, scene), {status: 'bad_asset', message});
        assert.equal(scene.parent, null);
    }
    assert.throws(() => new FlinchCharacter(world, new Group()), {message: /no character/});
    assert.deepEqual(world.characters, []);
});

test('the module for cooked files plays one, and refuses to rig', () => {
    cookedMannequin();
    const said = execFileSync('node', ['--input-type=module', '-e', `
        import {readFileSync} from 'node:fs';
        import {FlinchCharacter, FlinchRig, FlinchWorld, loadFlinch} from 'flinch-three';
        await loadFlinch(new URL(import.meta.resolve('flinch-three/flinch-cooked.wasm')));
        const world = await FlinchWorld.create(), rig = await FlinchRig.fromCooked(readFileSync(process.argv[1]));
        world.addEventListener('state', event => console.log(event.state));
        new FlinchCharacter(world, rig).hit({joint: 'chest', direction: {x: 1, y: 0, z: 0}, impulse: 300});
        for (let frame = 0; frame < 600; frame++) world.update(1 / 60);
        try { FlinchRig.mannequin(); } catch (error) { console.log(error.status); }
        rig.dispose();`, join(scratch, 'mannequin.flinch')], {cwd: import.meta.dirname, encoding: 'utf8'});
    assert.match(said, /ragdoll\ngetting_up\nanimated\nunsupported/);
});

test('the core is at most 250 KB gzipped, and the modules keep to their sizes', t => {
    for (const [name, most] of [['core.wasm', 250_000], ['flinch-cooked.wasm', 200_000], ['flinch.wasm', 280_000]]) {
        const size = gzipSync(readFileSync(join(build, 'web/wasm/bindings/web', name)), {level: 9}).length;
        t.diagnostic(`${name}: ${size} bytes gzipped`);
        assert.ok(size <= most);
    }
});
