#include "studio/helpers.h"

studio *open_studio(const char *path) {
    (void)remove("figure.profile.json");
    studio *made = NULL;
    flinch_error error;
    check(studio_create(&(studio_def){.opened = {.path = path}}, &made, &error) == FLINCH_OK, "%s",
          error.message);
    return made;
}

void play_for(studio *self, double seconds) {
    for (long frame = 0; frame < lround(seconds * 60); frame++)
        studio_update(self, 1.0 / 60);
    check(self->problem.status == FLINCH_OK, "%s", self->problem.message);
}

dvec3 place_of(const runner *run, const char *joint) {
    flinch_placement placed;
    int32_t index = flinch_rig_find_joint(runner_scene(run)->characters[0].rig, joint);
    check_ok(flinch_character_joint(runner_world(run), runner_character(run, 0), index, &placed));
    return placed.position;
}

void check_same_place(dvec3 got, dvec3 wanted) {
    check_near(v3_length(dv3_sub(got, wanted)), 0, 0);
}

void hit_chest(studio *self, float speed) {
    touch chest =
        studio_touch(self, dv3_add(place_of(studio_take(self)->run, "chest"), v3(0, 0, 2)), v3(0, 0, -4));
    assert_int_equal(chest.character, 0);
    studio_hit(self, &chest, speed);
}

void set_impact(studio *self, float impact) {
    check_ok(edit_dent_setting(&self->edited, studio_rig(self), self->from->bare, EVERY_REGION, IMPACT,
                               impact, NULL));
    studio_end_gesture(self);
}

float impact_of(const flinch_rig *rig) {
    return flinch_rig_profile(rig)->regions[0].dent.impact;
}

float dent_depth(const runner *run) {
    flinch_dent_block block;
    check_ok(flinch_character_dent_block(runner_world(run), runner_character(run, 0), &block));
    return block.shape_count ? block.shapes[0].depth : 0;
}

int32_t lines_with(const studio *self, const char *words) {
    int32_t count = 0;
    for (int32_t i = 0; i < event_log_count(&self->log); i++)
        count += strstr(event_log_line(&self->log, i)->said.message, words) != NULL;
    return count;
}
