#include "base/error.h"
#include "motion/bake.h"

typedef struct motion {
    motion_info info;
    const keyframes *keys; /* NULL for a flinch */
} motion;

// clang-format off
#define FLINCH(name, side, height) \
    {{"flinch_" name, MOTION_FLINCH, FLINCH_SIDE_##side, FLINCH_HEIGHT_##height, FLINCH_FACING_ANY, \
      RECOIL_TIME, 0, 0}, NULL}
#define STAGGER(name, side, keys) \
    {{"flinch_stagger_" name, MOTION_STAGGER, FLINCH_SIDE_##side, FLINCH_HEIGHT_ANY, FLINCH_FACING_ANY, \
      1.4f, 1.1f, 0}, &(keys)}
#define GET_UP(name, kind, facing, duration, standing, keys) \
    {{"flinch_get_up_" name, MOTION_##kind, FLINCH_SIDE_ANY, FLINCH_HEIGHT_ANY, FLINCH_FACING_##facing, \
      duration, standing, 0}, &(keys)}

static const motion motions[MOTION_COUNT] = {
    {{.name = "flinch_idle", .kind = MOTION_IDLE, .duration = 4}, &flinch_keyframes_idle},
    {{.name = "flinch_walk", .kind = MOTION_WALK, .duration = 1.1f, .speed = 1.2f / REFERENCE_LEG}, &flinch_keyframes_walk},
    FLINCH("front_high", FRONT, HIGH), FLINCH("front_middle", FRONT, MIDDLE), FLINCH("front_low", FRONT, LOW),
    FLINCH("back_high", BACK, HIGH),   FLINCH("back_middle", BACK, MIDDLE),   FLINCH("back_low", BACK, LOW),
    FLINCH("left_high", LEFT, HIGH),   FLINCH("left_middle", LEFT, MIDDLE),   FLINCH("left_low", LEFT, LOW),
    FLINCH("right_high", RIGHT, HIGH), FLINCH("right_middle", RIGHT, MIDDLE), FLINCH("right_low", RIGHT, LOW),
    STAGGER("front", FRONT, flinch_keyframes_stagger_back),
    STAGGER("back", BACK, flinch_keyframes_stagger_forward),
    STAGGER("left", LEFT, flinch_keyframes_stagger_right),
    STAGGER("right", RIGHT, flinch_keyframes_stagger_right),
    GET_UP("face_up", GET_UP, UP, 3.2f, 2.95f, flinch_keyframes_face_up),
    GET_UP("face_down", GET_UP, DOWN, 3, 2.75f, flinch_keyframes_face_down),
    GET_UP("quick_face_up", QUICK_GET_UP, UP, 1.8f, 1.55f, flinch_keyframes_quick_face_up),
    GET_UP("quick_face_down", QUICK_GET_UP, DOWN, 1.7f, 1.5f, flinch_keyframes_quick_face_down),
    {{.name = "flinch_crawl", .kind = MOTION_CRAWL, .facing = FLINCH_FACING_DOWN, .duration = 1.2f, .speed = CRAWL_SPEED}, &flinch_keyframes_crawl},
};
// clang-format on

const motion_info *flinch_motion_info(int32_t index) {
    return &motions[index].info;
}

static flinch_status create_clip(baker *self, const motion *wanted, flinch_clip **clip, flinch_error *error) {
    keyframes keys;
    if (wanted->keys)
        keys = *wanted->keys;
    else
        flinch_keyframes_flinch(wanted->info.side, wanted->info.height, &keys);
    keys.mirrored = wanted->info.side == FLINCH_SIDE_RIGHT;
    return flinch_baker_bake(self, &wanted->info, &keys, clip, error);
}

flinch_status flinch_motion_create_clips(const motion_def *def, flinch_clip *clips[MOTION_COUNT],
                                         flinch_error *error) {
    for (int32_t i = 0; i < MOTION_COUNT; i++)
        clips[i] = NULL;
    baker *self = memory_new(&def->allocator, 1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for Flinch's own clips");
    flinch_baker_prepare(self, def);
    flinch_status status = FLINCH_OK;
    for (int32_t i = 0; i < MOTION_COUNT && status == FLINCH_OK; i++)
        if (!(def->skipped >> i & 1))
            status = create_clip(self, &motions[i], &clips[i], error);
    for (int32_t i = 0; i < MOTION_COUNT && status != FLINCH_OK; i++) {
        flinch_clip_destroy(clips[i]);
        clips[i] = NULL;
    }
    memory_free(&def->allocator, self);
    return status;
}
