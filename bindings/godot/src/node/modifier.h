/* FlinchModifier3D: the node that makes its skeleton a Flinch character. */
#ifndef FLINCH_GODOT_MODIFIER_H
#define FLINCH_GODOT_MODIFIER_H

#include "flinch/flinch.h"
#include "gd/class.h"
#include "import/tuning.h"
#include "node/dents.h"
#include "node/stage.h"

#define TUNING_PROPERTY(name, ...) PROPERTY_TUNING_##name,

typedef enum modifier_property {
    PROPERTY_PROFILE,
    PROPERTY_MONTAGES,
    PROPERTY_ANIMATION_MIXER,
    PROPERTY_AUTO_IDLE,
    PROPERTY_BODY,
    PROPERTY_PIVOT,
    PROPERTY_MOVE_BODY,
    PROPERTY_COLLISION_LAYER,
    PROPERTY_COLLISION_MASK,
    PROPERTY_HIT_BY_BODIES,
    TUNING_VALUES(TUNING_PROPERTY) PROPERTY_DENT_INTENSITY,
    PROPERTY_PLANT_FEET,
    PROPERTY_SIMPLE_BODIES,
    PROPERTY_DRAW_BODIES,
    PROPERTY_COUNT
} modifier_property;

/* A place on the ground, and a heading. */
typedef struct spot {
    vec3 position;
    float heading;
} spot;

/* How Flinch's root and the game's body keep together. */
typedef struct root_link {
    uint64_t body, pivot;
    bool is_character_body;
    bool capsule_is_off;
    bool was_carried; /* in the last tick, Flinch had the root */
    bool movement;    /* the game had it, when last asked */
    spot known;       /* Flinch's root then */
    spot owed;        /* root motion that the body has yet to make */
    vec3 left_at;     /* where the model stood after the last tick */
    vec3 velocity;    /* that the game gave it in that tick */
    vec3 started_at;
    bool has_fallen; /* since it started there */
} root_link;

/* The arrays are by joint. */
typedef struct pose_link {
    flinch_transform *given, *shown;
    uint8_t *changes; /* a bit for each flinch_channel in which the two differ */
    bool is_due;      /* it has not been posed in this frame */
    bool is_placed;   /* Flinch has the root, and the pose is shown at `place`, wherever the body is */
    mat3x4 place;
} pose_link;

typedef struct modifier {
    gd_instance instance;
    stage *stage;  /* while it is in a world */
    bool is_stale; /* the character is to be made anew */
    gd_variant warnings;
    vec3 scale;
    /* While it has a character: */
    rig_asset *asset;
    gd_object skeleton;
    flinch_character_id id;
    uint32_t group;
    mat3x4 from_model; /* to the skeleton's space */
    shown_part *parts;
    root_link root;
    pose_link pose;
    flinch_state_event reported;
} modifier;

extern gd_class modifier_class;
extern const gd_method modifier_methods[];
extern const gd_signal modifier_signals[];

static inline gd_variant modifier_value(const modifier *self, modifier_property property) {
    return self->instance.values[property];
}

static inline bool modifier_flag(const modifier *self, modifier_property property) {
    return gd_as_bool(modifier_value(self, property));
}

static inline flinch_character_info modifier_info(const modifier *self) {
    flinch_character_info info;
    assert_ok(flinch_character_query(self->stage->world, self->id, &info));
    return info;
}

/* ---- character.c ---- */
/* Makes, remakes or drops the character, as the node now asks. False if it has none. */
bool character_refresh(modifier *self);
void character_drop(modifier *self);
/* Passes on the properties that need no new rig. */
void character_configure(modifier *self);

/* ---- root.c ---- */
/* From model space to the world, as the game has placed the skeleton. */
mat3x4 root_model_matrix(const modifier *self);
flinch_root root_of_matrix(const mat3x4 *model);
vec3 root_scale_of(const mat3x4 *model);
/* For a character that has just been put where its model stands. */
void root_start(modifier *self);
/* Takes Flinch's root motion, and gives it the game's place. */
void root_exchange(modifier *self);
/* Once a tick: moves the body, and switches its capsule. The signal that it gives may free anything. */
void root_carry(modifier *self, float seconds);
void root_set_capsule(modifier *self, bool collides);

/* ---- pose.c ---- */
void pose_take(modifier *self);
/* Its share of the frame, if that is still due. */
void pose_compute(modifier *self);
/* Whether a frame that is never seen may leave it out. */
bool pose_can_wait(const modifier *self);
/* Takes what Flinch now shows, for pose_apply. */
void pose_read(modifier *self);
void pose_apply(const modifier *self);

/* ---- signals.c. A signal may free anything. ---- */
void signals_report(modifier *self, const flinch_event *event);
void signals_emit(const modifier *self, const char *name, const gd_variant *arguments, int32_t count);
/* Empty for no joint. */
gd_variant modifier_bone_name(const modifier *self, int32_t joint);
/* Prints an error that names the node. */
void modifier_complain(const modifier *self, const char *problem);

#endif
