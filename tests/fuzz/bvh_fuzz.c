/* The BVH reader, and retargeting from what it read and onto it. */
#include "flinch/io.h"
#include "io/capture.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 9 || memcmp(data, "HIERARCHY", 9) != 0)
        return 0;
    const flinch_file files[] = {{.bytes = data, .size = size},
                                 {.bytes = sample_capture, .size = sizeof sample_capture - 1}};
    for (int i = 0; i < 2; i++) {
        flinch_load_def def = flinch_default_load_def(NULL);
        def.file = files[i];
        def.clip_files = &files[1 - i];
        def.clip_file_count = 1;
        flinch_model *model = NULL;
        flinch_error error = {0};
        if (flinch_model_load(&def, &model, &error) != FLINCH_OK && !strchr(error.message, ':'))
            abort();
        flinch_model_destroy(model);
    }
    return 0;
}
