// The FLOOR, a BOX or LINES.
PASSED vec3 point;
PASSED vec4 paint;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

void main() {
    point = position;
    paint = color;
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
uniform sampler2D shadow;

// The texture holds coverage, and the depth of the lowest and the height of the highest caster.
float light_left() {
    vec4 caster = textureLod(shadow, shadow_place(point) * 0.5 + 0.5, 0.0);
    vec2 span = (caster.gb / max(caster.r, 0.004) * 2.0 - 1.0) * shadow_reach;
    float gap = (-span.x - point.y) / stature;
    float above = clamp((span.y - point.y) / stature * 50.0 + 1.0, 0.0, 1.0);
    return 1.0 - caster.r * above * mix(0.7, 0.24, sqrt(clamp(gap * 3.0, 0.0, 1.0)));
}

// On a box too, since it is what shows a slope and a distance.
float grid() {
    vec2 cell = (point.xz + grid_offset.xz) / grid_cell;
    vec2 width = fwidth(cell);
    vec2 line = max(1.0 - abs(fract(cell + 0.5) - 0.5) / max(width, 1e-5), 0.0) * max(1.0 - width * 6.0, 0.0) * step(1e-4, width);
    return max(line.x, line.y) * 0.055;
}

void main() {
#if defined(FLOOR)
    float pool = max(1.0 - dot(point.xz, point.xz) / (floor_reach * floor_reach), 0.0);
    vec3 lit = vec3(0.37, 0.40, 0.455) + grid();
    pixel = vec4(mix(backdrop, lit, pool * pool) * light_left(), 1.0);
#elif defined(BOX)
    pixel = vec4((paint.rgb + grid()) * light_left(), paint.a);
#else
    pixel = paint;
#endif
}
#endif
