/* The demo: a light hit in close-up and slow motion, a medium one and a stagger, then a hard one, a fall and
 * a get-up. */
#ifndef FLINCH_APP_STORY_H
#define FLINCH_APP_STORY_H

#include "record/film.h"

#include <stdio.h>

typedef struct story {
    scene played;
    scene_character hero;
    scene_action blows[3];
    int32_t joint; /* that the blows are aimed at */
    float yaw;     /* that they come from */

    /* Learnt by playing it once. */
    int32_t frame_count;
    flinch_vec3 contact; /* of the light blow, from the joint */
    flinch_vec3 travel;  /* from its place to where it gets up */
    double times[3];     /* of the get-up's start, of control's return and of the end; INFINITY until known */
} story;

/* Casts the story for any rig. One of an unlikely size is scaled to a likely one, since falls take real time.
 */
void story_cast(story *self, const flinch_model *model, const flinch_rig *rig);
/* Plays it without pictures, and prints its timeline. */
flinch_status story_dry_run(story *self, const char *physics, FILE *timeline, flinch_error *error);
/* Plays it again for the pictures. The def's scene and delay are the story's own. */
flinch_status story_film(story *self, const char *physics, film_def def, flinch_error *error);

#endif
