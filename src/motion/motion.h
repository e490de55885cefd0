/* Flinch's own clips. They are stored on the humanoid roles, and solved for each rig when it is made. */
#ifndef FLINCH_MOTION_MOTION_H
#define FLINCH_MOTION_MOTION_H

#include "flinch/clip.h"
#include "flinch/mesh.h"
#include "flinch/profile.h"

#define MOTION_COUNT 23
/* The crawl, in leg lengths (hip to ankle) a second. */
#define CRAWL_SPEED 0.47f

typedef enum motion_kind {
    MOTION_IDLE,    /* loops */
    MOTION_WALK,    /* loops, in place */
    MOTION_FLINCH,  /* additive to its own first frame, to which it returns; the pelvis does not travel */
    MOTION_STAGGER, /* from the idle stance to the idle stance; the pelvis travels away from `side` */
    MOTION_GET_UP,  /* from lying (head toward -forward if face up, else +forward) to the idle stance */
    MOTION_QUICK_GET_UP,
    MOTION_CRAWL /* loops, in place */
} motion_kind;

typedef struct motion_info {
    const char *name; /* starts with "flinch_" */
    motion_kind kind;
    flinch_side side;     /* flinches and staggers: where the blow comes from */
    flinch_height height; /* flinches */
    flinch_facing facing; /* get-ups */
    float duration;
    float standing_time; /* staggers and get-ups: from then on both feet are down and the body is upright */
    float speed;         /* the walk: leg lengths (hip to ankle) a second at which its feet do not slide */
} motion_info;

/* `index` is below MOTION_COUNT. The idle is 0 and the walk is 1. */
const motion_info *flinch_motion_info(int32_t index);

typedef struct motion_def {
    const flinch_skeleton *skeleton;
    const flinch_mesh *mesh; /* gives the body's thickness and its soles; may be NULL */
    /* FLINCH_ROLE_COUNT joints. The spine, chest, neck, hands and feet may be FLINCH_NONE. */
    const int32_t *role_joints;
    flinch_vec3 forward; /* the way that the rest pose faces, in model space; level */
    flinch_allocator allocator;
    uint32_t skipped; /* bit i: clip i is not wanted, and is left NULL */
} motion_def;

/* Makes every clip, in the order of flinch_motion_info; the caller destroys them. On failure none is left.
 * The floor is y = 0 of model space. The pelvis joint carries all travel, and no clip turns overall. */
flinch_status flinch_motion_create_clips(const motion_def *def, flinch_clip *clips[MOTION_COUNT],
                                         flinch_error *error);

#endif
