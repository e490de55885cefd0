// One direction of a Gaussian blur.
PASSED vec2 uv;

#ifdef VERTEX
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D image;
uniform vec2 stride;

vec4 pair(float texels) {
    return texture(image, uv + stride * texels) + texture(image, uv - stride * texels);
}

void main() {
    pixel = texture(image, uv) * 0.227 + pair(1.385) * 0.316 + pair(3.231) * 0.0705;
}
#endif
