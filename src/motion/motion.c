#include "base/error.h"
#include "motion/bake.h"

typedef struct motion {
    motion_info info;
    const score *keys; /* NULL for a flinch */
} motion;

// clang-format off
#define FLINCH(name, side, height) \
    {{"flinch_" name, MOTION_FLINCH, FLINCH_SIDE_##side, FLINCH_HEIGHT_##height, FLINCH_FACING_ANY, \
      RECOIL_TIME, 0, 0}, NULL}
#define STAGGER(name, side, keys) \
    {{"flinch_stagger_" name, MOTION_STAGGER, FLINCH_SIDE_##side, FLINCH_HEIGHT_ANY, FLINCH_FACING_ANY, \
      1.4f, 1.1f, 0}, &(keys)}
#define GET_UP(name, facing, duration, standing, keys) \
    {{"flinch_get_up_" name, MOTION_GET_UP, FLINCH_SIDE_ANY, FLINCH_HEIGHT_ANY, FLINCH_FACING_##facing, \
      duration, standing, 0}, &(keys)}

static const motion motions[MOTION_COUNT] = {
    {{.name = "flinch_idle", .kind = MOTION_IDLE, .duration = 4}, &flinch_score_idle},
    {{.name = "flinch_walk", .kind = MOTION_WALK, .duration = 1.1f, .speed = 1.2f / SCORE_LEG}, &flinch_score_walk},
    FLINCH("front_high", FRONT, HIGH), FLINCH("front_middle", FRONT, MIDDLE), FLINCH("front_low", FRONT, LOW),
    FLINCH("back_high", BACK, HIGH),   FLINCH("back_middle", BACK, MIDDLE),   FLINCH("back_low", BACK, LOW),
    FLINCH("left_high", LEFT, HIGH),   FLINCH("left_middle", LEFT, MIDDLE),   FLINCH("left_low", LEFT, LOW),
    FLINCH("right_high", RIGHT, HIGH), FLINCH("right_middle", RIGHT, MIDDLE), FLINCH("right_low", RIGHT, LOW),
    STAGGER("front", FRONT, flinch_score_stagger_back),
    STAGGER("back", BACK, flinch_score_stagger_forward),
    STAGGER("left", LEFT, flinch_score_stagger_right),
    STAGGER("right", RIGHT, flinch_score_stagger_right),
    GET_UP("face_up", UP, 3.2f, 2.95f, flinch_score_face_up),
    GET_UP("face_down", DOWN, 3, 2.75f, flinch_score_face_down),
};
// clang-format on

const motion_info *flinch_motion_info(int32_t index) {
    return &motions[index].info;
}

static flinch_status create_clip(baker *oven, const motion *wanted, flinch_clip **clip, flinch_error *error) {
    score keys;
    if (wanted->keys)
        keys = *wanted->keys;
    else
        flinch_score_flinch(wanted->info.side, wanted->info.height, &keys);
    keys.mirrored = wanted->info.side == FLINCH_SIDE_RIGHT;
    return flinch_baker_bake(oven, &wanted->info, &keys, clip, error);
}

flinch_status flinch_motion_create_clips(const motion_def *def, flinch_clip *clips[MOTION_COUNT],
                                         flinch_error *error) {
    for (int32_t i = 0; i < MOTION_COUNT; i++)
        clips[i] = NULL;
    baker *oven = memory_new(&def->allocator, 1, sizeof *oven);
    if (!oven)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for Flinch's own clips");
    flinch_baker_prepare(oven, def);
    flinch_status status = FLINCH_OK;
    for (int32_t i = 0; i < MOTION_COUNT && status == FLINCH_OK; i++)
        if (!(def->skipped >> i & 1))
            status = create_clip(oven, &motions[i], &clips[i], error);
    for (int32_t i = 0; i < MOTION_COUNT && status != FLINCH_OK; i++) {
        flinch_clip_destroy(clips[i]);
        clips[i] = NULL;
    }
    memory_free(&def->allocator, oven);
    return status;
}
