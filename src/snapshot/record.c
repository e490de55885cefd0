/* A record is a run of (tag, length, bytes), ended by tag 0. A value's trailing zero bytes are left out, and
 * so is a field that has its usual value. A reader skips the tags that it does not know. */
#include "snapshot/snapshot.h"

#define LONGEST_VALUE 255
#define TAG_COUNT 256

/* A clip is stored as its name's hash, plus the number of earlier clips of that name; or as one of these. */
enum {
    STORED_REST_POSE,
    STORED_OWN_POSE
};

/* A field's value, copied out of its struct. */
typedef union field_value {
    bool flag;
    int32_t integer;
    body_set bodies;
    uint64_t hash;
    flinch_instance instance;
    float real;
    double precise;
    vec3 vector;
    dvec3 point;
    quat rotation;
    unsigned char bytes[LONGEST_VALUE];
} field_value;

static size_t element_at(const snapshot_field *field, int32_t element) {
    return field->offset + field->size * (size_t)element;
}

static bool is_z_up(const snapshot_context *context) {
    return context->self->world->def.up == FLINCH_UP_Z;
}

static dvec3 widen(vec3 v) {
    return dv3_add(dv3(0, 0, 0), v);
}

static vec3 narrow(dvec3 p) {
    return dv3_sub(p, dv3(0, 0, 0));
}

/* ---- Writing ---- */

static double clamped(const snapshot_field *field, double value) {
    return fmin(fmax(value, field->low), field->high);
}

static dvec3 to_stored(const snapshot_field *field, dvec3 p, const snapshot_context *context) {
    if (field->kind != FIELD_MODEL_VECTOR && is_z_up(context))
        p = dv3(p.x, p.z, -p.y);
    return dv3(clamped(field, p.x), clamped(field, p.y), clamped(field, p.z));
}

static uint64_t stored_clip(const flinch_rig *rig, int32_t clip) {
    if (clip < 0)
        return clip == OWN_POSE ? STORED_OWN_POSE : STORED_REST_POSE;
    uint64_t hash = flinch_hash_name(flinch_clip_name(rig->info.clips[clip])), namesakes = 0;
    for (int32_t c = 0; c < clip; c++)
        namesakes += flinch_hash_name(flinch_clip_name(rig->info.clips[c])) == hash;
    return hash + namesakes;
}

static uint64_t stored_instance(const snapshot_context *context, flinch_instance instance) {
    for (uint64_t i = 0; instance && i < FLINCH_MAX_INSTANCES; i++)
        if (context->instances[i] == instance)
            return i + 1;
    return 0;
}

static void put_point(byte_writer *out, dvec3 p) {
    flinch_put_double(out, p.x);
    flinch_put_double(out, p.y);
    flinch_put_double(out, p.z);
}

static void encode(byte_writer *out, const snapshot_field *field, const field_value *value,
                   const snapshot_context *context) {
    switch (field->kind) {
    case FIELD_INTEGER:
        flinch_put_integer(out, (uint32_t)value->integer, 4);
        break;
    case FIELD_BODY_SET:
        flinch_put_integer(out, value->bodies, 8);
        break;
    case FIELD_HASH:
        flinch_put_integer(out, value->hash, 8);
        break;
    case FIELD_FLOAT:
        flinch_put_float(out, (float)clamped(field, (double)value->real));
        break;
    case FIELD_DOUBLE:
        flinch_put_double(out, clamped(field, value->precise));
        break;
    case FIELD_MOMENT:
        flinch_put_double(out, clamped(field, context->self->state.clock - value->precise));
        break;
    case FIELD_MODEL_VECTOR:
    case FIELD_WORLD_VECTOR:
        flinch_put_vector(out, narrow(to_stored(field, widen(value->vector), context)));
        break;
    case FIELD_WORLD_POINT:
        put_point(out, to_stored(field, value->point, context));
        break;
    case FIELD_ROTATION:
        flinch_put_rotation(out, value->rotation);
        break;
    case FIELD_BODY:
        flinch_put_integer(out, (uint32_t)value->integer + 1, 4);
        break;
    case FIELD_CLIP:
        flinch_put_integer(out, stored_clip(context->self->rig, value->integer), 8);
        break;
    case FIELD_INSTANCE:
        flinch_put_integer(out, stored_instance(context, value->instance), 1);
        break;
    default:
        for (size_t i = 0; i < field->size; i++)
            flinch_put_integer(out, value->bytes[i], 1);
    }
}

static void put_element(byte_writer *out, const snapshot_field *field, int32_t element, const void *record,
                        const snapshot_context *context) {
    field_value value;
    memcpy(&value, (const char *)record + element_at(field, element), field->size);
    unsigned char bytes[LONGEST_VALUE];
    byte_writer encoded = {bytes, 0};
    encode(&encoded, field, &value, context);
    while (encoded.size && !bytes[encoded.size - 1])
        encoded.size--;
    if (field->kind == FIELD_FLOAT ? value.real == field->usual : encoded.size == 0)
        return;
    flinch_put_integer(out, (uint32_t)(field->tag + element), 1);
    flinch_put_integer(out, encoded.size, 1);
    for (size_t i = 0; i < encoded.size; i++)
        flinch_put_integer(out, bytes[i], 1);
}

void flinch_record_put(byte_writer *out, table_name name, const void *record,
                       const snapshot_context *context) {
    field_table table = flinch_snapshot_table(name);
    for (const snapshot_field *field = table.fields; field < table.fields + table.count; field++)
        for (int32_t i = 0; i < field->count && field->kind != FIELD_UNSTORED; i++)
            put_element(out, field, i, record, context);
    flinch_put_integer(out, 0, 1);
}

/* ---- Reading ---- */

static bool in_range(const snapshot_field *field, double value) {
    return value >= field->low && value <= field->high;
}

static bool from_stored(const snapshot_field *field, dvec3 stored, const snapshot_context *context,
                        field_value *value) {
    if (!in_range(field, stored.x) || !in_range(field, stored.y) || !in_range(field, stored.z))
        return false;
    dvec3 p =
        field->kind != FIELD_MODEL_VECTOR && is_z_up(context) ? dv3(stored.x, -stored.z, stored.y) : stored;
    if (field->kind == FIELD_WORLD_POINT)
        value->point = p;
    else
        value->vector = narrow(p);
    return true;
}

static dvec3 take_point(byte_reader *in) {
    dvec3 p;
    p.x = flinch_take_double(in);
    p.y = flinch_take_double(in);
    p.z = flinch_take_double(in);
    return p;
}

/* The rig's idle stands in for a pose of the game's that the character has no room for. */
static int32_t found_clip(const character *self, uint64_t stored) {
    const flinch_rig_info *rig = &self->rig->info;
    if (stored == STORED_REST_POSE)
        return FLINCH_NONE;
    if (stored == STORED_OWN_POSE)
        return self->own_pose ? OWN_POSE : rig->idle_clip;
    uint64_t namesakes = 0;
    for (int32_t c = 0; c < rig->clip_count; c++) {
        uint64_t wanted = stored - flinch_hash_name(flinch_clip_name(rig->clips[c]));
        if (wanted < (uint64_t)rig->clip_count && wanted == namesakes++)
            return c;
    }
    return LOST_CLIP;
}

static body_set found_bodies(const snapshot_context *context, body_set stored) {
    body_set found = 0;
    for (int32_t b = 0; b < context->self->rig->info.body_count; b++)
        if (context->sources[b] >= 0 && has_body(stored, context->sources[b]))
            found |= body_bit(b);
    return found;
}

static bool find_body(const snapshot_context *context, uint64_t stored, int32_t *body) {
    if (stored > (uint64_t)context->body_count)
        return false;
    int32_t joint = stored ? context->body_joints[stored - 1] : FLINCH_NONE;
    *body = joint >= 0 ? (int32_t)context->self->rig->joint_bodies[joint] : FLINCH_NONE;
    return true;
}

/* False for a value that no save would have written. */
static bool decode(byte_reader *in, const snapshot_field *field, field_value *value,
                   const snapshot_context *context) {
    switch (field->kind) {
    case FIELD_BOOL:
        value->bytes[0] = (unsigned char)flinch_take_integer(in, 1);
        return value->bytes[0] <= 1;
    case FIELD_INTEGER:
        value->integer = (int32_t)(uint32_t)flinch_take_integer(in, 4);
        return in_range(field, value->integer);
    case FIELD_HASH:
        value->hash = flinch_take_integer(in, 8);
        return true;
    case FIELD_FLOAT:
        value->real = flinch_take_float(in);
        return in_range(field, (double)value->real);
    case FIELD_DOUBLE:
    case FIELD_MOMENT: {
        double stored = flinch_take_double(in);
        value->precise = field->kind == FIELD_MOMENT ? context->self->state.clock - stored : stored;
        return in_range(field, stored);
    }
    case FIELD_MODEL_VECTOR:
    case FIELD_WORLD_VECTOR:
        return from_stored(field, widen(flinch_take_vector(in)), context, value);
    case FIELD_WORLD_POINT:
        return from_stored(field, take_point(in), context, value);
    case FIELD_ROTATION:
        value->rotation = flinch_take_rotation(in);
        return true;
    case FIELD_BODY:
        return find_body(context, flinch_take_integer(in, 4), &value->integer);
    case FIELD_BODY_SET:
        value->bodies = found_bodies(context, flinch_take_integer(in, 8));
        return true;
    case FIELD_CLIP:
        value->integer = found_clip(context->self, flinch_take_integer(in, 8));
        return true;
    case FIELD_INSTANCE:
        value->instance = flinch_take_integer(in, 1);
        return value->instance <= FLINCH_MAX_INSTANCES;
    default:
        for (size_t i = 0; i < field->size; i++)
            value->bytes[i] = (unsigned char)flinch_take_integer(in, 1);
        return true;
    }
}

/* `stored` is the value's length and then its bytes, or NULL if it was left out. */
static bool take_element(const unsigned char *stored, const snapshot_field *field, void *element,
                         const snapshot_context *context) {
    unsigned char bytes[LONGEST_VALUE] = {0};
    size_t length = stored ? stored[0] : 0;
    if (stored)
        memcpy(bytes, stored + 1, length);
    byte_reader in = {bytes, sizeof bytes, false};
    field_value value = {.real = field->usual};
    if ((stored || field->kind != FIELD_FLOAT) && !decode(&in, field, &value, context))
        return false;
    memcpy(element, &value, field->size);
    return length <= sizeof bytes - in.left;
}

/* Notes where each tag's value is. */
static void index_record(byte_reader *in, const unsigned char **values) {
    for (uint64_t tag = flinch_take_integer(in, 1); tag; tag = flinch_take_integer(in, 1)) {
        values[tag] = in->bytes;
        for (uint64_t left = flinch_take_integer(in, 1); left; left--)
            flinch_take_integer(in, 1);
    }
}

flinch_status flinch_record_take(byte_reader *in, table_name name, void *record,
                                 const snapshot_context *context) {
    flinch_error *error = &context->self->world->error;
    const unsigned char *values[TAG_COUNT] = {0};
    index_record(in, values);
    if (in->failed)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot is cut short");
    field_table table = flinch_snapshot_table(name);
    for (const snapshot_field *field = table.fields; field < table.fields + table.count; field++)
        for (int32_t i = 0; i < field->count && field->kind != FIELD_UNSTORED; i++)
            if (!take_element(values[field->tag + i], field, (char *)record + element_at(field, i), context))
                return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot's %s is out of range", field->name);
    return FLINCH_OK;
}

void flinch_record_apply(table_name name, const void *record, void *target, const snapshot_context *context) {
    field_table table = flinch_snapshot_table(name);
    for (const snapshot_field *field = table.fields; field < table.fields + table.count; field++)
        for (int32_t i = 0; i < field->count && field->kind != FIELD_UNSTORED; i++) {
            field_value value;
            memcpy(&value, (const char *)record + element_at(field, i), field->size);
            if (field->kind == FIELD_INSTANCE && value.instance)
                value.instance = context->instances[value.instance - 1];
            memcpy((char *)target + element_at(field, i), &value, field->size);
        }
}
