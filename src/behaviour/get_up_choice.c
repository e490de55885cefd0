#include "behaviour/get_up_choice.h"

#include "base/error.h"
#include "behaviour/push_up.h"
#include "flinch/montage.h"
#include "ragdoll/legs.h"

#define LATE_STARTS 8 /* tried over the first half of the clip */
/* A body on its side keeps its last answer until it has rolled 15 degrees past level. */
#define FACING_MARGIN 0.26f
#define HIGHEST_JOIN 0.032f /* of the height, over the hips */
#define NEEDLESS_ROLL 0.5f  /* rad */

flinch_facing flinch_lying_facing(flinch_facing last, float forward_up) {
    if (last != FLINCH_FACING_ANY && fabsf(forward_up) < FACING_MARGIN)
        return last;
    return forward_up >= 0 ? FLINCH_FACING_UP : FLINCH_FACING_DOWN;
}

static void bodies_of(const get_up_query *query, const flinch_pose *pose, body_pose *bodies) {
    assert_ok(flinch_pose_to_model(pose, query->rig->info.skeleton, query->scratch_joints));
    flinch_bodies_from_joints(query->rig, query->scratch_joints, bodies);
}

static void sample_bodies(const get_up_query *query, const char *clip_name, double time, body_pose *bodies) {
    const flinch_clip *clip = query->rig->info.clips[flinch_rig_find_clip(query->rig, clip_name)];
    assert_ok(flinch_pose_sample(query->scratch_pose, clip, (float)time));
    bodies_of(query, query->scratch_pose, bodies);
}

static vec3 pelvis_travel(const get_up_query *query, const char *clip, double from, double to) {
    body_pose start, end;
    sample_bodies(query, clip, from, &start);
    sample_bodies(query, clip, to, &end);
    return v3_flatten(v3_sub(end.body[0].position, start.body[0].position), MODEL_UP);
}

/* From the montage's start to `position`. */
static vec3 travel_until(const get_up_query *query, const flinch_montage_def *montage, double position) {
    vec3 travel = v3(0, 0, 0);
    for (int32_t i = 0; i < montage->segment_count && position > 0; i++) {
        const flinch_segment_def *segment = &montage->segments[i];
        double span = segment->end - segment->start;
        double played = fmin(position * segment->rate, span * segment->loops), laps = floor(played / span);
        travel =
            v3_along(travel, pelvis_travel(query, segment->clip, segment->start, segment->end), (float)laps);
        travel = v3_add(travel, pelvis_travel(query, segment->clip, segment->start,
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

typedef struct clip_search {
    const get_up_query *query;
    get_up_choice best;
    float misfit;
} clip_search;

static void consider(clip_search *search, const rig_reaction *reaction, const body_pose *pose, double start) {
    float yaw, misfit = flinch_get_up_fit_yaw(search->query->rig, pose, search->query->lying, &yaw);
    if (search->best.montage == FLINCH_NONE || misfit < search->misfit) {
        search->best =
            (get_up_choice){.montage = reaction->montage, .start = start, .yaw = yaw, .first = *pose};
        flinch_body_shift(search->query->rig, &search->best.first, 0,
                          v3_flatten(v3_sub(reaction->first_positions[0], pose->body[0].position), MODEL_UP));
        search->misfit = misfit;
    }
}

/* A body slumped against a wall would otherwise lie back through it, only to sit up again. */
static void consider_late_starts(clip_search *search, const rig_reaction *reaction) {
    const flinch_rig *rig = search->query->rig;
    const flinch_montage_def *montage = flinch_montage_data(rig->montages, reaction->montage);
    const flinch_segment_def *segment = &montage->segments[0];
    double latest =
        fmin(standing_position(rig, reaction->montage) / 2, (segment->end - segment->start) / segment->rate);
    for (int32_t i = 1; i <= LATE_STARTS && montage->root_motion && !montage->root_turns; i++) {
        double start = latest * i / LATE_STARTS;
        body_pose pose;
        sample_bodies(search->query, segment->clip, segment->start + start * segment->rate, &pose);
        /* Hips that are on the ground cannot join a clip that has already lifted them. */
        if (pose.body[0].position.y <
            search->query->lying->body[0].position.y + HIGHEST_JOIN * rig->info.height)
            consider(search, reaction, &pose, start);
    }
}

static void consider_start(clip_search *search, const rig_reaction *reaction) {
    body_pose first;
    for (int32_t b = 0; b < search->query->rig->info.body_count; b++)
        first.body[b] = (body_frame){reaction->first_rotations[b], reaction->first_positions[b]};
    consider(search, reaction, &first, 0);
}

static void consider_reactions(clip_search *search, flinch_facing facing) {
    const flinch_rig *rig = search->query->rig;
    bool sitting = search->query->may_join_late && rig->info.humanoid &&
                   (search->query->has_crawled || flinch_is_propped_up(rig, search->query->lying));
    bool quick = rig->profile.tuning.quick_get_up && rig->spare_get_up_count;
    for (int32_t i = 0; i < (quick ? QUICK_FACE_DOWN + 1 : rig->reaction_count); i++) {
        const rig_reaction *reaction = quick ? &rig->spare_get_ups[i] : &rig->reactions[i];
        bool suits = sitting || facing == FLINCH_FACING_ANY || reaction->facing == FLINCH_FACING_ANY ||
                     reaction->facing == facing;
        if (reaction->kind != FLINCH_REACTION_GET_UP || !suits)
            continue;
        consider_start(search, reaction);
        if (sitting)
            consider_late_starts(search, reaction);
    }
}

/* Only for a montage of one plain segment; any other is left with no path. */
static void trace_head(const get_up_query *query, const flinch_montage_def *montage, get_up_choice *choice) {
    const flinch_rig *rig = query->rig;
    const flinch_segment_def *segment = &montage->segments[0];
    int32_t head = rig->role_bodies[FLINCH_ROLE_HEAD];
    if (head < 0 || montage->segment_count > 1 || segment->loops > 1 || montage->root_turns)
        return;
    body_pose end, pose;
    sample_bodies(query, segment->clip, segment->start + choice->standing * segment->rate, &end);
    vec3 root = v3_flatten(v3_sub(end.body[0].position, rig->bodies[0].origin), MODEL_UP);
    for (int32_t i = 0; i < HEAD_PATH_POINTS; i++) {
        double position = choice->standing * (0.5 + 0.1 * i);
        sample_bodies(query, segment->clip, segment->start + position * segment->rate, &pose);
        choice->head_path[i] =
            v3_sub(body_point(pose.body[head], body_center(&rig->bodies[head].shape)), root);
    }
}

bool flinch_get_up_choose_clip(const get_up_query *query, get_up_choice *choice) {
    const flinch_rig *rig = query->rig;
    clip_search search = {.query = query, .best.montage = FLINCH_NONE};
    consider_reactions(&search, query->facing);
    if (search.best.montage == FLINCH_NONE)
        consider_reactions(&search, FLINCH_FACING_ANY);
    if (search.best.montage == FLINCH_NONE)
        return false;
    *choice = search.best;
    flinch_get_up_fit_roll(rig, query->lying, choice);
    /* A creature does not go over its back, or from its belly to its side, for the sake of a clip. */
    float upright = quat_rotate(query->lying->body[rig->torso_body].rotation, MODEL_UP).y;
    if (is_creature(rig) && choice->rolled > min_f(acos_f(clamp_f(upright, -1, 1)) + NEEDLESS_ROLL, PI_F / 2))
        return false;
    const flinch_montage_def *montage = flinch_montage_data(rig->montages, choice->montage);
    choice->standing = standing_position(rig, choice->montage);
    if (montage->root_motion) {
        vec3 off_root = v3_flatten(v3_sub(choice->first.body[0].position, rig->bodies[0].origin), MODEL_UP);
        choice->travel = v3_add(off_root, v3_sub(travel_until(query, montage, choice->standing),
                                                 travel_until(query, montage, choice->start)));
        trace_head(query, montage, choice);
    }
    return true;
}

bool flinch_get_up_choose_crawl(const get_up_query *query, get_up_choice *choice) {
    if (!query->rig->spare_get_up_count)
        return false;
    clip_search search = {.query = query, .best.montage = FLINCH_NONE};
    consider_start(&search, &query->rig->spare_get_ups[CRAWL]);
    *choice = search.best;
    choice->crawls = true;
    flinch_get_up_fit_roll(query->rig, query->lying, choice);
    return true;
}

/* A leg cannot fold to nothing, so a foot cannot pass under a hip that is on the ground. The feet come down
 * on the side where they lie, or that it rolls to, and the trunk goes over to them. */
static void lunge(const flinch_rig *rig, const body_pose *lying, get_up_choice *choice) {
    vec3 way = v3_sub(choice->place, flinch_centre_of_mass(rig, lying));
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++)
        way = v3_along(way, v3_sub(leg_tip(lying, leg), lying->body[leg->bones[0]].position),
                       1 / (float)rig->creature.leg_count);
    choice->place = v3_add(choice->place, v3_limit(v3_flatten(way, MODEL_UP), flinch_push_up_lunge(rig)));
}

get_up_choice flinch_get_up_choose_pose(const get_up_query *query, const flinch_pose *standing,
                                        bool crouches) {
    get_up_choice choice = {.montage = FLINCH_NONE};
    bodies_of(query, standing, &choice.first);
    if (crouches)
        flinch_push_up_crouch(query->rig, &(push_up){0}, &choice.first);
    flinch_get_up_fit_yaw(query->rig, &choice.first, query->lying, &choice.yaw);
    flinch_get_up_fit_roll(query->rig, query->lying, &choice);
    if (crouches)
        lunge(query->rig, query->lying, &choice);
    return choice;
}
