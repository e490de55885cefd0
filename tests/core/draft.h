/* A figure while it is being made. */
#ifndef FLINCH_TESTS_DRAFT_H
#define FLINCH_TESTS_DRAFT_H

#include "figures.h"

#define RING 8
#define TUBE_VERTICES (2 * RING + 2)
#define MAX_TUBES (FIGURE_MAX_JOINTS + 2)

typedef struct draft {
    figure_def def;
    mat3x4 placing;
    int32_t count, tube_count;
    char text[FIGURE_MAX_JOINTS][48];
    int32_t parents[FIGURE_MAX_JOINTS];
    flinch_transform locals[FIGURE_MAX_JOINTS];
    mat3x4 unplaced[FIGURE_MAX_JOINTS];
    vec3 positions[MAX_TUBES * TUBE_VERTICES];
    uint16_t bones[MAX_TUBES * TUBE_VERTICES];
    float weights[MAX_TUBES * TUBE_VERTICES];
    uint32_t indices[MAX_TUBES * RING * 12];
} draft;

/* With no name, it gets one that says nothing. */
int32_t add_joint(draft *d, const char *name, int32_t parent, vec3 at);
void add_tube(draft *d, int32_t joint, vec3 from, vec3 to, float radius);
void add_beast(draft *d);

#endif
