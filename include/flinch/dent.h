/* Contact dents: a contact pushes the skin in and raises a ring around it, for one pulse.
 * Everything here is in model space. `joints` is each joint's model-space matrix. The bind pose is the mesh
 * skinned by the skeleton's rest pose. Only flinch_region_set_create allocates. */
#ifndef FLINCH_DENT_H
#define FLINCH_DENT_H

#include "flinch/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FLINCH_MAX_REGIONS 32
#define FLINCH_MAX_REGION_CONTACTS 4
/** Envelopes advance this many times a second, and are interpolated in between. */
#define FLINCH_DENT_TICK_RATE 120

/* ---- Settings ---- */

/** Where a region takes a vertex to be. */
typedef enum flinch_composition {
    FLINCH_COMPOSITION_RESKINNING = 0, /**< where skinning and earlier regions left it */
    FLINCH_COMPOSITION_ADDITIVE = 1    /**< where skinning left it */
} flinch_composition;

/** A region's dent module. flinch_dent_setting_at gives each number's range, default and meaning. */
typedef struct flinch_dent_settings {
    float impact, reach, focus, rebound; /**< the simple dials, applied on top of the rest */
    float effect_radius;                 /**< times the greater of the bounds radius and the focal radius */
    float dent_radius, ring_start, ring_end, normal_depth; /**< fractions of the effect radius */
    float max_dent_depth, max_ring_height;                 /**< fractions of the effect radius */
    float dent_falloff, ring_falloff;                      /**< exponents */
    int32_t max_contacts;
    int32_t order; /**< regions apply in ascending order, and as listed where equal */
    flinch_composition composition;
    bool enabled; /**< a disabled module accepts signals and moves nothing */
    /** A hit's slab stops short of the far side of the part that it lands on, where that is nearer than
     * `normal_depth`. Default false, and true in derived regions. flinch_dents_signal ignores it. */
    bool spare_far_side;
    uint64_t reserved[4];
} flinch_dent_settings;

/** Describes one number of flinch_dent_settings: any field from `impact` to `max_contacts`. */
typedef struct flinch_dent_setting {
    const char *key; /**< the field's name */
    const char *help;
    float low, high, initial;
    bool whole;  /**< takes whole numbers only */
    bool simple; /**< one of the four simple dials */
} flinch_dent_setting;

FLINCH_API flinch_dent_settings flinch_default_dent_settings(void);
/** Setting `index`, from 0; NULL past the last. It is static. */
FLINCH_API const flinch_dent_setting *flinch_dent_setting_at(int32_t index);
/** NaN if there is no such setting. */
FLINCH_API float flinch_dent_setting_get(const flinch_dent_settings *settings, int32_t index);
/** A value out of range is refused by name, with the range. */
FLINCH_API flinch_status flinch_dent_setting_set(flinch_dent_settings *settings, int32_t index, float value,
                                                 flinch_error *error);

typedef enum flinch_dent_mode {
    FLINCH_DENT_PULSE = 0,
    FLINCH_DENT_SUSTAINED = 1, /**< refused: a contact shape is a pulse */
    FLINCH_DENT_SIX_STAGE = 2  /**< refused likewise */
} flinch_dent_mode;

/** How one contact plays. */
typedef struct flinch_dent_response {
    flinch_dent_mode mode;
    float dent_strength, ring_strength; /**< 0 to 2, default 1 */
    float radius_scale;                 /**< 0.25 to 2, default 1 */
    float attack, hold, release;        /**< >= 0; default 0.04, 0.03 and 0.25 s */
    uint32_t reserved[5];
} flinch_dent_response;

FLINCH_API flinch_dent_response flinch_default_dent_response(void);

/** Plots a dent at full weight on flat skin, for a region of `radius`. Writes the skin's height at `count`
 * (2 or more) even steps from the contact to the effect radius, and that radius. `response` may be NULL.
 * Fails as a signal would: with FLINCH_BAD_RESPONSE, FLINCH_ZERO_RADIUS or FLINCH_INVALID_SHAPE. */
FLINCH_API flinch_status flinch_dent_cross_section(const flinch_dent_settings *settings,
                                                   const flinch_dent_response *response, float radius,
                                                   float *heights, int32_t count, float *effect_radius);

/* ---- Regions ---- */

/** A part of the skin. A vertex belongs to it by the sum of its weights on these joints. */
typedef struct flinch_region_def {
    const char *name;
    const char *const *joints; /**< the skeleton's names; the region's centre follows the first */
    int32_t joint_count;
    float focal_radius; /**< a floor for the radius; default 0 */
    flinch_dent_settings dent;
    uint64_t reserved[4];
} flinch_region_def;

typedef struct flinch_region_set flinch_region_set;

typedef struct flinch_region_set_def {
    const flinch_mesh *mesh; /**< borrowed for the set's lifetime */
    const flinch_region_def *regions;
    int32_t region_count; /**< 0 to FLINCH_MAX_REGIONS */
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_region_set_def;

/** What was measured in the bind pose, from the vertices that belong to a region by half or more. */
typedef struct flinch_region_info {
    flinch_vec3 center;
    float radius;         /**< the bounds radius; 0 with no such vertex */
    int32_t vertex_count; /**< how many there are */
    float edge_length;    /**< the typical length of their triangles' edges */
    /** The longest edge that still shows this region's default dent. Where `edge_length` is over it, the
     * region is `coarse`: shade it with the shader's fragment function. */
    float wanted_edge_length;
    bool coarse;
    uint64_t reserved[4];
} flinch_region_info;

FLINCH_API flinch_region_def flinch_default_region_def(const char *name);
FLINCH_API flinch_region_set_def flinch_default_region_set_def(const flinch_mesh *mesh);
FLINCH_API flinch_status flinch_region_set_create(const flinch_region_set_def *def, flinch_region_set **set,
                                                  flinch_error *error);
FLINCH_API void flinch_region_set_destroy(flinch_region_set *set);

/** What the set was made from. Pointers from these live as long as the set does. */
FLINCH_API const flinch_region_set_def *flinch_region_set_data(const flinch_region_set *set);
/** NULL if there is no such region. */
FLINCH_API const flinch_region_info *flinch_region_set_info(const flinch_region_set *set, int32_t region);
/** The region's index, or FLINCH_NONE. */
FLINCH_API int32_t flinch_region_set_find(const flinch_region_set *set, const char *name);
/** The first region that lists the joint, or FLINCH_NONE. */
FLINCH_API int32_t flinch_region_set_joint_region(const flinch_region_set *set, int32_t joint);

/* ---- A character's contacts ---- */

/** Lives in the caller's memory and holds no pointers, so memcpy copies it. Pass it with the set that it was
 * made for. A NULL set stands for a character with no mesh, which refuses signals with FLINCH_NO_MESH. */
typedef struct flinch_dents flinch_dents;

typedef struct flinch_dent_signal {
    flinch_vec3 point;  /**< no default */
    flinch_vec3 normal; /**< outward, of any length but 0; no default */
    float magnitude;    /**< > 0, default 1; more than 1 only ranks higher */
    float blend_weight; /**< > 0, default 1 */
    int32_t priority;   /**< default 0 */
    /** The contact follows this joint. Default FLINCH_NONE: it stays where it is in model space. */
    int32_t joint;
    /** If not NULL or empty, the signal takes over the region's live contact of this name. */
    const char *slot;
    flinch_dent_response response;
    uint64_t reserved[4];
} flinch_dent_signal;

typedef struct flinch_dent_contact {
    int32_t region;
    int32_t joint;
    int32_t priority;
    uint32_t slot; /**< flinch_dent_slot_id of the signal's slot */
    flinch_vec3 point, normal;
    float magnitude;
    float weight; /**< as shown now, 0 to 1 */
    uint64_t reserved[2];
} flinch_dent_contact;

FLINCH_API size_t flinch_dents_size(const flinch_region_set *set);
/** Makes a state with no contacts in flinch_dents_size bytes, aligned to 4. */
FLINCH_API flinch_dents *flinch_dents_init(const flinch_region_set *set, void *memory);
/** Whether any contact is alive. Without one, nothing else here needs calling. */
FLINCH_API bool flinch_dents_live(const flinch_dents *dents);

FLINCH_API flinch_dent_signal flinch_default_dent_signal(void);
/** The number that stands for a slot's name: 0 for NULL or an empty one, else a hash. */
FLINCH_API uint32_t flinch_dent_slot_id(const char *slot);

/** Starts a contact in one region. The status is the reason for a refusal. */
FLINCH_API flinch_status flinch_dents_signal(flinch_dents *dents, const flinch_region_set *set,
                                             const flinch_mat3x4 *joints, int32_t region,
                                             const flinch_dent_signal *signal, flinch_error *error);
/** Starts one contact, shaped by `region`, in it and in every region whose border with it the shape reaches,
 * so that no border shows a step. FLINCH_NONE takes the region of the signal's joint, else the nearest. */
FLINCH_API flinch_status flinch_dents_hit(flinch_dents *dents, const flinch_region_set *set,
                                          const flinch_mat3x4 *joints, int32_t region,
                                          const flinch_dent_signal *signal, flinch_error *error);

/** Moves time on by `dt`, and removes the contacts that have ended. While `dt` is 0, as in hit-stop, attacks
 * run on by `real_dt`, so that the frozen frame shows the dent. */
FLINCH_API flinch_status flinch_dents_advance(flinch_dents *dents, float dt, float real_dt);

/** Writes up to `capacity` live contacts, oldest first, and returns how many there are. A hit is listed once
 * for each of its regions. */
FLINCH_API int32_t flinch_dents_contacts(const flinch_dents *dents, const flinch_mat3x4 *joints,
                                         flinch_dent_contact *contacts, int32_t capacity);

/* ---- What skinning reads ---- */

/** A block shows this many contacts, in this many regions; past either, the weakest are left out. */
#define FLINCH_DENT_BLOCK_CONTACTS 24
#define FLINCH_DENT_BLOCK_REGIONS 16
/** A mesh with up to twice this many bones has half as many regions in its block, and so on. */
#define FLINCH_DENT_BLOCK_BONES 1024

/** One contact in one region, resolved. */
typedef struct flinch_dent_shape {
    flinch_vec3 point;
    float inverse_dent_radius;
    flinch_vec3 normal;
    float inverse_slab_depth;
    float ring_middle, inverse_ring_half_width, dent_falloff, ring_falloff;
    float depth, height; /**< with the weight applied */
    uint32_t region_bit; /**< a region's shapes are adjacent */
    uint32_t additive;
} flinch_dent_shape;

/** The std140 uniform block of shaders/flinch_dent.glsl, and the constant buffer of flinch_dent.hlsl. Upload
 * it as it is, or pass it to flinch_skin. */
typedef struct flinch_dent_block {
    int32_t shape_count;
    uint32_t bone_shift; /**< 0 to 4: each word of `bone_regions` holds 1 << this bones, lowest bits first */
    uint32_t reserved[2];
    flinch_dent_shape shapes[FLINCH_DENT_BLOCK_CONTACTS];
    uint16_t bone_regions[FLINCH_DENT_BLOCK_BONES]; /**< the region bits of each of the mesh's bones */
} flinch_dent_block;

/** Writes the whole block for this frame. `intensity`, >= 0, scales every dent and ring. */
FLINCH_API flinch_status flinch_dents_block(const flinch_dents *dents, const flinch_region_set *set,
                                            const flinch_mat3x4 *joints, float intensity,
                                            flinch_dent_block *block);

#ifdef __cplusplus
}
#endif
#endif
