/* The smallest whole program: loads a character, knocks it down, and prints its states until it is up again.
 *   example_minimal MODEL */
#include <flinch/flinch.h>
#include <flinch/io.h>
#include <flinch/ode.h>

#include <stdio.h>

static bool knock_down(flinch_world *world, const flinch_rig *rig) {
    flinch_character_def standing = flinch_default_character_def(rig);
    flinch_character_id id;
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = flinch_rig_find_joint(rig, "chest");
    blow.direction = (flinch_vec3){0, 0, -1};
    blow.impulse = 3 * flinch_rig_data(rig)->mass;
    if (flinch_character_create(world, &standing, &id) || flinch_hit(world, id, &blow, NULL))
        return false;

    while (flinch_world_time(world) < 20 && flinch_world_update(world, 1.0 / 60) == FLINCH_OK) {
        flinch_events frame = flinch_world_events(world);
        for (const flinch_event *event = frame.events; event < frame.events + frame.count; event++) {
            if (event->kind != FLINCH_EVENT_STATE)
                continue;
            printf("%5.2f s  %s\n", event->time, flinch_state_name(event->as.state.state));
            if (event->as.state.state == FLINCH_STATE_ANIMATED)
                return true;
        }
    }
    return false;
}

int main(int argc, char **argv) {
    flinch_error error = {.message = "usage: example_minimal MODEL"};
    flinch_model *model = NULL;
    flinch_rig *rig = NULL;
    flinch_world *world = NULL;
    flinch_physics physics = {0};

    flinch_load_def file = flinch_default_load_def(argv[argc - 1]);
    bool ok = argc == 2 && flinch_model_load(&file, &model, &error) == FLINCH_OK;

    flinch_rig_def rig_def = flinch_default_rig_def(model); /* with no profile, all is derived */
    ok = ok && flinch_rig_create(&rig_def, &rig, &error) == FLINCH_OK;

    flinch_engine_def engine = flinch_default_engine_def(); /* gravity, and the ground at y = 0 */
    ok = ok && flinch_ode_create(&engine, &physics, &error) == FLINCH_OK;

    flinch_world_def world_def = flinch_default_world_def();
    world_def.physics = &physics;
    ok = ok && flinch_world_create(&world_def, &world, &error) == FLINCH_OK;

    ok = ok && knock_down(world, rig);
    if (!ok)
        (void)fprintf(stderr, "%s\n", world ? flinch_world_error(world)->message : error.message);

    flinch_world_destroy(world);
    if (physics.destroy)
        physics.destroy(physics.context);
    flinch_rig_destroy(rig);
    flinch_model_destroy(model);
    return !ok;
}
