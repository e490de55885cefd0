/* What a character can ask of the scenery around it. All of it is in physics space. */
#ifndef FLINCH_SCENERY_SCENERY_H
#define FLINCH_SCENERY_SCENERY_H

#include "base/maths.h"
#include "flinch/physics.h"

/* The cosine of the steepest slope that can be stood on. */
#define STEEPEST_GROUND 0.6f

typedef struct scenery {
    const flinch_physics *physics; /* all zeros in a world with none */
    vec3 up;
    uint32_t group;     /* of the character's own capsule, which is ignored */
    dvec3 floor;        /* with no physics, all that there is is level ground through this point */
    float ignored_mass; /* a lighter prop is nothing to stand on or lean against while it moves */
} scenery;

typedef struct ground_probe {
    bool found;
    float depth; /* below the point; negative above it */
    dvec3 point;
    vec3 normal, velocity;
} ground_probe;

/* What a ball, or with no radius a ray, meets first. */
bool flinch_scenery_sweep(const scenery *around, dvec3 from, float radius, vec3 travel,
                          flinch_physics_contact *contact);
/* The same for a capsule, whose other end is `axis` from there. */
bool flinch_scenery_sweep_capsule(const scenery *around, dvec3 from, vec3 axis, float radius, vec3 travel,
                                  flinch_physics_contact *contact);
/* Whether a capsule, or with no axis a ball, touches anything. */
bool flinch_scenery_overlaps(const scenery *around, dvec3 point, vec3 axis, float radius);
/* The ground under `point`, from `above` it to `below` it. */
ground_probe flinch_scenery_ground(const scenery *around, dvec3 point, float above, float below);
/* How far `reach`, level from `from`, would go into a wall: the move back out of it. */
vec3 flinch_scenery_wall_push(const scenery *around, dvec3 from, vec3 reach);

#endif
