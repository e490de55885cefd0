/* Writes each fuzz target's first inputs into the folder of its name, under the working directory. */
#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "io/capture.h"
#include "io/person.h"
#include "mannequin/mannequin.h"

static void write_seed(const char *target, const char *name, const void *bytes, size_t size) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", target, name);
    write_file(path, bytes, size);
}

static void write_gltf_seeds(void) {
    for (int32_t i = 0; i < sample_variant_count; i++) {
        sample file = sample_named(sample_variants[i].name);
        char seed[8192 + sizeof file.data] = {0};
        size_t length = json_dumpb(file.root, seed, 8191, JSON_COMPACT | JSON_REAL_PRECISION(6)) + 1;
        memcpy(seed + length, file.data, file.size);
        write_seed("gltf", sample_variants[i].name, seed, length + file.size);
        json_decref(file.root);
    }
    person who = person_plain();
    who.joints[person_find(&who, "upper_arm.L")].parent = FLINCH_NONE;
    person_add(&who, "shin.LD", person_add(&who, "thigh.LD", 0, person_find(&who, "thigh.L")),
               person_find(&who, "shin.L"));
    sample file = person_sample(&who);
    sample_set(&file, "nodes/3/rotation", "[0.6,0,0,0.8]");
    sample_set(&file, "nodes/20/rotation", "[0.7071,0,0,0.7071]");
    sample_key(&file, "bow", 1, "rotation", (float[]){0, 0, 0, 1}, (float[]){0.6f, 0, 0, 0.8f});
    flinch_file untidy = sample_glb(&file);
    write_seed("gltf", "untidy_person", untidy.bytes, untidy.size);
    free((void *)untidy.bytes);
    file = sample_limb();
    flinch_file glb = sample_glb(&file);
    write_seed("gltf", "whole", glb.bytes, glb.size);
    free((void *)glb.bytes);
}

static void write_profile_seed(const char *name, const flinch_profile *profile,
                               flinch_profile_detail detail) {
    char *text = NULL;
    check_ok(flinch_profile_text(profile, detail, &text, NULL));
    json_t *tree = json_loads(text, 0, NULL);
    char *compact = json_dumps(tree, JSON_COMPACT | JSON_REAL_PRECISION(4));
    write_seed("profile", name, compact, strlen(compact));
    free(compact);
    json_decref(tree);
    flinch_profile_text_free(text);
}

static void write_profile_seeds(const flinch_rig *rig) {
    flinch_profile *every_key = NULL, brief = *flinch_rig_profile(rig);
    check_ok(flinch_profile_load(&(flinch_file){.path = FLINCH_SOURCE_DIR "/tests/io/profile_version_1.json"},
                                 NULL, &every_key, NULL));
    write_profile_seed("every_key", every_key, FLINCH_PROFILE_SPARSE);
    flinch_profile_destroy(every_key);
    write_profile_seed("derived", &brief, FLINCH_PROFILE_SPARSE);
    brief.role_count = brief.body_count = 2;
    brief.region_count = brief.montage_count = brief.reaction_count = 1;
    write_profile_seed("brief", &brief, FLINCH_PROFILE_FULL);
}

static void write_scene_seed(const char *name, json_t *scene) {
    char *text = json_dumps(scene, JSON_COMPACT | JSON_REAL_PRECISION(4));
    write_seed("scene", name, text, strlen(text));
    free(text);
    json_decref(scene);
}

/* The format's fixture: each action alone on a limb that has the names it uses, and then the whole. */
static void write_scene_seeds(void) {
    json_t *whole = json_load_file(FLINCH_SOURCE_DIR "/tests/app/scene_version_1.json", 0, NULL);
    json_t *actions = json_object_get(whole, "actions");
    json_array_remove(json_object_get(whole, "characters"), 1);
    json_array_remove(actions, json_array_size(actions) - 1);
    json_t *added = json_load_file(FLINCH_SOURCE_DIR "/tests/app/scene_additions.json", 0, NULL);
    json_array_extend(actions, json_object_get(added, "actions"));
    for (size_t i = 0; i < 3; i++) /* those that name no file */
        json_array_append(json_object_get(whole, "obstacles"),
                          json_array_get(json_object_get(added, "obstacles"), i));
    json_decref(added);
    json_t *limb =
        json_pack("[{ss si s{s{ss} s{s{s[s]}} s{s{s[{ss}] s[{ss}{ss sf}]}}}}]", "name", "a", "scale", 1,
                  "profile", "roles", "chest", "lower", "regions", "belly", "joints", "upper", "montages",
                  "combo", "segments", "clip", "bend", "sections", "name", "a", "name", "b", "start", 0.9);
    for (size_t i = 0; i < json_array_size(actions); i++) {
        json_t *action = json_deep_copy(json_array_get(actions, i));
        if (json_object_get(action, "clip"))
            json_object_set_new(action, "clip", json_string("bend"));
        char name[32];
        (void)snprintf(name, sizeof name, "action%zu", i);
        write_scene_seed(name, json_pack("{si sO s[Oo]}", "duration", 3, "characters", limb, "actions",
                                         json_array_get(actions, 0), action));
    }
    write_scene_seed("obstacles",
                     json_pack("{si si sf sO s[{ss s[s] si s[iii]}]}", "version", 1, "duration", 1, "step",
                               0.1, "obstacles", json_object_get(whole, "obstacles"), "characters", "model",
                               "m", "clips_from", "c", "clip", 0, "position", 0, 1, 0));
    write_scene_seed("whole", whole);
    json_decref(limb);
}

int main(void) {
    flinch_model *model = NULL;
    flinch_rig *rig = NULL;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_rig_def def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&def, &rig, NULL));
    write_gltf_seeds();
    write_seed("bvh", "wave", sample_capture, sizeof sample_capture - 1);
    write_scene_seeds();
    write_profile_seeds(rig);
    check_ok(flinch_rig_destroy(rig));
    flinch_mannequin_destroy(model);
    return 0;
}
