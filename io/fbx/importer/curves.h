/* FBX's animation curves, and the layers that blend them into a property. */
#ifndef FLINCH_IO_FBX_CURVES_H
#define FLINCH_IO_FBX_CURVES_H

#include "fbx/importer/records.h"

/* The flags, and the slopes and weights at both ends, are those of the span to the next key. */
typedef struct fbx_key {
    double time, value;
    uint32_t flags;
    float slopes[2], weights[2];
} fbx_key;

/* What a curve does before its first key, or after its last. */
typedef struct fbx_extrapolation {
    char kind; /* 'R' repeats, 'M' mirrors, 'A' repeats and adds up, 'K' keeps the slope; any other holds */
    double repeats; /* at most; infinite if there is no limit */
} fbx_extrapolation;

typedef struct fbx_curve {
    fbx_key *keys;
    int32_t count;
    fbx_extrapolation beyond[2];
    bool is_exotic; /* it has tangents that are not understood */
} fbx_curve;

/* The first nine are a model's. */
typedef enum fbx_property {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_ROTATION_OFFSET,
    PROPERTY_ROTATION_PIVOT,
    PROPERTY_SCALING_OFFSET,
    PROPERTY_SCALING_PIVOT,
    PROPERTY_PRE_ROTATION,
    PROPERTY_POST_ROTATION,
    PROPERTY_DEFORM_PERCENT,
    PROPERTY_WEIGHT,
    PROPERTY_COUNT
} fbx_property;

extern const char *const flinch_fbx_property_names[PROPERTY_COUNT];

typedef struct fbx_layer {
    const fbx_object *object;
    double weight;
    bool adds, replaces; /* with neither, it blends by its weight */
    bool composes_rotations, multiplies_scales;
} fbx_layer;

/* What one layer does to one property. An object's are in the order of their layers. */
typedef struct fbx_drive {
    fbx_property property;
    fbx_layer layer;
    fbx_curve curves[3];
    double defaults[3]; /* for an axis with no curve */
    struct fbx_drive *next;
} fbx_drive;

/* Sets every object's drives to the take's, and gives its span. */
bool flinch_fbx_select_take(fbx_document *doc, const fbx_object *take, double *start, double *stop);

fbx_curve flinch_fbx_read_curve(fbx_document *doc, const fbx_object *object, double ticks_a_second);
double flinch_fbx_curve_at(const fbx_curve *curve, double time);
bool flinch_fbx_curve_runs_on(const fbx_curve *curve);
/* Whether the span after the key holds one value, and then jumps. */
bool flinch_fbx_key_steps(const fbx_key *key);

/* The property as the layers make it of `rest`. */
vec3 flinch_fbx_vector_at(const fbx_object *object, fbx_property property, vec3 rest, double time);
quat flinch_fbx_rotation_at(const fbx_object *object, vec3 rest, int32_t order, double time);
quat flinch_fbx_from_euler(vec3 degrees, int32_t order);

#endif
