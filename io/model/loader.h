/* The state of one load: its first failure, its scratch memory and how much more it may unpack. */
#ifndef FLINCH_IO_LOADER_H
#define FLINCH_IO_LOADER_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/io.h"

typedef struct bytes {
    const uint8_t *data;
    size_t size;
} bytes;

typedef struct loader {
    const flinch_load_def *def;
    const char *path; /* of the file being read, or NULL */
    arena scratch;
    uint64_t bytes_read, bytes_unpacked;
    flinch_error error;
} loader;

static inline bool failed(const loader *load) {
    return load->error.status != FLINCH_OK;
}

/* Gives false. Only the first failure is kept, so several steps can share one check of `failed`. */
#define REFUSE(load, status, ...)                                                                            \
    (error_write(failed(load) ? NULL : &(load)->error, status, __VA_ARGS__), false)
#define DAMAGED(load, ...) REFUSE(load, FLINCH_BAD_FILE, __VA_ARGS__)

static inline bool out_of_memory(loader *load) {
    return REFUSE(load, FLINCH_OUT_OF_MEMORY, "out of memory");
}

/* Accounts for work or memory that a file asks for, so that a small file cannot ask for much. */
bool flinch_io_spend(loader *load, uint64_t size);

/* Scratch memory, accounted for. NULL once anything has failed. */
void *flinch_io_take(loader *load, uint64_t count, size_t item_size, bool zeroed);
#define TAKE(load, type, count) ((type *)flinch_io_take(load, (uint64_t)(count), sizeof(type), true))
/* Not zeroed, for what is large and will be written before it is read. */
#define TAKE_UNSET(load, type, count) ((type *)flinch_io_take(load, (uint64_t)(count), sizeof(type), false))

/* These give scratch memory. */
bool flinch_io_read_file(loader *load, const flinch_file *file, bytes *content);
bool flinch_io_read_uri(loader *load, const char *uri, bytes *content);
bool flinch_io_read_relative(loader *load, const char *path, bytes *content);

/* A character is whole without its textures, so one whose file is not there is passed over. */
static inline void forgive_missing_file(loader *load) {
    if (load->error.status == FLINCH_CANNOT_READ)
        load->error.status = FLINCH_OK;
}

static inline const char *last_name(const char *path) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

static inline bool starts_with(bytes content, const char *text) {
    return content.size >= strlen(text) && memcmp(content.data, text, strlen(text)) == 0;
}

static inline bytes bytes_after(bytes content, size_t skipped) {
    return (bytes){content.data + skipped, content.size - skipped};
}

static inline bool is_png_or_jpeg(bytes content) {
    return starts_with(content, "\x89PNG") || starts_with(content, "\xff\xd8\xff");
}

#endif
