import assert from 'node:assert/strict';
import {test} from 'node:test';

import {FlinchCharacter, FlinchError, FlinchHelper, FlinchRig, FlinchWorld, JoltPhysics} from 'flinch-three';
import {AnimationMixer, BoxGeometry, Frustum, Matrix4, Mesh, Object3D, PerspectiveCamera, Raycaster, Scene, Vector3} from 'three';

import {wasm} from '../dist/core/memory.js';
import {BACK, cookedMannequin, loadJolt, parse, place, record, run, skinOf, worldFor} from './support.mjs';

const coarse = (world, options) => new FlinchCharacter(world, FlinchRig.mannequin({coarse: true, ...options}));
const refused = (status, words) => error => error instanceof FlinchError && error.status === status && words.test(error.message);

for (const [name, options] of [['Jolt', {}], ['no physics', {physics: undefined}]])
    test(`it flinches, staggers, falls and gets up, with ${name}`, async t => {
        const world = await worldFor(t, options), enemy = new FlinchCharacter(world, (await parse()).scene);
        const states = record(enemy, 'state'), hits = record(world, 'hit'), impacts = record(enemy, 'impact');
        assert.equal(enemy.hit({joint: 'chest', direction: BACK, impulse: 20}).tier, 'flinch');
        run(world, 2);
        assert.equal(enemy.position.length(), 0);
        assert.equal(enemy.hit({joint: 'chest', direction: BACK, impulse: 80}).tier, 'stagger');
        run(world, 4);
        assert.ok(enemy.position.z < -0.2, 'the stagger moves the object');
        states.length = 0;
        assert.equal(enemy.hit({joint: 'chest', direction: BACK, impulse: 250}).tier, 'knock_down');
        let lowest = Infinity;
        run(world, 10, () => lowest = Math.min(lowest, place(enemy, 'head').y));
        assert.ok(lowest > 0 && lowest < 0.3, `the head came down to ${lowest}`);
        assert.deepEqual([...new Set(states.map(event => event.state))], ['ragdoll', 'getting_up', 'animated']);
        assert.ok(place(enemy, 'head').sub(enemy.position).distanceTo(new Vector3(0, 1.6, 0)) < 0.2, 'it stands over its object');
        assert.deepEqual(hits.map(hit => [hit.character, hit.impulse]), [[enemy, 20], [enemy, 80], [enemy, 250]]);
        assert.ok(impacts.length > 0);
    });

test('on an AnimationMixer it shows that pose, and comes back to it after a hit', async t => {
    const world = await worldFor(t), [gltf, plain] = [await parse(), await parse()];
    const enemy = new FlinchCharacter(world, gltf.scene, {followBones: true});
    const mixers = [gltf, plain].map(({scene, animations}) => new AnimationMixer(scene).clipAction(animations[0]).play().getMixer());
    const gapAfter = seconds => {
        run(world, seconds, () => mixers.forEach(mixer => mixer.update(1 / 60)));
        return place(enemy, 'head').distanceTo(plain.scene.getObjectByName('head').getWorldPosition(new Vector3())) +
            place(enemy, 'foot_l').distanceTo(plain.scene.getObjectByName('foot_l').getWorldPosition(new Vector3()));
    };
    assert.ok(gapAfter(0.4) < 1e-4);
    enemy.hit({joint: 'head', direction: BACK, impulse: 30, maxTier: 'flinch'});
    assert.ok(gapAfter(0.1) > 0.02);
    assert.ok(gapAfter(3) < 1e-3);
    enemy.setClip('flinch_idle');
    assert.ok(gapAfter(0.7) > 0.05);
    enemy.setClip(null);
    assert.ok(gapAfter(1) < 1e-3);
});

test('its own clip gives the skinning matrices that three.js does, wherever it stands', async t => {
    const world = await worldFor(t), [gltf, plain] = [await parse(), await parse()];
    const enemy = new FlinchCharacter(world, gltf), mixer = new AnimationMixer(plain.scene);
    for (const object of [enemy, plain.scene]) {
        object.position.set(3, 0, -2);
        object.rotation.y = 2.5;
        object.scale.setScalar(1.5);
    }
    assert.ok(Math.abs(enemy.height - 2.7) < 0.05);
    enemy.setClip(gltf.animations[0].name, {blend: 0});
    mixer.clipAction(plain.animations[0]).play();
    run(world, 0.5, () => mixer.update(1 / 60));
    const [ours, theirs] = [enemy, plain.scene].map(object => {
        object.updateMatrixWorld();
        skinOf(object).skeleton.update();
        return skinOf(object).skeleton.boneMatrices;
    });
    assert.ok(Math.max(...theirs.map((value, i) => Math.abs(value - ours[i]))) < 0.01);
});

test('attachments, ray casts and culling follow a body that is thrown', async t => {
    const world = await worldFor(t), enemy = coarse(world), scene = new Scene().add(enemy), sword = new Object3D();
    scene.updateMatrixWorld();
    enemy.getBone('hand_r').add(sword);
    enemy.kill();
    enemy.push({x: 14, y: 5, z: 0});
    run(world, 4);
    scene.updateMatrixWorld();
    const chest = place(enemy, 'chest'), camera = new PerspectiveCamera(20), down = new Vector3(0, -1, 0);
    assert.ok(chest.x > 8);
    assert.ok(new Vector3().setFromMatrixPosition(sword.matrixWorld).distanceTo(place(enemy, 'hand_r')) < 1e-5);
    camera.position.copy(chest).z += 3;
    camera.updateMatrixWorld();
    assert.ok(new Frustum().setFromProjectionMatrix(new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse))
        .intersectsObject(skinOf(enemy)));
    const caster = new Raycaster(chest.clone().setY(2), down), found = world.cast(caster.ray);
    assert.equal(found.character, enemy);
    assert.ok(Math.abs(caster.intersectObject(enemy)[0].distance - found.distance) < 1e-3);
    assert.equal(world.cast(caster.ray, {ignore: enemy}), undefined);
});

test('a montage ends when it was predicted to, and its events say so', async t => {
    const montages = {twice: {segments: [{clip: 'flinch_walk', loops: 2}], sections: [{name: 'a', start: 0}, {name: 'b', start: 1.1}],
        notifies: [{name: 'step', time: 0.5}]}};
    const world = await worldFor(t), enemy = coarse(world, {profile: {montages}}), events = record(enemy, 'montage');
    const montage = enemy.play('twice', {rate: 2}), {endsIn} = montage.status;
    run(world, 2);
    assert.deepEqual(events.filter(event => event.name).map(event => event.name), ['a', 'step', 'b']);
    assert.ok(Math.abs(endsIn - 1.1) < 1e-6 && Math.abs(events.find(event => event.kind === 'ended').time - endsIn) < 1e-6);
    assert.equal(montage.status, undefined);
    assert.throws(() => montage.pause(), refused('stale_id', /./));
    const looped = enemy.play('twice');
    looped.setNext('b', 'a');
    assert.equal(looped.status.endsIn, Infinity);
    assert.equal(enemy.play('flinch_walk', {loops: 3}).info.name, 'flinch_walk');
});

test('a new profile applies at once, in the middle of a fall, and a bad one changes nothing', async t => {
    const world = await worldFor(t, {maxCharacters: 2}), enemy = coarse(world), other = enemy.clone();
    other.position.x = 3;
    enemy.hit({joint: 'chest', direction: BACK, impulse: 300});
    run(world, 0.4);
    const head = place(enemy, 'head');
    enemy.rig.setProfile({stagger_speed: 0.1});
    assert.throws(() => enemy.rig.setProfile({bodies: {tail: {mass: 1}}}), refused('unknown_joint', /tail/));
    assert.ok(place(enemy, 'head').distanceTo(head) < 0.01);
    assert.equal(other.hit({joint: 'chest', direction: BACK, impulse: 20}).tier, 'stagger');
    assert.equal(enemy.state, 'ragdoll');
    run(world, 9);
    assert.equal(enemy.state, 'animated');
    assert.throws(() => enemy.clone(), refused('over_limit', /maxCharacters/));
});

test('a limb can be let go limp and pulled, and a snapshot carries a pose over', async t => {
    const world = await worldFor(t), enemy = coarse(world), twin = enemy.clone(), target = new Vector3(0.4, 1.6, 0.3);
    twin.position.x = 5;
    enemy.ragdoll.start({below: 'upper_arm_l'});
    enemy.ragdoll.grab('hand_l', target);
    run(world, 2);
    assert.equal(enemy.state, 'animated');
    assert.ok(place(enemy, 'hand_l').distanceTo(target) < 0.15);
    twin.load(enemy.save());
    assert.ok(place(twin, 'hand_l').distanceTo(place(enemy, 'hand_l')) < 0.01);
    twin.dispose();
    enemy.ragdoll.letGo();
    enemy.ragdoll.recover();
    run(world, 2);
    assert.ok(place(enemy, 'hand_l').y < 1);
});

test('the helper shows steps only while there are any', async t => {
    const world = await worldFor(t), enemy = coarse(world), helper = new FlinchHelper(world, {steps: true}), counts = [];
    enemy.push({x: 0, y: 0, z: -1.2});
    run(world, 4, () => counts.push((helper.update(), helper.geometry.drawRange.count)));
    assert.ok(Math.max(...counts) > 30);
    assert.equal(counts.at(-1), 0);
});

test('what is refused throws its cause, and the world goes on', async t => {
    const world = await worldFor(t), enemy = coarse(world), blow = {joint: 'chest', direction: BACK, impulse: 20};
    assert.throws(() => enemy.hit({...blow, joint: 'wing'}), refused('unknown_joint', /wing/));
    assert.throws(() => enemy.hit({...blow, impulse: NaN}), refused('not_finite', /./));
    assert.throws(() => enemy.hit({...blow, direction: undefined}), refused('bad_argument', /direction/));
    assert.throws(() => enemy.hit({...blow, tier: 'huge'}), refused('bad_argument', /huge/));
    assert.throws(() => enemy.play('dance'), refused('no_montage', /dance/));
    assert.throws(() => enemy.load(new Uint8Array(40)), refused('bad_snapshot', /./));
    assert.throws(() => new FlinchCharacter(world, enemy.model), refused('in_use', /clone/));
    assert.throws(() => new FlinchCharacter(world, {}), refused('bad_argument', /Object3D/));
    assert.throws(() => world.update(-1), FlinchError);
    assert.throws(() => new JoltPhysics(loadJolt()), refused('bad_argument', /await/));
    await assert.rejects(FlinchWorld.create({physics: world.physics}), refused('in_use', /./));
    enemy.position.x = NaN;
    assert.throws(() => world.update(0.01), refused('not_finite', /./));
    enemy.position.x = 0;
    const heard = record(world, 'hit');
    enemy.addEventListener('hit', () => assert.fail('from a listener'));
    enemy.hit(blow);
    assert.throws(() => world.update(0.01), /from a listener/);
    assert.equal(heard.length, 1);
    enemy.dispose();
    assert.throws(() => enemy.hit(blow), refused('stale_id', /disposed/));
    world.update(0.01);
});

test('a model takes its character\'s place in the scene, and is plain again afterwards', async t => {
    const world = await worldFor(t), {scene: model} = await parse(), scene = new Scene().add(model), {skeleton} = skinOf(model);
    model.position.set(2, 0, 1);
    const enemy = new FlinchCharacter(world, model);
    assert.deepEqual([scene.children, enemy.position.toArray()], [[enemy], [2, 0, 1]]);
    enemy.dispose();
    assert.deepEqual([scene.children, skinOf(model).skeleton], [[], skeleton]);
    model.position.y = 10;
    model.updateMatrixWorld();
    assert.ok(model.getObjectByName('head').matrixWorld.elements[13] > 11);
    assert.ok(new FlinchCharacter(world, model).rig.humanoid);
});

test('dispose gives back all of both modules\' memory', async () => {
    const jolt = await loadJolt(), gltf = await parse(), cooked = cookedMannequin();
    const cycle = async () => {
        const world = await FlinchWorld.create({physics: new JoltPhysics(jolt)}), rig = await FlinchRig.fromCooked(cooked);
        const enemy = new FlinchCharacter(world, gltf, {followBones: true}), twin = enemy.clone();
        twin.position.x = 2;
        new FlinchCharacter(world, rig).position.x = -2;
        for (const shape of ['box', 'ball', 'hull', 'mesh'])
            world.physics.add(new Mesh(new BoxGeometry()).translateZ(3), {shape, mass: shape === 'mesh' ? 0 : 5, velocity: BACK});
        world.blast({center: {x: 0, y: 0.5, z: 1}, radius: 9, impulse: 400});
        run(world, 0.3);
        enemy.rig.setProfile(enemy.rig.getProfile());
        assert.throws(() => FlinchRig.from(gltf, {profile: {roles: {head: 'nothing'}}}), FlinchError);
        run(world, 0.3);
        world.dispose();
        rig.dispose();
    };
    await cycle();
    const end = wasm.memory.buffer.byteLength;
    // Counts the free bytes by taking them all. Each block has a header of 4.
    const probe = () => {
        const blocks = [];
        let free = 0;
        for (let size = 1 << 24; size >= 16; size /= 2) {
            for (; blocks[blocks.push(wasm.calloc(size - 4, 1)) - 1] + size <= end;) free += size;
            wasm.free(blocks.pop());
        }
        blocks.forEach(block => wasm.free(block));
        return [free, jolt.JoltInterface.prototype.sGetFreeMemory()];
    };
    const before = probe(), leak = wasm.calloc(1, 1);
    assert.notDeepEqual(probe(), before);
    wasm.free(leak);
    await cycle();
    assert.deepEqual(probe(), before);
});
