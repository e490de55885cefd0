/* Checks of whole arrays. They have no early exit, so that they are vectorised. */
#include "base/maths.h"
#include "cook/coder.h"

/* Sizes of floats are in the order of their bits, with infinity and NaN last. */
static uint32_t size_bits(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits & INT32_MAX;
}

/* Two halves at once, since one chain of ORs would hold the processor back. */
static bool sizes_within(const float *values, size_t count, float high) {
    uint32_t limit = size_bits(&high), margins = 0;
    const float *later = values + count / 2;
    for (size_t i = 0; i < count - count / 2; i++)
        margins |= (limit - size_bits(&values[i])) | (limit - size_bits(&later[i]));
    return margins <= INT32_MAX;
}

bool flinch_floats_within(const float *values, size_t count, float low, float high) {
    if (low == -high)
        return sizes_within(values, count, high);
    uint32_t all = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        all &= (0u - (values[i] >= low)) & (0u - (values[i] <= high));
    return all != 0;
}

bool flinch_doubles_within(const double *values, size_t count, double low, double high) {
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= (values[i] >= low) & (values[i] <= high);
    return all;
}

static bool shorts_within(const int16_t *values, size_t count, int32_t low, int32_t high) {
    int16_t least = INT16_MAX, most = INT16_MIN;
    for (size_t i = 0; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    return !count || (least >= low && most <= high);
}

bool flinch_integers_within(const void *values, size_t count, size_t width, int32_t low, int32_t high) {
    assert(width == 1 || width == 2 || width == 4);
    if (width == 2)
        return shorts_within(values, count, low, high);
    const int8_t *narrow = values;
    const int32_t *wide = values;
    uint32_t any = 0;
    if (width == 1)
        for (size_t i = 0; i < count; i++)
            any |= (narrow[i] < low) | (narrow[i] > high);
    else
        for (size_t i = 0; i < count; i++)
            any |= 0u - ((uint32_t)wide[i] - (uint32_t)low > (uint32_t)high - (uint32_t)low);
    return !any && (low <= high || !count);
}

bool flinch_rotations_are_unit(const flinch_quat *rotations, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= fabsf(quat_dot(rotations[i], rotations[i]) - 1) < 1e-4f;
    return all;
}
