/* Memory from the game's allocator. Header-only, so that every target can use it. */
#ifndef FLINCH_BASE_MEMORY_H
#define FLINCH_BASE_MEMORY_H

#include "flinch/base.h"

#include <stdlib.h>
#include <string.h>

#define MEMORY_ALIGNMENT ((size_t)64)
#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

static inline size_t memory_align(size_t size) {
    return (size + MEMORY_ALIGNMENT - 1) & ~(MEMORY_ALIGNMENT - 1);
}

/* `count` items on a cache line, or NULL. The first `unset` bytes are left for the caller to write, and the
 * rest are zeroed. */
static inline void *memory_take(const flinch_allocator *allocator, size_t count, size_t item_size,
                                size_t unset) {
    if (item_size && count > (SIZE_MAX - MEMORY_ALIGNMENT) / item_size)
        return NULL;
    size_t size = count && item_size ? memory_align(count * item_size) : MEMORY_ALIGNMENT;
    void *memory = allocator->allocate ? allocator->allocate(allocator->user, size, MEMORY_ALIGNMENT)
#ifdef _WIN32
                                       : _aligned_malloc(size, MEMORY_ALIGNMENT);
#else
                                       : aligned_alloc(MEMORY_ALIGNMENT, size);
#endif
    if (memory)
        memset((char *)memory + unset, 0, size - unset);
    return memory;
}

/* `count` zeroed items on a cache line, or NULL. */
static inline void *memory_new(const flinch_allocator *allocator, size_t count, size_t item_size) {
    return memory_take(allocator, count, item_size, 0);
}

static inline void memory_free(const flinch_allocator *allocator, void *memory) {
    if (!memory)
        return;
    if (!allocator->allocate)
#ifdef _WIN32
        _aligned_free(memory);
#else
        free(memory);
#endif
    else if (allocator->release)
        allocator->release(allocator->user, memory);
}

/* Moves `count` items to a block with room for `capacity`. NULL without memory, and they stay where they are.
 */
static inline void *memory_grow(const flinch_allocator *allocator, void *items, size_t count, size_t capacity,
                                size_t item_size) {
    void *grown = memory_new(allocator, capacity, item_size);
    if (grown && items) {
        memcpy(grown, items, count * item_size);
        memory_free(allocator, items);
    }
    return grown;
}

/* Many allocations with one lifetime. Start it as `{.allocator = ...}`. */
typedef struct arena {
    flinch_allocator allocator;
    void *newest; /* each block starts with a pointer to the one before it */
    bool failed;  /* once true, stays true: several allocations can share one check */
} arena;

static inline void *arena_take(arena *owner, size_t count, size_t item_size, bool zeroed) {
    bool fits = !item_size || count <= (SIZE_MAX - 2 * MEMORY_ALIGNMENT) / item_size;
    size_t size = MEMORY_ALIGNMENT + count * item_size;
    void **block = fits ? (void **)memory_take(&owner->allocator, 1, size, zeroed ? 0 : size) : NULL;
    if (!block) {
        owner->failed = true;
        return NULL;
    }
    *block = owner->newest;
    owner->newest = block;
    return (char *)block + MEMORY_ALIGNMENT;
}

static inline void *arena_new(arena *owner, size_t count, size_t item_size) {
    return arena_take(owner, count, item_size, true);
}

/* A copy of `items`; NULL gives NULL. */
static inline void *arena_copy(arena *owner, const void *items, size_t count, size_t item_size) {
    void *copy = items ? arena_take(owner, count, item_size, false) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static inline char *arena_string(arena *owner, const char *text) {
    return (char *)arena_copy(owner, text, text ? strlen(text) + 1 : 0, 1);
}

/* Taken by value, since an arena may live in one of its own blocks. */
static inline void arena_free(arena owner) {
    while (owner.newest) {
        void *block = owner.newest;
        owner.newest = *(void **)block;
        memory_free(&owner.allocator, block);
    }
}

#define ARENA_NEW(owner, type, count) ((type *)arena_new(owner, (size_t)(count), sizeof(type)))
#define ARENA_COPY(owner, type, items, count)                                                                \
    ((type *)arena_copy(owner, items, (size_t)(count), sizeof(type)))

#endif
