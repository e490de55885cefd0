/* The test run's character with the example clips: a walk, a run and three punches. */
#ifndef FLINCH_TESTS_ATHLETE_H
#define FLINCH_TESTS_ATHLETE_H

#include "stage.h"

/* `def` with that model and its profile, which last until the program ends. The profile has both gaits, the
 * slot "upper_body", and the montage "combo", whose windows, named "strike", end at 0.23, 0.87 and 1.67 s. */
stage_def with_athlete(stage_def def);
flinch_base_def base_of(const stage *on, const char *clip, const char *second, float weight);

#endif
