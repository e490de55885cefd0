#include "base/memory.h"
#include "flinch/dent.h"
#include "flinch/montage.h"
#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "mannequin/mannequin.h"
#include "support/check.h"

#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIXTURE FLINCH_SOURCE_DIR "/tests/io/profile_version_1.json"
#define SCHEMA FLINCH_SOURCE_DIR "/schemas/profile.schema.json"

static flinch_status parse(const char *text, flinch_profile **profile, flinch_error *error) {
    return flinch_profile_load(&(flinch_file){.path = "p.json", .bytes = text, .size = strlen(text)}, NULL,
                               profile, error);
}

static flinch_profile *load(const char *path) {
    flinch_profile *profile;
    flinch_error error;
    check(flinch_profile_load(&(flinch_file){.path = path}, NULL, &profile, &error) == FLINCH_OK, "%s",
          error.message);
    return profile;
}

static char *text_of(const flinch_profile *profile, flinch_profile_detail detail) {
    char *text;
    flinch_error error;
    check(flinch_profile_text(profile, detail, &text, &error) == FLINCH_OK, "%s", error.message);
    return text;
}

static bool same_json(const char *text, const char *path) {
    json_t *a = json_loads(text, 0, NULL), *b = json_load_file(path, 0, NULL);
    bool same = json_equal(a, b);
    json_decref(a);
    json_decref(b);
    return same;
}

TEST(version_1_is_read) {
    flinch_profile *profile = load(FIXTURE);
    assert_true(profile->tuning.mass == 82.5f && !profile->tuning.auto_get_up);
    assert_true(profile->roles[1].role == FLINCH_ROLE_NECK && !profile->roles[1].joint);
    const flinch_body_def *bodies = profile->bodies;
    assert_true(bodies[0].has_mass && bodies[0].has_capsule && bodies[0].has_limit &&
                bodies[0].to.x == 0.25f);
    assert_true(bodies[0].limit.kind == FLINCH_LIMIT_HINGE && bodies[0].limit.swing_z == PI_F);
    check_near(bodies[0].limit.max, radians(140), 1e-6);
    assert_true(bodies[1].removed && !bodies[1].has_mass && !bodies[1].has_capsule && !bodies[1].has_limit);
    assert_string_equal(profile->regions[0].joints[1], "pelvis");
    assert_true(profile->regions[0].dent.max_contacts == 2 &&
                profile->regions[0].dent.effect_radius == 0.05f);
    assert_true(profile->slots[0].mask[0].weight == 0.5f);
    const flinch_montage_def *combo = profile->montages;
    assert_true(combo->segments[0].end == 0.1 + 0.2 && combo->segments[1].end < 0 &&
                combo->segments[1].loops == 1);
    assert_true(!combo->sections[0].ends && !combo->sections[1].ends && combo->sections[2].ends);
    assert_true(combo->blend_in_curve == FLINCH_BLEND_INERTIAL && combo->curves[0].keys[1].value == 0.7f);
    const flinch_reaction_def *reaction = profile->reactions;
    assert_true(reaction->kind == FLINCH_REACTION_GET_UP && reaction->side == FLINCH_SIDE_LEFT &&
                reaction->height == FLINCH_HEIGHT_LOW && reaction->facing == FLINCH_FACING_DOWN);
    flinch_profile_destroy(profile);
}

TEST(a_sparse_profile_is_written_as_it_was_read) {
    flinch_profile *profile = load(FIXTURE), *again, blank = flinch_default_profile();
    char *full = text_of(profile, FLINCH_PROFILE_FULL);
    check_ok(parse(full, &again, NULL));
    char *sparse = text_of(again, FLINCH_PROFILE_SPARSE), *empty = text_of(&blank, FLINCH_PROFILE_SPARSE);
    check(same_json(sparse, FIXTURE), "%s", sparse);
    assert_string_equal(empty, "{\n  \"version\": 1\n}\n");
    flinch_profile_text_free(full);
    flinch_profile_text_free(sparse);
    flinch_profile_text_free(empty);
    flinch_profile_destroy(profile);
    flinch_profile_destroy(again);
}

TEST(a_derived_profile_used_unedited_changes_nothing) {
    flinch_model *model;
    flinch_rig *derived, *told;
    flinch_profile *profile;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_rig_def def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&def, &derived, NULL));
    char *first = text_of(flinch_rig_profile(derived), FLINCH_PROFILE_FULL);
    check_ok(parse(first, &profile, NULL));
    def.profile = profile;
    check_ok(flinch_rig_create(&def, &told, NULL));
    char *second = text_of(flinch_rig_profile(told), FLINCH_PROFILE_FULL);
    assert_string_equal(first, second);
    for (int32_t i = 0; i < profile->body_count; i++) {
        const flinch_body_def *a = &flinch_rig_profile(derived)->bodies[i], *b = &profile->bodies[i];
        assert_true(a->mass == b->mass && a->to.y == b->to.y && a->limit.max == b->limit.max);
    }
    flinch_profile_text_free(first);
    flinch_profile_text_free(second);
    flinch_profile_destroy(profile);
    check_ok(flinch_rig_destroy(told));
    check_ok(flinch_rig_destroy(derived));
    flinch_mannequin_destroy(model);
}

TEST(a_byte_order_mark_and_crlf_are_read) {
    flinch_profile *profile;
    check_ok(parse("\xef\xbb\xbf{\r\n\"$schema\": \"x\",\r\n\"mass\": 70\r\n}\r\n", &profile, NULL));
    assert_true(profile->tuning.mass == 70 && profile->tuning.intensity == 1);
    flinch_profile_destroy(profile);
}

TEST(bad_input_names_the_file_the_key_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "p.json: it is empty"},
        {"\xff\xfe{", "UTF-16"},
        {"[]", "must be an object, not a list"},
        {"{\"mass\": 1,\n\"mass\": 2}", "line 2"},
        {"{\"new\": 1, \"version\": 2}", "version: is 2"},
        {"{\"intensty\": 1}", "unknown key \"intensty\"; the nearest is \"intensity\""},
        {"{\"mass\": \"heavy\"}", "mass: must be a number, not a string"},
        {"{\"roles\": {\"pelvs\": \"a\"}}", "\"pelvis\""},
        {"{\"bodies\": {\"a\": {\"pin\": \"kinematik\"}}}", "bodies.a.pin: unknown value"},
        {"{\"bodies\": {\"a\": {\"capsule\": {\"from\": [1]}}}}", "capsule.from: must have 3"},
        {"{\"regions\": {\"r\": {\"joints\": [], \"dent\": {\"max_contacts\": 5}}}}",
         "r.dent.max_contacts: is 5"},
        {"{\"montages\": {\"m\\n\": {}}}", "montages.m .segments: is missing"},
        {"{\"montages\": {\"m\": {\"segments\": [{\"clip\": \"a\", \"loops\": 1.5}]}}}",
         "segments[0].loops: is 1.5"}};
    flinch_profile *profile = NULL;
    flinch_error error;
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(parse(cases[i][0], &profile, &error), FLINCH_OK);
        check_mentions(error.message, cases[i][1]);
    }
    flinch_file huge = {.bytes = "{}", .size = FLINCH_MAX_PROFILE_BYTES + 1};
    check_status(flinch_profile_load(&huge, NULL, &profile, NULL), FLINCH_OVER_LIMIT);
    check_status(flinch_profile_load(&(flinch_file){.path = FLINCH_SOURCE_DIR}, NULL, &profile, NULL),
                 FLINCH_CANNOT_READ);
    assert_null(profile);
}

TEST(a_failed_allocation_leaks_nothing) {
    flinch_profile *profile = NULL;
    for (int64_t at = 1; !profile; at++) {
        counting_allocator counts = {.fail_at = at};
        flinch_allocator allocator = counting(&counts);
        flinch_status status =
            flinch_profile_load(&(flinch_file){.path = FIXTURE}, &allocator, &profile, NULL);
        check_status(status, counts.calls < at ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
        flinch_profile_destroy(profile);
        assert_int_equal(counts.live, 0);
    }
}

TEST(saving_keeps_links_and_modes_and_a_refusal_keeps_the_file) {
    char folder[] = "profile-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    flinch_profile profile = flinch_default_profile();
    check_ok(flinch_profile_save(&profile, FLINCH_PROFILE_FULL, "real.json", NULL));
    assert_true(chmod("real.json", 0600) == 0 && symlink("real.json", "link.json") == 0);
    profile.tuning.mass = 60;
    check_ok(flinch_profile_save(&profile, FLINCH_PROFILE_SPARSE, "link.json", NULL));
    check_status(flinch_profile_save(&profile, FLINCH_PROFILE_FULL, "gone/a.json", NULL),
                 FLINCH_CANNOT_WRITE);

    flinch_error error;
    profile.tuning.mass = NAN;
    check_status(flinch_profile_save(&profile, FLINCH_PROFILE_SPARSE, "link.json", &error),
                 FLINCH_BAD_ARGUMENT);
    check_mentions(error.message, "mass");
    profile.tuning.mass = -1;
    check_status(flinch_profile_save(&profile, FLINCH_PROFILE_SPARSE, "link.json", NULL),
                 FLINCH_OUT_OF_RANGE);
    profile = flinch_default_profile();
    profile.slots = (flinch_slot_def[]){{.name = "a"}, {.name = "a"}};
    profile.slot_count = 2;
    check_status(flinch_profile_save(&profile, FLINCH_PROFILE_SPARSE, "link.json", &error),
                 FLINCH_BAD_ARGUMENT);
    check_mentions(error.message, "slots.a: is given twice");

    flinch_profile *kept = load("real.json");
    struct stat about;
    assert_true(kept->tuning.mass == 60 && stat("real.json", &about) == 0 && (about.st_mode & 0777) == 0600);
    flinch_profile_destroy(kept);
    assert_true(remove("real.json") == 0 && remove("link.json") == 0 && chdir("..") == 0 &&
                rmdir(folder) == 0);
}

TEST(the_schema_file_is_the_readers) {
    char *text;
    check_ok(flinch_profile_schema(&text, NULL));
    if (!same_json(text, SCHEMA)) {
        FILE *fresh = fopen("profile.schema.json", "wb");
        assert_true(fresh && fputs(text, fresh) >= 0 && fclose(fresh) == 0);
        fail_msg("%s is out of date; the new one is profile.schema.json in the working directory", SCHEMA);
    }
    flinch_profile_text_free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_is_read),
        cmocka_unit_test(a_sparse_profile_is_written_as_it_was_read),
        cmocka_unit_test(a_derived_profile_used_unedited_changes_nothing),
        cmocka_unit_test(a_byte_order_mark_and_crlf_are_read),
        cmocka_unit_test(bad_input_names_the_file_the_key_and_the_cause),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
        cmocka_unit_test(saving_keeps_links_and_modes_and_a_refusal_keeps_the_file),
        cmocka_unit_test(the_schema_file_is_the_readers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
