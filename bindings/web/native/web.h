/* All that the TypeScript sees of C. scripts/generate.mjs reads this, and what it includes. */
#ifndef FLINCH_WEB_H
#define FLINCH_WEB_H

#include "base/joint.h"
#include "flinch/flinch.h"
#include "mannequin/mannequin.h"
#include "model/draft.h"
#include "profile/fields.h"

#include <stdlib.h>

/* ---- model.c ---- */

/* Builds and mends a model as flinch::io does, from `size` bytes of data. Writes each node's joint. */
flinch_status flinch_web_model_create(draft *scene, size_t size, const flinch_profile *profile,
                                      int32_t *node_joints, flinch_model **model, flinch_error *error);
void flinch_web_model_destroy(flinch_model *model);
/* Calls a field's `choice`. */
const char *flinch_web_choice(const field *about, int32_t index);

/* ---- drawing.c ---- */

/* The bones of a three.js Skeleton. */
typedef struct web_skin {
    const flinch_bone *bones;
    const int32_t *mesh_bones; /* for each, a bone of the model's mesh on the same joint, or FLINCH_NONE */
    int32_t bone_count;
} web_skin;

/* Writes a 4x4 matrix for each bone, column by column. */
void flinch_web_bone_matrices(const web_skin *skin, const mat3x4 *joints, const mat3x4 *to_world, float *out);

#define WEB_SHAPE_FLOATS 16
/* Writes the bones' region bits, and then FLINCH_DENT_BLOCK_CONTACTS shapes, as src/draw/dents.ts reads them.
 * Gives how many shapes there are; with none, it writes nothing. */
int32_t flinch_web_dents(const flinch_world *world, flinch_character_id id, const web_skin *skin, float *bits,
                         float *shapes);

/* ---- joints.c ---- */

typedef struct web_part {
    capsule form;
    joint_shape joint;
    joint_state state;
    float twist_min, twist_max, swing_y, swing_z; /* the limits, as far as they have given way */
} web_part;

flinch_status flinch_web_parts_init(const flinch_physics_body *bodies, int32_t count, web_part *parts);
void flinch_web_part_control(web_part *part, const flinch_body_control *control);
/* Closes the limits for so long on a joint that is turned by `turn`, or with `give_way` opens them to it.
 * False if they are as they were. */
bool flinch_web_part_limit(web_part *part, const quat *turn, bool give_way, float seconds);

/* ---- callbacks.c: these put the TypeScript's functions where C wants pointers ---- */

void flinch_web_set_physics(flinch_physics *physics);
void flinch_web_set_on_collision(flinch_world_def *def);
void flinch_web_set_line(flinch_debug_draw_def *def);

#endif
