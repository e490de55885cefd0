/** Dents in three.js's own shaders: vertices are moved, and the normal is bent for each pixel, which suits coarse meshes too. */
import {type Material, MeshDepthMaterial, MeshDistanceMaterial, type SkinnedMesh, type WebGLProgramParametersWithUniforms} from 'three';

import * as c from '../generated/c.js';
import {dentSource} from '../generated/dent_glsl.js';

/** In the w of the last texel, where any other bone texture has 0 or 1. So a material may serve other meshes too. */
export const DENTS_MARK = -1;

/** From the end of the bone texture: a header of the count and the bits' texels, the shapes, and each bone's region bits. */
const DATA = /* glsl */`
const int FLINCH_SHAPES = 1 + 4 * ${String(c.FLINCH_DENT_BLOCK_CONTACTS)};
vec4 flinch_texel(int from_end) {
    int side = textureSize(boneTexture, 0).x, at = side * side - from_end;
    return texelFetch(boneTexture, ivec2(at % side, at / side), 0);
}
int flinch_dent_count() {
    vec4 header = flinch_texel(1);
    return header.w == float(${String(DENTS_MARK)}) ? int(header.x) : 0;
}
FlinchDentShape flinch_dent_shape(int i) {
    int at = FLINCH_SHAPES - 4 * i;
    vec4 last = flinch_texel(at - 3);
    return FlinchDentShape(flinch_texel(at), flinch_texel(at - 1), flinch_texel(at - 2), last.x, last.y, uint(last.z), uint(last.w));
}
mat4 flinch_dent_masks(uvec4 bones, vec4 weights) {
    mat4 masks = mat4(0.0);
    int first = FLINCH_SHAPES + int(flinch_texel(1).y);
    for (int i = 0; i < 4; i++) {
        uint regions = uint(flinch_texel(first - int(bones[i] >> 2u))[bones[i] & 3u]);
        for (int column = 0; column < 4; column++)
            masks[column] += weights[i] * vec4((uvec4(regions >> uint(4 * column)) >> uvec4(0u, 1u, 2u, 3u)) & 1u);
    }
    return masks;
}`;

const FUNCTIONS = dentSource.replace('#include <flinch_dent_data>', DATA);
const VARYINGS = 'varying mat4 vFlinchMasks;\nvarying vec3 vFlinchPosition;';

const MOVE = /* glsl */`
mat4 flinchMasks = mat4(0.0);
vec3 flinchPosition = transformed;
if (flinch_dent_count() > 0) {
    flinchMasks = flinch_dent_masks(uvec4(skinIndex), skinWeight);
    transformed += flinch_dent_move(flinchMasks, transformed).offset;
}`;

const BEND = /* glsl */`
if (vFlinchMasks != mat4(0.0))
    normal = normalize(normalMatrix * flinch_dent_normal(vFlinchMasks, vFlinchPosition, normal * normalMatrix));`;

function after(source: string, chunk: string, addition: string): string {
    return source.replace(`#include <${chunk}>`, include => `${include}\n${addition}\n`);
}

function patch(shader: WebGLProgramParametersWithUniforms): void {
    if (!shader.skinning || shader.vertexShader.includes('flinch_dent_move')) return;
    // Flat shading takes its normals from the moved triangles, and a map in object space has its own.
    const shaded = !shader.flatShading && !shader.normalMapObjectSpace && shader.fragmentShader.includes('#include <normal_fragment_maps>');
    shader.vertexShader = after(after(shader.vertexShader, 'skinning_pars_vertex', FUNCTIONS + (shaded ? VARYINGS : '')),
        'skinning_vertex', MOVE + (shaded ? '\nvFlinchMasks = flinchMasks;\nvFlinchPosition = flinchPosition;' : ''));
    if (!shaded) return;
    const uniforms = 'uniform highp sampler2D boneTexture;\nuniform mat3 normalMatrix;\n';
    shader.fragmentShader = after(after(shader.fragmentShader, 'normal_pars_fragment', uniforms + FUNCTIONS + VARYINGS),
        'normal_fragment_maps', BEND);
}

interface Hooks {
    onBeforeCompile: Material['onBeforeCompile'];
    customProgramCacheKey: () => string;
}

const hooks = new WeakSet<Material['onBeforeCompile']>();

/** It keeps any hook that the material has. */
function addDents<T extends Material>(material: T): T {
    const {onBeforeCompile: own, customProgramCacheKey: ownKey} = material as Hooks;
    if (hooks.has(own)) return material;
    const hook: Material['onBeforeCompile'] = (shader, renderer) => {
        own.call(material, shader, renderer);
        patch(shader);
    };
    hooks.add(material.onBeforeCompile = hook);
    material.customProgramCacheKey = () => `${ownKey.call(material)} ${own.toString()} flinch`;
    material.needsUpdate = true;
    return material;
}

/** three.js gives these the alpha map of the material that they stand for, so each material has its own. */
const shadowMaterials = new WeakMap<Material, [MeshDepthMaterial, MeshDistanceMaterial]>();

function shadowsOf(material: Material): [MeshDepthMaterial, MeshDistanceMaterial] {
    const known = shadowMaterials.get(material);
    if (known) return known;
    const made: [MeshDepthMaterial, MeshDistanceMaterial] = [new MeshDepthMaterial(), new MeshDistanceMaterial()];
    shadowMaterials.set(material, made);
    material.addEventListener('dispose', () => {
        for (const shadow of made) shadow.dispose();
    });
    return made;
}

/** Makes the mesh's materials and shadows show dents, if they do not yet. */
export function showDents(mesh: SkinnedMesh): void {
    const first = [mesh.material].flat().map(addDents).at(0);
    if (!first) return;
    mesh.customDepthMaterial = addDents(mesh.customDepthMaterial ?? shadowsOf(first)[0]);
    mesh.customDistanceMaterial = addDents(mesh.customDistanceMaterial ?? shadowsOf(first)[1]);
}
