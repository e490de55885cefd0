#include "studio/actions.h"

#include "base/error.h"
#include "base/maths.h"

#define BALL_RANGE 1.0f   /* in heights */
#define BALL_REBOUND 1.2f /* the impulse, over that of a ball that sticks */

static const struct {
    const char *name, *help;
    flinch_role below;
    body_setting setting;
} presets[PRESET_COUNT] = {
    {"Secondary motion",
     "All but the pelvis lags a little behind the animation",
     FLINCH_ROLE_PELVIS,
     {true, 0.3f, 1}},
    {"Upper body",
     "Physics moves the spine, arms and head, over animated legs",
     FLINCH_ROLE_SPINE,
     {true, 0.8f, 0.6f}},
    {"Limp arm", "The right arm hangs with no drive", FLINCH_ROLE_UPPER_ARM_R, {true, 1, 0}},
    {"Death", "Every body goes limp. Unlike Kill, Get up undoes it", FLINCH_ROLE_PELVIS, {true, 1, 0}}};

const char *joint_name(const flinch_rig *rig, int32_t joint) {
    return joint == FLINCH_NONE ? NULL : flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[joint];
}

touch studio_touch(const studio *self, dvec3 origin, vec3 motion) {
    flinch_cast_def ray = flinch_default_cast_def(origin, motion);
    flinch_cast_result met;
    if (flinch_cast(runner_world(studio_take(self)->run), &ray, &met) != FLINCH_OK || !met.found)
        return (touch){.character = FLINCH_NONE};
    return (touch){(int32_t)met.user_data - 1, met.joint, met.region, met.point, met.normal,
                   v3_unit_or(motion, motion)};
}

flinch_character_info studio_character(const studio *self, int32_t character) {
    const runner *run = studio_take(self)->run;
    flinch_character_info info = {0};
    assert_ok(flinch_character_query(runner_world(run), runner_character(run, character), &info));
    return info;
}

static scene_action action_on(const studio *self, scene_verb verb, int32_t character, int32_t joint) {
    scene_action action = scene_default_action(verb, 0);
    action.character = character;
    action.joint = joint_name(studio_character(self, character).rig, joint);
    return action;
}

void studio_hit(studio *self, const touch *where, float speed) {
    scene_action action = action_on(self, SCENE_HIT, where->character, where->joint);
    action.as.hit.point = where->point;
    action.as.hit.normal = where->normal;
    action.as.hit.direction = where->direction;
    flinch_character_info struck = studio_character(self, where->character);
    action.as.hit.impulse = speed * struck.pace * struck.mass;
    studio_act(self, action);
}

void studio_throw(studio *self, const touch *where, float speed) {
    scene_action action = action_on(self, SCENE_THROW, where->character, FLINCH_NONE);
    flinch_character_info struck = studio_character(self, where->character);
    scene_ball *ball = &action.as.ball;
    /* Both faster and heavier with the strength, so that it is always slow enough to follow. */
    float flight = (6 + 2 * speed) * struck.pace, time = BALL_RANGE * struck.height / flight;
    float share = min_f(speed * struck.pace / (BALL_REBOUND * flight), 0.5f);
    ball->mass = max_f(struck.mass * share / (1 - share), 1e-4f);
    ball->radius = max_f(0.15f * struck.height * cbrtf(share), 1e-3f);
    ball->position = dv3_add(where->point, v3_scale(where->direction, -flight * time));
    ball->velocity = v3_along(v3_scale(where->direction, flight), v3(0, 1, 0), 9.81f * time / 2);
    studio_act(self, action);
}

void studio_pull(studio *self, const touch *held, dvec3 target) {
    scene_action action = action_on(self, SCENE_PULL, held->character, held->joint);
    action.as.pull = target;
    studio_act(self, action);
}

void studio_order(studio *self, scene_verb verb, int32_t character) {
    studio_act(self, action_on(self, verb, character, FLINCH_NONE));
}

static scene_action setting_action(const studio *self, int32_t joint, body_setting setting) {
    scene_action action =
        action_on(self, setting.simulated ? SCENE_RAGDOLL : SCENE_RECOVER, self->set.subject, joint);
    action.as.ragdoll.weight = setting.weight;
    action.as.ragdoll.drive.strength = setting.drive;
    return action;
}

void studio_set_body(studio *self, int32_t body, bool all_below, body_setting setting) {
    scene_action action = setting_action(self, flinch_rig_body_joint(studio_rig(self), body), setting);
    action.alone = !all_below;
    studio_act(self, action);
}

void studio_play_montage(studio *self, const char *montage, const char *section, double rate, bool mirror) {
    scene_action action = action_on(self, SCENE_PLAY, self->set.subject, FLINCH_NONE);
    action.montage = montage;
    action.as.montage.section = section;
    action.as.montage.rate = rate;
    action.as.montage.mirror = mirror;
    studio_settle(self);
    studio_act(self, action);
}

void studio_aim_warp(studio *self, const char *name, float distance, float bearing) {
    studio_settle(self);
    flinch_character_info subject = studio_character(self, self->set.subject);
    scene_action action = action_on(self, SCENE_WARP, self->set.subject, FLINCH_NONE);
    float heading = subject.root.heading + bearing;
    vec3 way = quat_rotate(quat_about(v3(0, 1, 0), heading), flinch_rig_data(subject.rig)->forward);
    action.as.warp.name = name;
    action.as.warp.heading = heading / radians(1);
    if (distance > 0)
        action.as.warp.position = dv3_add(subject.root.position, v3_scale(way, distance));
    studio_act(self, action);
}

void studio_stop_montage(studio *self, const char *montage) {
    scene_action action = action_on(self, SCENE_STOP, self->set.subject, FLINCH_NONE);
    action.montage = montage;
    studio_act(self, action);
}

const char *preset_name(ragdoll_preset preset) {
    return presets[preset].name;
}

const char *preset_help(ragdoll_preset preset) {
    return presets[preset].help;
}

static int32_t preset_joint(const flinch_rig *rig, ragdoll_preset preset) {
    flinch_role role = presets[preset].below;
    return role == FLINCH_ROLE_PELVIS ? flinch_rig_body_joint(rig, 0) : flinch_rig_role_joint(rig, role);
}

bool preset_fits(const flinch_rig *rig, ragdoll_preset preset) {
    return preset_joint(rig, preset) != FLINCH_NONE;
}

/* A preset takes the place of the last, so the other bodies first go back to the animation. */
void studio_apply_preset(studio *self, ragdoll_preset preset) {
    if (!preset_fits(studio_rig(self), preset))
        return;
    if (preset != PRESET_DEATH)
        studio_act(self, setting_action(self, FLINCH_NONE, (body_setting){0}));
    scene_action action =
        setting_action(self, preset_joint(studio_rig(self), preset), presets[preset].setting);
    action.as.ragdoll.bodies.include_self = preset != PRESET_SECONDARY_MOTION;
    studio_act(self, action);
}
