/* A model's buffers and textures, and drawing a character with them. */
#include "render/gl.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <limits.h>
#include <stb_image.h>

#define LARGEST_IMAGE 8192

enum model_buffer {
    BUFFER_POSITIONS, /* the first four are also their attributes' locations */
    BUFFER_NORMALS,
    BUFFER_UVS,
    BUFFER_COLORS,
    BUFFER_INDICES,
    BUFFER_BONES,
    BUFFER_WEIGHTS,
    BUFFER_COUNT
};

struct render_model {
    arena memory;
    GLuint layout, buffers[BUFFER_COUNT], bones, weights;
    GLuint *images; /* the model's, after a white one */
    flinch_part *parts;
    int32_t image_count, part_count, bone_count, influences;
};

static void upload_attribute(const render_model *self, enum model_buffer which, const float *values,
                             int32_t vertex_count, int32_t width) {
    if (!values)
        return;
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[which]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(float) * vertex_count * width, values, GL_STATIC_DRAW);
    glVertexAttribPointer(which, width, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(which);
}

static GLuint buffer_texture(GLuint buffer, GLenum format, size_t size, const void *values) {
    GLuint texture = 0;
    glBindBuffer(GL_TEXTURE_BUFFER, buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size, values, GL_STATIC_DRAW);
    glGenTextures(1, &texture);
    bind_texture(UNIT_BONES, GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
    return texture;
}

/* Weights go in a texture, since a vertex may have any number of them. */
static bool upload_mesh(render_model *self, const flinch_mesh_def *mesh) {
    size_t count = (size_t)mesh->vertex_count * (size_t)mesh->influences;
    float(*pairs)[2] = calloc(count, sizeof *pairs);
    if (!pairs)
        return false;
    for (size_t i = 0; i < count; i++) {
        pairs[i][0] = mesh->bone_indices[i];
        pairs[i][1] = mesh->bone_weights[i];
    }
    self->bone_count = mesh->bone_count;
    self->influences = mesh->influences;
    glGenBuffers(BUFFER_COUNT, self->buffers);
    self->weights = buffer_texture(self->buffers[BUFFER_WEIGHTS], GL_RG32F, count * sizeof *pairs, pairs);
    self->bones =
        buffer_texture(self->buffers[BUFFER_BONES], GL_RGBA32F, sizeof(mat3x4) * mesh->bone_count, NULL);
    free(pairs);
    glGenVertexArrays(1, &self->layout);
    glBindVertexArray(self->layout);
    upload_attribute(self, BUFFER_POSITIONS, mesh->positions, mesh->vertex_count, 3);
    upload_attribute(self, BUFFER_NORMALS, mesh->normals, mesh->vertex_count, 3);
    upload_attribute(self, BUFFER_UVS, mesh->uvs, mesh->vertex_count, 2);
    upload_attribute(self, BUFFER_COLORS, mesh->colors, mesh->vertex_count, 4);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[BUFFER_INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t) * mesh->index_count, mesh->indices,
                 GL_STATIC_DRAW);
    glBindVertexArray(0);
    return true;
}

static uint8_t *decode(const flinch_image *image, int *width, int *height) {
    if (!image || image->size > INT_MAX ||
        !stbi_info_from_memory(image->bytes, (int)image->size, width, height, NULL) ||
        max_i(*width, *height) > LARGEST_IMAGE)
        return NULL;
    return stbi_load_from_memory(image->bytes, (int)image->size, width, height, NULL, 4);
}

/* An image that cannot be decoded is white, which leaves the part its base colour. */
static GLuint upload_image(const flinch_image *image) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    int width = 0, height = 0;
    uint8_t *pixels = decode(image, &width, &height);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, pixels ? GL_SRGB8_ALPHA8 : GL_RGBA8, pixels ? width : 1,
                 pixels ? height : 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels ? pixels : white);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, pixels ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, pixels ? GL_LINEAR : GL_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
    return texture;
}

static bool upload(render_model *self, const flinch_model *model) {
    const flinch_mesh_def *mesh = flinch_mesh_data(model->mesh);
    flinch_part whole = {
        .index_count = mesh->index_count, .color = {0.6f, 0.6f, 0.6f, 1}, .texture = FLINCH_NONE};
    self->part_count = max_i(model->part_count, 1);
    self->parts =
        ARENA_COPY(&self->memory, flinch_part, model->part_count ? model->parts : &whole, self->part_count);
    self->images = ARENA_NEW(&self->memory, GLuint, model->image_count + 1);
    if (!self->parts || !self->images)
        return false;
    self->image_count = model->image_count + 1;
    for (int32_t i = 0; i < self->image_count; i++)
        self->images[i] = upload_image(i ? &model->images[i - 1] : NULL);
    return upload_mesh(self, mesh);
}

flinch_status render_model_create(const flinch_model *model, render_model **made, flinch_error *error) {
    render_model *self = calloc(1, sizeof *self);
    if (!self || (model->mesh && !upload(self, model))) {
        render_model_destroy(self);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory to draw the model");
    }
    *made = self;
    return FLINCH_OK;
}

void render_model_destroy(render_model *self) {
    if (!self)
        return;
    glDeleteVertexArrays(1, &self->layout);
    glDeleteBuffers(BUFFER_COUNT, self->buffers);
    glDeleteTextures(1, &self->bones);
    glDeleteTextures(1, &self->weights);
    glDeleteTextures(self->image_count, self->images);
    arena_free(self->memory);
    free(self);
}

static void draw_parts(const render_model *model, GLuint program_name, bool plain) {
    static const float white[4] = {1, 1, 1, 1};
    glBindVertexArray(model->layout);
    glVertexAttrib3f(BUFFER_COLORS, 1, 1, 1);
    for (const flinch_part *part = model->parts; part < model->parts + model->part_count; part++) {
        bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, model->images[plain ? 0 : part->texture + 1]);
        glUniform4fv(glGetUniformLocation(program_name, "color"), 1, plain ? white : part->color);
        glDrawElements(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT,
                       (const void *)(sizeof(uint32_t) * part->first_index));
    }
}

static void bind_bones(const render_character *character, GLuint program_name) {
    const render_model *model = character->model;
    GLsizeiptr row_size = (GLsizeiptr)sizeof(float[4]) * model->bone_count;
    glBindBuffer(GL_TEXTURE_BUFFER, model->buffers[BUFFER_BONES]);
    glBufferData(GL_TEXTURE_BUFFER, row_size * 4, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, row_size * 3, character->skinning);
    if (character->bone_colors)
        glBufferSubData(GL_TEXTURE_BUFFER, row_size * 3, row_size, character->bone_colors);
    glUniform1i(glGetUniformLocation(program_name, "first_color"),
                character->bone_colors ? model->bone_count * 3 : 0);
    bind_texture(UNIT_BONES, GL_TEXTURE_BUFFER, model->bones);
    bind_texture(UNIT_WEIGHTS, GL_TEXTURE_BUFFER, model->weights);
}

void character_draw(const renderer *self, program with, const render_character *character, dvec3 from) {
    const render_model *model = character->model;
    if (!model->layout)
        return;
    GLuint program_name = self->programs[with];
    mat3x4 shift = mat_rigid(quat_identity(), dv3_sub(character->origin, from));
    mat3x4 to_world = mat_mul(&shift, &character->to_world);
    glUseProgram(program_name);
    glUniformMatrix3x4fv(glGetUniformLocation(program_name, "to_world"), 1, GL_FALSE, to_world.m[0]);
    glUniform1i(glGetUniformLocation(program_name, "influences"), model->influences);
    bind_bones(character, program_name);
    draw_parts(model, program_name, character->bone_colors);
}
