/* Draws characters on a floor with OpenGL 3.3. The world is Y up, in metres. */
#ifndef FLINCH_APP_RENDER_H
#define FLINCH_APP_RENDER_H

#include "flinch/model.h"
#include "flinch/physics.h"
#include "render/camera.h"
#include "render/picture.h"

#ifdef __cplusplus
extern "C" {
#endif

struct flinch_dent_block;

typedef struct renderer renderer;

/* A model's buffers and textures. */
typedef struct render_model render_model;

typedef struct render_character {
    const render_model *model;
    const flinch_mat3x4 *skinning;         /* one for each of the mesh's bones */
    const struct flinch_dent_block *dents; /* may be NULL */
    flinch_mat3x4 to_world;                /* from model space to the world, less `origin`; may mirror */
    flinch_dvec3 origin;
    const float *bone_colors; /* if not NULL, 4 a bone: paints the skin by its weights */
    /* If not NULL, these stand for the mesh's own, as its morph targets have moved them. */
    const flinch_vec3 *positions, *normals;
} render_character;

/* Triangles, each solid from the side on which it runs counter-clockwise. */
typedef struct render_solid {
    flinch_dvec3 position;
    flinch_quat rotation;
    float scale;
    const flinch_vec3 *corners;
    int32_t corner_count;
    bool prop, two_sided;
} render_solid;

typedef struct render_box {
    flinch_dvec3 center;
    flinch_quat rotation;
    flinch_vec3 size;
    bool prop;
} render_box;

typedef struct render_line {
    flinch_dvec3 from, to;
    uint32_t color; /* 0xRRGGBBAA */
} render_line;

typedef struct render_scene {
    struct camera camera;
    float stature; /* a character's height, which sizes the grid */
    bool no_floor;
    const render_character *characters;
    const render_box *boxes;
    const render_solid *solids;
    const render_line *lines; /* drawn over everything */
    int32_t character_count, box_count, solid_count, line_count;
} render_scene;

/* Makes a context of its own, which needs no display and no GPU. */
flinch_status renderer_create_headless(renderer **made, flinch_error *error);
/* Uses the thread's current context. */
flinch_status renderer_create(renderer **made, flinch_error *error);
void renderer_destroy(renderer *self);

/* The model is not needed afterwards. A model with no mesh draws nothing. Destroy it before its renderer. */
flinch_status render_model_create(const flinch_model *model, render_model **made, flinch_error *error);
void render_model_destroy(render_model *self);

/* Draws into a picture of the size that it has. */
void renderer_draw_picture(renderer *self, const render_scene *scene, picture *into);
/* Draws a frame and keeps it. */
void renderer_draw(renderer *self, const render_scene *scene, int32_t width, int32_t height,
                   bool antialiased);
/* Stretches the kept frame over this part of the window, whose pixels count from its bottom left. */
void renderer_show(const renderer *self, int32_t x, int32_t y, int32_t width, int32_t height);

#ifdef __cplusplus
}
#endif
#endif
