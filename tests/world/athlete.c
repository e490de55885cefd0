#include "athlete.h"

#include "base/memory.h"
#include "flinch/bake.h"
#include "flinch/io.h"
#include "flinch/profile_file.h"

#define CLIPS FLINCH_SOURCE_DIR "/examples/clips/"

static flinch_model *model;
static flinch_profile *boxer, *runner;

static void release(void) {
    flinch_model_destroy(model);
    flinch_profile_destroy(boxer);
    flinch_profile_destroy(runner);
}

static void load(void) {
    static const flinch_file files[] = {
        {CLIPS "walk.bvh"}, {CLIPS "run.bvh"}, {CLIPS "jab.bvh"}, {CLIPS "cross.bvh"}, {CLIPS "hook.bvh"}};
    flinch_model plain = {.skeleton = flinch_rig_data(plain_rig())->skeleton,
                          .mesh = flinch_rig_data(plain_rig())->mesh};
    flinch_bake_def still = flinch_default_bake_def(&plain);
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_bake *bake = NULL;
    def.clip_files = files;
    def.clip_file_count = COUNT_OF(files);
    check_ok(flinch_bake_create(&still, &bake, NULL));
    check_ok(flinch_bake_glb(bake, &def.file.bytes, &def.file.size, NULL));
    check_ok(flinch_model_load(&def, &model, NULL));
    flinch_bake_destroy(bake);
    check_ok(flinch_profile_load(&(flinch_file){CLIPS "boxer.profile.json"}, NULL, &boxer, NULL));
    check_ok(flinch_profile_load(&(flinch_file){CLIPS "runner.profile.json"}, NULL, &runner, NULL));
    assert_int_equal(atexit(release), 0);
}

stage_def with_athlete(stage_def def) {
    static flinch_profile both;
    if (!model)
        load();
    both = *boxer;
    both.clip_settings = runner->clip_settings;
    both.clip_settings_count = runner->clip_settings_count;
    def.model = model;
    def.profile = &both;
    return def;
}

flinch_base_def base_of(const stage *on, const char *clip, const char *second, float weight) {
    flinch_base_def def = flinch_default_base_def(flinch_rig_find_clip(on->rig, clip));
    def.second_clip = second ? flinch_rig_find_clip(on->rig, second) : FLINCH_NONE;
    def.second_weight = weight;
    return def;
}
