/* Posed characters, all at one kind of seam, or at none. */
#ifndef FLINCH_BENCH_SEAMS_H
#define FLINCH_BENCH_SEAMS_H

#include "measure.h"
#include "stage.h"

typedef enum seam_case {
    IN_MONTAGE,
    AFTER_LINK,
    AFTER_JUMP,
    IN_MIRRORED_MONTAGE,
    IN_BASE_CLIP,
    AFTER_BASE_CHANGE,
    SEAM_CASES
} seam_case;

typedef struct seaming {
    const stage *set; /* the cases can share one */
    seam_case which;
} seaming;

/* A whole frame, while the seam shows. Its unit is a character. */
workload seams_workload(seaming *crowd);

#endif
