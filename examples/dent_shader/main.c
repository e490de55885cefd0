/* Dents in a game's own skinning shader. It draws with no window, and prints the picture as text.
 * What a game has to add is marked FLINCH. */
#include "../square_skin.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>

enum {
    WIDTH = 61,
    HEIGHT = 31,
    DENT_BINDING = 3
};

static const char vertex_source[] =
    "layout(location = 0) in vec3 bind_position;\n"
    "layout(location = 1) in uint bone;\n"
    "uniform mat3x4 skinning[1];\n"
    "out vec3 position, normal;\n"
    "void main() {\n"
    "    position = vec4(bind_position, 1.0) * skinning[bone];\n"
    "    normal = vec4(0.0, 0.0, 1.0, 0.0) * skinning[bone];\n"
    "    flinch_dent_vertex(uvec4(bone, 0u, 0u, 0u), vec4(1.0, 0.0, 0.0, 0.0), position, normal); // FLINCH\n"
    "    gl_Position = vec4(2.0 * position.xy, 0.0, 1.0);\n"
    "}\n";

/* Red is the light on the skin, and green its height. */
static const char fragment_source[] =
    "in vec3 position, normal;\n"
    "out vec4 color;\n"
    "void main() { color = vec4(dot(normalize(normal), vec3(-0.8, 0.33, 0.5)), position.z, 0.0, 1.0); }\n";

static void expect(bool holds, const char *complaint) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

static void open_canvas(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    expect(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "there is no EGL display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, version);
    expect(context && eglMakeCurrent(display, NULL, NULL, context), "there is no OpenGL 3.3");
    GLuint canvas, frame;
    glGenRenderbuffers(1, &canvas);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RG32F, WIDTH, HEIGHT);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas);
    glViewport(0, 0, WIDTH, HEIGHT);
}

static void attach(GLuint program, GLenum stage, const char *include, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 330 core\n", include, source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_program(void) {
    /* FLINCH: the include file goes between the version and the game's own code. */
    static char include[16384];
    FILE *file = fopen(FLINCH_SHADER_DIR "/flinch_dent.glsl", "rb");
    expect(file && fread(include, 1, sizeof include - 1, file) && feof(file) && !fclose(file),
           "cannot read flinch_dent.glsl");
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, include, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, "", fragment_source);
    glLinkProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "FlinchDents"), DENT_BINDING); /* FLINCH */
    return program;
}

static GLuint upload(GLenum target, const void *data, GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

/* Dents need no attribute but those that skinning has. */
static void upload_mesh(void) {
    GLuint layout;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    upload(GL_ARRAY_BUFFER, bind_positions, sizeof bind_positions);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    upload(GL_ARRAY_BUFFER, bones, sizeof bones);
    glVertexAttribIPointer(1, 1, GL_UNSIGNED_SHORT, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
}

/* Returns the depth in the middle. */
static float print_picture(void) {
    static float pixels[HEIGHT][WIDTH][2];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RG, GL_FLOAT, pixels);
    for (int y = HEIGHT - 1; y >= 0; y--) {
        for (int x = 0; x < WIDTH; x++)
            putchar(" .,:-+*#@"[lroundf(8 * fminf(fmaxf(pixels[y][x][0], 0), 1))]);
        putchar('\n');
    }
    return -pixels[HEIGHT / 2][WIDTH / 2][1];
}

int main(void) {
    square skin = struck_square();
    open_canvas();
    upload_mesh();
    GLuint program = make_program();
    glUseProgram(program);
    flinch_dent_block block = {0};
    glBindBufferBase(GL_UNIFORM_BUFFER, DENT_BINDING, upload(GL_UNIFORM_BUFFER, &block, sizeof block));

    /* FLINCH: each frame, advance the contacts and upload their block. This frame is the pulse's peak. */
    require(flinch_dents_advance(skin.dents, 0.05f, 0.05f));
    require(flinch_dents_block(skin.dents, skin.regions, &identity, 1, &block));
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof block, &block);

    glUniformMatrix3x4fv(glGetUniformLocation(program, "skinning"), 1, GL_FALSE, identity.m[0]);
    glDrawElements(GL_TRIANGLES, sizeof indices / sizeof *indices, GL_UNSIGNED_INT, NULL);
    float depth = print_picture();
    free_square(skin);
    expect(glGetError() == GL_NO_ERROR && fabsf(depth - skin.full_depth) < 1e-4f, "the dent did not show");
    return EXIT_SUCCESS;
}
