/* What the studio's tests share. Each runs in the scratch folder of app/stage.h. */
#ifndef FLINCH_TESTS_STUDIO_HELPERS_H
#define FLINCH_TESTS_STUDIO_HELPERS_H

#include "app/stage.h"
#include "studio/actions.h"
#include "studio/edits.h"

#define FLINCH_SPEED 0.4f
#define KNOCK_DOWN_SPEED 3.0f
#define IMPACT 0 /* its index among the dent settings */

/* Opens a file, once any profile that an earlier test saved for figure.glb is gone. */
studio *open_studio(const char *path);
/* In frames of 1/60 s, none of which may fail. */
void play_for(studio *self, double seconds);
/* As a click from the front would. */
void hit_chest(studio *self, float speed);
/* In every region, as one finished step. */
void set_impact(studio *self, float impact);
float impact_of(const flinch_rig *rig);

dvec3 place_of(const runner *run, const char *joint);
void check_same_place(dvec3 got, dvec3 wanted);
/* The depth of the first character's first dent, or 0. */
float dent_depth(const runner *run);
int32_t lines_with(const studio *self, const char *words);

#endif
