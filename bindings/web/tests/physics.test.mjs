import assert from 'node:assert/strict';
import {test} from 'node:test';

import {FlinchCharacter, FlinchRig, FlinchWorld, JoltPhysics} from 'flinch-three';
import {BoxGeometry, Mesh, PlaneGeometry, SphereGeometry} from 'three';

import {BACK, loadJolt, place, record, run, worldFor} from './support.mjs';

const jolt = await loadJolt();
const mannequin = (world, options) => new FlinchCharacter(world, FlinchRig.mannequin({coarse: true}), options);

function throwBall(world, mass) {
    const ball = new Mesh(new SphereGeometry(0.15)).translateY(1.4).translateZ(2);
    return world.physics.add(ball, {shape: 'ball', mass, velocity: {x: 0, y: 0, z: -12}});
}

test('a ball is a hit, which the game may cap or refuse', async t => {
    for (const [onCollision, tiers] of [[undefined, ['knock_down']], [hit => void (hit.maxTier = 'flinch'), ['flinch']], [() => false, []]]) {
        const world = await worldFor(t, {onCollision}), hits = record(mannequin(world), 'hit'), ball = throwBall(world, 30);
        run(world, 0.3);
        assert.deepEqual(hits.slice(0, 1).map(hit => hit.tier), tiers);
        assert.ok(hits.every(hit => hit.by.prop === ball));
        assert.ok(ball.object.position.z < 1.5 && ball.body.GetLinearVelocity().GetZ() > -6, 'the ball moves its object, and has slowed');
        world.dispose();
    }
});

test('it falls and gets up on a mesh, and a wall stops it and shields it', async t => {
    const world = await worldFor(t, {physics: new JoltPhysics(jolt, {ground: false})}), enemy = mannequin(world);
    const floor = world.physics.add(new Mesh(new PlaneGeometry(20, 20, 4, 4)).translateY(2).rotateX(-Math.PI / 2));
    world.physics.add(new Mesh(new BoxGeometry(10, 10, 0.2)).translateZ(-2), {shape: 'box'});
    enemy.position.y = 2;
    run(world, 0.1);
    assert.equal(world.blast({center: {x: 0, y: 3, z: -3}, radius: 9, impulse: 900}), 0);
    enemy.hit({joint: 'chest', direction: BACK, impulse: 700});
    run(world, 12, () => assert.ok(place(enemy, 'pelvis').z > -2 && place(enemy, 'pelvis').y > 2));
    assert.equal(enemy.state, 'animated');
    assert.ok(Math.abs(enemy.position.y - 2) < 0.02);
    enemy.kill();
    run(world, 4);
    floor.dispose();
    run(world, 1);
    assert.ok(place(enemy, 'pelvis').y < 0, 'a corpse wakes when its floor goes');
});

test('in the game\'s Jolt it ignores its own capsule, is stepped by the game, and leaves nothing behind', async () => {
    const game = new JoltPhysics(jolt), {joltInterface} = game, system = joltInterface.GetPhysicsSystem();
    for (const group of [7, 0]) {
        const capsule = game.add(new Mesh(new BoxGeometry(4, 0.6, 4)).translateY(0.3), {shape: 'box'}), bodies = system.GetNumBodies();
        capsule.body.GetCollisionGroup().SetGroupID(7);
        const world = await FlinchWorld.create({physics: new JoltPhysics(jolt, {joltInterface, layer: 1})}), enemy = mannequin(world, {group});
        let steps = 0;
        enemy.position.y = 0.6;
        world.update(0);
        enemy.kill();
        for (let frame = 0; frame < 120; frame++) world.update(1 / 30, seconds => joltInterface.Step(seconds, (steps++, 1)));
        assert.ok(Math.abs(steps - 240) <= 1);
        assert.equal(place(enemy, 'pelvis').y > 0.6, group === 0);
        world.dispose();
        assert.equal(system.GetNumBodies(), bodies);
        capsule.dispose();
    }
    game.dispose();
});

test('more ragdolls than Jolt has room for all fall and get up', async t => {
    const world = await worldFor(t, {physics: new JoltPhysics(jolt, {maxBodies: 60})}), first = mannequin(world);
    for (let i = 1; i < 8; i++) first.clone().position.x = 3 * i;
    run(world, 0.1);
    for (const character of world.characters) assert.equal(character.hit({joint: 'chest', direction: BACK, impulse: 300}).tier, 'knock_down');
    run(world, 10);
    assert.ok(world.characters.every(character => character.state === 'animated' && character.position.z < -0.5));
});

test('a prop that cannot be is refused', async t => {
    const {physics} = await worldFor(t), box = new Mesh(new BoxGeometry());
    assert.throws(() => physics.add(box, {shape: 'mesh', mass: 1}), {status: 'bad_argument'});
    assert.throws(() => physics.add(box, {mass: NaN}), {status: 'not_finite'});
    assert.throws(() => physics.add(new Mesh()), {message: /no triangles/});
    assert.throws(() => physics.dispose(), {status: 'in_use'});
});
