/* A world of the subject's characters, which stand on a grid, out of each other's reach. */
#ifndef FLINCH_BENCH_STAGE_H
#define FLINCH_BENCH_STAGE_H

#include "subject.h"

typedef struct tally {
    size_t allocations, bytes;
} tally;

typedef struct stage {
    const subject *who;
    flinch_error *error;
    flinch_physics physics; /* all zeros with no ragdolls */
    flinch_world *world;
    int32_t count, columns;
    flinch_character_id *ids;
    flinch_root *roots;
    tally allocated;    /* by the world, ever */
    size_t empty_bytes; /* before it had characters */
} stage;

/* Jolt if this build has it, else ODE, with so many of the subject's ragdolls built, and no world. */
flinch_status stage_bare_engine(const subject *who, int32_t ragdolls, flinch_physics *bare,
                                flinch_error *error);

/* The world points to `set`, which must stay where it is. Call stage_free afterwards, whatever the result. */
flinch_status stage_create(const subject *who, int32_t count, int32_t ragdolls, stage *set,
                           flinch_error *error);
/* The same in two steps, between which the back end may be changed. */
flinch_status stage_begin(const subject *who, int32_t count, int32_t ragdolls, stage *set,
                          flinch_error *error);
flinch_status stage_fill(stage *set);
/* On a level of triangles, in an engine that has room for a fifth of them to fall. */
flinch_status stage_create_on_mesh(const subject *who, int32_t count, stage *set, flinch_error *error);
void stage_free(stage *set);

/* Passes on the status of a call to the world, with the world's message. */
flinch_status stage_check(const stage *set, flinch_status status);
flinch_status stage_update(const stage *set);
/* Hits one of the character's bodies from the side, leaving it to Flinch to find the skin. `turn` picks the
 * body and the side. */
flinch_status stage_flinch(const stage *set, int32_t character, int32_t turn);
/* These put the character back in its place, and strike its trunk. */
flinch_status stage_stagger(const stage *set, int32_t character, int32_t turn);
flinch_status stage_knock_down(const stage *set, int32_t character, int32_t turn);

#endif
