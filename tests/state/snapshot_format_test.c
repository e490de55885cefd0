/* A snapshot's bytes: what is refused, and that old ones still open. */
#include "core/cooked.h"
#include "fight.h"
#include "flinch/io.h"
#include "phases.h"
#include "snapshot/snapshot.h"

#include <stdio.h>

#define VERSION_AT 4
#define BODY_COUNT_AT 14

TEST(the_checksum_and_hashes_are_the_standard_ones) {
    assert_int_equal(flinch_snapshot_checksum((const unsigned char *)"123456789", 9), 0xcbf43926u);
    assert_true(flinch_hash_name("foobar") == 0x85944171f73967e8u);
}

TEST(a_rotation_keeps_its_angle) {
    uint64_t seed = 1;
    for (int32_t i = 0; i < 2000; i++) {
        quat given = i ? random_rotation(&seed) : quat_unit(quat_of(0, -1, 1, 0));
        unsigned char bytes[8];
        flinch_put_rotation(&(byte_writer){bytes, 0}, given);
        quat got = flinch_take_rotation(&(byte_reader){bytes, sizeof bytes, false});
        check_below(v3_length(quat_log(quat_mul(got, quat_inverse(given)))), 6e-6);
    }
}

/* ---- Refusals ---- */

static saved snapshot_of(const char *name) {
    stage *host = stage_in_phase(name, at_home);
    saved bytes = save_character(host->world, host->actor);
    stage_close(host);
    return bytes;
}

static saved read_fixture(int version, const char *name) {
    char path[512];
    unsigned char bytes[4096];
    (void)snprintf(path, sizeof path, "%s/tests/state/snapshot_version_%d/%s.bin", FLINCH_SOURCE_DIR, version,
                   name);
    FILE *file = fopen(path, "rb");
    check(file, "cannot read %s", path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    return saved_copy((saved){bytes, size}, size);
}

static void reseal(saved bytes) {
    size_t size = bytes.size - SNAPSHOT_CHECKSUM_SIZE;
    flinch_put_integer(&(byte_writer){bytes.bytes, size}, flinch_snapshot_checksum(bytes.bytes, size),
                       SNAPSHOT_CHECKSUM_SIZE);
}

static flinch_status try_load(const stage *on, saved bytes) {
    return flinch_character_load(on->world, on->actor, bytes.bytes, bytes.size);
}

static void check_refused(const stage *on, saved bytes, flinch_status status, const char *word) {
    saved before = save_world(on->world);
    check_status(try_load(on, bytes), status);
    check_mentions(flinch_world_error(on->world)->message, word);
    check_unchanged(on->world, before);
    free(before.bytes);
    free(bytes.bytes);
}

TEST(any_flipped_bit_or_wrong_size_is_refused) {
    saved good = snapshot_of("staggering");
    stage *on = stage_in_phase("rising", at_home);
    saved before = save_world(on->world);
    for (size_t at = 0; at < good.size; at++) {
        saved cut = saved_copy(good, at), flipped = saved_copy(good, good.size);
        flipped.bytes[at] ^= 1 << at % 8;
        check_status(try_load(on, cut), FLINCH_BAD_SNAPSHOT);
        check_status(try_load(on, flipped), FLINCH_BAD_SNAPSHOT);
        if (at > BODY_COUNT_AT + SNAPSHOT_CHECKSUM_SIZE) {
            reseal(cut);
            check_status(try_load(on, cut), FLINCH_BAD_SNAPSHOT);
        }
        free(cut.bytes);
        free(flipped.bytes);
    }
    check_unchanged(on->world, before);
    saved longer = saved_copy(good, good.size + 1);
    reseal(longer);
    check_refused(on, longer, FLINCH_BAD_SNAPSHOT, "too long");
    check_refused(on, before, FLINCH_BAD_SNAPSHOT, "not a character's snapshot");
    good.bytes[VERSION_AT] = SNAPSHOT_VERSION + 1;
    reseal(good);
    check_refused(on, good, FLINCH_UNSUPPORTED, "version");
    stage_close(on);
}

TEST(damage_under_a_right_checksum_is_refused_or_harmless) {
    stage_def def = stage_at(at_home);
    stage *on = stage_open(&def);
    uint64_t seed = 1;
    int32_t refused = 0, loaded = 0;
    for (int32_t i = 0; i < phase_count; i++) {
        saved good = snapshot_of(phases[i].name);
        for (int32_t round = 0; round < 80; round++) {
            saved bad = saved_copy(good, good.size), before = save_world(on->world);
            for (int32_t left = 1 + round % 4; left > 0; left--)
                bad.bytes[random_below(&seed, (int32_t)bad.size)] = (unsigned char)random_bits(&seed);
            reseal(bad);
            bool opens = try_load(on, bad) == FLINCH_OK;
            if (!opens)
                check_unchanged(on->world, before);
            refused += !opens;
            loaded += opens;
            check_ok(flinch_world_update(on->world, 2 * FRAME));
            (void)points_of(on, on->actor); /* which checks that they are finite */
            free(bad.bytes);
            free(before.bytes);
        }
        free(good.bytes);
    }
    assert_true(refused > 100 && loaded > 100);
    stage_close(on);
}

TEST(another_skeleton_is_refused) {
    flinch_skeleton_def skeleton_def = *flinch_skeleton_data(flinch_rig_data(plain_rig())->skeleton);
    const char *names[STAGE_MAX_JOINTS];
    memcpy(names, skeleton_def.names, (size_t)skeleton_def.joint_count * sizeof *names);
    char others[STAGE_MAX_JOINTS][16];
    for (int32_t j = 3; j < skeleton_def.joint_count; j++) {
        (void)snprintf(others[j], sizeof others[j], "other%d", j);
        names[j] = others[j];
    }
    skeleton_def.names = names;
    flinch_skeleton *skeleton = NULL;
    check_ok(flinch_skeleton_create(&skeleton_def, &skeleton, NULL));
    stage_def def = default_stage();
    def.model = &(flinch_model){.skeleton = skeleton};
    stage *on = stage_open(&def);
    check_refused(on, snapshot_of("falling"), FLINCH_WRONG_RIG, "other joints");
    check_refused(on, read_fixture(1, "falling"), FLINCH_WRONG_RIG, "other joints");
    stage_close(on);
    flinch_skeleton_destroy(skeleton);
}

TEST(a_full_event_queue_refuses_rather_than_loses_a_montage) {
    stage_def def = stage_at(at_home);
    def.world.max_events = 16;
    stage *on = stage_open(&def);
    for (int32_t i = 0; i < 10; i++) {
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 0.01f);
        blow.animation = false;
        check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
    }
    saved swinging = snapshot_of("montage");
    check_refused(on, saved_copy(swinging, swinging.size), FLINCH_QUEUE_FULL, "event queue");
    stage_run(on, 2 * FRAME);
    load_actor(on, swinging);
    free(swinging.bytes);
    stage_close(on);
}

TEST(misuse_is_refused) {
    stage *on = stage_open(NULL);
    saved idle = save_character(on->world, on->actor);
    size_t size = 0;
    check_status(flinch_character_save(on->world, on->actor, idle.bytes, idle.size - 1, &size),
                 FLINCH_OVER_LIMIT);
    assert_int_equal(size, idle.size);
    check_status(flinch_character_save(on->world, on->actor, NULL, 0, NULL), FLINCH_BAD_ARGUMENT);
    check_status(flinch_character_save(on->world, (flinch_character_id){0}, NULL, 0, &size), FLINCH_STALE_ID);
    check_status(flinch_character_load(on->world, (flinch_character_id){0}, idle.bytes, idle.size),
                 FLINCH_STALE_ID);
    check_status(flinch_character_load(on->world, on->actor, NULL, 0), FLINCH_BAD_ARGUMENT);
    check_ok(flinch_world_before_physics(on->world, FRAME));
    check_status(flinch_character_save(on->world, on->actor, NULL, 0, &size), FLINCH_WRONG_STATE);
    check_status(try_load(on, idle), FLINCH_WRONG_STATE);
    free(idle.bytes);
    stage_close(on);
}

/* ---- Other releases ---- */

TEST(a_tag_from_a_later_release_is_skipped) {
    saved good = snapshot_of("falling");
    static const unsigned char unknown[] = {250, 3, 1, 2, 3};
    size_t at = BODY_COUNT_AT + 1 + 4 * (size_t)good.bytes[BODY_COUNT_AT];
    saved later = saved_copy(good, good.size + sizeof unknown);
    memcpy(later.bytes + at, unknown, sizeof unknown);
    memcpy(later.bytes + at + sizeof unknown, good.bytes + at, good.size - at);
    reseal(later);
    stage *on = stage_open(NULL);
    load_actor(on, later);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
    free(good.bytes);
    free(later.bytes);
    stage_close(on);
}

static void move_to_rig(stage *on, const flinch_rig *rig) {
    saved bytes = save_character(on->world, on->actor);
    figure_points before = points_of(on, on->actor);
    bool posed = info_of(on, on->actor).has_bodies || info_of(on, on->actor).state != FLINCH_STATE_ANIMATED;
    flinch_character_def def = flinch_default_character_def(rig);
    check_ok(flinch_character_destroy(on->world, on->actor));
    check_ok(flinch_character_create(on->world, &def, &on->actor));
    load_actor(on, bytes);
    figure_points after = points_of(on, on->actor);
    if (posed)
        check_below(widest_gap(&before, &after), 1e-3);
    stage_step(on, FRAME);
    after = points_of(on, on->actor);
    check_below(widest_gap(&before, &after), 0.2); /* a falling hand covers half of that */
    free(bytes.bytes);
}

TEST(a_rig_that_has_lost_or_gained_bodies_opens_it) {
    flinch_rig *handless = rig_without_hands(plain_rig());
    for (int32_t i = 0; i < phase_count; i++) {
        stage *on = stage_in_phase(phases[i].name, at_home);
        move_to_rig(on, handless);
        move_to_rig(on, on->rig);
        check_carries_on(on, at_home);
        stage_close(on);
    }
    check_ok(flinch_rig_destroy(handless));
}

static double progress_of(flinch_world *world, flinch_character_id id) {
    flinch_playback playback;
    flinch_instance_info info;
    check_ok(flinch_character_playback(world, id, &playback));
    check_ok(flinch_player_query(playback.set, playback.player,
                                 flinch_player_find(playback.set, playback.player, FLINCH_NONE), &info));
    return info.position / info.timing.length;
}

TEST(montages_that_have_been_retimed_carry_on_from_the_same_share) {
    flinch_profile profile = *flinch_rig_profile(plain_rig());
    flinch_montage_def montages[64];
    flinch_segment_def segments[64];
    for (int32_t i = 0; i < profile.montage_count; i++) {
        montages[i] = profile.montages[i];
        segments[i] = montages[i].segments[0];
        segments[i].rate = 3;
        montages[i].segments = &segments[i];
        montages[i].notify_count = 0;
    }
    profile.montages = montages;
    stage_def def = default_stage();
    def.profile = &profile;
    static const char *const names[] = {"dying", "rising"};
    for (int i = 0; i < 2; i++) {
        stage *host = stage_in_phase(names[i], at_home), *joiner = late_stage(&def);
        saved bytes = save_character(host->world, host->actor);
        load_actor(joiner, bytes);
        check_near(progress_of(joiner->world, joiner->actor), progress_of(host->world, host->actor), 1e-9);
        check_carries_on(joiner, at_home);
        free(bytes.bytes);
        stage_close(host);
        stage_close(joiner);
    }
}

TEST(montages_that_are_gone_are_left_out) {
    flinch_segment_def segment = flinch_default_segment_def("flinch_get_up_face_up");
    flinch_montage_def own = flinch_default_montage_def("own_get_up");
    own.segments = &segment;
    own.segment_count = 1;
    own.root_motion = true;
    flinch_profile profile = flinch_default_profile();
    profile.montages = &own;
    profile.montage_count = profile.reaction_count = 1;
    profile.reactions = &(flinch_reaction_def){.kind = FLINCH_REACTION_GET_UP, .montage = "own_get_up"};
    stage_def def = default_stage();
    def.profile = &profile;
    stage *host = stage_open(&def), *joiner = stage_open(NULL);
    strike(host, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run_until(host, FLINCH_STATE_GETTING_UP, 10);
    stage_run(host, 1);
    assert_int_equal(count_montage_events(host, FLINCH_MONTAGE_STARTED), 1);
    saved bytes = save_character(host->world, host->actor);
    load_actor(joiner, bytes);
    check_carries_on(joiner, at_home);
    assert_int_equal(count_montage_events(joiner, FLINCH_MONTAGE_STARTED), 0);
    const flinch_not_restored_event *loss = &last_event(joiner, FLINCH_EVENT_NOT_RESTORED)->as.not_restored;
    assert_int_equal(loss->kind, FLINCH_LOST_MONTAGE);
    assert_string_equal(loss->name, "own_get_up");
    free(bytes.bytes);
    stage_close(host);
    stage_close(joiner);
}

/* These files are never written again: they stand for those that players have. */
TEST(every_version_still_opens) {
    static const struct {
        int version;
        const char *name;
        flinch_state state;
        bool dead;
        int32_t montages;
        vec3 head; /* as it was shown */
    } files[] = {
        {1, "changing_clip", FLINCH_STATE_ANIMATED, false, 0, {3.015f, 1.598f, -1.980f}},
        {1, "montage", FLINCH_STATE_ANIMATED, false, 1, {3.027f, 1.599f, -1.975f}},
        {1, "staggering", FLINCH_STATE_ANIMATED, false, 1, {2.867f, 1.568f, -2.390f}},
        {1, "limp_arm", FLINCH_STATE_ANIMATED, false, 0, {3.015f, 1.598f, -1.980f}},
        {1, "falling", FLINCH_STATE_RAGDOLL, false, 0, {2.732f, 1.259f, -2.936f}},
        {1, "fading_up", FLINCH_STATE_GETTING_UP, false, 1, {2.289f, 0.145f, -4.251f}},
        {1, "dying", FLINCH_STATE_RAGDOLL, true, 1, {2.833f, 1.568f, -2.357f}},
        {1, "dead", FLINCH_STATE_RAGDOLL, true, 0, {2.324f, 0.132f, -4.084f}},
        {2, "changing_clip", FLINCH_STATE_ANIMATED, false, 0, {3.015f, 1.598f, -1.980f}},
        {2, "montage", FLINCH_STATE_ANIMATED, false, 1, {3.027f, 1.599f, -1.975f}},
        {2, "limp_arm", FLINCH_STATE_ANIMATED, false, 0, {3.015f, 1.598f, -1.980f}},
        {2, "falling", FLINCH_STATE_RAGDOLL, false, 0, {2.734f, 1.244f, -2.922f}},
        {2, "fading_up", FLINCH_STATE_GETTING_UP, false, 1, {2.184f, 0.193f, -4.152f}},
        {2, "dead", FLINCH_STATE_RAGDOLL, true, 0, {2.348f, 0.132f, -3.938f}},
    };
    stage_def def = stage_at(at_home);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        stage *on = late_stage(&def);
        saved bytes = read_fixture(files[i].version, files[i].name);
        load_actor(on, bytes);
        assert_true(info_of(on, on->actor).state == files[i].state &&
                    info_of(on, on->actor).dead == files[i].dead);
        /* The mannequin's proportions and clips may be refined. */
        check_below(v3_distance(place_of(on, FLINCH_ROLE_HEAD), files[i].head), 0.05);
        stage_step(on, 0);
        assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_STARTED), files[i].montages);
        assert_int_equal(count_events(on, FLINCH_EVENT_NOT_RESTORED), 0);
        check_carries_on(on, at_home);
        free(bytes.bytes);
        stage_close(on);
    }
}

static void open_on_mended(const flinch_model *model) {
    static const char *const joints[] = {"head", "hand.L", "hand.R", "foot.L"};
    static const struct {
        const char *name;
        float drift; /* in the frames after it is loaded */
        vec3 shown[4];
    } files[] = {
        {"mended_falling",
         0.25f,
         {{0.407f, 0.841f, -1.217f},
          {0.783f, 0.246f, -1.289f},
          {0.108f, 0.277f, -1.253f},
          {0.287f, 0.026f, -0.287f}}},
        {"mended_fading_up",
         0.1f,
         {{0.412f, 0.184f, -2.100f},
          {0.659f, 0.020f, -1.524f},
          {0.127f, 0.064f, -1.528f},
          {0.225f, 0.031f, -1.070f}}},
        {"mended_dead",
         0.02f,
         {{0.415f, 0.162f, -2.107f},
          {0.652f, 0.020f, -1.520f},
          {0.154f, 0.025f, -1.513f},
          {0.235f, 0.027f, -1.033f}}},
    };
    stage_def def = stage_at(at_home);
    def.model = model;
    for (int32_t i = 0; i < COUNT_OF(files); i++) {
        stage *on = late_stage(&def);
        saved bytes = read_fixture(1, files[i].name);
        load_actor(on, bytes);
        for (int32_t later = 0; later < 2; later++) {
            figure_points points = points_of(on, on->actor);
            for (int32_t j = 0; j < COUNT_OF(joints); j++)
                check_below(
                    v3_distance(points.at[flinch_rig_find_joint(on->rig, joints[j])], files[i].shown[j]),
                    later ? files[i].drift : 0.002f);
            stage_run(on, 2 * FRAME);
        }
        assert_int_equal(count_events(on, FLINCH_EVENT_NOT_RESTORED), 0);
        check_carries_on(on, at_home);
        free(bytes.bytes);
        stage_close(on);
    }
}

/* Its limbs hang from the armature, it was saved with its arms posed, and it stands 0.3 m over its origin. */
TEST(version_1_opens_on_a_rig_that_is_now_mended_and_on_that_cooked) {
    flinch_load_def load = flinch_default_load_def(FLINCH_SOURCE_DIR "/tests/io/mended.glb");
    flinch_model *model, *cooked;
    check_ok(flinch_model_load(&load, &model, NULL));
    open_on_mended(model);

    cooked_file file = {0};
    flinch_rig_def rig = flinch_default_rig_def(model);
    check_ok(flinch_cook(&rig, cooked_keep, &file, NULL));
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    check_ok(flinch_cooked_load(&def, &cooked, NULL));
    open_on_mended(cooked);
    flinch_cooked_destroy(cooked);
    flinch_model_destroy(model);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_and_hashes_are_the_standard_ones),
        cmocka_unit_test(a_rotation_keeps_its_angle),
        cmocka_unit_test(any_flipped_bit_or_wrong_size_is_refused),
        cmocka_unit_test(damage_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(another_skeleton_is_refused),
        cmocka_unit_test(a_full_event_queue_refuses_rather_than_loses_a_montage),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(a_tag_from_a_later_release_is_skipped),
        cmocka_unit_test(a_rig_that_has_lost_or_gained_bodies_opens_it),
        cmocka_unit_test(montages_that_have_been_retimed_carry_on_from_the_same_share),
        cmocka_unit_test(montages_that_are_gone_are_left_out),
        cmocka_unit_test(every_version_still_opens),
        cmocka_unit_test(version_1_opens_on_a_rig_that_is_now_mended_and_on_that_cooked)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
