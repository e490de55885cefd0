/* Prints a hash of all that each cooked character shows in a fight, on the scalar kernels and on the
 * processor's own. Given the same files, every platform prints the same scalar lines. replay FILE.flinch...
 */
#include "core/cooked.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool print_hash(cooked_file file, flinch_simd simd) {
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    def.simd = simd;
    flinch_model *model;
    flinch_error error;
    if (flinch_cooked_load(&def, &model, &error) != FLINCH_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return false;
    }
    uint64_t hash = cooked_play(model, model->rig, NULL);
    printf("%s %016" PRIx64 "\n", simd == FLINCH_SIMD_SCALAR ? "scalar" : flinch_simd_name(), hash);
    flinch_cooked_destroy(model);
    return hash != 0;
}

int main(int argc, char **argv) {
    bool played = argc > 1;
    for (int i = 1; played && i < argc; i++) {
        cooked_file file = cooked_read(argv[i]);
        played = print_hash(file, FLINCH_SIMD_SCALAR) && print_hash(file, FLINCH_SIMD_AUTO);
        free(file.bytes);
    }
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
