/* The cooked reader, behind a checksum that is made right. A character is too large to be an input, so the
 * input is a list of edits to the fixture. What is accepted must play, stay finite, and cook again. */
#include "cook/file.h"
#include "core/cooked.h"
#include "flinch/ode.h"

/* Three bytes of offset, one that chooses the edit, and four of value. */
#define EDIT_SIZE 8

#define require(holds) ((holds) ? (void)0 : ((void)fprintf(stderr, "%s\n", #holds), abort()))

static void edit(cooked_file *file, const uint8_t *how) {
    size_t at = (how[0] | (size_t)how[1] << 8 | (size_t)how[2] << 16) % (file->size - 4);
    if (how[3] == 0xff)
        file->size = at / COOKED_UNIT * COOKED_UNIT + COOKED_UNIT;
    else if (how[3] % 4 == 0)
        file->bytes[at] ^= how[4];
    else
        memcpy(file->bytes + at, how + 4, (size_t)1 << (how[3] % 4 - 1));
}

static void use(const flinch_model *model, bool with_engine) {
    flinch_physics physics = {0};
#ifdef FLINCH_HAS_ODE
    flinch_engine_def engine = flinch_default_engine_def();
    require(!with_engine || flinch_ode_create(&engine, &physics, NULL) == FLINCH_OK);
#endif
    flinch_rig_def def = flinch_default_rig_def(model);
    flinch_rig *rig;
    require(flinch_rig_create(&def, &rig, NULL) == FLINCH_OK);
    require(cooked_play(model, rig, with_engine && physics.destroy ? &physics : NULL));
    require(flinch_rig_destroy(rig) == FLINCH_OK);
    if (physics.destroy)
        physics.destroy(physics.context);
    cooked_file again;
    require(flinch_cook(&def, cooked_keep, &again, NULL) == FLINCH_OK);
    free(again.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static cooked_file fixture;
    if (!fixture.bytes)
        fixture = cooked_read(COOKED_FIXTURE);
    cooked_file edited, file;
    require(fixture.bytes && cooked_keep(&edited, fixture.bytes, fixture.size));
    for (size_t i = 0; i + EDIT_SIZE <= size; i += EDIT_SIZE)
        edit(&edited, data + i);
    require(cooked_keep(&file, edited.bytes, edited.size)); /* of the exact size, for the sanitizer */
    free(edited.bytes);
    cooked_seal(file);
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    flinch_model *model = NULL;
    if (flinch_cooked_load(&def, &model, NULL) == FLINCH_OK)
        use(model, size % 2);
    flinch_cooked_destroy(model);
    free(file.bytes);
    return 0;
}
