/* A character's live contacts. */
#ifndef FLINCH_DENT_CONTACTS_H
#define FLINCH_DENT_CONTACTS_H

#include "dent/regions.h"

#define MAX_CONTACTS (FLINCH_MAX_REGIONS * FLINCH_MAX_REGION_CONTACTS)

/* Small numbers are kept in steps of one over this, since every character has room for dozens of contacts. */
#define STEPS_IN_ONE 16384.0f

#define SLAB_PARTS 256.0f

static inline float from_steps(int32_t steps) {
    return (float)steps / STEPS_IN_ONE;
}

static inline int32_t to_steps(float value) {
    return (int32_t)lroundf(value * STEPS_IN_ONE);
}

typedef struct dent_contact {
    vec3 point;        /* in the joint's space, or in model space with no joint */
    int16_t normal[3]; /* likewise; in steps */
    int16_t joint;
    uint32_t regions; /* those that it moves, and takes a place in */
    uint32_t slot;
    int32_t priority;
    float magnitude;
    float attack, hold, release, age;
    uint16_t start_weight, peak_weight, dent_strength, ring_strength, radius_scale; /* in steps */
    uint8_t shaping_region;
    uint8_t slab_cut; /* how many of SLAB_PARTS are taken off the slab, to spare the far side */
} dent_contact;

struct flinch_dents {
    int32_t count, capacity;
    dent_contact contacts[]; /* oldest first */
};

/* Of two that are equal in this, the newer ranks higher. */
static inline bool ranks_below(const dent_contact *a, const dent_contact *b) {
    return a->priority != b->priority ? a->priority < b->priority : a->magnitude < b->magnitude;
}

static inline bool dents_fit(const flinch_dents *dents, const flinch_region_set *set) {
    return dents->capacity == (set ? set->contact_capacity : 0);
}

/* Removes the contacts that are marked, and keeps the order of the rest. */
void flinch_dents_remove(flinch_dents *dents, const bool *marked);

float flinch_contact_weight(const dent_contact *contact);
/* In model space. False if its joint has collapsed, and it has no direction. */
bool flinch_contact_place(const dent_contact *contact, const mat3x4 *joints, vec3 *point, vec3 *normal);

#endif
