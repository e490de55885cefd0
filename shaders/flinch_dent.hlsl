// Flinch's contact dents, for HLSL, shader model 4 or later. Include this, and bind a constant buffer that
// holds the character's flinch_dent_block at FLINCH_DENT_REGISTER.
// Positions and directions are in model space: after skinning, before the character's world matrix.
//
// Vertex shader:     flinch_dent_vertex(bones, weights, position, normal);
//
// For a mesh too coarse to show a dent, shade it for each pixel instead:
//   vertex shader:   flinch_dent_masks(bones, weights) gives a float4x4. Pass it on, with the position and
//                    normal as skinning left them, then move the position with flinch_dent_vertex.
//   pixel shader:    normal = flinch_dent_normal(masks, position, normal);
#ifndef FLINCH_DENT_HLSL
#define FLINCH_DENT_HLSL

#ifndef FLINCH_DENT_REGISTER
#define FLINCH_DENT_REGISTER b7
#endif

struct FlinchDentShape {
    float4 center; // w: 1 / the dent's radius
    float4 normal; // w: 1 / the slab's depth
    float4 curves; // the ring's middle, 1 / its half width, the dent's exponent, the ring's exponent
    float depth;
    float height;
    uint region_bit;
    uint additive;
};

cbuffer FlinchDents : register(FLINCH_DENT_REGISTER) {
    int4 flinch_dent_header; // x: how many shapes; y: each bone has 16 >> y bits
    FlinchDentShape flinch_dent_shapes[24];
    uint4 flinch_dent_bone_regions[128]; // a bit for each region that a bone is in
};

// A movement of the skin, and its derivative: row i is its change along axis i.
struct FlinchDentMove {
    float3 offset;
    float3x3 change;
};

// How much a vertex belongs to each of the block's 16 regions. With more than four bones, add the results.
float4x4 flinch_dent_masks(uint4 bones, float4 weights) {
    float4 none = 0.0;
    float4x4 masks = float4x4(none, none, none, none);
    if (flinch_dent_header.x != 0) {
        [unroll] for (int i = 0; i < 4; i++) {
            uint width = 16u >> uint(flinch_dent_header.y);
            uint bit = min(bones[i] * width, 16383u);
            uint regions = (flinch_dent_bone_regions[bit >> 7u][(bit >> 5u) & 3u] >> (bit & 31u)) & ((1u << width) - 1u);
            float weight = bones[i] * width == bit ? weights[i] : 0.0;
            [unroll] for (uint row = 0u; row < 4u; row++)
                masks[row] += weight * float4((((uint4)regions) >> (uint4(0u, 1u, 2u, 3u) + 4u * row)) & 1u);
        }
    }
    return masks;
}

// smoothstep to a power, and its slope.
float2 flinch_dent_ease(float x, float exponent) {
    float t = max(x, 1e-6);
    float value = x > 1e-6 ? pow(abs(t * t * (3.0 - 2.0 * t)), exponent) : 0.0;
    return float2(value, value * exponent * 6.0 * (1.0 - t) / (t * (3.0 - 2.0 * t)));
}

// Row i is `v` times `scales[i]`.
float3x3 flinch_dent_rows(float3 v, float3 scales) {
    return float3x3(v * scales.x, v * scales.y, v * scales.z);
}

void flinch_dent_add_shape(inout FlinchDentMove sum, FlinchDentShape shape, float3 position) {
    float3 axis = shape.normal.xyz;
    float h = dot(position - shape.center.xyz, axis);
    float3 outward = position - shape.center.xyz - h * axis;
    float r = max(length(outward), 1e-12);
    float across = (r - shape.curves.x) * shape.curves.y;
    float2 slab = flinch_dent_ease(1.0 - abs(h) * shape.normal.w, 1.0);
    float2 dent = shape.depth * flinch_dent_ease(1.0 - r * shape.center.w, shape.curves.z);
    float2 ring = shape.height * flinch_dent_ease(1.0 - abs(across), shape.curves.w);
    float rise = ring.x - dent.x;
    float slope = dent.y * shape.center.w - ring.y * sign(across) * shape.curves.y;
    float3 gradient = outward * (slab.x * slope / r) - axis * (slab.y * sign(h) * shape.normal.w * rise);
    sum.offset += axis * (slab.x * rise);
    sum.change += flinch_dent_rows(axis, gradient);
}

// Keeps a burst of contacts from going deeper than the deepest of them.
void flinch_dent_shorten(inout FlinchDentMove sum, float limit) {
    float size = length(sum.offset);
    if (size > limit) {
        float3 direction = sum.offset / size;
        sum.offset = direction * limit;
        sum.change = (sum.change - flinch_dent_rows(direction, mul(sum.change, direction))) * (limit / size);
    }
}

FlinchDentMove flinch_dent_move(float4x4 masks, float3 position) {
    FlinchDentMove total = (FlinchDentMove)0;
    int count = min(flinch_dent_header.x, 24);
    int i = 0;
    [loop] for (int region = 0; i < count && region < 16; region++) {
        float mask = masks[region >> 2][region & 3];
        uint region_bit = flinch_dent_shapes[i].region_bit;
        float chained = flinch_dent_shapes[i].additive != 0u ? 0.0 : 1.0;
        FlinchDentMove sum = (FlinchDentMove)0;
        float limit = 0.0;
        int first = i;
        [loop] for (; i < count && flinch_dent_shapes[min(i, 23)].region_bit == region_bit; i++) {
            limit = max(limit, max(flinch_dent_shapes[i].depth, flinch_dent_shapes[i].height));
            if (mask > 0.0)
                flinch_dent_add_shape(sum, flinch_dent_shapes[i], position + chained * total.offset);
        }
        if (i - first > 1)
            flinch_dent_shorten(sum, limit);
        total.offset += mask * sum.offset;
        total.change += mask * (sum.change + chained * mul(total.change, sum.change));
    }
    return total;
}

bool flinch_dent_turns(FlinchDentMove move) {
    return any(abs(move.change[0]) + abs(move.change[1]) + abs(move.change[2]) > 0.0);
}

// The unit normal of the moved surface. One that no contact reaches comes back as it was.
float3 flinch_dent_bend(FlinchDentMove move, float3 normal) {
    float3x3 m = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1) + move.change;
    float3 bent = normal.x * cross(m[1], m[2]) + normal.y * cross(m[2], m[0]) + normal.z * cross(m[0], m[1]);
    return flinch_dent_turns(move) && dot(bent, bent) > 1e-24 ? normalize(bent) : normal;
}

// Dents a skinned vertex. `bones` and `weights` are the ones that skinned it; the weights sum to 1.
void flinch_dent_vertex(uint4 bones, float4 weights, inout float3 position, inout float3 normal,
                        inout float3 tangent) {
    FlinchDentMove move = flinch_dent_move(flinch_dent_masks(bones, weights), position);
    position += move.offset;
    normal = flinch_dent_bend(move, normal);
    float3 carried = tangent + mul(tangent, move.change);
    if (flinch_dent_turns(move) && dot(carried, carried) > 1e-24)
        tangent = normalize(carried);
}

void flinch_dent_vertex(uint4 bones, float4 weights, inout float3 position, inout float3 normal) {
    float3 tangent = normal;
    flinch_dent_vertex(bones, weights, position, normal, tangent);
}

// The dented unit normal at one pixel, from the interpolated masks, and the undented position and normal.
float3 flinch_dent_normal(float4x4 masks, float3 position, float3 normal) {
    return flinch_dent_bend(flinch_dent_move(masks, position), normalize(normal));
}

#endif
