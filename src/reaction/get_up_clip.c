/* Which get-up suits a lying body, and how to turn it so that it lies as the body does. */
#include "reaction/reaction.h"

#define PROPPED_HEIGHT 0.16f /* of the torso over the lowest body, as a fraction of the height */
#define TRUNK_SAY 6.0f
#define LATE_STARTS 8 /* tried over the first half of the clip */

static void sample_bodies(const character *self, const char *clip_name, double time, body_pose *bodies) {
    const flinch_rig *rig = self->rig;
    workspace room = self->world->workspaces[0];
    flinch_pose *pose = flinch_workspace_pose(&room, rig, 0);
    (void)flinch_pose_sample(pose, rig->info.clips[flinch_rig_find_clip(rig, clip_name)], (float)time);
    (void)flinch_pose_to_model(pose, rig->info.skeleton, room.joints);
    flinch_bodies_from_joints(rig, room.joints, bodies);
}

static vec3 pelvis_travel(const character *self, const char *clip, double from, double to) {
    body_pose start, end;
    sample_bodies(self, clip, from, &start);
    sample_bodies(self, clip, to, &end);
    return v3_flatten(v3_sub(end.body[0].position, start.body[0].position), MODEL_UP);
}

/* From the montage's start to `position`. */
static vec3 travel_until(const character *self, const flinch_montage_def *montage, double position) {
    vec3 travel = v3(0, 0, 0);
    for (int32_t i = 0; i < montage->segment_count && position > 0; i++) {
        const flinch_segment_def *segment = &montage->segments[i];
        double span = segment->end - segment->start;
        double played = fmin(position * segment->rate, span * segment->loops), laps = floor(played / span);
        travel =
            v3_along(travel, pelvis_travel(self, segment->clip, segment->start, segment->end), (float)laps);
        travel = v3_add(travel, pelvis_travel(self, segment->clip, segment->start,
                                              segment->start + played - laps * span));
        position -= played / segment->rate;
    }
    return travel;
}

static double standing_position(const flinch_rig *rig, int32_t index) {
    const flinch_montage_def *montage = flinch_montage_data(rig->montages, index);
    double position = flinch_montage_length(rig->montages, index);
    for (int32_t i = 0; i < montage->notify_count; i++)
        if (!strcmp(montage->notifies[i].name, GET_UP_DONE))
            position = fmin(position, montage->notifies[i].time);
    return position;
}

static vec3 center_from_pelvis(const flinch_rig *rig, const body_pose *pose, int32_t body) {
    return v3_sub(body_point(pose->body[body], body_center(&rig->bodies[body].shape)),
                  pose->body[0].position);
}

/* The yaw that brings `clip` nearest to `lying`, by the mass-weighted squares of the bodies' distances, and
 * what is left of them. Each body's forward axis counts too, which tells a back from a face, and gives an
 * upright body a heading. */
static float fit_yaw(const flinch_rig *rig, const body_pose *clip, const body_pose *lying, float *yaw) {
    float along = 0, across = 0, squares = 0;
    vec3 forward = v3_scale(rig->info.forward, 0.1f * rig->info.height);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        vec3 pairs[2][2] = {
            {center_from_pelvis(rig, clip, b), center_from_pelvis(rig, lying, b)},
            {quat_rotate(clip->body[b].rotation, forward), quat_rotate(lying->body[b].rotation, forward)}};
        /* Legs that are folded over the head must not turn the trunk end for end. */
        bool in_trunk =
            has_body(rig->bodies[b].below, rig->torso_body) || b == rig->role_bodies[FLINCH_ROLE_HEAD];
        float mass = rig->bodies[b].shape.mass * (in_trunk ? TRUNK_SAY : 1);
        for (int32_t i = 0; i < 2; i++) {
            vec3 from = pairs[i][0], to = pairs[i][1];
            along += mass * (from.x * to.x + from.z * to.z);
            across += mass * (from.z * to.x - from.x * to.z);
            squares += mass * (v3_dot(from, from) + v3_dot(to, to) - 2 * from.y * to.y);
        }
    }
    *yaw = atan2f(across, along);
    return squares - 2 * sqrtf(along * along + across * across);
}

typedef struct clip_search {
    const character *self;
    const body_pose *lying;
    bool may_join_late;
    get_up_choice best;
    float misfit;
} clip_search;

static void consider(clip_search *search, const rig_reaction *reaction, const body_pose *pose, double start) {
    float yaw, misfit = fit_yaw(search->self->rig, pose, search->lying, &yaw);
    if (search->best.montage == FLINCH_NONE || misfit < search->misfit) {
        search->best =
            (get_up_choice){.montage = reaction->montage, .start = start, .yaw = yaw, .first = *pose};
        flinch_body_shift(search->self->rig, &search->best.first, 0,
                          v3_flatten(v3_sub(reaction->first_positions[0], pose->body[0].position), MODEL_UP));
        search->misfit = misfit;
    }
}

/* A body slumped against a wall would otherwise lie back through it, only to sit up again. */
static void consider_late_starts(clip_search *search, const rig_reaction *reaction) {
    const flinch_rig *rig = search->self->rig;
    const flinch_montage_def *montage = flinch_montage_data(rig->montages, reaction->montage);
    const flinch_segment_def *segment = &montage->segments[0];
    double latest =
        fmin(standing_position(rig, reaction->montage) / 2, (segment->end - segment->start) / segment->rate);
    for (int32_t i = 1; i <= LATE_STARTS && montage->root_motion && !montage->root_turns; i++) {
        double start = latest * i / LATE_STARTS;
        body_pose pose;
        sample_bodies(search->self, segment->clip, segment->start + start * segment->rate, &pose);
        consider(search, reaction, &pose, start);
    }
}

static bool is_propped_up(const flinch_rig *rig, const body_pose *pose) {
    float lowest = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        lowest = min_f(lowest, center_from_pelvis(rig, pose, b).y);
    return center_from_pelvis(rig, pose, rig->torso_body).y - lowest > PROPPED_HEIGHT * rig->info.height;
}

static void consider_reactions(clip_search *search, flinch_facing facing) {
    const flinch_rig *rig = search->self->rig;
    bool sitting = search->may_join_late && rig->info.humanoid && is_propped_up(rig, search->lying);
    for (int32_t i = 0; i < rig->reaction_count; i++) {
        const rig_reaction *reaction = &rig->reactions[i];
        bool suits = sitting || facing == FLINCH_FACING_ANY || reaction->facing == FLINCH_FACING_ANY ||
                     reaction->facing == facing;
        if (reaction->kind != FLINCH_REACTION_GET_UP || !suits)
            continue;
        body_pose first;
        for (int32_t b = 0; b < rig->info.body_count; b++)
            first.body[b] = (body_frame){reaction->first_rotations[b], reaction->first_positions[b]};
        consider(search, reaction, &first, 0);
        if (sitting)
            consider_late_starts(search, reaction);
    }
}

/* Only for a montage of one plain segment; any other is left with no path. */
static void trace_head(const character *self, const flinch_montage_def *montage, get_up_choice *choice) {
    const flinch_rig *rig = self->rig;
    const flinch_segment_def *segment = &montage->segments[0];
    int32_t head = rig->role_bodies[FLINCH_ROLE_HEAD];
    if (head < 0 || montage->segment_count > 1 || segment->loops > 1 || montage->root_turns)
        return;
    body_pose end, pose;
    sample_bodies(self, segment->clip, segment->start + choice->standing * segment->rate, &end);
    vec3 root = v3_flatten(v3_sub(end.body[0].position, rig->bodies[0].origin), MODEL_UP);
    for (int32_t i = 0; i < RISING_PLACES; i++) {
        double position = choice->standing * (0.5 + 0.1 * i);
        sample_bodies(self, segment->clip, segment->start + position * segment->rate, &pose);
        choice->head_path[i] =
            v3_sub(body_point(pose.body[head], body_center(&rig->bodies[head].shape)), root);
    }
}

static get_up_choice choose_base_pose(const character *self, const body_pose *lying) {
    workspace room = self->world->workspaces[0];
    body_pose standing;
    (void)flinch_pose_to_model(flinch_character_evaluate(self, &room), self->rig->info.skeleton, room.joints);
    flinch_bodies_from_joints(self->rig, room.joints, &standing);
    get_up_choice choice = {.montage = FLINCH_NONE, .first = standing};
    (void)fit_yaw(self->rig, &standing, lying, &choice.yaw);
    return choice;
}

get_up_choice flinch_get_up_choose(const character *self, const body_pose *lying, bool may_join_late) {
    bool with_clip = !self->state.fall.hurried;
    const flinch_rig *rig = self->rig;
    clip_search search = {
        .self = self, .lying = lying, .may_join_late = may_join_late, .best.montage = FLINCH_NONE};
    if (with_clip)
        consider_reactions(&search, self->state.fall.facing);
    if (with_clip && search.best.montage == FLINCH_NONE)
        consider_reactions(&search, FLINCH_FACING_ANY);
    get_up_choice choice = search.best;
    if (choice.montage == FLINCH_NONE)
        return choose_base_pose(self, lying);
    const flinch_montage_def *montage = flinch_montage_data(rig->montages, choice.montage);
    choice.standing = standing_position(rig, choice.montage);
    if (montage->root_motion) {
        vec3 off_root = v3_flatten(v3_sub(choice.first.body[0].position, rig->bodies[0].origin), MODEL_UP);
        choice.travel = v3_add(off_root, v3_sub(travel_until(self, montage, choice.standing),
                                                travel_until(self, montage, choice.start)));
        trace_head(self, montage, &choice);
    }
    return choice;
}
