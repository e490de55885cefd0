// A skinned character: lit, lit and DENTED, or as a SHADOW. A dented one comes after flinch_dent.glsl.
PASSED vec3 point;
#ifndef SHADOW
PASSED vec3 normal; // in model space
PASSED vec3 tint;
PASSED vec2 uv;
#endif
#ifdef DENTED
PASSED vec3 undented;
PASSED mat4 masks;
#endif

uniform mat3x4 to_world;

#ifdef VERTEX
layout(location = 0) in vec3 bind_position;
layout(location = 1) in vec3 bind_normal;
layout(location = 2) in vec2 bind_uv;
layout(location = 3) in vec3 bind_color;

uniform samplerBuffer bones;   // three rows each
uniform samplerBuffer weights; // bone and weight, heaviest first
uniform int influences;
uniform int first_color; // where the bones' colours follow their rows; 0 if they have none

void main() {
    mat3x4 skinning = mat3x4(0.0);
    mat4 regions = mat4(0.0);
    vec3 paint = vec3(0.0);
    for (int i = 0; i < influences; i++) {
        vec2 influence = texelFetch(weights, gl_VertexID * influences + i).xy;
        if (influence.y == 0.0)
            break;
        int bone = int(influence.x);
        skinning += influence.y * mat3x4(texelFetch(bones, bone * 3), texelFetch(bones, bone * 3 + 1),
                                         texelFetch(bones, bone * 3 + 2));
        if (first_color > 0)
            paint += influence.y * texelFetch(bones, first_color + bone).rgb;
#ifdef DENTED
        regions += flinch_dent_masks(uvec4(bone, 0, 0, 0), vec4(influence.y, 0.0, 0.0, 0.0));
#endif
    }
    vec3 position = vec4(bind_position, 1.0) * skinning;
#ifdef DENTED
    masks = regions;
    undented = position;
    position += flinch_dent_move(regions, position).offset;
#endif
    point = vec4(position, 1.0) * to_world;
#ifdef SHADOW
    gl_Position = vec4(shadow_place(point), 0.0, 1.0);
#else
    normal = normalize(vec4(bind_normal, 0.0) * skinning);
    tint = first_color > 0 ? paint : bind_color;
    uv = bind_uv;
    gl_Position = to_clip * vec4(point, 1.0);
#endif
}
#elif defined(SHADOW)
void main() {
    pixel = vec4(1.0, 0.5 + vec2(-0.5, 0.5) * point.y / shadow_reach, 1.0);
}
#else
uniform vec4 color;
uniform sampler2D image;

// The key light grazes the surface that faces the camera, since that is what shows a change of slope.
vec3 shade(vec3 base, vec3 n, vec3 view) {
    float key = max(dot(n, key_light) + 0.1, 0.0), rim = 1.0 - max(dot(n, view), 0.0);
    vec3 light = vec3(1.0, 0.95, 0.88) * key * 0.95 + vec3(0.13, 0.16, 0.22) * max(dot(n, fill_light), 0.0) +
                 mix(vec3(0.07, 0.07, 0.085), vec3(0.16, 0.175, 0.21), n.y * 0.5 + 0.5);
    float gloss = pow(max(dot(n, normalize(key_light + view)), 0.0), 36.0) * 0.13;
    return base * light + gloss + vec3(0.07, 0.09, 0.13) * rim * rim * rim;
}

void main() {
    // Skin that is seen from behind is lit as if it faced the eye.
    vec3 n = normalize(normal);
    float side = dot(vec4(n, 0.0) * to_world, cross(dFdx(point), dFdy(point))) < 0.0 ? -1.0 : 1.0;
    float open = 1.0; // a hollow gets less light
#ifdef DENTED
    FlinchDentMove move = flinch_dent_move(masks, undented);
    open = clamp(1.0 + dot(vec4(move.offset, 0.0) * to_world, normalize(vec4(n, 0.0) * to_world)) / stature * 22.0, 0.55, 1.1);
    n = flinch_dent_bend(move, n);
#endif
    vec3 base = color.rgb * tint * texture(image, uv).rgb;
    vec3 lit = shade(base, normalize(vec4(n * side, 0.0) * to_world), normalize(eye - point)) * open;
    pixel = vec4(sqrt(lit / (1.0 + 0.12 * lit)), 1.0);
}
#endif
