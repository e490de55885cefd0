/* A character's snapshot in memory, and the pieces of its stored form, which docs/netcode.md describes. */
#ifndef FLINCH_SNAPSHOT_SNAPSHOT_H
#define FLINCH_SNAPSHOT_SNAPSHOT_H

#include "character/world.h"

#define SNAPSHOT_MAGIC 0x53434c46u /* "FLCS" */
#define SNAPSHOT_VERSION 2
#define SNAPSHOT_CHECKSUM_SIZE 4

/* ---- In memory ---- */

/* A base clip that the rig no longer has. */
#define LOST_CLIP (-3)

/* For saying what is missing. A long one is cut short. */
typedef char stored_name[FLINCH_LOST_NAME_SIZE];

/* The phase as it is stored, which leaves the phases themselves free to change. */
typedef struct phase_flags {
    flinch_state state;
    bool dead, lost;
    bool awaits_bodies; /* it is dying */
    bool held;          /* the pose under the ragdoll is the snapshot's held one */
    bool fights;        /* its fall; dead, it has some strength left */
    bool steps;         /* it staggers, or stumbles as it goes down */
    bool gets_up, gets_up_at_once;
} phase_flags;

#define STORED_FEET 2

typedef struct state_record {
    character_state state;
    phase_flags flags;
    foot_state feet[STORED_FEET];
    lifting_state lifting;
} state_record;

/* A body in the physics world, at the moment that is shown. */
typedef struct body_motion {
    body_frame frame;    /* in model space */
    vec3 velocity, spin; /* in physics space; the velocity is of its origin */
} body_motion;

typedef struct body_record {
    body_weight weight;
    float kick, kick_peak, kick_hold; /* the character's, if it is kicked */
    body_fade fade;
    body_lift lift;
    float ground;
    spring_state recoil;
    body_motion motion;
    balance_foot paw; /* of the leg that it is the first bone of */
} body_record;

typedef struct seam_record {
    int32_t montage; /* among the snapshot's */
    int32_t from_segment, to_segment;
    float age, blend;
    float from_time, from_speed, to_time, to_speed;
} seam_record;

#define STORED_SEAMS (FLINCH_MAX_LAYERS - FLINCH_MAX_INSTANCES)

typedef struct warp_record {
    uint64_t name; /* its hash */
    dvec3 position;
    float heading;
} warp_record;

typedef struct montage_record {
    uint64_t name;   /* its hash */
    uint64_t layout; /* a hash of the timeline that `saved` refers to */
    /* Enough to carry on from about the same place, if the timeline has changed since. */
    double progress, rate;
    bool paused, fading;
    int32_t clip;  /* if it plays a plain one; else FLINCH_NONE */
    uint64_t slot; /* its name's hash, or 0 for the montage's own */
    flinch_saved_instance saved;
} montage_record;

typedef struct snapshot_contents {
    int32_t layer_count, montage_count, seam_count, warp_count;
    bool simulating, asleep;
    bool has_shown, has_held; /* poses */
} snapshot_contents;

/* What the values of fields are relative to. */
typedef struct snapshot_context {
    const character *self;
    int32_t version;
    bool same_skeleton;
    const flinch_skeleton *unmended; /* the rig's saved skeleton, if the snapshot is of that; else NULL */
    /* The snapshot's bodies, by their joints, or FLINCH_NONE for one that is gone. They need not be the
     * rig's. */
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
    state_record own;
    body_record bodies[FLINCH_MAX_BODIES];
    montage_record montages[FLINCH_MAX_INSTANCES];
    seam_record seams[STORED_SEAMS];
    warp_record warps[FLINCH_MAX_WARP_NAMES];
    flinch_pose *shown, *held; /* in the world's first workspace */
    /* Only on loading. */
    stored_name clip_names[MAX_BASE_LAYERS][2], montage_names[FLINCH_MAX_INSTANCES];
    flinch_not_restored_event losses[2 * MAX_BASE_LAYERS + FLINCH_MAX_INSTANCES + 1];
    int32_t loss_count;
} snapshot;

static inline void note_loss(snapshot *shot, flinch_loss_kind kind, int32_t count, const char *name) {
    assert(shot->loss_count < COUNT_OF(shot->losses) && strlen(name) < FLINCH_LOST_NAME_SIZE);
    flinch_not_restored_event *loss = &shot->losses[shot->loss_count++];
    *loss = (flinch_not_restored_event){.kind = kind, .count = count};
    memcpy(loss->name, name, strlen(name));
}

/* ---- bytes.c: little-endian numbers and hashes ---- */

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
void flinch_put_name(byte_writer *out, const char *name);
uint64_t flinch_take_integer(byte_reader *in, int32_t size);
float flinch_take_float(byte_reader *in);
double flinch_take_double(byte_reader *in);
vec3 flinch_take_vector(byte_reader *in);
quat flinch_take_rotation(byte_reader *in);
void flinch_take_name(byte_reader *in, stored_name name);

uint32_t flinch_snapshot_checksum(const unsigned char *bytes, size_t size);
uint64_t flinch_hash_name(const char *name);
uint64_t flinch_hash_more(uint64_t hash, uint64_t value);
/* Of its joints' names and parents: nothing that Flinch derives, and so might derive differently one day. */
uint64_t flinch_skeleton_fingerprint(const flinch_skeleton *skeleton);

/* ---- fields.c: what is stored of each struct ---- */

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
    TABLE_STATE,    /* state_record */
    TABLE_LAYER,    /* base_layer */
    TABLE_BODY,     /* body_record */
    TABLE_MONTAGE,  /* montage_record */
    TABLE_SEAM,     /* seam_record */
    TABLE_WARP      /* warp_record */
} table_name;

field_table flinch_snapshot_table(table_name name);

/* ---- record.c: a struct as tagged values ---- */

void flinch_record_put(byte_writer *out, table_name table, const void *record,
                       const snapshot_context *context);
/* A field that names a montage instance gets its number among the snapshot's, from 1. */
flinch_status flinch_record_take(byte_reader *in, table_name table, void *record,
                                 const snapshot_context *context);
/* Copies the stored fields alone, and gives instances their handles. */
void flinch_record_apply(table_name table, const void *record, void *target, const snapshot_context *context);

/* ---- phase_flags.c ---- */

phase_flags flinch_phase_to_flags(phase now, get_up_request get_up, bool has_slot);
/* Sets the state's phase and its request to get up. False if no character could be so. */
bool flinch_phase_from_flags(const phase_flags *flags, bool simulating, character_state *state);

/* ---- joints.c ---- */

/* Of the joint's name and its parent's, since a transform on another parent means something else. */
uint32_t flinch_snapshot_pose_key(const flinch_skeleton_def *skeleton, int32_t joint);
void flinch_snapshot_put_bodies(byte_writer *out, const snapshot_context *context);
/* Fills in the context's bodies and sources, and counts the bodies whose joints are gone. */
flinch_status flinch_snapshot_take_bodies(byte_reader *in, snapshot_context *context, int32_t *missing);

/* ---- pose.c: a pose, as it differs from `reference` ---- */

void flinch_snapshot_put_pose(byte_writer *out, const character *self, const flinch_pose *pose,
                              const flinch_pose *reference);
/* `pose` comes in as the reference, which stays for the joints that are `missing`. */
flinch_status flinch_snapshot_take_pose(byte_reader *in, const snapshot_context *context, flinch_pose *pose,
                                        int32_t *missing);
/* Steps of that. The first reads version 1, and is false if it is damaged. */
bool flinch_snapshot_take_joints_in_order(byte_reader *in, int32_t joint_count, flinch_pose *pose);
flinch_status flinch_snapshot_check_pose(const character *self, const flinch_pose *pose);

/* ---- unmended.c: version 1, from before the loader mended rigs ---- */

/* The rig's joint for one of the unmended skeleton's, or FLINCH_NONE. */
int32_t flinch_unmended_joint(const snapshot_context *context, int32_t joint);
/* Reads the shown and the held pose, and puts them and the bodies in the rig's terms. */
flinch_status flinch_unmended_take_poses(byte_reader *in, snapshot *shot);

/* ---- montages.c ---- */

/* Montages that have been fitted to a rig, and tried. */
typedef struct montage_load {
    flinch_saved_instance saved[FLINCH_MAX_INSTANCES];
    int32_t records[FLINCH_MAX_INSTANCES]; /* that each came from */
    bool unchanged[FLINCH_MAX_INSTANCES];  /* its timeline is as it was */
    int32_t count;
} montage_load;

void flinch_snapshot_gather_montages(snapshot *shot);
/* Changes nothing but the snapshot's losses. */
flinch_status flinch_snapshot_prepare_montages(snapshot *shot, montage_load *load);
/* Into an idle player. Fills in the context's `instances`. */
void flinch_snapshot_start_montages(character *self, const montage_load *load, snapshot *shot);

/* ---- warps.c ---- */

void flinch_snapshot_gather_warps(snapshot *shot);
/* A target that no window has now is left out. */
void flinch_snapshot_apply_warps(character *self, const snapshot *shot);

#endif
