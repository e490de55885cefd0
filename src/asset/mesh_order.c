#include "asset/mesh_order.h"

/* A merge sort of our own, since qsort takes no context and allocates behind the game's back. */
static void sort(uint32_t *items, uint32_t *spare, size_t count, comes_before before, const void *context) {
    if (count < 2)
        return;
    size_t half = count / 2;
    sort(items, spare, half, before, context);
    sort(items + half, spare, count - half, before, context);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, out = 0; left < half; out++)
        items[out] =
            right < count && before(context, items[right], spare[left]) ? items[right++] : spare[left++];
}

uint32_t *flinch_sorted_indices(arena *memory, size_t count, comes_before before, const void *context) {
    uint32_t *items = ARENA_NEW(memory, uint32_t, count + count / 2);
    if (!items)
        return NULL;
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
    sort(items, items + count, count, before, context);
    return items;
}

static bool position_before(const void *positions, uint32_t a, uint32_t b) {
    vec3 p = v3_at(positions, a), q = v3_at(positions, b);
    return p.x != q.x ? p.x < q.x : (p.y != q.y ? p.y < q.y : p.z < q.z);
}

uint32_t *flinch_sorted_by_position(arena *memory, const float *positions, size_t count) {
    return flinch_sorted_indices(memory, count, position_before, positions);
}

size_t flinch_position_run_end(const float *positions, const uint32_t *order, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && !position_before(positions, order[first], order[end]))
        end++;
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

void flinch_bone_set_clear(bone_set *set) {
    while (set->count)
        set->taken[set->bones[--set->count]] = false;
}

void flinch_bone_set_add(bone_set *set, const flinch_mesh_def *data, size_t vertex) {
    size_t first = vertex * (size_t)data->influences;
    for (size_t i = first; i < first + (size_t)data->influences && data->bone_weights[i] > 0; i++) {
        uint16_t bone = data->bone_indices[i];
        if (set->taken[bone])
            continue;
        set->taken[bone] = true;
        int32_t at = set->count++;
        for (; at > 0 && set->bones[at - 1] > bone; at--)
            set->bones[at] = set->bones[at - 1];
        set->bones[at] = bone;
    }
}
