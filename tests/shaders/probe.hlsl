// Hands back what the functions of flinch_dent.hlsl give.
#include "flinch_dent.hlsl"

struct Dented {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 tangent : TEXCOORD2;
    float3 pixel_normal : TEXCOORD3;
};

Dented vertex(float3 skinned_position : POSITION, float3 skinned_normal : NORMAL,
              float3 skinned_tangent : TANGENT, uint4 bones : BLENDINDICES, float4 weights : BLENDWEIGHT) {
    float3 position = skinned_position, normal = skinned_normal, tangent = skinned_tangent;
    float3 pixel_normal = flinch_dent_normal(flinch_dent_masks(bones, weights), position, 0.5 * normal);
    flinch_dent_vertex(bones, weights, position, normal, tangent);
    Dented dented = {position, normal, tangent, pixel_normal};
    return dented;
}

float4 pixel(float3 position : TEXCOORD0, float3 normal : TEXCOORD1, float4x4 masks : TEXCOORD2) : SV_Target {
    return float4(flinch_dent_normal(masks, position, normal), 1.0);
}
