/* Writes each fuzz target's first inputs into the folder of its name, under the working directory. */
#include "io/sample.h"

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

int main(void) {
    write_gltf_seeds();
    return 0;
}
