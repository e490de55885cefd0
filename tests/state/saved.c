#include "saved.h"

static saved saved_new(size_t size) {
    saved made = {calloc(size ? size : 1, 1), size};
    check(made.bytes, "no memory");
    return made;
}

saved save_world(flinch_world *world) {
    size_t size = 0;
    check_ok(flinch_world_save(world, NULL, 0, &size));
    saved made = saved_new(size);
    check_ok(flinch_world_save(world, made.bytes, size, &made.size));
    return made;
}

saved save_character(flinch_world *world, flinch_character_id id) {
    size_t size = 0;
    check_ok(flinch_character_save(world, id, NULL, 0, &size));
    saved made = saved_new(size);
    check_ok(flinch_character_save(world, id, made.bytes, size, &made.size));
    return made;
}

saved saved_copy(saved source, size_t size) {
    saved made = saved_new(size);
    memcpy(made.bytes, source.bytes, size < source.size ? size : source.size);
    return made;
}

void check_unchanged(flinch_world *world, saved before) {
    saved after = save_world(world);
    check(after.size == before.size && !memcmp(after.bytes, before.bytes, before.size),
          "the world has changed");
    free(after.bytes);
}
