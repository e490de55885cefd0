/* Runs the shipped shaders on OpenGL, reads the vertices back, and compares them with the CPU's. */
#include "support/ball.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>

typedef struct dented_vertex {
    vec3 position, normal, tangent, pixel_normal;
} dented_vertex;

enum {
    INPUTS = 5,
    UNIFORMS = INPUTS,
    OUTPUT,
    BUFFERS
};

static int open_context(void **state) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, version)))
        return -1;
    /* Nothing is drawn, but a draw call needs somewhere to draw. */
    GLuint layout, frame, pixel;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenRenderbuffers(1, &pixel);
    glBindRenderbuffer(GL_RENDERBUFFER, pixel);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixel);
    glEnable(GL_RASTERIZER_DISCARD);
    *state = display;
    return 0;
}

static int close_context(void **state) {
    return eglMakeCurrent(*state, NULL, NULL, NULL) && eglTerminate(*state) ? 0 : -1;
}

static void append_file(char *text, size_t capacity, const char *path) {
    FILE *file = fopen(path, "rb");
    check(file, "cannot read %s", path);
    size_t length = strlen(text);
    text[length + fread(text + length, 1, capacity - length - 1, file)] = 0;
    check(feof(file) && !fclose(file), "%s is too long", path);
}

static GLuint compiled(GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint done;
    char log[2000];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &done);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    check(done, "%s", log);
    return shader;
}

static void use_program(const char *vertex, const char *fragment) {
    const char *const outputs[] = {"position", "normal", "tangent", "pixel_normal"};
    GLuint program = glCreateProgram();
    glAttachShader(program, compiled(GL_VERTEX_SHADER, vertex));
    if (fragment)
        glAttachShader(program, compiled(GL_FRAGMENT_SHADER, fragment));
    glTransformFeedbackVaryings(program, 4, outputs, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    GLint size = 0;
    GLuint block = fragment ? glGetUniformBlockIndex(program, "FlinchDents") : 0; /* bytecode loses names */
    glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    assert_int_equal(size, sizeof(flinch_dent_block));
    check_below(size, 4096);
}

static void feed(GLuint buffer, GLuint location, const void *values, GLsizei stride, GLenum type) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, stride * BALL_VERTICES, values, GL_STATIC_DRAW);
    glEnableVertexAttribArray(location);
    if (type == GL_FLOAT)
        glVertexAttribPointer(location, stride / 4, type, GL_FALSE, 0, NULL);
    else
        glVertexAttribIPointer(location, 4, type, 0, NULL);
}

static void run_shader(const ball *subject, const uint16_t *bones, dented_vertex *results) {
    GLuint buffers[BUFFERS];
    glGenBuffers(BUFFERS, buffers);
    feed(buffers[0], 0, subject->plain.positions, sizeof(vec3), GL_FLOAT);
    feed(buffers[1], 1, subject->plain.normals, sizeof(vec3), GL_FLOAT);
    feed(buffers[2], 2, subject->plain.tangents, sizeof(quat), GL_FLOAT);
    feed(buffers[3], 3, bones, 4 * sizeof *bones, GL_UNSIGNED_SHORT);
    feed(buffers[4], 4, flinch_mesh_data(subject->mesh)->bone_weights, 4 * sizeof(float), GL_FLOAT);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[UNIFORMS]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof subject->block, &subject->block, GL_STATIC_DRAW);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[OUTPUT]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, BALL_VERTICES * sizeof *results, NULL, GL_STATIC_READ);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, BALL_VERTICES);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, BALL_VERTICES * sizeof *results, results);
    glDeleteBuffers(BUFFERS, buffers);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* Gives the ball's two bones other numbers, so that the whole table of regions gets read. */
static void renumber_bones(ball *subject, uint64_t seed, uint16_t *bones) {
    uint32_t shift = (uint32_t)random_below(&seed, 4), width = 16 >> shift, all = (1u << width) - 1;
    int32_t count = FLINCH_DENT_BLOCK_BONES << shift, low = random_below(&seed, count);
    const uint16_t numbers[] = {(uint16_t)low, (uint16_t)((low + 333) % count)};
    uint16_t *table = subject->block.bone_regions, regions[] = {table[0], table[1]};
    memset(table, 0xff, sizeof subject->block.bone_regions);
    subject->block.bone_shift = shift;
    for (int i = 0; i < 2; i++)
        table[numbers[i] >> shift] ^= (uint16_t)((all ^ regions[i]) << numbers[i] * width % 16);
    for (int32_t i = 0; i < 4 * BALL_VERTICES; i++)
        bones[i] = numbers[flinch_mesh_data(subject->mesh)->bone_indices[i]];
}

static void compare_with_cpu(ball *subject, uint64_t seed) {
    static uint16_t bones[4 * BALL_VERTICES];
    static dented_vertex results[BALL_VERTICES];
    renumber_bones(subject, seed, bones);
    run_shader(subject, bones, results);
    for (int32_t i = 0; i < BALL_VERTICES; i++) {
        quat tangent = subject->dented.tangents[i];
        check_below(v3_distance(results[i].position, subject->dented.positions[i]), 1e-4);
        check_below(v3_distance(results[i].normal, subject->dented.normals[i]), 2e-3);
        check_below(v3_distance(results[i].pixel_normal, subject->dented.normals[i]), 2e-3);
        check_below(v3_distance(results[i].tangent, v3(tangent.x, tangent.y, tangent.z)), 2e-3);
    }
    ball_destroy(subject);
}

/* More regions than the block shows, each with a contact of its own around the ball. */
static ball *crowded_ball(void) {
    static const char names[] = "abcdefghijklmnopqrst";
    flinch_region_def regions[sizeof names - 1];
    for (int32_t i = 0; i < (int32_t)sizeof names - 1; i++)
        regions[i] = ball_region(names + i, i % 2 ? "high" : "low");
    ball *subject = ball_create(regions, sizeof names - 1, FLINCH_SIMD_AUTO);
    for (int32_t i = 0; i < (int32_t)sizeof names - 1; i++)
        check_ok(
            ball_press(subject, i, ball_signal(v3(cosf((float)i), i % 2 ? 0.3f : -0.3f, sinf((float)i)))));
    ball_update(subject);
    return subject;
}

static void check_program(void) {
    for (uint64_t seed = 0; seed < 12; seed++)
        compare_with_cpu(ball_create_random(seed, FLINCH_SIMD_AUTO, NULL), seed);
    compare_with_cpu(crowded_ball(), 0);
}

static void check_glsl(const char *version) {
    static char vertex[32768], fragment[32768];
    (void)snprintf(vertex, sizeof vertex, "%s", version);
    append_file(vertex, sizeof vertex, FLINCH_SOURCE_DIR "/shaders/flinch_dent.glsl");
    (void)snprintf(fragment, sizeof fragment, "%.30000s%s", vertex,
                   "in vec3 position, normal; out vec3 color;\n"
                   "void main() { color = flinch_dent_normal(mat4(1.0), position, normal); }\n");
    append_file(vertex, sizeof vertex, FLINCH_SOURCE_DIR "/tests/shaders/probe.glsl");
    use_program(vertex, fragment);
    check_program();
}

TEST(the_glsl_agrees_with_the_cpu) {
    check_glsl("#version 330 core\n");
}

TEST(so_it_does_as_glsl_es) {
    check_glsl("#version 300 es\n");
    check_glsl("#version 300 es\nprecision mediump float;\nprecision mediump int;\n");
}

static const char *translation;

TEST(a_translation_agrees_with_the_cpu) {
    static char vertex[1 << 20];
    append_file(vertex, sizeof vertex, translation);
    use_program(vertex, NULL);
    check_program();
}

/* With an argument, it tests that vertex shader: the probe, as translated from another language. */
int main(int argc, char **argv) {
    if (argc > 1) {
        translation = argv[1];
        const struct CMUnitTest one[] = {cmocka_unit_test(a_translation_agrees_with_the_cpu)};
        return cmocka_run_group_tests(one, open_context, close_context);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_glsl_agrees_with_the_cpu),
        cmocka_unit_test(so_it_does_as_glsl_es),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
