// Follows flinch_dent.glsl, and hands back what its functions give.
layout(location = 0) in vec3 skinned_position;
layout(location = 1) in vec3 skinned_normal;
layout(location = 2) in vec3 skinned_tangent;
layout(location = 3) in uvec4 bones;
layout(location = 4) in vec4 weights;
#ifdef VULKAN
#define OUT(at) layout(location = at) out
#else
#define OUT(at) out
#endif
OUT(0) vec3 position;
OUT(1) vec3 normal;
OUT(2) vec3 tangent;
OUT(3) vec3 pixel_normal;

void main() {
    position = skinned_position;
    normal = skinned_normal;
    tangent = skinned_tangent;
    flinch_dent_vertex(bones, weights, position, normal, tangent);
    pixel_normal = flinch_dent_normal(flinch_dent_masks(bones, weights), skinned_position, 0.5 * skinned_normal);
}
