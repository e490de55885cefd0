#include "asset/mesh_order.h"

#define DIGIT_BITS 11
#define DIGIT_VALUES (1u << DIGIT_BITS)

ordering flinch_ordering_new(arena *memory, size_t count) {
    uint32_t *items = arena_new(memory, count, 3 * sizeof *items);
    if (!items)
        return (ordering){0};
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
    return (ordering){items, items + count, items + 2 * count, count};
}

static void sort_by_digit(ordering *order, int shift) {
    uint32_t starts[DIGIT_VALUES + 1] = {0}, *sorted = order->spare;
    for (size_t i = 0; i < order->count; i++)
        starts[(order->keys[order->items[i]] >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < order->count; i++)
        sorted[starts[(order->keys[order->items[i]] >> shift) % DIGIT_VALUES]++] = order->items[i];
    order->spare = order->items;
    order->items = sorted;
}

/* A radix sort: qsort is several times slower, and allocates behind the game's back. */
void flinch_ordering_sort(ordering *order) {
    uint32_t varying = 0;
    for (size_t i = 1; i < order->count; i++)
        varying |= order->keys[order->items[i]] ^ order->keys[order->items[0]];
    for (int shift = 0; shift < 32; shift += DIGIT_BITS)
        if ((varying >> shift) % DIGIT_VALUES)
            sort_by_digit(order, shift);
}

static uint32_t coordinate_bits(const float *positions, size_t vertex, size_t axis) {
    float value = positions[3 * vertex + axis] + 0.0f; /* -0 becomes 0 */
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t position_hash(const float *positions, size_t vertex) {
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++)
        hash = (hash + coordinate_bits(positions, vertex, axis)) * 0x9e3779b97f4a7c15u;
    return (uint32_t)(hash >> 32);
}

/* Sorts a stretch of an ordering where it lies. */
static void sort_by_coordinates(ordering stretch, const float *positions) {
    uint32_t *home = stretch.items;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < stretch.count; i++)
            stretch.keys[stretch.items[i]] = coordinate_bits(positions, stretch.items[i], axis);
        flinch_ordering_sort(&stretch);
    }
    memmove(home, stretch.items, stretch.count * sizeof *home);
}

/* One sort by a hash does for three by the coordinates, but for the few places that share a hash. */
uint32_t *flinch_sorted_by_position(arena *memory, const float *positions, size_t count) {
    ordering order = flinch_ordering_new(memory, count);
    for (size_t i = 0; i < order.count; i++)
        order.keys[i] = position_hash(positions, i);
    flinch_ordering_sort(&order);
    for (size_t first = 0, end = 0; first < order.count; first = end) {
        while (end < count && order.keys[order.items[end]] == order.keys[order.items[first]])
            end++;
        if (end - first > 2 && flinch_position_run_end(positions, order.items, end, first) < end)
            sort_by_coordinates((ordering){order.items + first, order.keys, order.spare + first, end - first},
                                positions);
    }
    return order.items;
}

size_t flinch_position_run_end(const float *positions, const uint32_t *order, size_t count, size_t first) {
    vec3 place = v3_at(positions, order[first]);
    size_t end = first + 1;
    for (; end < count; end++) {
        vec3 next = v3_at(positions, order[end]);
        if (next.x != place.x || next.y != place.y || next.z != place.z)
            break;
    }
    return end;
}

/* Ten bits of a fraction, with two zeros after each. */
static uint32_t spread_bits(float fraction) {
    uint32_t bits = (uint32_t)(clamp_f(fraction, 0, 1) * 1023);
    bits = (bits | bits << 16) & 0x030000ffu;
    bits = (bits | bits << 8) & 0x0300f00fu;
    bits = (bits | bits << 4) & 0x030c30c3u;
    return (bits | bits << 2) & 0x09249249u;
}

uint32_t *flinch_curve_places(arena *memory, const float *points, size_t count) {
    uint32_t *places = ARENA_NEW(memory, uint32_t, count);
    if (!places)
        return NULL;
    vec3 low = v3_at(points, 0), high = low;
    for (size_t i = 1; i < count; i++) {
        low = v3_min(low, v3_at(points, i));
        high = v3_max(high, v3_at(points, i));
    }
    vec3 size = v3_sub(high, low);
    float scale = 1 / max_f(max_f(size.x, size.y), max_f(size.z, 1e-30f));
    for (size_t i = 0; i < count; i++) {
        vec3 p = v3_scale(v3_sub(v3_at(points, i), low), scale);
        places[i] = spread_bits(p.x) | spread_bits(p.y) << 1 | spread_bits(p.z) << 2;
    }
    return places;
}

bone_set flinch_bone_set_new(arena *memory, const flinch_mesh_def *data) {
    bone_set set = {.bones = ARENA_NEW(memory, uint16_t, data->bone_count)};
    set.taken = ARENA_NEW(memory, bool, data->bone_count);
    return set;
}
