/* Rollback state as bytes. It ends in a checksum, so that damaged state is refused before any of it is used.
 */
#ifndef FLINCH_PHYSICS_SAVED_H
#define FLINCH_PHYSICS_SAVED_H

#include "flinch/base.h"

#include <string.h>

typedef struct saved_writer {
    unsigned char *bytes;
    size_t capacity, size; /* size goes on counting past the capacity */
} saved_writer;

typedef struct saved_reader {
    const unsigned char *bytes;
    size_t left;
    bool failed;
} saved_reader;

/* `kind` tells one back end's state from another's. */
static inline uint64_t saved_checksum(const unsigned char *bytes, size_t size, uint64_t kind) {
    uint64_t sum = kind ^ size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < 8 ? size - at : 8);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
        sum ^= sum >> 32;
    }
    return sum;
}

static inline void saved_write(saved_writer *writer, const void *data, size_t size) {
    if (writer->bytes && size && writer->size + size <= writer->capacity)
        memcpy(writer->bytes + writer->size, data, size);
    writer->size += size;
}

/* Returns the whole size. */
static inline size_t saved_finish(saved_writer *writer, uint64_t kind) {
    bool fits = writer->bytes && writer->size <= writer->capacity;
    uint64_t sum = fits ? saved_checksum(writer->bytes, writer->size, kind) : 0;
    saved_write(writer, &sum, sizeof sum);
    return writer->size;
}

static inline saved_reader saved_open(const void *state, size_t size, uint64_t kind) {
    saved_reader reader = {(const unsigned char *)state, 0, true};
    uint64_t sum = 0;
    if (state && size >= sizeof sum) {
        memcpy(&sum, reader.bytes + size - sizeof sum, sizeof sum);
        reader.left = size - sizeof sum;
        reader.failed = sum != saved_checksum(reader.bytes, reader.left, kind);
    }
    return reader;
}

/* Gives zeros once the reader has failed. */
static inline void saved_read(saved_reader *reader, void *data, size_t size) {
    reader->failed |= size > reader->left;
    if (reader->failed) {
        memset(data, 0, size);
        return;
    }
    memcpy(data, reader->bytes, size);
    reader->bytes += size;
    reader->left -= size;
}

#endif
