/** Models that the core makes, and three.js objects for them. */
import {
    Bone, BufferAttribute, BufferGeometry, Group, LinearSRGBColorSpace, Matrix4, MeshStandardMaterial, type Object3D,
    RepeatWrapping, Skeleton, SkinnedMesh, SRGBColorSpace, Texture,
} from 'three';

import {withArena} from '../core/arena.js';
import {check} from '../core/error.js';
import {type Address, addressAt, copyOf, integerAt, item, items, textAt} from '../core/memory.js';
import * as c from '../generated/c.js';
import type {Model} from './model.js';
import {descendants, readMatrix, vector} from './objects.js';

function floatsAt(address: Address, count: number): Float32Array {
    return new Float32Array(copyOf(address, 4 * count));
}

function makeBones(skeleton: Address, root: Object3D): Bone[] {
    const {joint_count, names, parents, rest} = new c.flinch_skeleton_def(c.flinch_skeleton_data(skeleton));
    const bones: Bone[] = [];
    items(c.flinch_transform, rest, joint_count).forEach((local, joint) => {
        const bone = bones[joint] = new Bone(), parent = integerAt(parents, joint);
        bone.name = textAt(addressAt(names, joint));
        bone.position.copy(local.translation);
        bone.quaternion.copy(local.rotation);
        bone.scale.copy(local.scale);
        (parent < 0 ? root : bones[parent]).add(bone);
    });
    withArena(arena => {
        root.applyMatrix4(readMatrix(c.flinch_skeleton_base(arena.make(c.flinch_mat3x4), skeleton).address, new Matrix4()));
    });
    return bones;
}

/** three.js skins with four bones a vertex, and the heaviest come first. */
function addWeights(geometry: BufferGeometry, mesh: c.flinch_mesh_def): void {
    const {vertex_count: count, influences} = mesh, kept = Math.min(influences, 4);
    const allBones = new Uint16Array(copyOf(mesh.bone_indices, 2 * count * influences));
    const allWeights = floatsAt(mesh.bone_weights, count * influences);
    const bones = new Uint16Array(4 * count), weights = new Float32Array(4 * count);
    for (let vertex = 0; vertex < count; vertex++) {
        const first = vertex * influences, heaviest = allWeights.subarray(first, first + kept);
        const sum = heaviest.reduce((a, b) => a + b);
        bones.set(allBones.subarray(first, first + kept), 4 * vertex);
        weights.set(heaviest.map(weight => weight / sum), 4 * vertex);
    }
    geometry.setAttribute('skinIndex', new BufferAttribute(bones, 4)).setAttribute('skinWeight', new BufferAttribute(weights, 4));
}

function makeMorph(name: string, offsets: c.flinch_offsets, vertexCount: number): BufferAttribute {
    const attribute = new BufferAttribute(new Float32Array(3 * vertexCount), 3);
    items(c.flinch_vec3, offsets.values, offsets.count).forEach((value, i) => {
        vector(value).toArray(attribute.array, 3 * integerAt(offsets.vertices, i));
    });
    attribute.name = name;
    return attribute;
}

function makeGeometry(model: c.flinch_model, mesh: c.flinch_mesh_def): BufferGeometry {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(copyOf(mesh.indices, 4 * mesh.index_count)), 1));
    const streams = [['position', mesh.positions, 3], ['normal', mesh.normals, 3], ['uv', mesh.uvs, 2], ['color', mesh.colors, 4]] as const;
    for (const [name, address, width] of streams)
        if (address) geometry.setAttribute(name, new BufferAttribute(floatsAt(address, width * mesh.vertex_count), width));
    addWeights(geometry, mesh);
    const morphs = items(c.flinch_morph, model.morphs, model.morph_count);
    if (morphs.length) {
        geometry.morphTargetsRelative = true;
        geometry.morphAttributes.position = morphs.map(morph => makeMorph(textAt(morph.name), morph.positions, mesh.vertex_count));
        geometry.morphAttributes.normal = morphs.map(morph => makeMorph(textAt(morph.name), morph.normals, mesh.vertex_count));
    }
    return geometry;
}

/** A character is whole without a texture, as in Node or with a damaged image. */
async function decode({bytes, size}: c.flinch_image): Promise<Texture | null> {
    if (typeof createImageBitmap === 'undefined') return null;
    const image = await createImageBitmap(new Blob([copyOf(bytes, size)]), {premultiplyAlpha: 'none'}).catch(() => null);
    return image && Object.assign(new Texture(image),
        {colorSpace: SRGBColorSpace, flipY: false, wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true});
}

function makeMesh(model: c.flinch_model, bones: Bone[], textures: (Texture | null)[]): SkinnedMesh<BufferGeometry, MeshStandardMaterial[]> {
    const mesh = new c.flinch_mesh_def(c.flinch_mesh_data(model.mesh)), geometry = makeGeometry(model, mesh);
    const newMaterial = (): MeshStandardMaterial => new MeshStandardMaterial({roughness: 0.6, vertexColors: mesh.colors !== 0});
    const materials = items(c.flinch_part, model.parts, model.part_count).map((part, i) => {
        const material = newMaterial(), [red, green, blue] = floatsAt(part.color, 3);
        geometry.addGroup(part.first_index, part.index_count, i);
        material.color.setRGB(red, green, blue, LinearSRGBColorSpace);
        return Object.assign(material, {name: textAt(part.name), map: textures[part.texture] ?? null});
    });
    if (!materials.length) geometry.addGroup(0, mesh.index_count, materials.push(newMaterial()) - 1);
    const bound = Array.from({length: mesh.bone_count}, (_, i) => item(c.flinch_bone, mesh.bones, i));
    const skinned = new SkinnedMesh(geometry, materials);
    skinned.bind(new Skeleton(bound.map(bone => bones[bone.joint]), bound.map(bone => readMatrix(bone.inverse_bind.address, new Matrix4()))),
        new Matrix4());
    skinned.castShadow = skinned.receiveShadow = true;
    return skinned;
}

function withObjects(data: c.flinch_model, textures: (Texture | null)[], destroy: (model: c.flinch_model) => void): Model {
    const template = new Group(), bones = makeBones(data.skeleton, template);
    const mesh = data.mesh ? makeMesh(data, bones, textures) : undefined;
    if (mesh) template.add(mesh);
    return {
        data,
        template,
        joints: descendants(template).map(object => bones.findIndex(bone => bone === object)),
        free() {
            destroy(data);
            for (const resource of mesh ? [mesh.geometry, ...mesh.material, ...textures] : textures) resource?.dispose();
        },
    };
}

export async function modelFromCooked(file: ArrayBuffer | ArrayBufferView): Promise<Model> {
    const data = withArena(arena => {
        const content = ArrayBuffer.isView(file) ? file : new Uint8Array(file), made = arena.take(4), error = arena.make(c.flinch_error);
        const def = c.flinch_default_cooked_def(arena.make(c.flinch_cooked_def), arena.copy(content), content.byteLength);
        def.copy = true;
        check(c.flinch_cooked_load(def, made, error), error);
        return new c.flinch_model(addressAt(made));
    });
    return withObjects(data, await Promise.all(items(c.flinch_image, data.images, data.image_count).map(decode)), c.flinch_cooked_destroy);
}

export function mannequinModel(coarse: boolean): Model {
    return withArena(arena => {
        const made = arena.take(4), error = arena.make(c.flinch_error);
        check(c.flinch_mannequin_create(coarse ? c.FLINCH_MANNEQUIN_COARSE : c.FLINCH_MANNEQUIN_FINE, made, error), error);
        return withObjects(new c.flinch_model(addressAt(made)), [], c.flinch_mannequin_destroy);
    });
}
