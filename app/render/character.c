/* A model's buffers and textures, and drawing a character with them. */
#include "render/gl.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/dent.h"

#include <limits.h>
#include <meshoptimizer.h>
#include <stb_image.h>

#define LARGEST_IMAGE 8192
#define SHADOW_INDICES 4500

enum model_buffer {
    BUFFER_POSITIONS, /* the first four are also their attributes' locations */
    BUFFER_NORMALS,
    BUFFER_UVS,
    BUFFER_COLORS,
    BUFFER_INDICES,
    BUFFER_BONES,
    BUFFER_WEIGHTS,
    BUFFER_MORPHED_POSITIONS,
    BUFFER_MORPHED_NORMALS,
    BUFFER_COUNT
};

struct render_model {
    arena memory;
    GLuint layout, buffers[BUFFER_COUNT], bones, weights;
    GLuint *images; /* the model's, after a white one */
    flinch_part *parts;
    int32_t image_count, part_count, bone_count, influences, vertex_count;
    flinch_part shadow; /* a simpler mesh, whose indices follow the others */
    bool solid;         /* no triangle can be seen from behind */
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

static vec3 position_of(const flinch_mesh_def *mesh, uint32_t vertex) {
    const float *p = mesh->positions + (size_t)vertex * 3;
    return v3(p[0], p[1], p[2]);
}

static uint64_t edge_hash(uint64_t from, uint64_t to) {
    uint64_t mixed = (from << 32 | to) * 0x9e3779b97f4a7c15u;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u;
}

/* Whether the triangles enclose a volume: each edge is then run once each way, and the hashes cancel. */
static bool is_solid(const flinch_mesh_def *mesh, const uint32_t *welded) {
    uint64_t unpaired = 0;
    double volume = 0;
    for (const uint32_t *t = welded; t < welded + mesh->index_count; t += 3) {
        volume += v3_dot(position_of(mesh, t[0]), v3_cross(position_of(mesh, t[1]), position_of(mesh, t[2])));
        for (int i = 0; i < 3; i++)
            unpaired += edge_hash(t[i], t[(i + 1) % 3]) - edge_hash(t[(i + 1) % 3], t[i]);
    }
    return unpaired == 0 && volume > 0;
}

/* Triangles are most of a software renderer's work, so it is given as few as will do. */
static bool upload_indices(render_model *self, const flinch_mesh_def *mesh) {
    size_t count = (size_t)mesh->index_count, vertices = (size_t)mesh->vertex_count, stride = sizeof(vec3);
    uint32_t *indices = calloc(count * 2 + 1, sizeof *indices);
    if (!indices)
        return false;
    uint32_t *welded = indices + count;
    meshopt_generateShadowIndexBuffer(welded, mesh->indices, count, mesh->positions, vertices, stride,
                                      stride);
    self->solid = is_solid(mesh, welded);
    size_t kept = meshopt_simplify(welded, welded, count, mesh->positions, vertices, stride,
                                   count < SHADOW_INDICES ? count : SHADOW_INDICES, 0.005f, 0, NULL);
    self->shadow = (flinch_part){.first_index = mesh->index_count, .index_count = (int32_t)kept};
    for (const flinch_part *part = self->parts; part < self->parts + self->part_count; part++)
        meshopt_optimizeVertexCache(indices + part->first_index, mesh->indices + part->first_index,
                                    (size_t)part->index_count, vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[BUFFER_INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)((count + kept) * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(indices);
    return true;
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
    self->vertex_count = mesh->vertex_count;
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
    bool uploaded = upload_indices(self, mesh);
    glBindVertexArray(0);
    return uploaded;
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

static void draw_triangles(const flinch_part *part) {
    glDrawElements(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT,
                   (const void *)(sizeof(uint32_t) * part->first_index));
}

static void draw_parts(const render_character *character, GLuint program_name) {
    static const float white[4] = {1, 1, 1, 1};
    const render_model *model = character->model;
    bool painted = character->bone_colors;
    if (model->solid)
        glEnable(GL_CULL_FACE);
    glFrontFace(mat_determinant(&character->to_world) < 0 ? GL_CW : GL_CCW);
    glVertexAttrib3f(BUFFER_COLORS, 1, 1, 1);
    for (const flinch_part *part = model->parts; part < model->parts + model->part_count; part++) {
        bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, model->images[painted ? 0 : part->texture + 1]);
        glUniform4fv(glGetUniformLocation(program_name, "color"), 1, painted ? white : part->color);
        draw_triangles(part);
    }
    glDisable(GL_CULL_FACE);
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

/* Characters share a model, so each points the attribute at the mesh's own values, or at its morphed ones. */
static void bind_shape(const render_model *model, enum model_buffer own, enum model_buffer morphed,
                       const vec3 *values) {
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[values ? morphed : own]);
    if (values)
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof *values * model->vertex_count, values,
                     GL_STREAM_DRAW);
    glVertexAttribPointer(own, 3, GL_FLOAT, GL_FALSE, 0, NULL);
}

void character_draw(const renderer *self, program with, const render_character *character, dvec3 from) {
    const render_model *model = character->model;
    if (!model->layout)
        return;
    if (with == PROGRAM_CHARACTER && character->dents && character->dents->shape_count) {
        with = PROGRAM_DENTED;
        glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_DENTS, self->dent_block);
        glBufferData(GL_UNIFORM_BUFFER, sizeof *character->dents, character->dents, GL_STREAM_DRAW);
    }
    GLuint program_name = self->programs[with];
    mat3x4 shift = mat_rigid(quat_identity(), dv3_sub(character->origin, from));
    mat3x4 to_world = mat_mul(&shift, &character->to_world);
    glUseProgram(program_name);
    glUniformMatrix3x4fv(glGetUniformLocation(program_name, "to_world"), 1, GL_FALSE, to_world.m[0]);
    glUniform1i(glGetUniformLocation(program_name, "influences"), model->influences);
    bind_bones(character, program_name);
    glBindVertexArray(model->layout);
    bind_shape(model, BUFFER_POSITIONS, BUFFER_MORPHED_POSITIONS, character->positions);
    bind_shape(model, BUFFER_NORMALS, BUFFER_MORPHED_NORMALS, character->normals);
    if (with == PROGRAM_SHADOW)
        draw_triangles(&model->shadow);
    else
        draw_parts(character, program_name);
}
