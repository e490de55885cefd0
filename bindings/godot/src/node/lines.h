/* Debug lines, drawn over everything in a world. */
#ifndef FLINCH_GODOT_LINES_H
#define FLINCH_GODOT_LINES_H

#include "api.h"

/* Start it as `{.scenario = ...}`. */
typedef struct line_drawing {
    gd_rid scenario, instance;
    gd_variant mesh, material;
    bool has_lines;
} line_drawing;

/* The lines between these two take the place of the last frame's. */
void lines_begin(line_drawing *self);
void lines_end(const line_drawing *self);
/* For flinch_debug_draw. */
void lines_add(void *drawing, dvec3 from, dvec3 to, uint32_t color);
void lines_free(line_drawing *self);

#endif
