/* Loads a cooked character. */
#include "cook/file.h"
#include "cook/table.h"
#include "rigging/rig.h"

#define LEAST_ALIGNMENT 8

typedef struct cooked_model {
    flinch_model model;
    arena memory; /* holds this too */
} cooked_model;

flinch_cooked_def flinch_default_cooked_def(const void *bytes, size_t size) {
    return (flinch_cooked_def){.bytes = bytes, .size = size};
}

/* The last byte is left out, so that a file whose line ends were changed is still known for what it is. */
bool flinch_is_cooked(const void *bytes, size_t size) {
    size_t known = strlen(COOKED_MAGIC) - 1;
    return bytes && size >= known && memcmp(bytes, COOKED_MAGIC, known) == 0;
}

static bool is_little_endian(void) {
    return *(const unsigned char *)&(const uint16_t){1};
}

static flinch_status read_header(const flinch_cooked_def *def, cooked_header *header, flinch_error *error) {
    if (!flinch_is_cooked(def->bytes, def->size))
        return FAIL(error, FLINCH_BAD_FILE, "it is not a cooked file: make one with `flinch cook`");
    if (!is_little_endian())
        return FAIL(error, FLINCH_UNSUPPORTED, "a cooked file needs a little-endian processor");
    if (def->size < sizeof *header)
        return FAIL(error, FLINCH_BAD_FILE, "the cooked file is cut short, inside its header");
    memcpy(header, def->bytes, sizeof *header);
    if (memcmp(header->magic, COOKED_MAGIC, sizeof header->magic) != 0)
        return FAIL(error, FLINCH_BAD_FILE, "the cooked file was copied as text, which changed its bytes");
    if (header->version > FLINCH_COOKED_VERSION)
        return FAIL(error,
                    FLINCH_UNSUPPORTED,
                    "the cooked file is of version %lu, and this Flinch reads up to %d: cook it again",
                    (unsigned long)header->version,
                    FLINCH_COOKED_VERSION);
    if (!header->version || header->zero || !header->size || header->size % COOKED_UNIT ||
        header->size > FLINCH_MAX_COOKED_BYTES)
        return FAIL(error, FLINCH_BAD_FILE, "the cooked file is damaged: bad header");
    if (header->size != def->size)
        return FAIL(error,
                    FLINCH_BAD_FILE,
                    "the cooked file is %s: it has %llu bytes, and should have %lu",
                    def->size < header->size ? "cut short" : "too long",
                    (unsigned long long)def->size,
                    (unsigned long)header->size);
    return FLINCH_OK;
}

static void read_model(coder *self, const flinch_cooked_def *def, uint64_t checksum) {
    bool copies = def->copy || (uintptr_t)def->bytes % LEAST_ALIGNMENT;
    self->in = copies ? arena_copy(self->memory, def->bytes, 1, def->size) : def->bytes;
    if (!self->in) {
        flinch_cook_accept(self, FLINCH_OUT_OF_MEMORY);
        return;
    }
    flinch_cook_require(self, flinch_cooked_checksum(self->in, self->size) == checksum, "checksum");
    flinch_cook_struct(self, &TABLE_OF(model), self->model);
    flinch_cook_require(self, self->size - self->at < COOKED_UNIT, "size: its contents end early");
}

flinch_status flinch_cooked_load(const flinch_cooked_def *def, flinch_model **model, flinch_error *error) {
    if (!def || !def->bytes || !model)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_cooked_load needs bytes, and a place for the model");
    cooked_header header;
    TRY(read_header(def, &header, error));
    arena memory = {.allocator = def->allocator};
    cooked_model *made = ARENA_NEW(&memory, cooked_model, 1);
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a cooked model");
    made->memory = memory;
    coder self = {.reading = true,
                  .at = sizeof header,
                  .size = def->size,
                  .memory = &made->memory,
                  .simd = def->simd,
                  .model = &made->model};
    read_model(&self, def, header.checksum);
    if (is_sound(&self)) {
        *model = &made->model;
        return FLINCH_OK;
    }
    flinch_cooked_destroy(&made->model);
    if (self.error.status == FLINCH_OUT_OF_MEMORY)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a cooked model");
    return FAIL(error, FLINCH_BAD_FILE, "the cooked file is damaged: %s", self.error.message);
}

/* The structs of the rig and the mesh lie in the model's memory, and those of the clips own none. */
void flinch_cooked_destroy(flinch_model *model) {
    if (!model)
        return;
    flinch_rig *rig = (flinch_rig *)model->rig;
    if (rig && rig->users)
        assert_ok(flinch_rig_destroy(rig));
    flinch_mesh_destroy((flinch_mesh *)model->mesh);
    flinch_skeleton_destroy((flinch_skeleton *)model->skeleton);
    flinch_skeleton_destroy((flinch_skeleton *)model->saved_skeleton);
    arena_free(((cooked_model *)model)->memory);
}
