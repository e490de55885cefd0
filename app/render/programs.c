#include "render/gl.h"

#include "base/error.h"
#include "base/memory.h"
#include "render/embedded.h"

typedef struct recipe {
    const unsigned char *source;
    const char *defines;
    const unsigned char *library; /* may be NULL */
} recipe;

static void attach(GLuint program_name, GLenum stage, const recipe *from) {
    const char *sources[] = {"#version 330 core\n",
                             stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                             from->defines,
                             from->library ? (const char *)from->library : "",
                             (const char *)embedded_common,
                             (const char *)from->source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    glAttachShader(program_name, shader);
    glDeleteShader(shader);
}

/* The compiler's complaint, or failing that the linker's. */
static flinch_status explain(GLuint program_name, flinch_error *error) {
    char log[400] = "";
    GLuint shaders[2] = {0};
    glGetAttachedShaders(program_name, 2, NULL, shaders);
    for (int i = 0; i < 2 && !*log; i++)
        glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    if (!*log)
        glGetProgramInfoLog(program_name, sizeof log, NULL, log);
    return FAIL(error, FLINCH_UNSUPPORTED, "OpenGL refused a shader: %s", log);
}

static void bind_block(GLuint program_name, const char *name, enum block_binding binding) {
    GLuint block = glGetUniformBlockIndex(program_name, name);
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(program_name, block, binding);
}

static flinch_status build(GLuint program_name, const recipe *from, flinch_error *error) {
    attach(program_name, GL_VERTEX_SHADER, from);
    attach(program_name, GL_FRAGMENT_SHADER, from);
    glLinkProgram(program_name);
    GLint linked = 0;
    glGetProgramiv(program_name, GL_LINK_STATUS, &linked);
    if (!linked)
        return explain(program_name, error);
    glUseProgram(program_name);
    const char *samplers[] = {
        [UNIT_IMAGE] = "image", [UNIT_SHADOW] = "shadow", [UNIT_BONES] = "bones", [UNIT_WEIGHTS] = "weights"};
    for (int unit = 0; unit < COUNT_OF(samplers); unit++)
        glUniform1i(glGetUniformLocation(program_name, samplers[unit]), unit);
    bind_block(program_name, "View", BINDING_VIEW);
    bind_block(program_name, "FlinchDents", BINDING_DENTS);
    return FLINCH_OK;
}

flinch_status programs_create(GLuint programs[PROGRAM_COUNT], flinch_error *error) {
    const recipe recipes[PROGRAM_COUNT] = {
        [PROGRAM_CHARACTER] = {embedded_character, "", NULL},
        [PROGRAM_DENTED] = {embedded_character, "#define DENTED\n", embedded_flinch_dent},
        [PROGRAM_SHADOW] = {embedded_character, "#define SHADOW\n", NULL},
        [PROGRAM_BLUR] = {embedded_blur, "", NULL},
        [PROGRAM_FLOOR] = {embedded_scenery, "#define FLOOR\n", NULL},
        [PROGRAM_BOX] = {embedded_scenery, "#define BOX\n", NULL},
        [PROGRAM_LINES] = {embedded_scenery, "#define LINES\n", NULL},
    };
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        programs[i] = glCreateProgram();
        TRY(build(programs[i], &recipes[i], error));
    }
    return FLINCH_OK;
}

void bind_texture(enum texture_unit unit, GLenum kind, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
}
