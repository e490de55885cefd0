// The mean of four by four texels.
PASSED vec2 uv;

#ifdef VERTEX
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D image;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(image, 0)), corner = uv + 0.5 * texel;
    pixel = 0.25 * (texture(image, corner + texel) + texture(image, corner - texel) +
                    texture(image, corner + vec2(texel.x, -texel.y)) + texture(image, corner - vec2(texel.x, -texel.y)));
}
#endif
