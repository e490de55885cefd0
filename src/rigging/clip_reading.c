#include "rigging/clip_reading.h"

#include "rigging/words.h"

#define LONGEST_HIT 3.0f
#define LONGEST_GET_UP 30.0f
#define STANDING_PROBES 48
#define LOOSEST_FOOT 0.1f /* of the height, from the end of its shin */

/* The posed body against its rest. */
typedef struct stance {
    vec3 pelvis;
    float pelvis_rise, torso_rise; /* as fractions of their heights at rest */
    float upright;                 /* the cosine of the torso's tilt */
} stance;

static float rise(const survey *body, int32_t joint) {
    return (mat_origin(&body->posed[joint]).y - body->floor) /
           max_f(joint_at(body, joint).y - body->floor, 1e-9f);
}

static stance read_stance(const flinch_rig *rig, const survey *body, const flinch_clip *clip, float time) {
    flinch_survey_pose(body, clip, time);
    int32_t pelvis = rig->bodies[0].joint, torso = rig->bodies[rig->torso_body].joint;
    return (stance){mat_origin(&body->posed[pelvis]), rise(body, pelvis), rise(body, torso),
                    quat_rotate(flinch_survey_turn(body, torso), UP).y};
}

static bool is_standing(stance now) {
    return now.pelvis_rise > 0.75f && now.torso_rise > 0.75f && now.upright > 0.8f;
}

/* A humanoid that is low but upright is sitting. An animal lies on its belly with its back still up. */
static bool is_lying(const flinch_rig *rig, stance now, bool named) {
    if (!rig->info.humanoid)
        return max_f(now.pelvis_rise, now.torso_rise) < (named ? 0.7f : 0.55f);
    return now.torso_rise < (named ? 0.65f : 0.55f) && fabsf(now.upright) < (named ? 0.75f : 0.5f);
}

/* An exporter may drop the track of an IK foot that is still, which then stays wherever it was saved. */
static bool leaves_a_foot_behind(const flinch_rig *rig, const survey *body) {
    for (const rig_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count; leg++) {
        if (leg->end < 0)
            continue;
        const rig_body *shin = &rig->bodies[leg->lower];
        vec3 ankle = mat_point(&body->posed[shin->joint], mat_point(&shin->joint_to_body, leg->tip));
        if (v3_distance(ankle, mat_origin(&body->posed[rig->bodies[leg->end].joint])) >
            LOOSEST_FOOT * body->height)
            return true;
    }
    return false;
}

bool flinch_clip_stands(const flinch_rig *rig, const survey *body, const flinch_clip *clip) {
    for (int32_t half = 0; half < 2 && rig->info.body_count; half++) {
        stance now = read_stance(rig, body, clip, flinch_clip_duration(clip) * (float)half / 2);
        /* A fighter's idle is low, and leans. */
        if (rig->info.humanoid
                ? now.pelvis_rise < 0.7f || now.upright < 0.6f || leaves_a_foot_behind(rig, body)
                : is_lying(rig, now, false))
            return false;
    }
    return true;
}

flinch_facing flinch_posed_facing(const flinch_rig *rig, const survey *body) {
    float up = quat_rotate(flinch_survey_turn(body, rig->bodies[rig->torso_body].joint), front_of(rig)).y;
    return up > 0.5f ? FLINCH_FACING_UP : up < -0.5f ? FLINCH_FACING_DOWN : FLINCH_FACING_ANY;
}

static float posed_yaw(const flinch_rig *rig, const survey *body) {
    vec3 forward = rig->info.forward;
    vec3 faces = v3_add(quat_rotate(flinch_survey_turn(body, rig->bodies[0].joint), forward),
                        quat_rotate(flinch_survey_turn(body, rig->bodies[rig->torso_body].joint), forward));
    return atan2_f(v3_cross(forward, faces).y, v3_dot(forward, faces));
}

/* An idle may stand a little side-on, and a get-up should end as it does. */
static float idle_yaw(const flinch_rig *rig, const survey *body) {
    if (rig->info.idle_clip == FLINCH_NONE)
        return 0;
    return is_standing(read_stance(rig, body, body->model->clips[rig->info.idle_clip], 0))
               ? posed_yaw(rig, body)
               : 0;
}

static float find_standing_time(const flinch_rig *rig, const survey *body, const flinch_clip *clip,
                                stance last) {
    float duration = flinch_clip_duration(clip), step = duration / STANDING_PROBES;
    int32_t probe = STANDING_PROBES;
    for (; probe > 1; probe--) {
        stance now = read_stance(rig, body, clip, step * (float)(probe - 1));
        if (now.torso_rise < 0.95f * last.torso_rise || now.upright < last.upright - 0.08f ||
            v3_distance(now.pelvis, last.pelvis) > 0.06f * body->height)
            break;
    }
    return min_f(step * (float)probe, duration);
}

static bool read_get_up(const flinch_rig *rig, const survey *body, const flinch_clip *clip, const words *name,
                        clip_use *use) {
    float duration = flinch_clip_duration(clip);
    bool named =
        flinch_words_have(name, "getup gettingup standup standingup rise revive wakeup toidle tostand ");
    if (duration > LONGEST_GET_UP || flinch_words_have(name, "swim swimming crawl crawling climb spawn ") ||
        !is_lying(rig, read_stance(rig, body, clip, 0), named))
        return false;
    flinch_facing facing = flinch_posed_facing(rig, body);
    stance last = read_stance(rig, body, clip, duration);
    if (!is_standing(last))
        return false;
    *use = (clip_use){.reaction = {.kind = FLINCH_REACTION_GET_UP, .facing = facing},
                      .end_yaw = posed_yaw(rig, body)};
    use->end_yaw = remainderf(use->end_yaw - idle_yaw(rig, body), 2 * PI_F);
    use->standing_time = find_standing_time(rig, body, clip, last);
    return true;
}

static flinch_side side_of_travel(const flinch_rig *rig, vec3 travel) {
    float ahead = v3_dot(travel, rig->info.forward), left = v3_dot(travel, v3_cross(UP, rig->info.forward));
    if (fabsf(ahead) > fabsf(left))
        return ahead < 0 ? FLINCH_SIDE_FRONT : FLINCH_SIDE_BACK;
    return left < 0 ? FLINCH_SIDE_LEFT : FLINCH_SIDE_RIGHT;
}

static flinch_height named_height(const words *name) {
    if (flinch_words_have(name, "head face high "))
        return FLINCH_HEIGHT_HIGH;
    if (flinch_words_have(name, "leg legs knee low "))
        return FLINCH_HEIGHT_LOW;
    return flinch_words_have(name, "chest body gut stomach belly torso mid middle ") ? FLINCH_HEIGHT_MIDDLE
                                                                                     : FLINCH_HEIGHT_ANY;
}

/* One that ends a step or more from where it began is a stagger, and its travel tells its side. */
static bool read_hit(const flinch_rig *rig, const survey *body, const flinch_clip *clip, const words *name,
                     clip_use *use) {
    if (flinch_clip_duration(clip) > LONGEST_HIT ||
        !flinch_words_have(
            name, "hit gethit hitreact flinch hurt damage damaged impact stagger stumble knockback ") ||
        flinch_words_have(name,
                          "block guard shield parry attack combo death die crouch sit air jump run walk "))
        return false;
    stance first = read_stance(rig, body, clip, 0),
           last = read_stance(rig, body, clip, flinch_clip_duration(clip));
    if (!is_standing(first) || !is_standing(last))
        return false;
    vec3 travel = v3_flatten(v3_sub(last.pelvis, first.pelvis), UP);
    flinch_side side = flinch_words_have(name, "back behind rear ") ? FLINCH_SIDE_BACK : name->side;
    if (v3_length(travel) > 0.1f * body->height)
        *use = (clip_use){.reaction = {.kind = FLINCH_REACTION_STAGGER, .side = side_of_travel(rig, travel)}};
    else
        *use = (clip_use){.reaction = {.kind = FLINCH_REACTION_FLINCH,
                                       .side = side == FLINCH_SIDE_ANY ? FLINCH_SIDE_FRONT : side,
                                       .height = named_height(name)}};
    return true;
}

bool flinch_clip_read(const flinch_rig *rig, const survey *body, const flinch_clip *clip, clip_use *use) {
    words name = flinch_words_read(flinch_clip_name(clip));
    return rig->info.body_count && flinch_clip_duration(clip) > 0.1f &&
           (read_get_up(rig, body, clip, &name, use) || read_hit(rig, body, clip, &name, use));
}
