/* A character's snapshot in memory, and the pieces of its stored form, which docs/netcode.md describes. */
#ifndef FLINCH_CHARACTER_SNAPSHOT_H
#define FLINCH_CHARACTER_SNAPSHOT_H

#include "character/world.h"

#define SNAPSHOT_MAGIC 0x53434c46u /* "FLCS" */
#define SNAPSHOT_VERSION 1
#define SNAPSHOT_CHECKSUM_SIZE 4

/* ---- In memory ---- */

/* A body in the physics world, at the moment that is shown. */
typedef struct body_motion {
    body_frame frame;    /* in model space */
    vec3 velocity, spin; /* in physics space; the velocity is of its origin */
} body_motion;

typedef struct body_record {
    body_weight weight;
    body_memory memory;
    body_motion motion;
} body_record;

typedef struct montage_record {
    uint64_t name;   /* its hash */
    uint64_t layout; /* a hash of the timeline that `saved` refers to */
    /* Enough to carry on from about the same place, if the timeline has changed since. */
    double progress, rate;
    bool paused, fading;
    flinch_saved_instance saved;
} montage_record;

typedef struct snapshot_contents {
    int32_t layer_count, montage_count;
    bool simulating, asleep;
    bool has_shown, has_held; /* poses */
} snapshot_contents;

/* What the values of fields are relative to. */
typedef struct snapshot_context {
    const character *self;
    /* The snapshot's bodies, by their joints. They need not be the rig's. */
    int32_t body_count;
    int32_t body_joints[FLINCH_MAX_BODIES];
    /* For each of the rig's bodies, the snapshot's that carried its joint, or FLINCH_NONE. */
    int32_t sources[FLINCH_MAX_BODIES];
    /* The handle of each of the snapshot's montages, or 0 for one that is left out. */
    flinch_instance instances[FLINCH_MAX_INSTANCES];
} snapshot_context;

typedef struct snapshot {
    snapshot_context context;
    snapshot_contents contents;
    character_state state;
    body_record bodies[FLINCH_MAX_BODIES];
    montage_record montages[FLINCH_MAX_INSTANCES];
    flinch_pose *shown, *held; /* in the world's first workspace */
} snapshot;

/* ---- snapshot_bytes.c: little-endian numbers and hashes ---- */

typedef struct byte_writer {
    unsigned char *bytes; /* NULL only measures */
    size_t size;
} byte_writer;

/* Past the end it fails, and gives zeros. */
typedef struct byte_reader {
    const unsigned char *bytes;
    size_t left;
    bool failed;
} byte_reader;

void flinch_put_integer(byte_writer *out, uint64_t value, int32_t size);
void flinch_put_float(byte_writer *out, float value);
void flinch_put_double(byte_writer *out, double value);
void flinch_put_vector(byte_writer *out, vec3 value);
void flinch_put_rotation(byte_writer *out, quat value);
uint64_t flinch_take_integer(byte_reader *in, int32_t size);
float flinch_take_float(byte_reader *in);
double flinch_take_double(byte_reader *in);
vec3 flinch_take_vector(byte_reader *in);
quat flinch_take_rotation(byte_reader *in);

uint32_t flinch_snapshot_checksum(const unsigned char *bytes, size_t size);
uint64_t flinch_hash_name(const char *name);
uint64_t flinch_hash_more(uint64_t hash, uint64_t value);
/* Of its joints' names and parents: nothing that Flinch derives, and so might derive differently one day. */
uint64_t flinch_skeleton_fingerprint(const flinch_skeleton *skeleton);

/* ---- snapshot_fields.c: what is stored of each struct ---- */

typedef enum field_kind {
    FIELD_UNSTORED,
    FIELD_BOOL,
    FIELD_INTEGER, /* 32 bits, or an enum */
    FIELD_HASH,
    FIELD_BYTES,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_MOMENT, /* a double on the character's clock */
    FIELD_MODEL_VECTOR,
    FIELD_WORLD_VECTOR,
    FIELD_WORLD_POINT,
    FIELD_ROTATION,
    FIELD_BODY,
    FIELD_BODY_SET,
    FIELD_CLIP,
    FIELD_INSTANCE
} field_kind;

typedef struct snapshot_field {
    const char *name;
    size_t offset, size; /* of one element */
    int32_t count;       /* of elements, which take consecutive tags */
    int32_t tag;
    field_kind kind;
    double low, high; /* of each number in it: clamped to on saving, and checked on loading */
    float usual;      /* what a float is when it is left out; anything else is then zero */
} snapshot_field;

typedef struct field_table {
    const snapshot_field *fields;
    int32_t count;
} field_table;

typedef enum table_name {
    TABLE_CONTENTS, /* snapshot_contents */
    TABLE_STATE,    /* character_state */
    TABLE_LAYER,    /* base_layer */
    TABLE_BODY,     /* body_record */
    TABLE_MONTAGE   /* montage_record */
} table_name;

field_table flinch_snapshot_table(table_name name);

/* ---- snapshot_record.c: a struct as tagged values ---- */

void flinch_record_put(byte_writer *out, table_name table, const void *record,
                       const snapshot_context *context);
/* A field that names a montage instance gets its number among the snapshot's, from 1. */
flinch_status flinch_record_take(byte_reader *in, table_name table, void *record,
                                 const snapshot_context *context);
/* Copies the stored fields alone, and gives instances their handles. */
void flinch_record_apply(table_name table, const void *record, void *target, const snapshot_context *context);

/* ---- snapshot_pose.c: a pose, as it differs from `reference` ---- */

void flinch_snapshot_put_pose(byte_writer *out, const character *self, const flinch_pose *pose,
                              const flinch_pose *reference);
/* `pose` comes in as the reference. */
flinch_status flinch_snapshot_take_pose(byte_reader *in, const character *self, flinch_pose *pose);

/* ---- snapshot_montages.c ---- */

/* Montages that have been fitted to a rig, and tried. */
typedef struct montage_load {
    flinch_saved_instance saved[FLINCH_MAX_INSTANCES];
    int32_t records[FLINCH_MAX_INSTANCES]; /* that each came from */
    int32_t count;
} montage_load;

void flinch_snapshot_gather_montages(snapshot *shot);
/* Changes nothing. */
flinch_status flinch_snapshot_prepare_montages(const snapshot *shot, montage_load *load);
/* Into an idle player. Fills in the context's `instances`. */
void flinch_snapshot_start_montages(character *self, const montage_load *load, snapshot_context *context);

#endif
