/* The bytes of a cooked file. They are little-endian, as the machine is. */
#include "cook/coder.h"

#define CHUNK_SIZE ((size_t)32 << 10)

bool flinch_cook_require(coder *self, bool holds, const char *what) {
    if (!holds && is_sound(self))
        error_write(&self->error, FLINCH_BAD_FILE, "bad %s", what);
    return holds && is_sound(self);
}

bool flinch_cook_accept(coder *self, flinch_status status) {
    if (status != FLINCH_OK)
        self->error.status = status == FLINCH_OUT_OF_MEMORY ? status : FLINCH_BAD_FILE;
    return is_sound(self);
}

/* A character is hundreds of small structs, so they share the arena's blocks. */
void *flinch_cook_new(coder *self, size_t count, size_t item_size) {
    if (!is_sound(self))
        return NULL;
    void *made;
    if (count > CHUNK_SIZE / 4 / item_size) {
        made = arena_new(self->memory, count, item_size);
    } else {
        size_t size = (count * item_size + 15) / 16 * 16;
        if (size >= self->spare_size) {
            self->spare = arena_new(self->memory, 1, CHUNK_SIZE);
            self->spare_size = CHUNK_SIZE;
        }
        made = self->spare;
        self->spare = made ? self->spare + size : NULL;
        self->spare_size -= size;
    }
    return flinch_cook_accept(self, made ? FLINCH_OK : FLINCH_OUT_OF_MEMORY) ? made : NULL;
}

/* Moves past `size` bytes, and gives where they start. */
static bool pass(coder *self, uint64_t size, size_t *start) {
    if (!flinch_cook_require(self, size <= self->size - self->at, "size: its contents run past its end"))
        return false;
    *start = self->at;
    self->at += (size_t)size;
    return true;
}

void flinch_cook_bytes(coder *self, void *bytes, size_t size) {
    size_t start;
    if (!pass(self, size, &start))
        return;
    if (self->reading)
        memcpy(bytes, self->in + start, size);
    else if (self->out)
        memcpy(self->out + start, bytes, size);
}

const void *flinch_cook_block(coder *self, const void *items, uint64_t count, size_t item_size) {
    size_t alignment = item_size == 1 ? 1 : item_size % 32 ? 8 : 32, start;
    if (!flinch_cook_require(self, count <= self->size && (self->reading || items || !count), "list") ||
        !pass(self, (alignment - self->at % alignment) % alignment, &start) ||
        !pass(self, count * item_size, &start))
        return NULL;
    if (self->reading)
        return self->in + start;
    if (self->out && count)
        memcpy(self->out + start, items, (size_t)count * item_size);
    return items;
}

/* Its size with the final zero, which is 0 for NULL, and then its bytes. */
void flinch_cook_text(coder *self, const char **text) {
    uint32_t size = self->reading || !*text ? 0 : (uint32_t)strlen(*text) + 1;
    flinch_cook_bytes(self, &size, sizeof size);
    const char *stored = size ? flinch_cook_block(self, *text, size, 1) : NULL;
    if (self->reading && stored && flinch_cook_require(self, !stored[size - 1], "text"))
        *text = stored;
}
