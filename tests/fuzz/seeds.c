/* Writes each fuzz target's first inputs into the folder of its name, under the working directory. */
#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "io/sample.h"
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
    sample file = sample_limb();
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

int main(void) {
    flinch_model *model = NULL;
    flinch_rig *rig = NULL;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_rig_def def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&def, &rig, NULL));
    write_gltf_seeds();
    write_profile_seeds(rig);
    check_ok(flinch_rig_destroy(rig));
    flinch_mannequin_destroy(model);
    return 0;
}
