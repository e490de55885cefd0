/* A crowd in which everyone is in the same kind of reaction, or in none. */
#ifndef FLINCH_BENCH_REACTIONS_H
#define FLINCH_BENCH_REACTIONS_H

#include "measure.h"
#include "stage.h"

typedef struct reacting {
    stage set;
    flinch_tier tier; /* NONE, FLINCH or STAGGER */
} reacting;

/* Free `set` afterwards, whatever the result. */
flinch_status reacting_create(const subject *who, flinch_tier tier, reacting *made, flinch_error *error);
/* The unit is a character's frame, in the second that follows a blow. The blow and its dent are left out. */
workload reacting_workload(reacting *people);

#endif
