/* The region set as contacts read it. A set of regions is a word with bit i for region i. */
#ifndef FLINCH_DENT_REGIONS_H
#define FLINCH_DENT_REGIONS_H

#include "asset/mesh.h"
#include "flinch/dent.h"
#include <assert.h>

typedef struct dent_region {
    flinch_region_info info;
    float radius; /* the greater of the bounds radius and the focal radius */
    const int32_t *joints;
    uint32_t overlaps; /* the regions that share a joint with this one */
} dent_region;

/* A ball around some skin on which regions meet. */
typedef struct region_border {
    uint32_t regions;
    int32_t joint;
    vec3 center; /* in the joint's space */
    float radius;
} region_border;

typedef struct skin_probe {
    vec3 point, normal;
} skin_probe;

/* A sample of the skin that one joint carries most of, and a ball around it, in that joint's space. */
typedef struct skin_patch {
    skin_probe *probes;
    int32_t count;
    vec3 center;
    float radius;
} skin_patch;

struct flinch_region_set {
    flinch_region_set_def data;
    dent_region regions[FLINCH_MAX_REGIONS];
    uint8_t in_order[FLINCH_MAX_REGIONS];
    int32_t contact_capacity;
    int32_t joint_count;
    uint32_t *joint_regions;
    uint32_t *bone_regions;
    const mat3x4 *rest_inverses; /* from the bind pose to each joint's space */
    const skin_patch *patches;   /* one for each joint */
    const region_border *borders;
    int32_t border_count;
    arena memory;
};

static inline uint32_t region_bit(int32_t region) {
    assert(region >= 0 && region < FLINCH_MAX_REGIONS);
    return UINT32_C(1) << region;
}

static inline bool has_region(uint32_t regions, int32_t region) {
    return (regions & region_bit(region)) != 0;
}

/* flinch_region_set_create. Unless it `measures`, what the next three would fill in is left to the caller. */
flinch_status flinch_region_set_make(const flinch_region_set_def *def, bool measures, flinch_region_set **set,
                                     flinch_error *error);

/* Fills in each region's info and radius, the borders, and the patches. False if memory ran out. */
bool flinch_regions_measure(flinch_region_set *set, arena *scratch);
bool flinch_regions_find_borders(flinch_region_set *set, const vec3 *bind_positions, arena *scratch);
bool flinch_regions_probe_skin(flinch_region_set *set, arena *scratch);

/* `region`, and the regions that the shape spreads into across their borders. */
uint32_t flinch_regions_reached(const flinch_region_set *set, const mat3x4 *joints, int32_t region,
                                const flinch_dent_shape *shape);
/* The share of the shape's slab, up to 1, that lies short of the far side of those regions' skin. */
float flinch_regions_slab_share(const flinch_region_set *set, const mat3x4 *joints, uint32_t regions,
                                const flinch_dent_shape *shape);

/* The radius_scale of a dent that something of `radius` makes, which is at least one that the mesh can show.
 * `growth` is the blow's share in it, and all of it if the radius is 0. */
float flinch_region_scale_for(const flinch_region_set *set, int32_t region, float radius, float growth);

#endif
