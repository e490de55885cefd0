// Flinch's contact dents, for GLSL 3.30, GLSL ES 3.00 and Vulkan. Paste or include this after your #version
// line, and bind a buffer that holds the character's flinch_dent_block to the uniform block FlinchDents: in
// Vulkan, at FLINCH_DENT_SET and FLINCH_DENT_BINDING.
// Positions and directions are in model space: after skinning, before the character's world matrix.
// In GLSL ES it makes highp the default precision. State yours after it.
//
// Vertex shader:     flinch_dent_vertex(bones, weights, position, normal);
//
// For a mesh too coarse to show a dent, shade it for each pixel instead:
//   vertex shader:   flinch_dent_masks(bones, weights) gives a mat4. Pass it on, with the position and normal
//                    as skinning left them, then move the position with flinch_dent_vertex.
//   fragment shader: normal = flinch_dent_normal(masks, position, normal);

#ifdef GL_ES
precision highp float;
precision highp int;
#endif

#ifndef FLINCH_DENT_SET
#define FLINCH_DENT_SET 0
#endif
#ifndef FLINCH_DENT_BINDING
#define FLINCH_DENT_BINDING 7
#endif

struct FlinchDentShape {
    vec4 point;  // w: 1 / the dent's radius
    vec4 normal; // w: 1 / the slab's depth
    vec4 curves; // the ring's middle, 1 / its half width, the dent's exponent, the ring's exponent
    float depth;
    float height;
    uint region_bit;
    uint additive;
};

#ifdef VULKAN
layout(std140, set = FLINCH_DENT_SET, binding = FLINCH_DENT_BINDING) uniform FlinchDents {
#else
layout(std140) uniform FlinchDents {
#endif
    ivec4 flinch_dent_header; // x: how many shapes; y: each bone has 16 >> y bits
    FlinchDentShape flinch_dent_shapes[24];
    uvec4 flinch_dent_bone_regions[128]; // a bit for each region that a bone is in
};

// A movement of the skin, and its derivative: column i is its change along axis i.
struct FlinchDentMove {
    vec3 offset;
    mat3 change;
};

// How much a vertex belongs to each of the block's 16 regions. With more than four bones, add the results.
mat4 flinch_dent_masks(uvec4 bones, vec4 weights) {
    mat4 masks = mat4(0.0);
    if (flinch_dent_header.x == 0)
        return masks;
    for (int i = 0; i < 4; i++) {
        uint width = 16u >> uint(flinch_dent_header.y);
        uint bit = min(bones[i] * width, 16383u);
        uint regions = (flinch_dent_bone_regions[bit >> 7u][(bit >> 5u) & 3u] >> (bit & 31u)) & ((1u << width) - 1u);
        float weight = bones[i] * width == bit ? weights[i] : 0.0;
        for (int column = 0; column < 4; column++)
            masks[column] += weight * vec4((uvec4(regions >> uint(4 * column)) >> uvec4(0u, 1u, 2u, 3u)) & 1u);
    }
    return masks;
}

// smoothstep to a power, and its slope.
vec2 flinch_dent_ease(float x, float exponent) {
    if (x <= 1e-6)
        return vec2(0.0);
    float value = pow(x * x * (3.0 - 2.0 * x), exponent);
    return vec2(value, value * exponent * 6.0 * (1.0 - x) / (x * (3.0 - 2.0 * x)));
}

void flinch_dent_add_shape(inout FlinchDentMove sum, FlinchDentShape shape, vec3 position) {
    vec3 axis = shape.normal.xyz;
    float h = dot(position - shape.point.xyz, axis);
    vec3 outward = position - shape.point.xyz - h * axis;
    float r = max(length(outward), 1e-12);
    float across = (r - shape.curves.x) * shape.curves.y;
    vec2 slab = flinch_dent_ease(1.0 - abs(h) * shape.normal.w, 1.0);
    vec2 dent = shape.depth * flinch_dent_ease(1.0 - r * shape.point.w, shape.curves.z);
    vec2 ring = shape.height * flinch_dent_ease(1.0 - abs(across), shape.curves.w);
    float rise = ring.x - dent.x;
    float slope = dent.y * shape.point.w - ring.y * sign(across) * shape.curves.y;
    sum.offset += axis * (slab.x * rise);
    sum.change += outerProduct(axis, outward * (slab.x * slope / r) - axis * (slab.y * sign(h) * shape.normal.w * rise));
}

// Keeps a burst of contacts from going deeper than the deepest of them.
void flinch_dent_shorten(inout FlinchDentMove sum, float limit) {
    float size = length(sum.offset);
    if (size <= limit)
        return;
    vec3 direction = sum.offset / size;
    sum.offset = direction * limit;
    sum.change = (sum.change - outerProduct(direction, direction * sum.change)) * (limit / size);
}

FlinchDentMove flinch_dent_move(mat4 masks, vec3 position) {
    FlinchDentMove total = FlinchDentMove(vec3(0.0), mat3(0.0));
    int count = min(flinch_dent_header.x, 24);
    for (int i = 0, region = 0; i < count && region < 16; region++) {
        float mask = masks[region >> 2][region & 3];
        uint region_bit = flinch_dent_shapes[i].region_bit;
        bool additive = flinch_dent_shapes[i].additive != 0u;
        FlinchDentMove sum = FlinchDentMove(vec3(0.0), mat3(0.0));
        float limit = 0.0;
        int first = i;
        for (; i < count && flinch_dent_shapes[i].region_bit == region_bit; i++) {
            limit = max(limit, max(flinch_dent_shapes[i].depth, flinch_dent_shapes[i].height));
            if (mask > 0.0)
                flinch_dent_add_shape(sum, flinch_dent_shapes[i], additive ? position : position + total.offset);
        }
        if (i - first > 1)
            flinch_dent_shorten(sum, limit);
        total.offset += mask * sum.offset;
        total.change += mask * (additive ? sum.change : sum.change + sum.change * total.change);
    }
    return total;
}

// The unit normal of the moved surface. One that no contact reaches comes back as it was.
vec3 flinch_dent_bend(FlinchDentMove move, vec3 normal) {
    if (move.change == mat3(0.0))
        return normal;
    mat3 m = mat3(1.0) + move.change;
    vec3 bent = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal;
    return dot(bent, bent) > 1e-24 ? normalize(bent) : normal;
}

// Dents a skinned vertex. `bones` and `weights` are the ones that skinned it; the weights sum to 1.
void flinch_dent_vertex(uvec4 bones, vec4 weights, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    FlinchDentMove move = flinch_dent_move(flinch_dent_masks(bones, weights), position);
    position += move.offset;
    normal = flinch_dent_bend(move, normal);
    vec3 carried = tangent + move.change * tangent;
    if (move.change != mat3(0.0) && dot(carried, carried) > 1e-24)
        tangent = normalize(carried);
}

void flinch_dent_vertex(uvec4 bones, vec4 weights, inout vec3 position, inout vec3 normal) {
    vec3 tangent = vec3(0.0);
    flinch_dent_vertex(bones, weights, position, normal, tangent);
}

// The dented unit normal at one pixel, from the interpolated masks, and the undented position and normal.
vec3 flinch_dent_normal(mat4 masks, vec3 position, vec3 normal) {
    return flinch_dent_bend(flinch_dent_move(masks, position), normalize(normal));
}
