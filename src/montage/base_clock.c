/* The base pose over time: its changes, its gaits in step, its root motion and its notifies. */
#include "base/maths.h"
#include "montage/base_pose.h"
#include "montage/set.h"

/* Over a longer change, the gap between two poses would be added to poses that are nothing like them. */
#define LONGEST_INERTIAL 0.4f
#define SHORTEST_BLEND 1e-6f
#define MOST_NOTIFIED_LAPS 64
#define MOST_LAPS 1e15

static const montage *looped(const flinch_montage_set *set, int32_t clip) {
    assert(clip >= 0 && clip < set->def.clip_count);
    return &set->clip_montages[clip];
}

static cycle cycle_of(const flinch_montage_set *set, int32_t clip) {
    return clip < 0 ? (cycle){.length = 1} : looped(set, clip)->cycle;
}

double flinch_base_second_time(const flinch_montage_set *set, const base_layer *layer, double time) {
    cycle first = cycle_of(set, layer->clip), second = cycle_of(set, layer->second);
    return second.start + (time - first.start) / first.length * second.length;
}

static bool is_gait(const flinch_montage_set *set, const base_layer *layer) {
    return cycle_of(set, layer->clip).gait || cycle_of(set, layer->second).gait;
}

/* In cycles. A mirrored gait has its left foot ahead half a stride later. */
static double phase_of(const flinch_montage_set *set, const base_layer *layer) {
    cycle own = cycle_of(set, layer->clip);
    return (layer->time - own.start) / own.length + (layer->mirrored ? 0.5 : 0);
}

/* In cycles a second. */
static double cadence_of(const flinch_montage_set *set, const base_layer *layer) {
    double length = cycle_of(set, layer->clip).length;
    return (double)layer->rate /
           (length + (cycle_of(set, layer->second).length - length) * (double)layer->mix);
}

static bool clip_acts(const flinch_montage_set *set, int32_t clip) {
    return clip >= 0 && (looped(set, clip)->def.notify_count || looped(set, clip)->carried_count);
}

void flinch_base_repair(const flinch_montage_set *set, base_state *base) {
    base->acts = false;
    for (base_layer *layer = base->layers; layer < base->layers + base->count; layer++) {
        if (layer->clip < 0 || layer->second < 0) {
            layer->second = FLINCH_NONE;
            layer->mix = 0;
        }
        base->acts |= layer->second >= 0 || clip_acts(set, layer->clip);
    }
    if (base->layers[base->count - 1].second < 0)
        base->mix_goal = base->mix_speed = 0;
}

static void push_layer(const flinch_montage_set *set, base_state *base, base_layer made, float blend) {
    const base_layer *top = &base->layers[base->count - 1];
    if (is_gait(set, top) && is_gait(set, &made))
        made.time = wrapped(phase_of(set, top) - phase_of(set, &made), 1) * cycle_of(set, made.clip).length;
    bool fades = blend > SHORTEST_BLEND;
    made.fade = fades ? 0.0f : 1.0f;
    made.fade_rate = fades ? 1 / blend : 0;
    made.inertial = fades && blend <= LONGEST_INERTIAL;
    if (!fades)
        base->count = 0;
    if (base->count == MAX_BASE_LAYERS)
        memmove(base->layers, base->layers + 1, (size_t)--base->count * sizeof made);
    /* Short of the padding, which stays as it is in every copy. */
    memcpy(&base->layers[base->count++], &made, offsetof(base_layer, inertial) + sizeof made.inertial);
}

void flinch_base_set(const flinch_montage_set *set, base_state *base, base_layer wanted, float blend) {
    base_layer *top = &base->layers[base->count - 1];
    if (top->clip != wanted.clip || top->second != wanted.second || top->mirrored != wanted.mirrored)
        push_layer(set, base, wanted, blend);
    top = &base->layers[base->count - 1];
    top->rate = wanted.rate;
    top->mix = blend > SHORTEST_BLEND ? top->mix : wanted.mix;
    base->mix_goal = wanted.mix;
    base->mix_speed = blend > SHORTEST_BLEND ? 1 / blend : 0;
    flinch_base_repair(set, base);
}

/* How many seconds' worth of its speed a coast has covered, at that point of the layer's change. */
static double coast_reach(const base_layer *layer, float fade) {
    double left = (double)((1 - fade) * (1 - fade));
    return layer->fade_rate > 0 ? (1 - left * left) / (4 * (double)layer->fade_rate) : 0;
}

static planar scaled(planar move, double share) {
    return (planar){move.x * share, move.z * share, move.yaw * share};
}

static planar mixed(planar a, planar b, double share) {
    return (planar){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share, a.yaw + (b.yaw - a.yaw) * share};
}

/* With `mean`, as much of a lap's as the time is. */
static planar clip_motion(const montage *clip, double from, double to, bool mean) {
    double length = clip->length, laps = floor(to / length) - floor(from / length);
    if (!clip->carried_count || mean)
        return scaled(flinch_root_between(clip, 0, length), (to - from) / length);
    if (laps == 0)
        return flinch_root_between(clip, wrapped(from, length), wrapped(to, length));
    planar lap = laps > 0 ? flinch_root_between(clip, 0, length) : flinch_root_between(clip, length, 0);
    return planar_then(planar_then(flinch_root_between(clip, wrapped(from, length), 0),
                                   planar_repeat(lap, (uint64_t)fmin(fabs(laps), MOST_LAPS))),
                       flinch_root_between(clip, 0, wrapped(to, length)));
}

static planar layer_motion(const flinch_montage_set *set, const base_layer *layer, double to, bool mean) {
    if (layer->clip < 0)
        return (planar){0, 0, 0};
    planar move = clip_motion(looped(set, layer->clip), layer->time, to, mean);
    if (layer->mix > 0)
        move = mixed(move,
                     clip_motion(looped(set, layer->second), flinch_base_second_time(set, layer, layer->time),
                                 flinch_base_second_time(set, layer, to), mean),
                     (double)layer->mix);
    return layer->mirrored ? flinch_mirror_motion(set, move) : move;
}

static bool keeps_step(const flinch_montage_set *set, const base_layer *layer) {
    return !layer->inertial && is_gait(set, layer) && is_gait(set, layer - 1);
}

/* Two gaits in a crossfade share a cadence, which goes from the one's to the other's. */
static void find_cadences(const flinch_montage_set *set, const base_state *base, const float *shares,
                          double *cadences) {
    for (int32_t i = 0; i < base->count; i++) {
        cadences[i] = cadence_of(set, &base->layers[i]);
        if (i > 0 && keeps_step(set, &base->layers[i]))
            cadences[i] = cadences[i - 1] + (cadences[i] - cadences[i - 1]) * (double)shares[i];
    }
    for (int32_t i = base->count - 1; i > 0; i--)
        if (keeps_step(set, &base->layers[i]))
            cadences[i - 1] = cadences[i];
}

static void drop_hidden(const flinch_montage_set *set, base_state *base) {
    int32_t lowest_shown = base->count - 1;
    while (lowest_shown > 0 && base->layers[lowest_shown].fade < 1)
        lowest_shown--;
    if (!lowest_shown)
        return;
    base->count -= lowest_shown;
    memmove(base->layers, base->layers + lowest_shown, (size_t)base->count * sizeof(base_layer));
    flinch_base_repair(set, base);
}

/* The layer's weightier clip, over a span of its first clip's time. */
static base_step leading(const flinch_montage_set *set, const base_layer *layer, double from, double to) {
    if (layer->mix <= 0.5f)
        return (base_step){.clip = max_i(layer->clip, FLINCH_NONE), from, to, layer->mirrored};
    return (base_step){.clip = layer->second,
                       flinch_base_second_time(set, layer, from),
                       flinch_base_second_time(set, layer, to),
                       layer->mirrored};
}

base_step flinch_base_advance(const flinch_montage_set *set, base_state *base, double seconds) {
    base_layer *top = &base->layers[base->count - 1];
    float slew = base->mix_speed * (float)seconds;
    top->mix = clamp_f(base->mix_goal, top->mix - slew, top->mix + slew);
    float fades[MAX_BASE_LAYERS] = {0}, shares[MAX_BASE_LAYERS] = {0};
    double cadences[MAX_BASE_LAYERS] = {0}, coasts[MAX_BASE_LAYERS] = {0}, top_was = top->time;
    for (int32_t i = 0; i < base->count; i++) {
        const base_layer *layer = &base->layers[i];
        fades[i] = min_f(1, layer->fade + (float)seconds * layer->fade_rate);
        shares[i] = i > 0 ? ease((layer->fade + fades[i]) / 2) : 1;
        coasts[i] =
            layer->inertial ? coast_reach(layer, fades[i]) - coast_reach(layer, layer->fade) : seconds;
    }
    find_cadences(set, base, shares, cadences);
    planar motion = {0, 0, 0};
    for (int32_t i = 0; i < base->count; i++) {
        base_layer *layer = &base->layers[i];
        bool alone = base->count == 1 && layer->mix == 0;
        double speed = alone ? (double)layer->rate : cadences[i] * cycle_of(set, layer->clip).length;
        double played = layer == top ? seconds : coasts[i + 1];
        if (base->acts)
            motion = mixed(
                motion,
                layer_motion(set, layer, layer->time + speed * seconds, layer != top && layer[1].inertial),
                (double)shares[i]);
        layer->time += speed * played;
        if (i > 0 && layer->inertial)
            layer->lead += (float)(speed * (played - coasts[i]));
        layer->fade = fades[i];
    }
    base_step step = leading(set, top, top_was, top->time);
    step.motion = motion;
    drop_hidden(set, base);
    return step;
}

/* A notify at the step's very start is told, and one at its very end is left to the next. */
void flinch_base_notify(const flinch_montage_set *set, const base_step *step,
                        void (*tell)(void *user, const flinch_montage_event *event, double left),
                        void *user) {
    const montage *clip = step->clip < 0 ? NULL : looped(set, step->clip);
    if (!clip || !clip->def.notify_count || step->from == step->to)
        return;
    bool backwards = step->to < step->from;
    double from = backwards ? -step->from : step->from, to = backwards ? -step->to : step->to;
    const mark *marks = clip->tracks[backwards].marks;
    double last = floor(to / clip->length) + 1;
    int32_t laps = (int32_t)fmin(last - floor(from / clip->length) + 1, MOST_NOTIFIED_LAPS);
    for (int32_t back = laps; back >= 0; back--)
        for (const mark *met = marks; met < marks + clip->def.notify_count; met++) {
            double place = (last - back) * clip->length + met->place;
            if (place < from || place >= to)
                continue;
            flinch_montage_event event = {.kind = FLINCH_MONTAGE_NOTIFY,
                                          .montage = FLINCH_FIRST_CLIP_MONTAGE + step->clip,
                                          .name = clip->def.notifies[met->notify].name,
                                          .index = met->notify,
                                          .mirrored = step->mirrored};
            tell(user, &event, (to - place) / (to - from));
        }
}

int32_t flinch_base_clip(const flinch_montage_set *set, const base_state *base, float *time) {
    const base_layer *top = &base->layers[base->count - 1];
    base_step now = leading(set, top, top->time, top->time);
    *time = now.clip < 0 ? 0 : (float)wrapped(now.to, looped(set, now.clip)->length);
    return now.clip;
}
