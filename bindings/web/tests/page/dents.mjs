// Draws two characters that share a material, with and without a dent in one, and says which pixels differ.
import {FlinchCharacter, FlinchRig, FlinchWorld} from 'flinch-three';
import * as THREE from 'three';

const SIZE = 192;
const renderer = new THREE.WebGLRenderer(), gl = renderer.getContext();
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;

function pixels(scene, camera) {
    const all = new Uint8Array(4 * SIZE * SIZE);
    renderer.render(scene, camera);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, all);
    return all;
}

/** Gives each changed pixel's distance from the blow, in metres. With `shadowOf`, only the shadow of that light shows, on a wall. */
globalThis.dentedPixels = async ({material: type, options, shadowOf, side}) => {
    const world = await FlinchWorld.create(), rig = FlinchRig.mannequin({profile: {intensity: 2}});
    const material = new THREE[type]({...options, colorWrite: !shadowOf, depthWrite: !shadowOf});
    const light = new THREE[shadowOf ?? 'DirectionalLight'](0xffffff, 2), scene = new THREE.Scene().add(light);
    const pair = [0, 0.55].map(x => {
        const character = new FlinchCharacter(world, rig);
        character.position.x = x;
        character.rotation.y = side ? Math.PI / 2 : 0;
        character.model.getObjectByProperty('isSkinnedMesh', true).material = material;
        character.setClip('flinch_idle', {rate: 0, blend: 0});
        scene.add(character);
        return character;
    });
    const wall = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshLambertMaterial()), {receiveShadow: true});
    const camera = new THREE.OrthographicCamera(-0.3, 0.7, 1.8, 0.8, -3, 3);
    let hooked = 0;
    material.onBeforeCompile = () => hooked++;
    light.position.set(shadowOf ? 0 : 3, 1.3, 5);
    light.target?.position.set(0, 1.3, 0);
    if (shadowOf) {
        scene.add(wall.translateZ(-0.4), light.target ?? new THREE.Group());
        Object.assign(light, {castShadow: true, decay: 0}).shadow.mapSize.setScalar(light.target ? 512 : 1536);
        Object.assign(light.shadow.camera, {left: -1, right: 1, top: 1, bottom: -1});
    }
    world.update(0.1);
    const before = pixels(scene, camera), way = side ? new THREE.Vector3(-1, 0, 0) : new THREE.Vector3(0, 0, -1);
    const skin = world.cast({origin: new THREE.Vector3(0, 1.3, 0).addScaledVector(way, -0.3), direction: way});
    pair[0].hit({...skin, impulse: 200, animation: false, physics: false});
    world.update(0.05);
    const during = pixels(scene, camera), distances = [];
    world.update(2);
    const healed = pixels(scene, camera).every((value, i) => Math.abs(value - before[i]) <= 1);
    for (let i = 0; i < SIZE * SIZE; i++)
        if (Math.abs(before[4 * i] - during[4 * i]) > 3)
            distances.push(Math.hypot(i % SIZE / SIZE - 0.3 - skin.point.x, Math.floor(i / SIZE) / SIZE + 0.8 - skin.point.y));
    world.dispose();
    rig.dispose();
    light.dispose();
    wall.geometry.dispose();
    return {distances, healed, hooked, left: renderer.info.memory.geometries};
};
