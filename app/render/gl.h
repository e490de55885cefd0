/* What the renderer's files share. */
#ifndef FLINCH_APP_GL_H
#define FLINCH_APP_GL_H

#include "render/render.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

enum texture_unit {
    UNIT_IMAGE,
    UNIT_SHADOW,
    UNIT_BONES,
    UNIT_WEIGHTS
};

enum block_binding {
    BINDING_VIEW,
    BINDING_DENTS
};

typedef enum program {
    PROGRAM_CHARACTER,
    PROGRAM_DENTED,
    PROGRAM_SHADOW,
    PROGRAM_BLUR,
    PROGRAM_FLOOR,
    PROGRAM_BOX,
    PROGRAM_LINES,
    PROGRAM_COUNT
} program;

/* Something to draw into. Start it as zeros. */
typedef struct target {
    GLuint framebuffer, texture, buffers[2];
    int32_t width, height, samples;
} target;

struct renderer {
    EGLDisplay display; /* where the context is our own */
    EGLContext context;
    GLuint programs[PROGRAM_COUNT];
    GLuint view_block, dent_block, stream, stream_layout, empty_layout;
    target shadow[2], drawn, resolved;
};

flinch_status programs_create(GLuint programs[PROGRAM_COUNT], flinch_error *error);
void bind_texture(enum texture_unit unit, GLenum kind, GLuint texture);

/* `from` is the camera's target. */
void character_draw(const renderer *self, program with, const render_character *character, flinch_dvec3 from);

/* How far from the camera's target the floor is lit. */
float floor_reach(const render_scene *scene);
void floor_draw(const renderer *self, const render_scene *scene);
/* Either the solid boxes, or those that are made see-through because they hide the camera's target. */
void boxes_draw(const renderer *self, const render_scene *scene, bool see_through);
void solids_draw(const renderer *self, const render_scene *scene);
void lines_draw(const renderer *self, const render_scene *scene);
void stream_create(renderer *self);

#endif
