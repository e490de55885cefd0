#include "fbx/importer/curves.h"

/* Past this percentage, MotionBuilder's bias follows a rule that it does not publish. */
#define MOST_BIAS 500

enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_TAKES_NEXT = 0x100, /* of a constant one */
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_FLAT_BESIDE_EQUAL = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_VELOCITIES = 0x30000000,
    KEY_WEIGHTED = 0x1000000 /* at the span's start; the next bit is for its end */
};

bool flinch_fbx_key_steps(const fbx_key *key) {
    return key->flags & KEY_CONSTANT;
}

static double secant(const fbx_key *from, const fbx_key *to) {
    return to->time > from->time ? (to->value - from->value) / (to->time - from->time) : 0;
}

/* The file holds no slope for an automatic tangent, only a bias in percent toward one neighbour. */
static float automatic_slope(const fbx_key *before, const fbx_key *key, const fbx_key *after, double bias) {
    double left = secant(before, key), right = secant(key, after), slope = secant(before, after);
    bool inner = before < key && key < after && after->time > before->time;
    if ((key->flags & KEY_FLAT_BESIDE_EQUAL) && (inner ? left * right : slope) == 0)
        return 0;
    if (inner && !(key->flags & KEY_TIME_INDEPENDENT)) {
        slope =
            (slope + left + (right - left) * (key->time - before->time) / (after->time - before->time)) / 2;
        slope += ((bias > 0 ? right : left) - slope) * fabs(bias) / 100;
    }
    if (!(key->flags & KEY_NO_OVERSHOOT))
        return (float)slope;
    double most = fmin(fabs(left) / (double)before->weights[1], fabs(right) / (double)key->weights[0]);
    return left * slope > 0 && right * slope > 0 ? (float)copysign(fmin(fabs(slope), most), slope) : 0;
}

/* Works out the slopes on both sides of a key, where the file only says how. */
static void solve_tangents(const fbx_curve *curve, int32_t index, const float data[4]) {
    fbx_key *key = &curve->keys[index], *before = key - (index > 0),
            *after = key + (index + 1 < curve->count);
    float in, out;
    if (key->flags & KEY_TCB) {
        double left = secant(before, key) * (double)(1 + data[2]),
               right = secant(key, after) * (double)(1 - data[2]);
        double slack = (double)(1 - data[0]) / (before < key && key < after ? 2 : 1),
               corner = (double)data[1];
        in = (float)(slack * (left * (1 - corner) + right * (1 + corner)));
        out = (float)(slack * (left * (1 + corner) + right * (1 - corner)));
        key->slopes[1] = 0;
    } else {
        in = automatic_slope(before, key, after, (double)-before->slopes[1]);
        out = automatic_slope(before, key, after, (double)data[0]);
    }
    key->slopes[0] = out;
    if (before < key)
        before->slopes[1] = in;
}

/* In text, each float is written as the integer with its bits. */
static void read_attributes(const fbx_document *doc, const double *numbers, fbx_key *key, float data[4]) {
    for (int i = 0; i < 4; i++) {
        data[i] = (float)numbers[i];
        if (doc->is_text && numbers[i] == floor(numbers[i]) && fabs(numbers[i]) <= UINT32_MAX)
            memcpy(&data[i], &(uint32_t){(uint32_t)(int64_t)numbers[i]}, sizeof *data);
    }
    uint32_t weights;
    memcpy(&weights, &data[2], sizeof weights);
    for (int end = 0; end < 2; end++) {
        key->slopes[end] = data[end];
        key->weights[end] =
            key->flags & KEY_WEIGHTED << end ? (float)(weights >> 16 * end & 0xffff) / 10000 : 1 / 3.0f;
    }
}

static fbx_extrapolation read_extrapolation(const fbx_object *curve, const char *side) {
    const fbx_record *record = flinch_fbx_child(curve->record, side);
    fbx_value kind = flinch_fbx_value(flinch_fbx_child(record, "Type"), 0);
    fbx_value repeats = flinch_fbx_value(flinch_fbx_child(record, "Repetition"), 0);
    return (fbx_extrapolation){(char)(kind.data.size > 0 ? *kind.data.data : kind.whole),
                               repeats.type && repeats.number >= 0 ? repeats.number : (double)INFINITY};
}

fbx_curve flinch_fbx_read_curve(fbx_document *doc, const fbx_object *object, double ticks_a_second) {
    int32_t count, value_count, kind_count, data_count, run_count;
    const double *times = flinch_fbx_array(doc, object->record, "KeyTime", &count);
    const double *values = flinch_fbx_array(doc, object->record, "KeyValueFloat", &value_count);
    const double *flags = flinch_fbx_array(doc, object->record, "KeyAttrFlags", &kind_count);
    const double *numbers = flinch_fbx_array(doc, object->record, "KeyAttrDataFloat", &data_count);
    const double *runs = flinch_fbx_array(doc, object->record, "KeyAttrRefCount", &run_count);
    fbx_curve curve = {
        TAKE(doc->load, fbx_key, count),
        min_i(count, value_count),
        {read_extrapolation(object, "Pre-Extrapolation"), read_extrapolation(object, "Post-Extrapolation")},
        false};
    if (!curve.keys || !times || !values)
        return (fbx_curve){0};
    for (int32_t i = 0; i < curve.count; i++) {
        curve.keys[i] = (fbx_key){.time = times[i] / ticks_a_second, .value = values[i]};
        if (!isfinite(times[i] + values[i]) || (i > 0 && times[i] < times[i - 1]))
            curve.count =
                DAMAGED(doc->load, "the FBX is damaged: a curve's keys are out of order, or not finite");
    }
    /* Runs of keys share their attributes. */
    kind_count = flags && numbers && runs ? min_i(kind_count, min_i(data_count / 4, run_count)) : 0;
    for (int32_t kind = 0, i = 0; kind < kind_count; kind++)
        for (int32_t used = 0; used < runs[kind] && i < curve.count; used++, i++) {
            float data[4];
            curve.keys[i].flags = fabs(flags[kind]) <= UINT32_MAX ? (uint32_t)(int64_t)flags[kind] : 0;
            read_attributes(doc, numbers + 4 * kind, &curve.keys[i], data);
            if ((curve.keys[i].flags & (KEY_CONSTANT | KEY_CUBIC | KEY_USER)) != KEY_CUBIC)
                continue;
            solve_tangents(&curve, i, data);
            if (!(curve.keys[i].flags & KEY_TCB))
                curve.is_exotic |=
                    (curve.keys[i].flags & KEY_VELOCITIES && data[3] != 0) || fabsf(data[0]) > MOST_BIAS;
        }
    return curve;
}

static double bezier(double a, double b, double c, double d, double t) {
    double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

static double cubic_at(const fbx_key *key, double share) {
    double span = key[1].time - key->time, first = (double)key->weights[0], last = (double)key->weights[1],
           t = share;
    if (key->flags & (KEY_WEIGHTED | KEY_WEIGHTED << 1)) { /* time is then a curve of t too */
        t = 0.5;
        for (int halving = 2; halving < 24; halving++)
            t += ldexp(bezier(0, first, 1 - last, 1, t) < share ? 1 : -1, -halving);
    }
    return bezier(key->value, key->value + (double)key->slopes[0] * first * span,
                  key[1].value - (double)key->slopes[1] * last * span, key[1].value, t);
}

static double within_keys(const fbx_curve *curve, double time) {
    const fbx_key *key = curve->keys;
    for (int32_t count = curve->count, half = count / 2; half > 0; count -= half, half = count / 2)
        key += key[half].time <= time ? half : 0;
    if (time <= key->time || key + 1 == curve->keys + curve->count)
        return key->value;
    if (key->flags & KEY_CONSTANT)
        return key[(key->flags & KEY_TAKES_NEXT) != 0].value;
    double share = (time - key->time) / (key[1].time - key->time);
    return key->flags & KEY_CUBIC ? cubic_at(key, share) : key->value + (key[1].value - key->value) * share;
}

static bool runs_on(fbx_extrapolation beyond) {
    return beyond.kind && strchr("RMAK", beyond.kind);
}

bool flinch_fbx_curve_runs_on(const fbx_curve *curve) {
    return curve->count > 1 && (runs_on(curve->beyond[0]) || runs_on(curve->beyond[1]));
}

static double slope_at_end(const fbx_key *key, int end) {
    return key->flags & KEY_CONSTANT ? 0
           : key->flags & KEY_CUBIC  ? (double)key->slopes[end]
                                     : secant(key, key + 1);
}

double flinch_fbx_curve_at(const fbx_curve *curve, double time) {
    const fbx_key *first = curve->keys, *last = first + curve->count - 1;
    bool after = time > last->time;
    fbx_extrapolation beyond = curve->beyond[after];
    double span = last->time - first->time, past = after ? time - last->time : first->time - time;
    if (past <= 0 || span <= 0 || !runs_on(beyond) || beyond.repeats == 0)
        return within_keys(curve, time);
    if (beyond.kind == 'K')
        return after ? last->value + past * slope_at_end(last - 1, 1)
                     : first->value - past * slope_at_end(first, 0);
    double rounds = fmin(ceil(past / span), beyond.repeats), into = fmin(past - (rounds - 1) * span, span);
    bool forward = after != (beyond.kind == 'M' && fmod(rounds, 2) == 1);
    double gained = beyond.kind == 'A' ? rounds * (last->value - first->value) : 0;
    return within_keys(curve, forward ? first->time + into : last->time - into) + (after ? gained : -gained);
}
