#include "cooked.h"

#include "base/maths.h"
#include "cook/file.h"

#define STEP (1.0 / 20)

bool cooked_keep(void *file, const void *bytes, size_t size) {
    unsigned char *copy = malloc(size);
    *(cooked_file *)file = (cooked_file){copy ? memcpy(copy, bytes, size) : NULL, size};
    return copy;
}

cooked_file cooked_read(const char *path) {
    static unsigned char bytes[16 << 20];
    cooked_file file = {0};
    FILE *stream = fopen(path, "rb");
    if (stream) {
        cooked_keep(&file, bytes, fread(bytes, 1, sizeof bytes, stream));
        (void)fclose(stream);
    }
    return file;
}

void cooked_seal(cooked_file file) {
    cooked_header header;
    memcpy(&header, file.bytes, sizeof header);
    header.size = (uint32_t)file.size;
    header.checksum = flinch_cooked_checksum(file.bytes, file.size);
    memcpy(file.bytes, &header, sizeof header);
}

typedef struct show {
    const flinch_model *model;
    flinch_world *world;
    flinch_character_id actor;
    arena memory;
    uint64_t hash;
    bool finite;
} show;

static void note(show *on, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        on->hash = (on->hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
}

static void note_status(show *on, flinch_status status) {
    note(on, &status, sizeof status);
}

static void run(show *on, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) {
        note_status(on, flinch_world_update(on->world, STEP));
        flinch_draw_data draw = flinch_character_draw_data(on->world, on->actor);
        on->finite &=
            dv3_finite(draw.position) &&
            flinch_floats_within((const float *)draw.joints, 12 * (size_t)draw.joint_count, -3e38f, 3e38f);
        note(on, draw.joints, (size_t)draw.joint_count * sizeof *draw.joints);
        note(on, &draw.position, sizeof draw.position);
        flinch_events frame = flinch_world_events(on->world);
        note(on, &frame.count, sizeof frame.count);
    }
}

static void draw_skin(show *on) {
    if (!on->model->mesh)
        return;
    const flinch_mesh_def *mesh = flinch_mesh_data(on->model->mesh);
    size_t count = (size_t)mesh->vertex_count;
    flinch_dent_block dents;
    flinch_skin_def skin = flinch_default_skin_def(on->model->mesh);
    skin.skinning = flinch_character_draw_data(on->world, on->actor).skinning;
    skin.dents = flinch_character_dent_block(on->world, on->actor, &dents) == FLINCH_OK ? &dents : NULL;
    skin.positions = ARENA_NEW(&on->memory, float, 3 * count);
    skin.normals = ARENA_NEW(&on->memory, float, 3 * count);
    skin.tangents = mesh->tangents ? ARENA_NEW(&on->memory, float, 4 * count) : NULL;
    float *weights = ARENA_NEW(&on->memory, float, on->model->morph_count);
    if (on->memory.failed)
        return;
    note_status(on, flinch_skin(&skin));
    note_status(on, flinch_model_morph_weights(on->model, 0, 0.3f, weights));
    note_status(on,
                flinch_model_apply_morphs(on->model, weights, skin.skinning, skin.positions, skin.normals));
    note(on, skin.positions, 3 * count * sizeof(float));
    note(on, skin.normals, 3 * count * sizeof(float));
}

static void strike(show *on, const flinch_rig *rig, int32_t body, float speed) {
    const flinch_rig_info *info = flinch_rig_data(rig);
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = info->body_count ? flinch_rig_body_joint(rig, body % info->body_count) : 0;
    blow.direction = v3(0.3f, 0, -1);
    blow.impulse = speed * max_f(info->mass, 1);
    flinch_hit_result result = {0};
    note_status(on, flinch_hit(on->world, on->actor, &blow, &result));
    note(on, &result.point, sizeof result.point);
    run(on, 1);
    draw_skin(on);
}

static void act(show *on, const flinch_rig *rig) {
    const flinch_rig_info *info = flinch_rig_data(rig);
    flinch_cast_def ray = flinch_default_cast_def(dv3(0, 0.6 * info->height, 5), v3(0, 0, -10));
    flinch_cast_result found = {0};
    run(on, 1);
    note_status(on, flinch_cast(on->world, &ray, &found));
    note(on, &found.point, sizeof found.point);
    for (int32_t clip = 0; clip < info->clip_count; clip++) {
        note_status(on, flinch_character_set_clip(on->world, on->actor, clip, 3, 0));
        run(on, 1);
    }
    note_status(on, flinch_character_set_clip(on->world, on->actor, info->idle_clip, 1, 0));
    for (int32_t montage = 0; montage < flinch_rig_profile(rig)->montage_count; montage++) {
        flinch_play_def play = flinch_default_play_def(montage);
        note_status(on, flinch_character_play(on->world, on->actor, &play, NULL));
        run(on, 2);
    }
    strike(on, rig, 3, 0.3f);
    strike(on, rig, 7, 1.2f);
    run(on, 10);
    strike(on, rig, 2, 4);
    run(on, 40);
    note_status(on, flinch_get_up(on->world, on->actor));
    run(on, 25);
    flinch_kill_def death = flinch_default_kill_def();
    note_status(on, flinch_kill(on->world, on->actor, &death));
    run(on, 5);
}

uint64_t cooked_play(const flinch_model *model, const flinch_rig *rig, const flinch_physics *physics) {
    show on = {.model = model, .hash = 0xcbf29ce484222325u, .finite = true};
    flinch_world_def world = flinch_default_world_def();
    world.physics = physics;
    world.max_characters = world.max_ragdolls = 1;
    flinch_character_def actor = flinch_default_character_def(rig);
    if (flinch_world_create(&world, &on.world, NULL) != FLINCH_OK)
        return 0;
    bool made = flinch_character_create(on.world, &actor, &on.actor) == FLINCH_OK;
    if (made)
        act(&on, rig);
    flinch_world_destroy(on.world);
    arena_free(on.memory);
    return made && on.finite ? on.hash | 1 : 0;
}
