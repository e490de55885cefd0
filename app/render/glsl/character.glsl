// A skinned, dented character: lit, or as a SHADOW.
#ifndef SHADOW
PASSED vec3 normal;
PASSED vec3 tint;
PASSED vec2 uv;
#endif
PASSED vec3 point;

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

mat3x4 skin(out vec3 paint) {
    paint = vec3(0.0);
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < influences; i++) {
        vec2 influence = texelFetch(weights, gl_VertexID * influences + i).xy;
        if (influence.y == 0.0)
            break;
        int row = int(influence.x) * 3;
        sum += influence.y * mat3x4(texelFetch(bones, row), texelFetch(bones, row + 1), texelFetch(bones, row + 2));
        if (first_color > 0)
            paint += influence.y * texelFetch(bones, first_color + int(influence.x)).rgb;
    }
    return sum;
}

void main() {
    vec3 paint;
    mat3x4 skinning = skin(paint);
    point = vec4(vec4(bind_position, 1.0) * skinning, 1.0) * to_world;
#ifdef SHADOW
    gl_Position = vec4(shadow_place(point), 0.0, 1.0);
#else
    normal = vec4(normalize(vec4(bind_normal, 0.0) * skinning), 0.0) * to_world;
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
    vec3 n = normalize(normal);
    n = faceforward(n, -n, cross(dFdx(point), dFdy(point))); // lit from either side, mirrored or not
    vec4 base = color * vec4(tint, 1.0) * texture(image, uv);
    vec3 lit = shade(base.rgb, n, normalize(eye - point));
    pixel = vec4(sqrt(lit / (1.0 + 0.12 * lit)), 1.0);
}
#endif
