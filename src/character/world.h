/* The world and its characters, as the library's own files see them. */
#ifndef FLINCH_CHARACTER_WORLD_H
#define FLINCH_CHARACTER_WORLD_H

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "character/state.h"
#include "ragdoll/ragdoll.h"
#include "rigging/users.h"
#include "solver/solver.h"

/* Enough of a joint's matrix to tell how it has moved since. */
typedef struct joint_trace {
    vec3 origin, y, z;
} joint_trace;

/* One allocation. From `state` to its end it holds no pointers. */
typedef struct character {
    flinch_world *world;
    const flinch_rig *rig;
    flinch_character_id id;
    uint64_t rig_serial; /* among the world's known rigs */
    size_t state_size;
    mat3x4 *joints, *skinning; /* as shown */
    joint_trace *earlier;      /* each body's joint as shown before that, for its velocity */
    vec3 *earliest;            /* and its place before that, to tell a jump by */
    flinch_player *player;
    flinch_dents *dents;
    flinch_pose *own_pose; /* may be NULL */
    body_weight *weights;
    spring_state *recoils;
    float *ground;      /* its height under each body, in model space */
    foot_state *feet;   /* one for each of a humanoid's legs */
    balance_foot *paws; /* one for each of a creature's */
    character_state state;
    uint32_t hidden[]; /* a bit for each joint */
} character;

typedef struct pool_slot {
    int32_t owner;  /* a character's index, or FLINCH_NONE */
    int32_t engine; /* its slot in the physics engine, or FLINCH_NONE if `solver` moves it */
    ragdoll_build build;
    ragdoll doll;
    solver solver;
    body_fade fades[FLINCH_MAX_BODIES]; /* its owner keeps it for as long as a fade lasts */
    lifting_state lifting;              /* and for as long as this is active */
    body_lift lifts[FLINCH_MAX_BODIES];
    mat3x4 *animated; /* the joints before physics */
    flinch_pose
        *held; /* the pose under the ragdoll in the held phases, and then the pose that it gets up from */
} pool_slot;

typedef struct engine_slot {
    int32_t user;        /* a slot of the pool, or FLINCH_NONE */
    ragdoll_build build; /* kept for the next user */
} engine_slot;

#define EARTH_GRAVITY 9.81f
#define WORKSPACE_POSES 4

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
    int32_t promised; /* room kept for montages' closing events */
    int32_t dropped, published_dropped;
    size_t names_used;
    char names[2048]; /* for the events of characters whose rigs may be gone */
} event_queue;

typedef enum frame_stage {
    STAGE_BETWEEN_FRAMES,
    STAGE_ADVANCING, /* inside begin_frame, where callbacks run */
    STAGE_BETWEEN_HALVES,
    STAGE_TICKING
} frame_stage;

/* The part of the world that rollback copies as it is. */
typedef struct world_state {
    double time;
    double lead;  /* how far physics is ahead of `time` */
    double delay; /* a tick, for a game whose own physics loop trails the frame; else 0 */
    double tick_seconds;
    double floor_limit; /* the def's, shifted with the origin */
    float time_scale;
    int32_t ticks; /* in this frame */
    int32_t budget;
    bool unsteady;      /* false only if nobody staggers or is down */
    int32_t range_size; /* no character has this index or a later one */
    int32_t first_free; /* no earlier index is free */
    event_queue queue;
} world_state;

typedef struct grid_entry {
    int32_t first; /* of the list of this number */
    int32_t next;  /* after the character of this index */
    uint32_t key;  /* of its cell */
} grid_entry;

/* The upright characters, by where they stand. It lasts for one tick. */
typedef struct character_grid {
    grid_entry *entries;
    int32_t size;
    float reach; /* the greatest */
    bool filled;
} character_grid;

typedef struct known_rig {
    rig_watch watch;
    uint64_t serial; /* from 1, and never used twice */
    struct known_rig *next;
} known_rig;

struct flinch_world {
    world_state state;
    frame_stage stage;
    character *advancing;     /* whose montages are being advanced */
    bool advancing_destroyed; /* a callback has destroyed it; it is freed once the advance returns */
    flinch_world_def def;
    flinch_physics physics; /* all zeros with none */
    quat axes;              /* from model space's axes to the world's */
    vec3 up;
    character **characters;
    uint32_t *generations;
    uint32_t *leases; /* for playbacks: as generations, but rollback never repeats one */
    known_rig *known_rigs;
    uint64_t last_rig_serial;
    pool_slot *slots; /* they move when anyone acquires one */
    engine_slot *engine_slots;
    int32_t slot_count, slot_capacity;
    int32_t engine_slot_count, engine_slot_capacity;
    workspace *workspaces;
    character_grid grid;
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
/* Only a rig that has springs has one. It follows the paws. */
static inline sway_state *sway_of(const character *self) {
    assert(self->rig->spring_count > 0);
    size_t end = (size_t)self->rig->creature.leg_count * sizeof *self->paws;
    return (sway_state *)((char *)self->paws + (end + 7) / 8 * 8);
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

/* The same for what it does on its feet, which goes by the height of its hips. */
static inline float stride_pace_of(const character *self) {
    return sqrtf(self->rig->gait.size * self->state.scale.y);
}
static inline float stagger_speed_of(const character *self) {
    return self->rig->profile.tuning.stagger_speed * stride_pace_of(self);
}
static inline float knock_down_speed_of(const character *self) {
    return self->rig->profile.tuning.knock_down_speed * self->rig->gait.stability * stride_pace_of(self);
}

/* Whether a behaviour changes the pose that the animation gives. */
static inline bool has_upright_pose(const character_state *state) {
    return state->recoil.left > 0 || state->wound.left > 0 || state->balance.mode != BALANCE_OFF;
}

static inline placed_rig placed_rig_of(const character *self) {
    return (placed_rig){self->rig,       self->joints,    self->skinning, root_of(self),
                        self->world->up, height_of(self), mass_of(self),  pace_of(self)};
}

static inline scenery scenery_of(const character *self) {
    return (scenery){&self->world->physics, self->world->up, self->state.group, self->state.position,
                     mass_of(self)};
}

static inline bool is_hidden(const character *self, int32_t joint) {
    return (self->hidden[joint / 32] >> joint % 32 & 1) != 0;
}

static inline pool_slot *slot_of(const character *self) {
    return self->state.slot < 0 ? NULL : &self->world->slots[self->state.slot];
}

/* Whether its skin is being kept on the ground. */
static inline bool is_grounded(const character *self) {
    return slot_of(self) && slot_of(self)->lifting.active;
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
/* Ends its montages, dents and ragdoll, for a caller who then restores a phase or frees it. */
void flinch_character_clear(character *self);
flinch_status flinch_root_check(flinch_world *world, const flinch_root *root);
/* Takes a root that has been checked. */
void flinch_character_place(character *self, const flinch_root *root);

/* ---- carrying.c ---- */

/* Moves the root, and all of the character with it. */
void flinch_character_teleport(character *self, dvec3 position, float heading);
/* For a shift of the origin, which moves the scenery too. It wakes the engine's bodies. */
void flinch_character_shift(character *self, dvec3 shift);

/* ---- known_rigs.c ---- */

/* The rig's serial; 0 without memory. */
uint64_t flinch_known_rigs_add(flinch_world *world, const flinch_rig *rig);
/* NULL if it has been destroyed. */
const flinch_rig *flinch_known_rig(const flinch_world *world, uint64_t serial);
void flinch_known_rigs_free(flinch_world *world);

/* ---- events.c ---- */

/* The world's time at which a command to the character happens. */
double flinch_character_now(const character *self);
/* An event of the character's, now. With NULL it is the world's own. */
flinch_event flinch_event_make(const flinch_world *world, const character *self, flinch_event_kind kind);
void flinch_event_push(flinch_world *world, const flinch_event *event);
/* For events that come in floods, which must leave room for the rest. */
void flinch_event_push_minor(flinch_world *world, const flinch_event *event);
/* Whether a change of state, and montage events that take and promise `count` places, would all be admitted.
 */
bool flinch_events_have_room(const flinch_world *world, int32_t count);
void flinch_events_retire(flinch_world *world);
/* Copies the names in destroyed characters' events, so that their rigs can be destroyed too. */
void flinch_events_outlive_rigs(flinch_world *world);
void flinch_events_publish(flinch_world *world);
/* Its player, with the clock up to date. */
flinch_playback flinch_character_player(character *self);

/* ---- phase.c ---- */

bool flinch_phase_may_follow(phase from, phase to);
/* Changes the phase, and emits the events of that at `time`. */
void flinch_phase_enter(character *self, phase to, double time);
/* The same from any phase to any other, for a character that has just been cleared. */
void flinch_phase_restore(character *self, phase to);

/* ---- world.c ---- */

vec3 flinch_world_gravity(const flinch_world *world);
/* `call` names what is being done, for the message. The world may be NULL. */
flinch_status flinch_world_expect_stage(flinch_world *world, frame_stage stage, const char *call);

/* ---- advance.c ---- */

/* Brings all but its pose and its physics up to the world's time. */
void flinch_character_advance(character *self, float real_dt);

/* ---- base_clips.c ---- */

/* Moves the base pose on, tells of its notifies, and returns its root motion. */
planar flinch_character_advance_base(character *self, double step);

/* ---- warping.c ---- */

/* One for each of its rig's warp names. They lie after its player. */
warp_target *flinch_warp_targets(const character *self);
size_t flinch_warp_targets_size(const flinch_rig *rig);
/* Gives its player the targets, as seen from its root. */
void flinch_warp_targets_hand_over(character *self);
void flinch_warp_targets_shift(character *self, dvec3 shift);

/* ---- posing.c ---- */

/* The animation alone, base and montages, in the workspace's first pose. */
flinch_pose *flinch_character_evaluate(const character *self, workspace *scratch);
flinch_pose *flinch_workspace_pose(workspace *scratch, const flinch_rig *rig, int32_t index);
void flinch_character_animate(character *self, workspace *scratch);
/* The same with `edited`, the workspace's first pose, in place of the animation. */
void flinch_character_animate_edited(character *self, workspace *scratch, flinch_pose *edited);
void flinch_character_present(character *self);
/* Both at once, outside the frame, with no motion behind the pose. */
void flinch_character_pose_now(character *self);
/* Shows what has been written to `joints`, with no motion behind it. */
void flinch_character_show_still(character *self);
flinch_transform flinch_character_shown_local(const character *self, int32_t joint);
/* The shown joints, each on its parent. */
void flinch_character_shown_pose(const character *self, flinch_pose *pose);
/* Copies the shown pose into its slot's held pose. */
void flinch_character_hold_shown(character *self);
/* Starts a fade of `bodies`, from as they are shown to the animation. */
void flinch_character_begin_fade(character *self, body_set bodies, float duration);
/* Moves the root, and leaves every joint where it is shown. */
void flinch_character_rebase(character *self, dvec3 position, float heading);

/* ---- shown_motion.c ---- */

/* Sets the velocity of each body's origin, and its spin. A jump in the pose adds to neither. */
void flinch_shown_motion(const character *self, const root_frame *root, flinch_body_state *states);

/* ---- footing.c ---- */

footing_job flinch_character_footing(character *self);
/* It lasts as long as the instance, or the get-up, does. */
void flinch_character_begin_footing(character *self, flinch_instance instance, float warp);
/* Whether the game has asked for planted feet, and nothing else has a hold on them. */
bool flinch_character_plants_feet(const character *self);
/* Eases its soles toward the slope of the ground under its root. */
void flinch_character_tilt_feet(character *self, const ground_probe *ground, float dt);
void flinch_character_advance_footing(character *self, float dt);
void flinch_character_end_footing(character *self);

/* ---- grounding.c ---- */

/* Starts afresh from the shown pose, if it has a slot. */
void flinch_grounding_begin(character *self, float weight);
void flinch_grounding_end(character *self);
void flinch_grounding_advance(character *self, float dt);
/* Whether a lying body's skin is as well placed as it is going to be. */
bool flinch_grounding_is_ready(const character *self);
/* It uses the skinning matrices as scratch. */
void flinch_grounding_pose(character *self, mat3x4 *joints);

/* ---- sway.c ---- */

/* Its loose parts start again from the next pose. */
void flinch_sway_stop(character *self);
/* For a new pose to fade from or to hold, which has their turns in it already. They keep their speed. */
void flinch_sway_restart(character *self);
void flinch_sway_feel(character *self);
/* For a rig that has springs, as the last change to the shown joints. */
void flinch_sway_pose(character *self);

/* ---- upright.c ---- */

void flinch_upright_advance(character *self, float dt);
/* Ends its flinch, its stagger and its hold on a wound at once, and leaves the phase as it is. */
void flinch_upright_stop(character *self);
/* Makes what a snapshot has put there safe to carry on from. */
void flinch_upright_repair(character *self);
/* `joints` come in as the animation has them. */
void flinch_upright_pose(character *self, mat3x4 *joints);

/* ---- stagger.c ---- */

typedef struct stagger_order {
    vec3 velocity; /* in model space, as on a person of reference size */
    float spin;    /* likewise, about the up axis */
    vec3 point;    /* where it was struck, in model space */
    int32_t leg;   /* that was struck, or FLINCH_NONE */
    bool may_fall;
    float doom;               /* how long until it falls in any case; 0 if it need not */
    flinch_instance instance; /* of the montage that stands in for the steps, or 0 */
} stagger_order;

/* Starts a stagger, or adds to one. */
void flinch_stagger_begin(character *self, const stagger_order *order);
/* Moves the root along, after this frame's root motion. */
void flinch_stagger_advance(character *self, float dt);
/* Adds to a stagger's velocity, with no blow. */
void flinch_stagger_nudge(character *self, vec3 velocity);
/* Of its whole body, on ground that moves so. */
vec3 flinch_upright_velocity(const character *self, vec3 ground_velocity);
/* Hands it over to physics. */
void flinch_stagger_fall(character *self);
/* Whether, on its feet, light blows now fail to add up to a stagger. */
bool flinch_has_poise(const character *self);
bool flinch_is_in_the_air(const character *self);
/* The ankle in `joints`, scaled to a person of reference size. */
body_frame flinch_foot_frame(const flinch_rig *rig, const mat3x4 *joints, const rig_limb *leg);

/* Where the balance is, and what is around it. */
surroundings flinch_surroundings_of(const character *self);

/* ---- creature_stagger.c: the parts of a stagger that are a creature's own ---- */

/* `start` needs no feet. */
void flinch_creature_stagger_begin(character *self, const balance_start *start, const stagger_order *order);
void flinch_creature_stagger_tick(character *self);
/* Notes where the animation has the feet, and writes the balance and the paws as they are between two ticks.
 */
void flinch_creature_stagger_show(character *self, const mat3x4 *joints, balance_state *shown,
                                  balance_foot *paws);

/* ---- fall.c ---- */

/* The one way into a phase of a full ragdoll, from upright or from another such phase: it hands the bodies
 * over to physics, and holds or releases the pose, as the two phases call for. All but the dying and the lost
 * need a slot first. */
void flinch_go_down(character *self, phase to);
/* A living fall, the way that it is `thrown`: level, in model space. It needs a slot first. */
void flinch_knock_down(character *self, vec3 thrown);
/* Upright, it stays animated for `delay` seconds, and its drive then dies away over `drive_fade`. */
void flinch_die(character *self, float delay, float drive_fade);
void flinch_fall_advance(character *self, float dt);

/* ---- settling.c ---- */

void flinch_settling_watch(character *self, float seconds);
/* It has stopped moving, or has had long enough to. */
bool flinch_has_settled(const character *self);
/* It has lain for as long as its profile says, too. */
bool flinch_has_lain(const character *self);
/* Whether its torso was on the ground at the last tick. */
bool flinch_is_on_ground(const character *self);

/* ---- get_up.c ---- */

/* Starts to rise if there is room, and otherwise says so and waits. */
void flinch_get_up_try(character *self);
/* After a teleport: with no room to stand where it is rising to, it drops, and looks for some anew. */
void flinch_get_up_check_room(character *self);
/* Notes the montage event that ends the get-up, which happened at `time` on the world's clock. */
void flinch_get_up_notice(rise_state *rise, const flinch_montage_event *event, double time);
/* Gives the game its character back, if that has been noted. */
void flinch_get_up_finish_if_done(character *self);
/* Moves the root along, after this frame's root motion. */
void flinch_get_up_advance(character *self, float dt);

/* A creature's part of a get-up that has no clip: before the fade, and after it. */
void flinch_get_up_crouch(const character *self, body_pose *pose);
void flinch_get_up_tuck(const character *self, const body_pose *crouch, body_pose *pose);
/* From 0 to 1: how far its feet have come to where they will push from. */
float flinch_get_up_firmness(const character *self);
/* The share of the gathering by which its hands and feet are down again. */
float flinch_get_up_landing(const character *self);

/* ---- get_up_montages.c ---- */

/* Refuses a montage that would stand a rising body up at once. */
flinch_status flinch_get_up_allows(const character *self, const flinch_play_def *def, flinch_error *error);
/* Ends the montages that would, before a get-up starts. */
void flinch_get_up_make_way(character *self);
/* The seconds over which to fade up from a get-up that was stopped; 0 if a montage has taken over. */
float flinch_get_up_time_left(const character *self);

/* ---- pool.c ---- */

typedef enum pool_need {
    NEED_REACTION, /* a pinned tail: the engine's bodies, if it has some to spare, or none */
    NEED_COMMAND   /* a fall, or what the game asked for: the engine's bodies, or else the solver's */
} pool_need;

/* False without memory. */
bool flinch_pool_add_slot(flinch_world *world);
/* Gives it a slot, unless it has one. */
flinch_status flinch_pool_acquire(character *self, pool_need need, flinch_error *error);
/* Its bodies are only for a pinned tail, or the end of a pull, which it can do without. */
bool flinch_pool_only_reacts(const character *self);
/* Gives up its slot, with no fade. */
void flinch_pool_release(character *self);
/* Gives a standing character's simulated bodies a slot, if it can have one. */
void flinch_pool_keep_simulating(character *self);
/* Ends those early, with a fade that hides it. */
void flinch_pool_drop_reaction(character *self);

/* ---- engine_slots.c ---- */

/* Builds an empty slot for the character, so that its first hit does not have to. */
flinch_status flinch_engine_prepare(character *self);
/* Gives its slot of the pool one in the engine, if the engine, the budget and its level of detail allow. */
bool flinch_engine_acquire(character *self, pool_need need);
void flinch_engine_release(character *self);

/* ---- bodies.c: the functions of flinch_physics, on its slot's `current` states, whoever moves them ---- */

void flinch_bodies_enter(character *self);
void flinch_bodies_leave(character *self);
/* Enters them as Flinch knows them, asleep or awake. What only the engine knew, such as contacts, is lost. */
void flinch_bodies_reenter(character *self);
void flinch_bodies_control(character *self, const flinch_body_control *controls, float seconds);
void flinch_bodies_write(character *self);
void flinch_bodies_sleep(character *self);
/* Both come after a tick, of `seconds`. */
bool flinch_bodies_awake(character *self);
void flinch_bodies_read(character *self, float seconds);

/* ---- simulation.c ---- */

/* The bodies that physics moves. */
body_set flinch_simulated_bodies(const character *self);
/* Puts its slot's bodies in the shown pose, with its velocities, and into the physics world. */
void flinch_simulation_start(character *self);
/* The same from `states`, whose velocities are of their origins. */
void flinch_simulation_start_from(character *self, const flinch_body_state *states);
void flinch_simulation_stop(character *self);
/* Gives the simulated bodies the momentum of the whole character at `velocity`, but no more than they have at
 * `most_speed`: at `point` of the shown `body`, in model space, or evenly for FLINCH_NONE. */
void flinch_simulation_impel(character *self, int32_t body, vec3 point, vec3 velocity, float most_speed);
/* Starts it unless it is running. */
flinch_status flinch_simulation_ensure(character *self, pool_need need, flinch_error *error);
/* Stands the bodies still while the character is in hit-stop, and lets them go after it. */
void flinch_simulation_follow_hit_stop(character *self);
/* How long before the bodies' current states the shown moment is. */
float flinch_simulation_lag(const character *self);

/* ---- props.c ---- */

/* Writes its skinning matrices from its joints. */
void flinch_character_skin(character *self);
void flinch_dropped_props_tick(character *self, float seconds);
/* Moves their joints, which have just been posed. */
void flinch_dropped_props_show(character *self);

/* ---- pull.c ---- */

void flinch_pull_tick(character *self, float seconds);

/* ---- tick.c ---- */

void flinch_character_begin_tick(character *self, float seconds);
void flinch_character_end_tick(character *self, float seconds);

#endif
