// Comes before each of the renderer's shaders. Positions are in world axes, from the camera's target.
#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
out vec4 pixel;
#endif

layout(std140) uniform View {
    mat4 to_clip;
    vec3 eye;
    float floor_reach;
    vec3 key_light;
    float stature;
    vec3 fill_light;
    float shadow_reach;
    vec3 grid_offset;
    float grid_cell;
    vec3 backdrop;
};

// Where a point's shadow lies in the shadow texture, from -1 to 1. The sun is nearly overhead, so that a
// shadow shows what touches the ground.
vec2 shadow_place(vec3 point) {
    return (point.xz + vec2(0.22, -0.16) * point.y) / shadow_reach;
}
