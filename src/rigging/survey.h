/* What rigging measures once from a model's rest pose, in model space. */
#ifndef FLINCH_RIGGING_SURVEY_H
#define FLINCH_RIGGING_SURVEY_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/model.h"
#include "flinch/pose.h"
#include "flinch/profile.h"

#define UP v3(0, 1, 0)

/* A point of the skin. Samples are spread evenly by area, so a face's many vertices weigh no more than a
 * shin's few. */
typedef struct skin_sample {
    vec3 at;
    int32_t joint; /* the one with the most weight there */
} skin_sample;

typedef struct surveyed_joint {
    vec3 at;
    /* The area of skin that the joint owns; with no mesh, the length of its bones. */
    float own;
    float carried;             /* the same, with all below it */
    float skin_reach;          /* how far its own skin lies from it */
    float skin_low, skin_high; /* infinite, and the wrong way round, if it has none */
    bool accessory;            /* it is, or hangs from, a joint named as a prop's, as cloth or as hair */
} surveyed_joint;

typedef struct survey {
    const flinch_model *model;
    arena *scratch; /* freed once the rig is made */
    int32_t joint_count;
    const char *const *names;
    const int32_t *parents;
    const mat3x4 *rest;
    surveyed_joint *joints;
    const vec3 *skin; /* every vertex; NULL with no mesh */
    skin_sample *samples;
    int32_t sample_count;
    float floor, height; /* of the mesh; with none, of the joints */
    flinch_pose *pose;   /* room for reading clips */
    mat3x4 *posed;
} survey;

flinch_status flinch_model_check(const flinch_model *model, flinch_error *error);

flinch_status flinch_survey_make(survey *body, const flinch_model *model, arena *scratch,
                                 flinch_error *error);
/* The same, as if it rested with these model-space matrices, which are borrowed. */
flinch_status flinch_survey_make_posed(survey *body, const flinch_model *model, const mat3x4 *rest,
                                       arena *scratch, flinch_error *error);

/* Leaves the clip's model-space matrices at `time` in `body->posed`. */
void flinch_survey_pose(const survey *body, const flinch_clip *clip, float time);

/* How `body->posed` turns the joint from its rest, in model axes. */
quat flinch_survey_turn(const survey *body, int32_t joint);

/* The joint of that name; else, if `role_joints` is given, of the role of that name. Refuses any other name,
 * giving the `purpose` first. */
flinch_status flinch_survey_find(const survey *body, const int32_t *role_joints, const char *name,
                                 const char *purpose, int32_t *joint, flinch_error *error);

static inline vec3 joint_at(const survey *body, int32_t joint) {
    return body->joints[joint].at;
}

/* True of a joint and itself too. */
static inline bool hangs_from(const survey *body, int32_t joint, int32_t ancestor) {
    while (joint > ancestor)
        joint = body->parents[joint];
    return ancestor != FLINCH_NONE && joint == ancestor;
}

static inline int32_t common_ancestor(const survey *body, int32_t a, int32_t b) {
    while (a != b) {
        if (a > b)
            a = body->parents[a];
        else
            b = body->parents[b];
    }
    return a;
}

static inline flinch_status check_arena(const arena *memory, flinch_error *error) {
    return memory->failed ? FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory while making a rig") : FLINCH_OK;
}

#endif
