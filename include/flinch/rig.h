/* A rig: a model made ready to react, with its roles, bodies, regions, clips and montages. */
#ifndef FLINCH_RIG_H
#define FLINCH_RIG_H

#include "flinch/model.h"
#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flinch_rig flinch_rig;
struct flinch_montage_set;
struct flinch_region_set;

/** How a role's joint was found. */
typedef enum flinch_role_source {
    FLINCH_ROLE_SOURCE_NONE = 0, /**< it was not */
    FLINCH_ROLE_SOURCE_PROFILE = 1,
    FLINCH_ROLE_SOURCE_MODEL = 2, /**< the file says so, as VRM does */
    FLINCH_ROLE_SOURCE_NAME = 3,
    FLINCH_ROLE_SOURCE_SHAPE = 4
} flinch_role_source;

typedef struct flinch_role_info {
    int32_t joint; /**< or FLINCH_NONE */
    flinch_role_source source;
    /** A rank, not a probability: 1 if given, 0.95 by name, at most 0.8 by shape, 0 if not found. */
    float confidence;
    uint64_t reserved[2];
} flinch_role_info;

/** A chain of joints: `last` and its ancestors, as far as `first`. */
typedef struct flinch_limb_info {
    flinch_limb_kind kind;
    flinch_side side;    /**< LEFT, RIGHT, or ANY for one in the middle */
    int32_t first, last; /**< joints, at the trunk and at the tip */
    flinch_vec3 sole;    /**< of a leg: where it meets the ground at rest, in model space */
    uint64_t reserved[2];
} flinch_limb_info;

typedef struct flinch_rig_def {
    const flinch_model *model; /**< its skeleton, mesh and clips are borrowed for the rig's lifetime */
    /** NULL derives everything, or for a cooked model gives the rig that it was cooked with. */
    const flinch_profile *profile;
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_rig_def;

typedef struct flinch_rig_info {
    const flinch_skeleton *skeleton;
    const flinch_mesh *mesh;
    const flinch_clip *const *clips; /**< the model's, in order, then the ones that Flinch made for it */
    int32_t clip_count;
    int32_t idle_clip; /**< the shortest-named "idle" that stands, else Flinch's own, else FLINCH_NONE */
    int32_t body_count;
    bool humanoid;
    float height;        /**< of the body at rest, without its props; with no mesh, judged from the joints */
    float mass;          /**< at scale 1 */
    flinch_vec3 forward; /**< the way that the rest pose faces, in model space; level */
    float mesh_height;   /**< of the whole mesh at rest */
    /** 1, but for a humanoid whose height is none in metres: then the scale that makes it one, as 0.01 does
     * for centimetres. */
    float likely_scale;
    /** What the tuning's speeds and times are multiplied by, at scale 1: the square root of its hips' height
     * over 0.92 m. */
    float pace;
    uint64_t reserved[11];
} flinch_rig_info;

/** How a model stands in its rest pose, in model space. */
typedef struct flinch_anatomy {
    bool humanoid;  /**< once it is stood up, which a rig does not do */
    float height;   /**< along `up`, without its props */
    flinch_vec3 up; /**< +Y, unless it is a humanoid that lies along another axis */
    flinch_vec3 forward;
    flinch_vec3 soles; /**< on the level of its lowest point; a humanoid's is under its hips */
    uint64_t reserved[4];
} flinch_anatomy;

FLINCH_API flinch_rig_def flinch_default_rig_def(const flinch_model *model);
FLINCH_API flinch_status flinch_rig_create(const flinch_rig_def *def, flinch_rig **rig, flinch_error *error);
/** Refused with FLINCH_IN_USE while a character has the rig. */
FLINCH_API flinch_status flinch_rig_destroy(flinch_rig *rig);

/** The first step of rigging alone, for an importer that stands its models up. It also writes the joints of
 * the first `role_count` roles, each or FLINCH_NONE. */
FLINCH_API flinch_status flinch_anatomy_find(const flinch_rig_def *def, flinch_anatomy *anatomy,
                                             int32_t *role_joints, int32_t role_count, flinch_error *error);

/** Pointers from these live as long as the rig does. */
FLINCH_API const flinch_rig_info *flinch_rig_data(const flinch_rig *rig);
/** The profile with all that was derived filled in. A rig made from it is the same rig. Its first
 * flinch_rig_info::body_count bodies are the rig's, in order; any removed ones follow. */
FLINCH_API const flinch_profile *flinch_rig_profile(const flinch_rig *rig);

/** NULL past the last role. */
FLINCH_API const flinch_role_info *flinch_rig_role(const flinch_rig *rig, flinch_role role);
/** In the order of their first joints; NULL past the last limb. */
FLINCH_API const flinch_limb_info *flinch_rig_limb(const flinch_rig *rig, int32_t limb);
/** The body at scale 1, as the physics engine is given it; NULL if there is no such body. */
FLINCH_API const flinch_physics_body *flinch_rig_body(const flinch_rig *rig, int32_t body);
/** The profile's montages, in order, then the derived ones. */
FLINCH_API const struct flinch_montage_set *flinch_rig_montages(const flinch_rig *rig);
/** NULL if the model has no mesh. */
FLINCH_API const struct flinch_region_set *flinch_rig_regions(const flinch_rig *rig);

/** "none", "profile", "model", "name" or "shape"; NULL past the last source. The string is static. */
FLINCH_API const char *flinch_role_source_name(flinch_role_source source);

/* Each of these gives an index, or FLINCH_NONE. */
FLINCH_API int32_t flinch_rig_find_joint(const flinch_rig *rig, const char *name_or_role);
FLINCH_API int32_t flinch_rig_find_clip(const flinch_rig *rig, const char *name);
FLINCH_API int32_t flinch_rig_find_montage(const flinch_rig *rig, const char *name);
FLINCH_API int32_t flinch_rig_find_region(const flinch_rig *rig, const char *name);
FLINCH_API int32_t flinch_rig_role_joint(const flinch_rig *rig, flinch_role role);
FLINCH_API int32_t flinch_rig_body_joint(const flinch_rig *rig, int32_t body);
FLINCH_API int32_t flinch_rig_body_parent(const flinch_rig *rig, int32_t body);
/** The body that carries the joint. */
FLINCH_API int32_t flinch_rig_joint_body(const flinch_rig *rig, int32_t joint);

#ifdef __cplusplus
}
#endif
#endif
