/* A take is a stack of layers, each of which drives some properties with curves. */
#include "fbx/importer/curves.h"

/* A file may ask for the finer ticks that came with FBX 2019.5. */
#define TICKS_A_SECOND 46186158000.0
#define NEW_TICKS_A_SECOND 141120000.0
#define OLD_TIME_CODE 127

const char *const flinch_fbx_property_names[PROPERTY_COUNT] = {
    "Lcl Translation", "Lcl Rotation", "Lcl Scaling",  "RotationOffset", "RotationPivot", "ScalingOffset",
    "ScalingPivot",    "PreRotation",  "PostRotation", "DeformPercent",  "Weight"};

typedef struct take_reader {
    fbx_document *doc;
    const fbx_object *take;
    double ticks, start, stop, first_key, last_key;
} take_reader;

static double ticks_a_second(const fbx_document *doc) {
    const fbx_record *header = flinch_fbx_child(&doc->root, "FBXHeaderExtension");
    const fbx_record *code = flinch_fbx_child(flinch_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool is_new = code && flinch_fbx_value(code, 0).number != OLD_TIME_CODE &&
                  flinch_fbx_value(flinch_fbx_child(header, "FBXHeaderVersion"), 0).number >= 1004;
    return is_new ? NEW_TICKS_A_SECOND : TICKS_A_SECOND;
}

static bool refuse_take(const take_reader *reader, const fbx_object *driven, const char *cause) {
    return REFUSE(reader->doc->load, FLINCH_UNSUPPORTED,
                  "in take \"%.*s\", \"%.*s\" %s: bake the animation on export", (int)reader->take->name.size,
                  (const char *)reader->take->name.data, (int)driven->name.size,
                  (const char *)driven->name.data, cause);
}

static void add_curve(take_reader *reader, const fbx_object *object, fbx_curve *curve) {
    *curve = flinch_fbx_read_curve(reader->doc, object, reader->ticks);
    if (curve->count > 0) {
        reader->first_key = fmin(reader->first_key, curve->keys[0].time);
        reader->last_key = fmax(reader->last_key, curve->keys[curve->count - 1].time);
    }
}

static void add_drive(take_reader *reader, const fbx_layer *layer, const fbx_object *channels,
                      fbx_object *driven, fbx_property property) {
    fbx_drive **last = &driven->drives, *drive = flinch_fbx_take_small(reader->doc, sizeof *drive);
    if (!drive)
        return;
    *drive = (fbx_drive){.property = property, .layer = *layer};
    for (; *last; last = &(*last)->next)
        if (property == PROPERTY_ROTATION && (*last)->property == property && !(*last)->layer.replaces &&
            (*last)->layer.composes_rotations && !layer->replaces && !layer->composes_rotations)
            refuse_take(reader, driven,
                        "is turned by a layer that adds angles, over one that adds rotations");
    *last = drive;
    bool single = property >= PROPERTY_DEFORM_PERCENT;
    for (int axis = 0; axis < (single ? 1 : 3); axis++)
        drive->defaults[axis] = property == PROPERTY_SCALE;
    flinch_fbx_property(driven, flinch_fbx_property_names[property], drive->defaults, single ? 1 : 3);
    for (int axis = 0; axis < (single ? 1 : 3); axis++) {
        char name[32];
        (void)snprintf(name, sizeof name, "d|%s",
                       single ? flinch_fbx_property_names[property] : (char[]){"XYZ"[axis], 0});
        flinch_fbx_property(channels, name, &drive->defaults[axis], 1);
        FOR_EACH_LINK (curve, channels->children, "AnimationCurve", NULL)
            if (single || is_text(curve->property, name))
                add_curve(reader, curve->object, &drive->curves[axis]);
        if (drive->curves[axis].is_exotic)
            refuse_take(reader, driven, "has MotionBuilder's velocity or extreme bias on a tangent");
    }
}

static void add_layer(take_reader *reader, const fbx_object *object, bool is_base) {
    double mode = fbx_number(object, "BlendMode", 0);
    fbx_layer layer = {.object = object,
                       .weight = fbx_number(object, "Weight", 100),
                       .adds = mode == 0,
                       .replaces = is_base || (mode != 0 && mode != 2),
                       .composes_rotations = fbx_number(object, "RotationAccumulationMode", 0) == 0,
                       .multiplies_scales = fbx_number(object, "ScaleAccumulationMode", 0) == 0};
    FOR_EACH_LINK (channels, object->children, "AnimationCurveNode", NULL)
        for (const fbx_link *driven = channels->object->parents; driven; driven = driven->next)
            for (fbx_property property = 0; property < PROPERTY_COUNT; property++)
                if (is_text(driven->property, flinch_fbx_property_names[property]))
                    add_drive(reader, &layer, channels->object, driven->object, property);
}

bool flinch_fbx_select_take(fbx_document *doc, const fbx_object *take, double *start, double *stop) {
    take_reader reader = {doc, take, ticks_a_second(doc), .first_key = INFINITY, .last_key = -INFINITY};
    reader.start = fbx_number(take, "LocalStart", 0) / reader.ticks;
    reader.stop = fbx_number(take, "LocalStop", 0) / reader.ticks;
    for (int32_t i = 0; i < doc->object_count; i++)
        doc->objects[i].drives = NULL;
    FOR_EACH_LINK (layer, take->children, "AnimationLayer", NULL)
        if (fbx_number(layer->object, "Mute", 0) == 0)
            add_layer(&reader, layer->object, layer == fbx_next(take->children, "AnimationLayer", NULL));
    bool by_keys = !(reader.stop > reader.start) && reader.last_key >= reader.first_key;
    *start = by_keys ? reader.first_key : reader.start;
    *stop = by_keys ? reader.last_key : fmax(reader.stop, reader.start);
    return !failed(doc->load);
}

static vec3 drive_at(const fbx_drive *drive, double time) {
    float values[3];
    for (int axis = 0; axis < 3; axis++)
        values[axis] = (float)(drive->curves[axis].count ? flinch_fbx_curve_at(&drive->curves[axis], time)
                                                         : drive->defaults[axis]);
    return v3(values[0], values[1], values[2]);
}

static float weight_at(const fbx_layer *layer, double time) {
    float percent = (float)layer->weight;
    for (const fbx_drive *drive = layer->object->drives; drive; drive = drive->next)
        percent = drive->property == PROPERTY_WEIGHT ? drive_at(drive, time).x : percent;
    return clamp_f(percent / 100, 0, 1);
}

static vec3 power(vec3 v, float exponent) {
    return v3(copysignf(powf(fabsf(v.x), exponent), v.x), copysignf(powf(fabsf(v.y), exponent), v.y),
              copysignf(powf(fabsf(v.z), exponent), v.z));
}

static vec3 apply_layer(const fbx_drive *drive, vec3 below, double time) {
    const fbx_layer *layer = &drive->layer;
    vec3 own = drive_at(drive, time);
    if (layer->replaces)
        return own;
    float weight = weight_at(layer, time), kept = layer->adds ? 1 : 1 - weight;
    return drive->property == PROPERTY_SCALE && layer->multiplies_scales
               ? v3_mul(power(below, kept), power(own, weight))
               : v3_along(v3_scale(below, kept), own, weight);
}

vec3 flinch_fbx_vector_at(const fbx_object *object, fbx_property property, vec3 rest, double time) {
    for (const fbx_drive *drive = object->drives; drive; drive = drive->next)
        if (drive->property == property)
            rest = apply_layer(drive, rest, time);
    return rest;
}

quat flinch_fbx_from_euler(vec3 degrees, int32_t order) {
    static const int axes[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    const quat turns[3] = {quat_about(v3(1, 0, 0), radians(degrees.x)),
                           quat_about(v3(0, 1, 0), radians(degrees.y)),
                           quat_about(v3(0, 0, 1), radians(degrees.z))};
    const int *first = axes[order >= 0 && order < COUNT_OF(axes) ? order : 0];
    return quat_mul(turns[first[2]], quat_mul(turns[first[1]], turns[first[0]]));
}

quat flinch_fbx_rotation_at(const fbx_object *object, vec3 rest, int32_t order, double time) {
    quat turn = flinch_fbx_from_euler(rest, order);
    for (const fbx_drive *drive = object->drives; drive; drive = drive->next) {
        const fbx_layer *layer = &drive->layer;
        if (drive->property != PROPERTY_ROTATION)
            continue;
        if (layer->replaces || !layer->composes_rotations) {
            rest = apply_layer(drive, rest, time);
            turn = flinch_fbx_from_euler(rest, order);
            continue;
        }
        quat own = flinch_fbx_from_euler(drive_at(drive, time), order);
        turn = quat_slerp(turn, layer->adds ? quat_mul(turn, own) : own, weight_at(layer, time));
    }
    return turn;
}
