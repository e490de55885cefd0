/* A saved game survives an art patch, and what it loses is reported. */
#include "base/memory.h"
#include "phases.h"

typedef enum patch {
    PATCH_NONE,
    PATCH_SOCKET,        /* a new joint on the pelvis, which renumbers all after it */
    PATCH_ABOVE_PELVIS,  /* a new, turned and moved joint between the pelvis and its parent */
    PATCH_ABOVE_CHEST,   /* the same, higher up */
    PATCH_RENAME_PELVIS, /* to another name that rigging knows */
    PATCH_COUNT
} patch;

static flinch_skeleton *patched_skeleton(patch how) {
    flinch_skeleton_def def = *flinch_skeleton_data(flinch_rig_data(plain_rig())->skeleton);
    int32_t pelvis = flinch_rig_role_joint(plain_rig(), FLINCH_ROLE_PELVIS);
    int32_t at = how == PATCH_SOCKET         ? pelvis + 1
                 : how == PATCH_ABOVE_PELVIS ? pelvis
                 : how == PATCH_ABOVE_CHEST  ? flinch_rig_role_joint(plain_rig(), FLINCH_ROLE_CHEST)
                                             : def.joint_count;
    const char *names[STAGE_MAX_JOINTS];
    int32_t parents[STAGE_MAX_JOINTS];
    flinch_transform rest[STAGE_MAX_JOINTS];
    for (int32_t j = 0; j < def.joint_count; j++) {
        int32_t to = j + (j >= at);
        names[to] = how == PATCH_RENAME_PELVIS && j == pelvis ? "Hips" : def.names[j];
        parents[to] = def.parents[j] + (def.parents[j] >= at);
        rest[to] = def.rest[j];
    }
    if (at < def.joint_count) {
        quat turn = quat_about(v3(1, 0, 0), 1.5f), back = quat_inverse(turn);
        names[at] = "added";
        parents[at] = how == PATCH_SOCKET ? pelvis : def.parents[at];
        rest[at] = (flinch_transform){v3(0, 0.02f, 0), turn, v3(1, 1, 1)};
        if (how != PATCH_SOCKET) {
            parents[at + 1] = at;
            rest[at + 1].translation =
                quat_rotate(back, v3_sub(def.rest[at].translation, rest[at].translation));
            rest[at + 1].rotation = quat_mul(back, def.rest[at].rotation);
        }
        def.joint_count++;
    }
    def.names = names;
    def.parents = parents;
    def.rest = rest;
    flinch_skeleton *skeleton = NULL;
    check_ok(flinch_skeleton_create(&def, &skeleton, NULL));
    return skeleton;
}

static stage *open_with(const flinch_skeleton *skeleton) {
    stage_def def = default_stage();
    def.model = &(flinch_model){.skeleton = skeleton};
    return stage_open(&def);
}

/* Over the joints that both have. */
static float gap_by_name(const stage *a, const stage *b) {
    const flinch_skeleton_def *first = flinch_skeleton_data(flinch_rig_data(a->rig)->skeleton);
    figure_points these = points_of(a, a->actor), those = points_of(b, b->actor);
    float widest = 0;
    for (int32_t j = 0; j < first->joint_count; j++) {
        int32_t other = flinch_skeleton_find(flinch_rig_data(b->rig)->skeleton, first->names[j]);
        widest = other < 0 ? widest : max_f(widest, v3_distance(these.at[j], those.at[other]));
    }
    return widest;
}

typedef enum moment {
    FALLING,
    RISING,
    DEAD,
    MOMENT_COUNT
} moment;

static void check_patch(const flinch_skeleton *from, const flinch_skeleton *to, moment when, bool reports) {
    stage *host = open_with(from), *joiner = open_with(to);
    strike(host, FLINCH_ROLE_CHEST, BACKWARD, 3);
    if (when == DEAD)
        check_ok(flinch_kill(host->world, host->actor, NULL));
    if (when == RISING)
        stage_run_until(host, FLINCH_STATE_GETTING_UP, 10);
    stage_run(host, when == DEAD ? 6 : 0.2);
    saved bytes = save_character(host->world, host->actor);
    load_actor(joiner, bytes);
    check_below(gap_by_name(host, joiner), 1e-3);
    assert_int_equal(info_of(joiner, joiner->actor).asleep, info_of(host, host->actor).asleep);
    check_carries_on(joiner, at_home);
    assert_int_equal(count_events(joiner, FLINCH_EVENT_NOT_RESTORED), reports);
    if (reports) {
        const flinch_not_restored_event *loss =
            &last_event(joiner, FLINCH_EVENT_NOT_RESTORED)->as.not_restored;
        assert_int_equal(loss->kind, FLINCH_LOST_JOINTS);
        assert_in_range(loss->count, 1, 4); /* the pelvis has three children */
    }
    free(bytes.bytes);
    stage_close(host);
    stage_close(joiner);
}

TEST(a_body_lies_as_it_did_in_an_edited_skeleton) {
    flinch_skeleton *plain = patched_skeleton(PATCH_NONE);
    for (patch how = PATCH_SOCKET; how < PATCH_COUNT; how++) {
        flinch_skeleton *patched = patched_skeleton(how);
        for (moment when = FALLING; when < MOMENT_COUNT; when++)
            check_patch(plain, patched, when, how != PATCH_SOCKET);
        check_patch(patched, plain, DEAD, how != PATCH_SOCKET);
        flinch_skeleton_destroy(patched);
    }
    flinch_skeleton_destroy(plain);
}

TEST(a_base_clip_that_is_gone_is_reported_by_name) {
    /* Its 63rd and 64th bytes are one character. */
    static const char name[] = "a_very_long_name_that_goes_on_and_on_and_on_until_its_last_caf\xc3\xa9";
    const flinch_skeleton *skeleton = flinch_rig_data(plain_rig())->skeleton;
    flinch_clip_def clip_def = flinch_default_clip_def(skeleton);
    clip_def.name = name;
    clip_def.duration = 1;
    flinch_clip *clip = NULL;
    check_ok(flinch_clip_create(&clip_def, &clip, NULL));
    stage_def def = default_stage();
    def.model = &(flinch_model){.skeleton = skeleton, .clips = &(const flinch_clip *){clip}, .clip_count = 1};
    stage *host = stage_open(&def), *joiner = stage_open(NULL);
    check_ok(
        flinch_character_set_clip(host->world, host->actor, flinch_rig_find_clip(host->rig, name), 1, 0));
    saved bytes = save_character(host->world, host->actor);
    load_actor(joiner, bytes);
    check_carries_on(joiner, at_home);
    const flinch_not_restored_event *loss = &last_event(joiner, FLINCH_EVENT_NOT_RESTORED)->as.not_restored;
    assert_int_equal(loss->kind, FLINCH_LOST_CLIP);
    assert_int_equal(strlen(loss->name), 62);
    assert_memory_equal(loss->name, name, 62);
    free(bytes.bytes);
    stage_close(host);
    stage_close(joiner);
    flinch_clip_destroy(clip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_lies_as_it_did_in_an_edited_skeleton),
        cmocka_unit_test(a_base_clip_that_is_gone_is_reported_by_name),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
