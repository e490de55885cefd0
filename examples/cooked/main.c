/* A game with the core alone: loads a cooked character, knocks it down, and prints its states until it is up.
 *   flinch cook hero.glb -o hero.flinch
 *   example_cooked hero.flinch */
#include <flinch/flinch.h>

#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    long length = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    void *bytes = length > 0 && fseek(stream, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, stream) : 0;
    if (stream)
        (void)fclose(stream);
    return bytes;
}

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
    flinch_error error = {.message = "usage: example_cooked FILE.flinch"};
    flinch_model *model = NULL;
    flinch_world *world = NULL;

    size_t size = 0;
    void *bytes = argc == 2 ? read_file(argv[1], &size) : NULL;
    flinch_cooked_def file = flinch_default_cooked_def(bytes, size); /* the model borrows the bytes */
    bool ok = bytes && flinch_cooked_load(&file, &model, &error) == FLINCH_OK;

    ok = ok && flinch_world_create(NULL, &world, &error) == FLINCH_OK; /* with no engine: simple bodies */
    ok = ok && knock_down(world, model->rig);
    if (!ok)
        (void)fprintf(stderr, "%s\n", world ? flinch_world_error(world)->message : error.message);

    flinch_world_destroy(world);
    flinch_cooked_destroy(model);
    free(bytes);
    return !ok;
}
