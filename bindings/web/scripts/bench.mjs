// node scripts/bench.mjs MODEL.glb [CLIP] times a frame of 1,000 characters, up to the skinning matrices that the renderer
// uploads: by Flinch, and by three.js alone. The two take turns, so the ratio holds on a busy machine.
import {readFileSync} from 'node:fs';

import {FlinchCharacter, FlinchRig, FlinchWorld} from 'flinch-three';
import {AnimationClip, AnimationMixer, Scene, SkinnedMesh} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

const COUNT = 1000, ROUNDS = 41, FRAMES = 5, DT = 1 / 60;

const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, '');
const clip = AnimationClip.findByName(gltf.animations, process.argv[3] ?? gltf.animations[0].name);
if (!clip) throw new Error(`the model has no clip "${process.argv[3]}"`);
const world = await FlinchWorld.create({maxCharacters: COUNT}), rig = FlinchRig.from(gltf), ours = new Scene(), theirs = new Scene();
const mixers = Array.from({length: COUNT}, (_, i) => {
    const character = new FlinchCharacter(world, rig), model = clone(gltf.scene), mixer = new AnimationMixer(model), rate = 0.8 + 0.4 * i / COUNT;
    character.position.x = model.position.x = i;
    character.setClip(clip.name, {rate});
    mixer.clipAction(clip).setEffectiveTimeScale(rate).play();
    ours.add(character);
    theirs.add(model);
    return mixer;
});

/**
 * Gives a function that times a frame, in milliseconds of the processor's time. Meshes that share a skin count once.
 * @type {(scene: Scene, animate: () => void) => () => number}
 */
function timer(scene, animate) {
    const skeletons = scene.children.flatMap(model => [...new Map(model.getObjectsByProperty('isSkinnedMesh', true)
        .flatMap(mesh => mesh instanceof SkinnedMesh ? [[mesh.skeleton.boneInverses, mesh.skeleton]] : [])).values()]);
    return () => {
        const before = process.cpuUsage();
        for (let frame = 0; frame < FRAMES; frame++) {
            animate();
            scene.updateMatrixWorld();
            for (const skeleton of skeletons) skeleton.update();
        }
        const {user, system} = process.cpuUsage(before);
        return (user + system) / 1000 / FRAMES;
    };
}

const timers = [timer(ours, () => {
    world.update(DT);
}), timer(theirs, () => {
    for (const mixer of mixers) mixer.update(DT);
})];
const rounds = Array.from({length: ROUNDS}, () => timers.map(time => time()));
/** @type {(values: number[]) => string} */
const median = values => values.sort((a, b) => a - b)[values.length >> 1].toFixed(2);
console.log(`${COUNT} characters of ${rig.joints.length} joints, ${clip.tracks.length} tracks: Flinch ${median(rounds.map(([time]) => time))} ms, ` +
    `three.js ${median(rounds.map(([, time]) => time))} ms, ${median(rounds.map(([a, b]) => b / a))} times as fast`);
