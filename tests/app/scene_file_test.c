/* Reading and writing scenes. */
#include "app/stage.h"
#include "base/memory.h"
#include "scene/fields.h"

#include <unistd.h>

#define FIXTURE FLINCH_SOURCE_DIR "/tests/app/scene_version_1.json"
#define ADDITIONS                                                                                            \
    FLINCH_SOURCE_DIR "/tests/app/scene_additions.json" /* what the fixture's release lacked                 \
                                                         */
#define ACTING "{'duration': 1, " FIGURE "}], 'actions': [{'at': 0, "

static scene *load(const char *path) {
    write_json("heavy.json", "{'mass': 140}");
    char *text = read_file(FLINCH_SOURCE_DIR "/tests/app/ramp.gltf", NULL);
    write_file("ramp.gltf", text, strlen(text));
    free(text);
    text = read_file(path, NULL);
    scene *loaded = NULL;
    flinch_error error;
    check(scene_parse(text, strlen(text), "fixture.json", &loaded, &error) == FLINCH_OK, "%s", error.message);
    free(text);
    return loaded;
}

static const scene_action *first_action(const scene *played, scene_verb verb) {
    const scene_action *action = played->actions, *end = action + played->action_count;
    while (action < end && action->verb != verb)
        action++;
    check(action < end, "the fixture has no %s", scene_verb_name(verb));
    return action;
}

TEST(version_1_reads_as_it_always_did) {
    scene *played = load(FIXTURE);
    assert_true(played->duration == 4.5 && played->step == 0.02 && !played->ground &&
                played->floor_limit == -50);
    check_at(quat_rotate(played->obstacles[1].rotation, v3(0, 0, 1)), 1, 0, 0);
    const scene_character *a = &played->characters[0], *b = &played->characters[1];
    assert_true(a->position.z == 0.1 + 0.2 && a->heading == 30 && a->scale.y == 1.1f);
    assert_int_equal(a->clip, flinch_rig_find_clip(a->rig, "flinch_walk"));
    assert_string_equal(b->name, "적 \"2\"");
    assert_true(b->scale.x == -1 && b->clip == FLINCH_NONE && b->model->clip_count == 1);
    check_near(flinch_rig_data(b->rig)->mass, 140, 1e-3);
    assert_true(played->actions[0].verb == SCENE_KILL && played->actions[0].character == 1);
    assert_true(first_action(played, SCENE_RESUME) + 1 == first_action(played, SCENE_RATE));
    const flinch_dent_signal *signal = &first_action(played, SCENE_DENT)->as.dent.signal;
    assert_true(signal->magnitude == 0.8f && signal->priority == 2 && signal->response.release == 0.3f);
    const flinch_hit_def *hit = &first_action(played, SCENE_HIT)->as.hit;
    assert_true(hit->impulse == 30 && hit->max_tier == FLINCH_TIER_STAGGER && !hit->dent &&
                hit->point.y == 1.4);
    const flinch_ragdoll_def *limp = &first_action(played, SCENE_RAGDOLL)->as.ragdoll;
    assert_true(limp->weight == 0.7f && limp->drive.strength == 0.5f && !limp->bodies.include_self);
    scene_destroy(played);
}

TEST(every_action_plays_with_none_refused) {
    scene *scenes[] = {load(FIXTURE), load(ADDITIONS)};
    bool seen[SCENE_VERB_COUNT] = {0};
    for (int32_t i = 0; i < 2; i++) {
        for (int32_t k = 0; k < scenes[i]->action_count; k++)
            seen[scenes[i]->actions[k].verb] = true;
        json_t *events = play_scene(scenes[i]);
        check(count_events(events, "refused") == 0, "%s",
              text_in(nth_event(events, "refused", 0), "message"));
        assert_int_equal(count_events(events, "hit"), i == 0 ? 2 : 1);
        json_decref(events);
        scene_destroy(scenes[i]);
    }
    for (scene_verb verb = 0; verb < SCENE_VERB_COUNT; verb++)
        check(seen[verb], "no scene has a %s", scene_verb_name(verb));
}

static void check_copy(const char *path, const char *mention) {
    scene *played = load(path), *again = NULL;
    check_ok(scene_write(played, "below/copy.json", NULL));
    char *text = read_file("below/copy.json", NULL);
    check_mentions(text, "\"model\": \"../figure.glb\"");
    check_mentions(text, mention);
    check_ok(scene_load("below/copy.json", &again, NULL));
    json_t *first = play_scene(played), *second = play_scene(again);
    assert_true(json_equal(first, second));
    json_decref(first);
    json_decref(second);
    free(text);
    scene_destroy(again);
    scene_destroy(played);
}

TEST(a_scene_written_to_another_folder_plays_the_same) {
    assert_int_equal(mkdir("below", 0700), 0);
    check_copy(FIXTURE, "\"scale\": 1.1,");
    check_copy(ADDITIONS, "\"mesh\": \"../ramp.gltf\"");
}

TEST(what_is_left_out_has_its_default) {
    scene *played = scene_of(ACTING "'do': 'ragdoll'}]}");
    const flinch_ragdoll_def *limp = &played->actions[0].as.ragdoll;
    assert_true(played->step == 1.0 / 60 && played->ground && played->characters[0].clip == SCENE_IDLE);
    assert_true(limp->bodies.include_self && limp->weight == 1 && limp->speed == 5 &&
                limp->drive.strength == 0);
    scene_destroy(played);
}

TEST(characters_share_a_model_and_a_rig_where_they_can) {
    scene *played = scene_of("{'duration': 1, " FIGURE
                             "}, {'model': 'figure.glb'}, {'model': 'figure.glb', 'profile': {'mass': 9}}]}");
    const scene_character *cast = played->characters;
    assert_true(cast[1].rig == cast[0].rig && cast[2].rig != cast[0].rig && cast[2].model == cast[0].model);
    assert_string_equal(cast[2].name, "character3");
    scene_destroy(played);
}

TEST(a_file_from_windows_reads_the_same) {
    assert_true(mkdir("models", 0700) == 0 && link("figure.glb", "models/hero.glb") == 0);
    scene *played = scene_of("\xef\xbb\xbf{\r\n\t'version': 1.0,\r\n\t'duration': 2E0,\r\n\t'characters': "
                             "[{'model': 'models\\\\hero.glb'}]\r\n}\r\n");
    assert_true(played->duration == 2);
    assert_string_equal(played->characters[0].model_path, "models/hero.glb");
    scene_destroy(played);
}

TEST(a_direction_may_have_any_length) {
    scene *played = scene_of(
        ACTING "'do': 'hit', 'joint': 'head', 'impulse': 1, 'direction': [0, 0, -1e-200]},"
               "{'at': 0, 'do': 'hit', 'joint': 'head', 'impulse': 1, 'direction': [1e200, 0, 0]}]}");
    check_at(played->actions[0].as.hit.direction, 0, 0, -1);
    check_at(played->actions[1].as.hit.direction, 1, 0, 0);
    scene_destroy(played);
}

static void check_refused(const char *path, const char *words) {
    scene *loaded = NULL;
    flinch_error error;
    check(scene_load(path, &loaded, &error) != FLINCH_OK && !loaded, "accepted, and not: %s", words);
    check(strstr(error.message, path) == error.message, "the file is not named: %s", error.message);
    check_mentions(error.message, words);
}

TEST(a_mistake_is_refused_with_its_key_and_its_cause) {
    static const char *const cases[][2] = {
        {"", "it is empty"},
        {"{'a': [1,\n]}", "remove the comma before it"},
        {"// a duel\n{}", "JSON has no comments"},
        {"{'a': 'models\\hero.glb'}", "in a path, write /"},
        {"{'a': 'Zo\xeb'}", "save the file as UTF-8"},
        {"[]", "must be an object, not a list"},
        {"{\n'duration': 1,\n}", "line 3, column 1"},
        {"{'duration': 1, 'duration': 2}", "duplicate"},
        {"\xff\xfe{", "UTF-16"},
        {"glTF", "a model, not a scene"},
        {"{'asset': {}}", "a model, not a scene"},
        {"{'version': 2, 'novelty': 1}", "version: is 2, and this Flinch reads up to version 1"},
        {"{" FIGURE "}]}", "duration: is missing"},
        {"{'duration': '1'}", "duration: must be a number, not a string"},
        {"{'duration': 1e30}", "duration: is 1e+30, and must be from 0 to 604800"},
        {"{'duration': 1, 'step': 0}", "step: is 0"},
        {"{'duration': 9999, 'step': 1e-5, " FIGURE "}]}", "over the limit of 100000000 frames"},
        {"{'duration': 1, 'actoins': []}", "unknown key \"actoins\"; the nearest is \"actions\""},
        {"{'duration': 1, 'characters': []}", "characters: a scene needs at least one"},
        {"{'duration': 1, 'characters': {}}", "characters: must be a list"},
        {"{'duration': 1, 'characters': [null]}", "characters[0]: must be an object"},
        {"{'duration': 1, 'characters': [{'model': 'gone.glb'}]}", "characters[0]: gone.glb: No such file"},
        {"{'duration': 1, 'characters': [{'model': ''}]}", "characters[0].model: is empty"},
        {"{'duration': 1, " FIGURE "}, {'name': 'a'}]}",
         "characters[1].name: two characters are named \"a\""},
        {"{'duration': 1, " FIGURE ", 'scale': [1, 0, 1]}]}", "characters[0].scale: must be at least"},
        {"{'duration': 1, " FIGURE ", 'position': [1, 2]}]}", "position: must have 3 entries, not 2"},
        {"{'duration': 1, " FIGURE ", 'clip': 'flinch_wlak'}]}", "the nearest is \"flinch_walk\""},
        {"{'duration': 1, " FIGURE ", 'clip': 0}]}", "clip: no clip 0; the model has 0"},
        {"{'duration': 1, " FIGURE ", 'profile': 'gone.json'}]}", "profile: gone.json: No such file"},
        {"{'duration': 1, " FIGURE ", 'profile': {'mas': 1}}]}",
         "characters[0].profile: unknown key \"mas\""},
        {"{'duration': 1, " FIGURE ", 'profile': {'roles': {'head': 'haed'}}}]}", "the nearest is \"head\""},
        {"{'duration': 1, " FIGURE "}], 'obstacles': [{'center': [0, 0, 0], 'size': [1, -1, 1]}]}",
         "obstacles[0].size[1]: is -1"},
        {ACTING "'do': 'hti'}]}", "actions[0].do: unknown value \"hti\"; the nearest is \"hit\""},
        {ACTING "'do': 'kill', 'impulse': 1}]}", "actions[0]: unknown key \"impulse\""},
        {ACTING "'do': 'kill', 'character': 'A'}]}", "character: no character \"A\"; the nearest is \"a\""},
        {ACTING "'do': 'ragdoll', 'below': 'chset'}]}",
         "below: no joint \"chset\"; the nearest is \"chest\""},
        {ACTING "'do': 'hit', 'direction': [1, 0, 0], 'impulse': 1}]}", "needs a \"point\" or a \"joint\""},
        {ACTING "'do': 'kill', 'a\\nb\\u001b': 1}]}", "unknown key \"a b \""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_json("wrong.json", "%s", cases[i][0]);
        check_refused("wrong.json", cases[i][1]);
    }
    check_refused("absent.json", "No such file");
    check_refused(".", "directory");
}

TEST(a_scene_past_a_limit_is_refused_before_a_model_is_read) {
    FILE *file = fopen("crowd.json", "w");
    assert_true(file && fputs("{\"duration\": 1, \"characters\": [{\"model\": \"gone.glb\"}", file) >= 0);
    for (int i = 0; i < SCENE_MAX_CHARACTERS; i++)
        (void)fputs(",{}", file);
    assert_true(fputs("]}", file) >= 0 && fclose(file) == 0);
    check_refused("crowd.json", "characters: has 10001 entries; the limit is 10000");
    assert_int_equal(truncate("crowd.json", SCENE_MAX_BYTES + 1), 0);
    check_refused("crowd.json", "over the limit of 64 MiB");
    static char nested[100000];
    write_file("deep.json", memset(nested, '[', sizeof nested), sizeof nested);
    check_refused("deep.json", "depth");
}

TEST(the_schema_file_is_the_readers) {
    char *made = scene_schema(), *kept = read_file(FLINCH_SOURCE_DIR "/schemas/scene.schema.json", NULL);
    json_t *a = json_loads(made, 0, NULL), *b = json_loads(kept, 0, NULL);
    check(json_equal(a, b), "out of date; run: flinch schema scene > schemas/scene.schema.json");
    json_decref(a);
    json_decref(b);
    free(made);
    free(kept);
}

static void check_documented(const char *page, const char *word) {
    char quoted[64];
    (void)snprintf(quoted, sizeof quoted, "`%s`", word);
    check(strstr(page, quoted), "docs/cli.md lacks %s", quoted);
}

static void check_keys_documented(const char *page, const field *table) {
    for (; table->key; table++)
        check_documented(page, table->key);
}

TEST(the_manual_has_every_key) {
    char *page = read_file(FLINCH_SOURCE_DIR "/docs/cli.md", NULL);
    check_keys_documented(page, scene_fields);
    check_keys_documented(page, obstacle_fields);
    check_keys_documented(page, character_fields);
    check_keys_documented(page, action_fields);
    for (scene_verb verb = 0; verb < SCENE_VERB_COUNT; verb++) {
        check_documented(page, scene_verb_name(verb));
        check_keys_documented(page, verb_fields(verb));
    }
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_reads_as_it_always_did),
        cmocka_unit_test(every_action_plays_with_none_refused),
        cmocka_unit_test(a_scene_written_to_another_folder_plays_the_same),
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(characters_share_a_model_and_a_rig_where_they_can),
        cmocka_unit_test(a_file_from_windows_reads_the_same),
        cmocka_unit_test(a_direction_may_have_any_length),
        cmocka_unit_test(a_mistake_is_refused_with_its_key_and_its_cause),
        cmocka_unit_test(a_scene_past_a_limit_is_refused_before_a_model_is_read),
        cmocka_unit_test(the_schema_file_is_the_readers),
        cmocka_unit_test(the_manual_has_every_key)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
