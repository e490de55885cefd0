/* From a settled ragdoll back to the game's control. */
#include "reaction/reaction.h"

#define RETRY_TIME 0.5f
#define CLIPLESS_TIME 1.3f
#define SHORTEST_FADE 0.05f
#define DETOUR_SHARE 0.4f /* of the get-up: the way round an obstacle is made while the body is still low */
#define CLIMB_SPEED 10.0f
#define ARRIVAL_FADE 0.35f
#define WALL_HEIGHT 0.3f /* of the height; what is lower, such as stairs, can be lain on */
#define WALL_MARGIN 1.15f
#define WALL_TURNS 9
#define WALL_TURN_DEGREES 20.0f

static void report_blocked(character *self, dvec3 where) {
    self->state.fall.wait = RETRY_TIME;
    self->state.rise.spot = where;
    if (self->state.fall.blocked)
        return;
    self->state.fall.blocked = true;
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_GET_UP_BLOCKED);
    flinch_event_push(self->world, &event);
}

static void report_rising(character *self, flinch_facing facing) {
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_GET_UP);
    event.as.get_up =
        (flinch_get_up_event){.facing = facing == FLINCH_FACING_DOWN ? facing : FLINCH_FACING_UP,
                              .heading = self->state.heading,
                              .position = point_out(self->world, self->state.position)};
    flinch_event_push(self->world, &event);
    flinch_character_enter_state(self, FLINCH_STATE_GETTING_UP, event.time);
}

/* The montage's instance, or 0 if it cannot be played; the character then blends back without it. */
static flinch_instance play(character *self, const get_up_choice *choice, float *seconds) {
    flinch_playback playback = flinch_character_player(self);
    playback.error = NULL;
    flinch_play_def def = flinch_default_play_def(choice->montage);
    def.position = choice->start;
    def.blend_in = 0;
    flinch_instance instance = 0;
    double until_done = FLINCH_NEVER, until_complete = FLINCH_NEVER;
    if (choice->montage == FLINCH_NONE)
        return 0;
    (void)flinch_montage_predict(playback.set, &def, FLINCH_MONTAGE_NOTIFY, GET_UP_DONE, &until_done, NULL);
    (void)flinch_montage_predict(playback.set, &def, FLINCH_MONTAGE_COMPLETED, NULL, &until_complete, NULL);
    until_done = fmin(until_done, until_complete);
    /* One that loops or holds for ever would leave the character stuck. */
    if (until_done == FLINCH_NEVER || until_done <= 0 ||
        flinch_player_play(&playback, &def, &instance) != FLINCH_OK)
        return 0;
    *seconds = (float)until_done;
    return instance;
}

static void rise(character *self, const get_up_choice *choice, const root_frame *root, dvec3 spot,
                 vec3 ground_velocity) {
    character_state *state = &self->state;
    fall_state fall = state->fall;
    flinch_simulation_stop(self);
    flinch_character_rebase(self, root->position,
                            state->heading + choice->yaw * scale_handedness(state->scale));
    flinch_weights_reset(self->rig, &state->sets, self->weights);
    state->fall = (fall_state){0};
    state->rise = (rise_state){.spot = spot, .ground_velocity = ground_velocity};
    state->velocity = v3(0, 0, 0);
    state->at_rest = false;
    report_rising(self, fall.facing);

    float seconds = max_f(fall.hurried ? fall.hurry_time : CLIPLESS_TIME * pace_of(self), SHORTEST_FADE);
    flinch_instance instance = play(self, choice, &seconds);
    dvec3 clip_end = point_to_physics(root, instance ? choice->travel : v3(0, 0, 0));
    state->rise.instance = instance;
    state->rise.detour = v3_flatten(dv3_sub(spot, clip_end), self->world->up);
    state->rise.detour_time = instance ? DETOUR_SHARE * seconds : seconds;
    flinch_fade_begin(self, every_body(self->rig),
                      instance ? min_f(self->rig->profile.tuning.get_up_fade, seconds) : seconds);
    flinch_footing_begin(self, instance, 0);
}

/* The root that puts the clip's first pelvis over `ground`, turned by `yaw`. */
static root_frame lay_out(const character *self, const get_up_choice *choice, dvec3 ground, float yaw) {
    root_frame root = root_at(self, ground, self->state.heading + yaw * scale_handedness(self->state.scale));
    root.position =
        point_to_physics(&root, v3_scale(v3_flatten(choice->first.body[0].position, MODEL_UP), -1));
    return root;
}

/* The deepest that a body of the clip's first frame lies in a wall, as the move that takes it out. */
static vec3 wall_push(const character *self, const get_up_choice *choice, const root_frame *root,
                      dvec3 ground) {
    const flinch_rig *rig = self->rig;
    dvec3 from = dv3_add(ground, v3_scale(self->world->up, WALL_HEIGHT * height_of(self)));
    vec3 deepest = v3(0, 0, 0);
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        if (rig->bodies[b].below != body_bit(b))
            continue;
        vec3 tip = body_point(choice->first.body[b], body_center(&rig->bodies[b].shape));
        vec3 reach = v3_scale(v3_flatten(v3_sub(tip, choice->first.body[0].position), MODEL_UP), WALL_MARGIN);
        vec3 push = flinch_ground_wall_push(self, from, vector_to_physics(root, reach));
        deepest = v3_length(push) > v3_length(deepest) ? push : deepest;
    }
    return deepest;
}

/* A body that lies curled up against a wall would stretch out into it. So the clip is turned along the wall,
 * or moved off it, whichever moves the body least. */
static root_frame lay_out_clear(const character *self, get_up_choice *choice, dvec3 ground) {
    float fitted = choice->yaw, least = INFINITY;
    root_frame best = lay_out(self, choice, ground, fitted);
    for (int32_t i = 0; i < WALL_TURNS && least > 0; i++) {
        int32_t turns = i % 2 ? (i + 1) / 2 : -i / 2;
        float turn = radians(WALL_TURN_DEGREES) * (float)turns;
        root_frame root = lay_out(self, choice, ground, fitted + turn);
        vec3 push = wall_push(self, choice, &root, ground);
        root.position = dv3_add(root.position, push);
        /* What is left, as between two walls, counts for more. */
        float left =
            v3_length(push) > 0 ? v3_length(wall_push(self, choice, &root, dv3_add(ground, push))) : 0;
        float cost = v3_length(push) + 3 * left + 0.15f * fabsf(turn) * height_of(self);
        if (cost < least) {
            least = cost;
            best = root;
            choice->yaw = fitted + turn;
        }
    }
    return best;
}

void flinch_get_up_try(character *self) {
    character_state *state = &self->state;
    root_frame root = root_of(self);
    body_pose lying;
    flinch_bodies_from_joints(self->rig, self->joints, &lying);
    dvec3 pelvis =
        point_to_physics(&root, body_point(lying.body[0], body_center(&self->rig->bodies[0].shape)));
    ground_probe ground = flinch_ground_under(self, pelvis, 0, 1.2f * height_of(self));
    if (!ground.found && state->fall.calm == 0 && slot_of(self)->doll.awake)
        return; /* it is still falling */

    get_up_choice choice = flinch_get_up_choose(self, &lying, flinch_ground_has_head_room(self, pelvis));
    vec3 up = self->world->up;
    dvec3 under_joint = point_to_physics(&root, lying.body[0].position);
    under_joint = dv3_add(
        under_joint, v3_scale(up, v3_dot(dv3_sub(ground.found ? ground.point : pelvis, under_joint), up)));
    root = lay_out_clear(self, &choice, under_joint);

    dvec3 wanted = point_to_physics(&root, choice.travel), spot;
    for (int32_t i = 0; i < RISING_PLACES; i++)
        choice.head_path[i] = vector_to_physics(&root, choice.head_path[i]);
    if (flinch_ground_standing_spot(self, pelvis, wanted, choice.head_path, &spot))
        rise(self, &choice, &root, spot, ground.velocity);
    else
        report_blocked(self, wanted);
}

/* Whatever cut the get-up short, the game gets its capsule back where it was seen to fit. */
static void arrive(character *self) {
    character_state *state = &self->state;
    state->rise.arriving = false;
    if (v3_length(dv3_sub(state->rise.spot, state->position)) < 0.004f * height_of(self)) {
        state->position = state->rise.spot;
        return;
    }
    flinch_character_rebase(self, state->rise.spot, state->heading);
    flinch_fade_begin(self, every_body(self->rig), ARRIVAL_FADE);
}

static void finish(character *self, double time) {
    flinch_character_enter_state(self, FLINCH_STATE_ANIMATED, time);
    self->state.rise.arriving = true;
    if (self->world->advancing != self)
        arrive(self);
}

void flinch_get_up_notice(character *self, const flinch_montage_event *event) {
    if (self->state.state != FLINCH_STATE_GETTING_UP || event->instance != self->state.rise.instance)
        return;
    bool notifies = event->kind == FLINCH_MONTAGE_NOTIFY || event->kind == FLINCH_MONTAGE_NOTIFY_BEGIN;
    if ((notifies && !strcmp(event->name, GET_UP_DONE)) || event->kind == FLINCH_MONTAGE_COMPLETED ||
        event->kind == FLINCH_MONTAGE_INTERRUPTED)
        finish(self, event->time + self->state.lag);
}

void flinch_get_up_advance(character *self, float dt) {
    character_state *state = &self->state;
    rise_state *rising = &state->rise;
    if (state->state != FLINCH_STATE_GETTING_UP && !rising->arriving)
        return;
    float before = ease(rising->age / rising->detour_time);
    rising->age += dt;
    vec3 carried = v3_scale(rising->ground_velocity, dt);
    state->position = dv3_add(
        state->position, v3_along(carried, rising->detour, ease(rising->age / rising->detour_time) - before));
    rising->spot = dv3_add(rising->spot, carried);

    float reach = 0.25f * height_of(self);
    ground_probe ground = flinch_ground_under(self, state->position, reach, reach);
    if (ground.found) {
        state->position = dv3_add(state->position,
                                  v3_scale(self->world->up, -ground.depth * (1 - expf(-CLIMB_SPEED * dt))));
        rising->ground_velocity = ground.velocity;
    }
    if (rising->arriving)
        arrive(self);
    else if (!rising->instance && !state->fade.bodies)
        finish(self, state->now);
}
