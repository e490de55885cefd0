/* What touches a character, and what a character's bodies strike. One that is on its feet has no bodies in
 * the engine, so before each tick Flinch looks for what is about to meet it. All of it is in physics space.
 */
#ifndef FLINCH_CONTACT_CONTACT_H
#define FLINCH_CONTACT_CONTACT_H

#include "character/world.h"

/* In m/s, for a person of reference size. */
#define COLLISION_SPEED 1.0f /* anything slower only brushes */
#define RESTING_SPEED 0.05f

typedef struct placed_capsule {
    vec3 from, to;
    float radius;
} placed_capsule;

/* A character's capsules, from an origin nearby. */
typedef struct placed_bodies {
    body_set bodies; /* those that are filled in */
    int32_t count;
    vec3 low, high;
    placed_capsule capsules[FLINCH_MAX_BODIES];
} placed_bodies;

typedef struct capsule_gap {
    float distance; /* negative where they overlap */
    vec3 normal;    /* toward the second */
    vec3 point;     /* on the second */
} capsule_gap;

static inline flinch_party party_of(const character *self) {
    return (flinch_party){self->id, self->state.user_data};
}

static inline bool boxes_meet(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return low_a.x <= high_b.x && low_b.x <= high_a.x && low_a.y <= high_b.y && low_b.y <= high_a.y &&
           low_a.z <= high_b.z && low_b.z <= high_a.z;
}

/* ---- capsules.c ---- */

/* As this frame poses them, less those that physics moves. */
void flinch_bodies_as_shown(character *self, dvec3 origin, placed_bodies *placed);
void flinch_bodies_as_simulated(const character *self, dvec3 origin, placed_bodies *placed);
/* False if they are over `most` apart. */
bool flinch_capsule_gap(placed_capsule first, placed_capsule second, float most, capsule_gap *gap);

/* ---- grid.c: the upright characters, by where they stand ---- */

typedef struct grid_search {
    const flinch_world *world;
    dvec3 origin;
    vec3 low, high;
    int64_t first[2], last[2], cell[2];
    int32_t next;   /* a character's index */
    bool every_one; /* the box covers more cells than there are characters */
} grid_search;

/* Those that may reach into a box, which is given from `origin`. The first search of a tick fills the grid.
 */
grid_search flinch_grid_search(flinch_world *world, dvec3 origin, vec3 low, vec3 high);
/* NULL after the last. */
character *flinch_grid_next(grid_search *search);

/* ---- collision.c ---- */

/* Something is meeting an upright character. */
typedef struct collision {
    flinch_party by;
    int32_t body; /* the character's */
    dvec3 point;
    vec3 normal;        /* into the character */
    vec3 velocity;      /* of the other, at the point */
    vec3 ground;        /* the velocity of what the character stands on */
    float inverse_mass; /* of the other */
    float radius;       /* likewise */
} collision;

/* How fast the two close, and whether that is the other's doing and fast enough for a hit. */
float flinch_collision_closing(const character *self, const collision *met, bool *hits);
/* How much sooner than its bodies the game's own capsule would be met, and turn the other away. */
float flinch_collision_lead(const character *self);
/* Gives the character its share, and returns the impulse that the other loses. The game's callback may give
 * any command meanwhile, so no pointer to a character or a slot survives it. */
vec3 flinch_collision_resolve(character *self, const collision *met);

/* ---- movers.c, strikers.c: before a tick ---- */

void flinch_collide_movers(flinch_world *world, float seconds);
void flinch_collide_characters(flinch_world *world, float seconds);

/* ---- impacts.c ---- */

typedef struct impact {
    int32_t body;
    dvec3 point;
    vec3 normal; /* toward the body */
    float speed, impulse;
    flinch_party other;
} impact;

/* Unless it is too soft, or that part of the character has only just had one. */
void flinch_impact_report(character *self, const impact *met);
/* After a tick, once every ragdoll has been read back. */
void flinch_impacts_find(character *self, float seconds);

#endif
