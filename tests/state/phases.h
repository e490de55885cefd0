/* The moments of a character's life at which snapshots are taken. */
#ifndef FLINCH_TESTS_PHASES_H
#define FLINCH_TESTS_PHASES_H

#include "places.h"
#include "saved.h"

typedef struct test_phase {
    const char *name;
    void (*reach)(stage *on, place where);
    flinch_state state;
    bool dead;
    /* How closely a copy follows the original for the next tenth of a second, in metres. */
    float drift;
    size_t most_bytes; /* of its snapshot */
} test_phase;

extern const test_phase phases[];
extern const int32_t phase_count;

/* A stage whose actor, away from the origin and turned, has reached the phase of this name. */
stage *stage_in_phase(const char *name, place where);
/* A stage with another clock, whose actor is new. */
stage *late_stage(const stage_def *def);
void load_actor(stage *on, saved snapshot);
/* The living come to stand, and the dead to lie still. */
void check_carries_on(stage *on, place where);

#endif
