/* Cooks a character. */
#include "cook/file.h"
#include "cook/table.h"

static coder walk(const flinch_model *model, bool with_derived, unsigned char *out) {
    coder self = {.with_derived = with_derived, .at = sizeof(cooked_header), .size = FLINCH_MAX_COOKED_BYTES};
    self.out = out;
    self.model = (flinch_model *)model;
    flinch_cook_struct(&self, &TABLE_OF(model), self.model);
    return self;
}

flinch_status flinch_cooked_write(const flinch_model *model, bool with_derived,
                                  const flinch_allocator *allocator, void **bytes, size_t *size,
                                  flinch_error *error) {
    coder measured = walk(model, with_derived, NULL);
    if (!is_sound(&measured))
        return FAIL(error,
                    FLINCH_BAD_ASSET,
                    "the model cannot be cooked, or is over the limit of 1 GiB: %s",
                    measured.error.message);
    *size = (measured.at + COOKED_UNIT - 1) / COOKED_UNIT * COOKED_UNIT;
    *bytes = memory_new(allocator, 1, *size);
    if (!*bytes)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a cooked file");
    (void)walk(model, with_derived, *bytes);
    cooked_header header = {.version = FLINCH_COOKED_VERSION,
                            .size = (uint32_t)*size,
                            .checksum = flinch_cooked_checksum(*bytes, *size)};
    memcpy(header.magic, COOKED_MAGIC, sizeof header.magic);
    memcpy(*bytes, &header, sizeof header);
    return FLINCH_OK;
}

/* A game may have filled the model in itself. What would not load is refused now, not on a player's machine.
 */
static flinch_status check_loads(const void *bytes, size_t size, const flinch_allocator *allocator,
                                 flinch_error *error) {
    flinch_cooked_def def = flinch_default_cooked_def(bytes, size);
    def.allocator = *allocator;
    flinch_model *loaded = NULL;
    flinch_error cause;
    flinch_status status = flinch_cooked_load(&def, &loaded, &cause);
    flinch_cooked_destroy(loaded);
    if (status == FLINCH_OK)
        return status;
    return FAIL(error,
                status == FLINCH_BAD_FILE ? FLINCH_BAD_ASSET : status,
                "the model cannot be cooked, since it would not load: %s",
                cause.message);
}

flinch_status flinch_cook(const flinch_rig_def *def, flinch_cook_output *output, void *user,
                          flinch_error *error) {
    if (!output)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_cook needs a function for its output");
    flinch_rig *rig;
    TRY(flinch_rig_create(def, &rig, error));
    assert(def); /* the defaults have no model */
    flinch_model whole = *def->model;
    whole.profile = def->profile ? def->profile : whole.profile;
    whole.rig = rig;
    void *bytes = NULL;
    size_t size;
    flinch_status status = flinch_cooked_write(&whole, false, &def->allocator, &bytes, &size, error);
    assert_ok(flinch_rig_destroy(rig));
    if (status == FLINCH_OK)
        status = check_loads(bytes, size, &def->allocator, error);
    if (status == FLINCH_OK && !output(user, bytes, size))
        status = FAIL(error, FLINCH_CANNOT_WRITE, "the cooked file could not be written");
    memory_free(&def->allocator, bytes);
    return status;
}
