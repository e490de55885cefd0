#include "support/check.h"

#include "base/memory.h"

uint32_t random_bits(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)(mixed >> 32);
}

int32_t random_below(uint64_t *seed, int32_t count) {
    return (int32_t)(random_bits(seed) % (uint32_t)count);
}

float random_between(uint64_t *seed, float low, float high) {
    return lerp_f(low, high, (float)(random_bits(seed) >> 8) / (float)(1 << 24));
}

vec3 random_direction(uint64_t *seed) {
    float y = random_between(seed, -1, 1);
    float angle = random_between(seed, -PI_F, PI_F);
    float radius = sqrtf(1 - y * y);
    return v3(radius * sinf(angle), y, radius * cosf(angle));
}

quat random_rotation(uint64_t *seed) {
    vec3 axis = random_direction(seed);
    return quat_about(axis, random_between(seed, -PI_F, PI_F));
}

static void *counted_allocate(void *user, size_t size, size_t alignment) {
    counting_allocator *counts = user;
    if (++counts->calls == counts->fail_at)
        return NULL;
    counts->live++;
    counts->bytes += (int64_t)size;
    check(alignment <= MEMORY_ALIGNMENT, "an alignment of %d", (int)alignment);
    return memory_take(&(flinch_allocator){0}, size, 1, size);
}

static void counted_release(void *user, void *memory) {
    ((counting_allocator *)user)->live--;
    memory_free(&(flinch_allocator){0}, memory);
}

flinch_allocator counting(counting_allocator *counts) {
    return (flinch_allocator){.allocate = counted_allocate, .release = counted_release, .user = counts};
}
