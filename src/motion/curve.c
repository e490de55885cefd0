/* Reading keyframes between their keys. */
#include "motion/keyframes.h"
#include <assert.h>

static float key_time(const void *keys, size_t size, int32_t index) {
    return *(const float *)((const char *)keys + size * (size_t)index);
}

span flinch_keyframes_span(const void *keys, size_t size, bool loops, float time) {
    float times[MAX_KEYS] = {0};
    int32_t last = 0, from = 0;
    while (last + 1 < MAX_KEYS && key_time(keys, size, last + 1) > times[last]) {
        last++;
        times[last] = key_time(keys, size, last);
    }
    if (last == 0)
        return (span){{0, 0, 0, 0}, {0, 1, 0}, 0};
    time = loops ? fmodf(time, times[last]) : time;
    while (from + 1 < last && times[from + 1] <= time)
        from++;
    int32_t to = from + 1;
    span at = {{from, from, to, to}, {0, times[to] - times[from], 0}, 0};
    assert(to <= last && at.gaps[1] > 0);
    at.fraction = clamp_f((time - times[from]) / at.gaps[1], 0, 1);
    if (from > 0 || loops) {
        at.keys[0] = (from + last - 1) % last;
        at.gaps[0] = times[at.keys[0] + 1] - times[at.keys[0]];
    }
    if (to < last || loops) {
        at.keys[3] = to % last + 1;
        at.gaps[2] = times[at.keys[3]] - times[at.keys[3] - 1];
    }
    return at;
}

/* The slope at a key: the harmonic mean of those on either side, and flat at a turning point or an end. */
static float slope(float rise_in, float gap_in, float rise_out, float gap_out) {
    return rise_in * rise_out > 1e-20f ? 2 * rise_in * rise_out / (rise_in * gap_out + rise_out * gap_in) : 0;
}

float flinch_keyframes_curve(const span *at, float before, float from, float to, float after) {
    float rise = to - from, t = at->fraction;
    float leaving = slope(from - before, at->gaps[0], rise, at->gaps[1]) * at->gaps[1];
    float arriving = slope(rise, at->gaps[1], after - to, at->gaps[2]) * at->gaps[1];
    return from + rise * ease(t) + t * (1 - t) * (leaving * (1 - t) - arriving * t);
}

vec3 flinch_keyframes_curve3(const span *at, vec3 before, vec3 from, vec3 to, vec3 after) {
    return v3(flinch_keyframes_curve(at, before.x, from.x, to.x, after.x),
              flinch_keyframes_curve(at, before.y, from.y, to.y, after.y),
              flinch_keyframes_curve(at, before.z, from.z, to.z, after.z));
}
