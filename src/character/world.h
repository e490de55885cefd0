/* The world and its characters, as the library's own files see them. */
#ifndef FLINCH_CHARACTER_WORLD_H
#define FLINCH_CHARACTER_WORLD_H

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "character/state.h"
#include "ragdoll/ragdoll.h"

/* One allocation. From `state` to its end it holds no pointers. */
typedef struct character {
    flinch_world *world;
    const flinch_rig *rig;
    flinch_character_id id;
    size_t state_size;
    mat3x4 *joints, *skinning; /* as shown */
    mat3x4 *earlier;           /* each body's joint as shown before that, for its velocity */
    flinch_player *player;
    flinch_dents *dents;
    flinch_pose *own_pose; /* may be NULL */
    body_weight *weights;
    body_memory *bodies;
    character_state state;
} character;

typedef struct pool_slot {
    int32_t owner; /* a character's index, or FLINCH_NONE */
    ragdoll_build build;
    ragdoll doll;
    mat3x4 *animated;  /* the joints before physics */
    flinch_pose *held; /* under a frozen ragdoll, and then the pose that it gets up from */
} pool_slot;

#define WORKSPACE_POSES 3

/* One worker's room for poses of any of the world's skeletons. */
typedef struct workspace {
    const flinch_skeleton *skeleton; /* that `poses` were last made for */
    flinch_pose *poses[WORKSPACE_POSES];
    mat3x4 *joints;
    float *mask;
} workspace;

/* The last frame's events, and after them those that the next frame will publish. */
typedef struct event_queue {
    int32_t capacity, count, published;
    int32_t owed; /* room kept for montages' closing events */
    int32_t dropped, published_dropped;
    size_t names_used;
    char names[2048]; /* for the events of characters whose rigs may be gone */
} event_queue;

typedef enum frame_phase {
    PHASE_BETWEEN_FRAMES,
    PHASE_ADVANCING, /* inside begin_frame, where callbacks run */
    PHASE_BETWEEN_HALVES,
    PHASE_TICKING
} frame_phase;

/* The part of the world that rollback copies as it is. */
typedef struct world_state {
    double time;
    double lead;  /* how far physics is ahead of `time` */
    double delay; /* a tick, for a game whose own physics loop trails the frame; else 0 */
    double tick_seconds;
    float time_scale;
    int32_t ticks; /* in this frame */
    int32_t budget;
    int32_t range_size; /* no character has this index or a later one */
    int32_t first_free; /* no earlier index is free */
    event_queue queue;
} world_state;

struct flinch_world {
    world_state state;
    frame_phase phase;
    character *advancing;  /* whose montages are being advanced */
    bool advancing_doomed; /* a callback has destroyed it; it is freed once the advance returns */
    flinch_world_def def;
    flinch_physics physics; /* all zeros with none */
    quat axes;              /* from model space's axes to the world's */
    vec3 up;
    character **characters;
    uint32_t *generations;
    pool_slot *slots;
    int32_t slot_count;
    workspace *workspaces;
    flinch_event *events;
    int32_t *event_order;
    arena memory;
    flinch_error error;
};

/* ---- Spaces ---- */

static inline dvec3 point_in(const flinch_world *world, dvec3 p) {
    return dv3_scale(p, 1 / (double)world->def.units_per_meter);
}
static inline dvec3 point_out(const flinch_world *world, dvec3 p) {
    return dv3_scale(p, (double)world->def.units_per_meter);
}
static inline vec3 vector_in(const flinch_world *world, vec3 v) {
    return v3_scale(v, 1 / world->def.units_per_meter);
}
static inline vec3 vector_out(const flinch_world *world, vec3 v) {
    return v3_scale(v, world->def.units_per_meter);
}

static inline root_frame root_at(const character *self, dvec3 position, float heading) {
    return (root_frame){position, quat_mul(self->world->axes, quat_about(MODEL_UP, heading)),
                        self->state.scale};
}

static inline root_frame root_of(const character *self) {
    return root_at(self, self->state.position, self->state.heading);
}
static inline float height_of(const character *self) {
    return self->rig->info.height * self->state.scale.y;
}
static inline float capsule_radius_of(const character *self) {
    return self->rig->profile.tuning.capsule_radius * height_of(self);
}

static inline float mass_of(const character *self) {
    float size = scale_size(self->state.scale);
    return self->rig->info.mass * size * size * size;
}

/* Speeds and times under gravity grow with this, from those of a 1.8 m human. */
static inline float pace_of(const character *self) {
    return sqrtf(height_of(self) / 1.8f);
}

static inline pool_slot *slot_of(const character *self) {
    return self->state.slot < 0 ? NULL : &self->world->slots[self->state.slot];
}

/* Its slot, if its bodies are in the physics world. */
static inline pool_slot *simulating_slot(const character *self) {
    pool_slot *slot = slot_of(self);
    return slot && slot->doll.simulating ? slot : NULL;
}

/* ---- character.c ---- */

/* NULL for a stale id. */
character *flinch_character_peek(const flinch_world *world, flinch_character_id id);
/* For a command: leaves a message, and marks the character busy. */
flinch_status flinch_character_find(flinch_world *world, flinch_character_id id, character **found);
/* A character whose state is all zeros, in no table yet; NULL without memory. */
character *flinch_character_allocate(flinch_world *world, const flinch_rig *rig, bool own_pose);
void flinch_character_free(character *self);
/* Ends its montages, dents and ragdoll, and leaves it standing and alive. */
void flinch_character_clear(character *self);
flinch_status flinch_root_check(flinch_world *world, const flinch_root *root);

/* ---- events.c ---- */

/* The world's time at which a command to the character happens. */
double flinch_character_now(const character *self);
/* An event of the character's, now. With NULL it is the world's own. */
flinch_event flinch_event_make(const flinch_world *world, const character *self, flinch_event_kind kind);
void flinch_event_push(flinch_world *world, const flinch_event *event);
/* Whether a change of state, and montage events that take and promise `count` places, would all be admitted.
 */
bool flinch_events_have_room(const flinch_world *world, int32_t count);
void flinch_events_retire(flinch_world *world);
/* Copies the names in destroyed characters' events, so that their rigs can be destroyed too. */
void flinch_events_outlive_rigs(flinch_world *world);
void flinch_events_publish(flinch_world *world);
void flinch_character_enter_state(character *self, flinch_state state, double time);
/* Its player, with the clock up to date. */
flinch_playback flinch_character_player(character *self);

/* ---- frame.c ---- */

/* `call` names what is being done, for the message. The world may be NULL. */
flinch_status flinch_world_expect_phase(flinch_world *world, frame_phase phase, const char *call);

/* ---- advance.c ---- */

/* Brings all but its pose and its physics up to the world's time. */
void flinch_character_advance(character *self, float real_dt);

/* ---- posing.c ---- */

/* The animation alone, base and montages, in the workspace's first pose. */
flinch_pose *flinch_character_evaluate(const character *self, workspace *room);
flinch_pose *flinch_workspace_pose(workspace *room, const flinch_rig *rig, int32_t index);
void flinch_character_animate(character *self, workspace *room);
void flinch_character_present(character *self);
/* Both at once, outside the frame, with no motion behind the pose. */
void flinch_character_pose_now(character *self);
/* Shows what has been written to `joints`, with no motion behind it. */
void flinch_character_show_still(character *self);
/* The shown joints, each on its parent. */
void flinch_character_shown_pose(const character *self, flinch_pose *pose);
/* Copies the shown pose into its slot's held pose. */
void flinch_character_hold_shown(character *self);
/* Moves the root, and leaves every joint where it is shown. */
void flinch_character_rebase(character *self, dvec3 position, float heading);

/* ---- pool.c ---- */

typedef enum pool_need {
    NEED_REACTION, /* a flinch or a stagger: within the budget */
    NEED_COMMAND   /* a knock-down, or what the game asked for */
} pool_need;

/* Builds an empty slot for the character, so that its first hit does not have to. */
flinch_status flinch_pool_prepare(character *self);
/* Gives it a slot, unless it has one. */
flinch_status flinch_pool_acquire(character *self, pool_need need, flinch_error *error);
/* Gives up its slot, with no fade. */
void flinch_pool_release(character *self);
/* Gives a standing character's simulated bodies a slot, if it can have one. */
void flinch_pool_keep_simulating(character *self);
/* Ends a hit's weights early, with a fade that hides it. */
void flinch_pool_drop_reaction(character *self);

/* ---- simulation.c ---- */

/* The bodies that physics moves. */
body_set flinch_simulated_bodies(const character *self);
/* Puts its slot's bodies in the shown pose, with its velocities, and into the physics world. */
void flinch_simulation_start(character *self);
/* The same from `states`, whose velocities are of their origins. */
void flinch_simulation_start_from(character *self, const flinch_body_state *states);
void flinch_simulation_stop(character *self);
/* Starts it unless it is running. */
flinch_status flinch_simulation_ensure(character *self, pool_need need, flinch_error *error);
/* Stands the bodies still while the character is in hit-stop, and lets them go after it. */
void flinch_simulation_follow_hit_stop(character *self);
/* How long before the bodies' current states the shown moment is. */
float flinch_simulation_lag(const character *self);
void flinch_simulation_begin_tick(character *self, float seconds);
void flinch_simulation_end_tick(character *self, float seconds);

#endif
