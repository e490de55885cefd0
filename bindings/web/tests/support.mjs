// What the tests share. `make test-web` sets FLINCH_BUILD to the folder that has the command and web/.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';

import {FlinchWorld, JoltPhysics} from 'flinch-three';
import initJolt from 'jolt-physics';
import {Vector3} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

export const root = resolve(import.meta.dirname, '../../..');
export const build = resolve(root, process.env.FLINCH_BUILD ?? 'build');
export const scratch = mkdtempSync(join(tmpdir(), 'flinch-web-'));
process.on('exit', () => rmSync(scratch, {recursive: true}));

export const BACK = {x: 0, y: 0, z: -1};

export function command(...words) {
    return execFileSync(join(build, 'flinch'), words, {cwd: scratch, encoding: 'utf8', stdio: 'pipe'});
}

export function save(name, content) {
    writeFileSync(join(scratch, name), content);
    return join(scratch, name);
}

let baked;

/** The mannequin, with a walk as its one clip. */
export function mannequinGlb() {
    if (!baked) command('run', save('walk.json', '{"version": 1, "duration": 1.1, "characters": [{"name": "walk", "clip": "flinch_walk"}]}'),
        '--bake', 'mannequin.glb');
    return baked ??= readFileSync(join(scratch, 'mannequin.glb'));
}

export function cookedMannequin() {
    mannequinGlb();
    command('cook', 'mannequin.glb', '-o', 'mannequin.flinch');
    return readFileSync(join(scratch, 'mannequin.flinch'));
}

export function editGlb(glb, edit) {
    const size = glb.readUInt32LE(12), document = JSON.parse(glb.subarray(20, 20 + size));
    edit(document);
    const text = Buffer.from(JSON.stringify(document)), json = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
    const edited = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(20 + size)]);
    edited.writeUInt32LE(edited.length, 8);
    edited.writeUInt32LE(json.length, 12);
    return edited;
}

/** The mannequin as a VRM, whose names say nothing. */
export function mannequinVrm(version = 1) {
    return editGlb(mannequinGlb(), document => {
        const names = {hips: 'pelvis', spine: 'spine_01', chest: 'spine_02', neck: 'neck_01', head: 'head'};
        const limbs = {UpperArm: 'upperarm', LowerArm: 'lowerarm', Hand: 'hand', UpperLeg: 'thigh', LowerLeg: 'calf', Foot: 'foot'};
        for (const [bone, name] of Object.entries(limbs)) Object.assign(names, {[`left${bone}`]: `${name}_l`, [`right${bone}`]: `${name}_r`});
        const bones = Object.entries(names).map(([bone, name]) => ({bone, node: document.nodes.findIndex(node => node.name === name)}));
        document.nodes.forEach((node, i) => node.name = bones.some(bone => bone.bone === 'chest' && bone.node === i) ? '胸.1' : `骨.${i}`);
        document.extensions = version ? {VRMC_vrm: {humanoid: {humanBones: Object.fromEntries(bones.map(({bone, node}) => [bone, {node}]))}}} :
            {VRM: {humanoid: {humanBones: bones}}};
    });
}

export function parse(glb = mannequinGlb()) {
    return new GLTFLoader().parseAsync(new Uint8Array(glb).buffer, '');
}

let jolt;

export function loadJolt() {
    return jolt ??= initJolt();
}

/** It is disposed of as the test ends. */
export async function worldFor(test, options = {}) {
    const world = await FlinchWorld.create({physics: 'physics' in options ? undefined : new JoltPhysics(await loadJolt()), ...options});
    test.after(() => world.dispose());
    return world;
}

export function run(world, seconds, each = () => undefined) {
    for (let frame = 0; frame < Math.round(60 * seconds); frame++) {
        each();
        world.update(1 / 60);
    }
}

export function record(source, type) {
    const events = [];
    source.addEventListener(type, event => events.push(event));
    return events;
}

export function place(character, joint) {
    return character.getBone(joint).getWorldPosition(new Vector3());
}

export function skinOf(object) {
    return object.getObjectByProperty('isSkinnedMesh', true);
}
