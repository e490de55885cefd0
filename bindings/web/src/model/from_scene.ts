/** From what three.js's loaders return to a model, by way of flinch::io's draft. */
import {
    type AnimationClip, type BufferAttribute, type InterleavedBufferAttribute, InterpolateDiscrete, InterpolateLinear,
    type KeyframeTrack, Matrix4, type Mesh, type Object3D, PropertyBinding, type SkinnedMesh, Vector3,
} from 'three';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

import {type Arena, withArena} from '../core/arena.js';
import {check, FlinchError} from '../core/error.js';
import {type Address, addressAt, integerAt, view} from '../core/memory.js';
import * as c from '../generated/c.js';
import type {Profile} from '../generated/profile.js';
import type {FileFacts} from './gltf.js';
import type {Model} from './model.js';
import {descendants, isMesh, isSkinnedMesh, writeMatrix, writeTransform} from './objects.js';
import {profileToC} from './profile.js';

const CURVE_KEY_RATE = 60;
const IDENTITY = new Matrix4();

/** The draft's node for each object that has one. */
type Nodes = Map<Object3D, number>;

function refuse(what: {name: string}, cause: string): never {
    throw new FlinchError('bad_asset', `"${what.name}" ${cause}`);
}

/** As the file has it, so that a profile serves the command too: three.js drops dots, colons and spaces. */
function nameInFile(object: Object3D | null, {names}: FileFacts): string | undefined {
    const name: unknown = object && (names.get(object) ?? object.userData.name ?? object.userData.originalName);
    return typeof name === 'string' ? name : undefined;
}

/** three.js gives a node a child for each of its materials. Those are no joints, and nor are they to the command. */
function isPartOfParent(object: Object3D, facts: FileFacts): boolean {
    return isMesh(object) && !object.children.length && nameInFile(object, facts) === undefined && nameInFile(object.parent, facts) !== undefined &&
        new Matrix4().compose(object.position, object.quaternion, object.scale).equals(IDENTITY);
}

/** Cameras and lights work out more than a matrix, so they and their children are left to three.js. */
function chooseNodes(root: Object3D, facts: FileFacts): Nodes {
    const nodes: Nodes = new Map();
    const add = (object: Object3D): void => {
        if ('isCamera' in object || 'isLight' in object || (object.parent && nodes.has(object.parent) && isPartOfParent(object, facts))) return;
        nodes.set(object, nodes.size);
        object.children.forEach(add);
    };
    const turn = new Matrix4().compose(new Vector3(), root.quaternion, root.scale);
    (turn.equals(IDENTITY) && !isMesh(root) && !('isBone' in root) ? root.children : [root]).forEach(add);
    return nodes;
}

function finite(owner: {name: string}, what: string, values: Float32Array): Float32Array {
    return values.every(Number.isFinite) ? values : refuse(owner, `has ${what} that is not a finite number`);
}

function readAttribute(mesh: Mesh, name: string, width: number): Float32Array | undefined {
    const attributes: Partial<Record<string, BufferAttribute | InterleavedBufferAttribute>> = mesh.geometry.attributes;
    const attribute = attributes[name], count = attributes.position?.count ?? 0;
    if (!attribute) return undefined;
    if (attribute.count < count || attribute.itemSize < width) refuse(mesh, `has too short a ${name} attribute`);
    const values = new Float32Array(count * width);
    for (let i = 0; i < values.length; i++) values[i] = attribute.getComponent(Math.floor(i / width), i % width);
    return finite(mesh, `a ${name}`, values);
}

function writeVertices(arena: Arena, to: c.draft_vertices, mesh: Mesh): void {
    const normals = readAttribute(mesh, 'normal', 3);
    to.count = mesh.geometry.attributes.position.count;
    to.positions = arena.copy(readAttribute(mesh, 'position', 3) ?? refuse(mesh, 'has no positions'));
    to.normals = normals ? arena.copy(normals) : 0;
    if (!isSkinnedMesh(mesh)) return;
    const bones = readAttribute(mesh, 'skinIndex', 4), weights = readAttribute(mesh, 'skinWeight', 4);
    if (!bones || !weights) refuse(mesh, 'is skinned, and has no skin weights');
    to.influences = 4;
    to.weights = arena.copy(weights);
    to.joints = arena.copy(Uint16Array.from(bones, (bone, i) =>
        bone >= 0 && bone < mesh.skeleton.bones.length ? bone : weights[i] > 0 ? refuse(mesh, 'is weighted to a bone that it lacks') : 0));
}

/** As the parts of a VRM's mesh do, which differ only in their triangles. */
function haveSameVertices(a: Mesh, b: Mesh): boolean {
    const skinOf = (mesh: Mesh): unknown => isSkinnedMesh(mesh) && mesh.skeleton.boneInverses;
    return skinOf(a) === skinOf(b) &&
        ['position', 'normal', 'skinIndex', 'skinWeight'].every(name => a.geometry.getAttribute(name) === b.geometry.getAttribute(name));
}

function writePart(arena: Arena, to: c.draft_part, mesh: Mesh, place: number): void {
    const {index, attributes: {position}} = mesh.geometry, count = (index ?? position).count;
    const indices = Uint32Array.from({length: count - count % 3}, (_, i) => index ? index.getX(i) : i);
    if (indices.some(vertex => vertex >= position.count)) refuse(mesh, 'has a triangle on a vertex that it lacks');
    to.name = arena.text(mesh.name);
    to.vertices = place;
    to.image = c.FLINCH_NONE;
    to.index_count = indices.length;
    to.indices = arena.copy(indices);
}

function writeSkin(arena: Arena, to: c.draft_skin, mesh: SkinnedMesh, nodes: Nodes): void {
    const {bones, boneInverses} = mesh.skeleton;
    if (!bones.length) refuse(mesh, 'is skinned, and has no bones');
    to.count = bones.length;
    to.nodes = arena.copy(Int32Array.from(bones, bone => nodes.get(bone) ??
        refuse(mesh, 'has bones outside the object: pass the whole scene, or a copy from SkeletonUtils.clone')));
    to.inverse_binds = arena.map(c.flinch_mat3x4, boneInverses, (matrix, inverse) => {
        const product = inverse.clone().multiply(mesh.bindMatrix);
        finite(mesh, 'a bind matrix', Float32Array.from(product.elements));
        writeMatrix(matrix.address, product);
    });
}

/** Any curve that glTF lacks is sampled. */
function writeKeys(arena: Arena, to: c.flinch_track, track: KeyframeTrack, width: number): void {
    const {createInterpolant} = track as unknown as {createInterpolant: () => {evaluate(time: number): ArrayLike<number>}};
    const interpolation = 'isInterpolantFactoryMethodGLTFCubicSpline' in createInterpolant ? c.FLINCH_INTERPOLATION_CUBIC :
        track.getInterpolation() === InterpolateDiscrete ? c.FLINCH_INTERPOLATION_STEP : c.FLINCH_INTERPOLATION_LINEAR;
    let times = finite(track, 'a time', Float32Array.from(track.times));
    let values = finite(track, 'a value', Float32Array.from(track.values));
    if (values.length !== times.length * width * (interpolation === c.FLINCH_INTERPOLATION_CUBIC ? 3 : 1))
        refuse(track, 'has the wrong number of values for its times');
    if (interpolation === c.FLINCH_INTERPOLATION_LINEAR && track.getInterpolation() !== InterpolateLinear) {
        const curve = createInterpolant.call(track), end = times[times.length - 1], steps = Math.ceil(end * CURVE_KEY_RATE) || 1;
        times = Float32Array.from({length: steps + 1}, (_, i) => end * i / steps);
        values = Float32Array.from([...times].flatMap(time => Array.from(curve.evaluate(time))));
    }
    to.interpolation = interpolation;
    to.key_count = times.length;
    to.times = arena.copy(times);
    to.values = arena.copy(values);
}

function writeClip(arena: Arena, to: c.draft_clip, clip: AnimationClip, root: Object3D, nodes: Nodes): void {
    const channels: Partial<Record<string, number>> =
        {position: c.FLINCH_CHANNEL_TRANSLATION, quaternion: c.FLINCH_CHANNEL_ROTATION, scale: c.FLINCH_CHANNEL_SCALE};
    const tracks = clip.tracks.flatMap(track => {
        const path = PropertyBinding.parseTrackName(track.name), channel = channels[path.propertyName];
        const target = PropertyBinding.findNode(root, path.objectName === 'bones' ? path.objectIndex : path.nodeName);
        const node = nodes.get(target as Object3D);
        return channel === undefined || node === undefined || path.propertyIndex || !track.times.length ? [] : [{track, channel, node}];
    });
    to.name = arena.text(clip.name);
    to.duration = clip.duration;
    to.track_count = tracks.length;
    to.tracks = arena.map(c.flinch_track, tracks, (made, {track, channel, node}) => {
        made.joint = node;
        made.channel = channel;
        writeKeys(arena, made, track, channel === c.FLINCH_CHANNEL_ROTATION ? 4 : 3);
    });
}

function writeDraft(arena: Arena, root: Object3D, nodes: Nodes, clips: readonly AnimationClip[], facts: FileFacts): c.draft {
    const nodeOf = (object: Object3D): number => nodes.get(object) ?? (object.parent ? nodes.get(object.parent) : undefined) ?? c.FLINCH_NONE;
    const draft = arena.make(c.draft), objects = [...nodes.keys()], shown = new Set([root]);
    for (const top of root.children) top.traverseVisible(object => shown.add(object));
    const all = descendants(root).filter(isMesh).filter(mesh => nodeOf(mesh) >= 0), skins = all.filter(isSkinnedMesh);
    const meshes = all.filter(mesh => shown.has(mesh) && mesh.geometry.hasAttribute('position'));
    draft.node_count = objects.length;
    draft.nodes = arena.map(c.draft_node, objects, (node, {position, quaternion, scale, parent}, i) => {
        finite(objects[i], 'a transform', Float32Array.of(...position, ...quaternion, ...scale));
        node.name = arena.text(nameInFile(objects[i], facts) ?? objects[i].name);
        node.parent = (parent ? nodes.get(parent) : undefined) ?? c.FLINCH_NONE;
        writeTransform(node.local, {position: objects[i] === root ? new Vector3() : position, quaternion, scale});
    });
    draft.skin_count = skins.length;
    draft.skins = arena.map(c.draft_skin, skins, (skin, mesh) => {
        writeSkin(arena, skin, mesh, nodes);
    });
    const owners = meshes.filter((mesh, i) => i === 0 || nodeOf(mesh) !== nodeOf(meshes[i - 1]) || !haveSameVertices(mesh, meshes[i - 1]));
    let owner = -1;
    draft.part_count = meshes.length;
    draft.vertices_count = owners.length;
    draft.vertices = arena.map(c.draft_vertices, owners, (vertices, mesh) => {
        vertices.node = nodeOf(mesh);
        vertices.skin = skins.findIndex(skin => skin === mesh);
        writeVertices(arena, vertices, mesh);
    });
    draft.parts = arena.map(c.draft_part, meshes, (part, mesh) => {
        if (mesh === owners[owner + 1]) owner++;
        writePart(arena, part, mesh, owner);
    });
    draft.clip_count = clips.length;
    draft.clips = arena.map(c.draft_clip, clips, (made, clip) => {
        writeClip(arena, made, clip, root, nodes);
    });
    return draft;
}

/** It leaves `root` as it is. */
export function modelFromScene(root: Object3D, clips: readonly AnimationClip[], facts: FileFacts, profile?: Profile): Model {
    return withArena(arena => {
        const nodes = chooseNodes(root, facts), draft = writeDraft(arena, root, nodes, clips, facts), template = clone(root);
        draft.has_roles = facts.roles.some(Boolean);
        facts.roles.forEach((object, role) => {
            view().setInt32(draft.role_nodes + 4 * role, (object && nodes.get(object)) ?? c.FLINCH_NONE, true);
        });
        const joints = arena.take(4 * nodes.size), made = arena.take(4), error = arena.make(c.flinch_error);
        check(c.flinch_web_model_create(draft, arena.size, profileToC(arena, profile), joints, made, error), error);
        const model: Address = addressAt(made);
        template.position.set(0, 0, 0);
        return {
            data: new c.flinch_model(model),
            template,
            joints: descendants(root).map(object => {
                const node = nodes.get(object);
                return node === undefined ? c.FLINCH_NONE : integerAt(joints, node);
            }),
            free: () => {
                c.flinch_web_model_destroy(model);
            },
        };
    });
}
