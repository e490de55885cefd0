#include "retarget/habits.h"

#define CLIPS_WATCHED 16
#define FRAMES_WATCHED 96
#define MEDIAN_STEPS 12
/* Under this sine, the plane of a bend is noise. */
#define LEAST_BEND 0.25f

static int32_t frame_count(const humanoid *self) {
    return min_i(self->body->model->clip_count, CLIPS_WATCHED) * FRAMES_WATCHED;
}

static void show_frame(const humanoid *self, int32_t frame) {
    const flinch_clip *clip = self->body->model->clips[frame / FRAMES_WATCHED];
    flinch_survey_pose(self->body, clip,
                       flinch_clip_duration(clip) * (float)(frame % FRAMES_WATCHED) / (FRAMES_WATCHED - 1));
}

static vec3 posed_direction(const survey *body, int32_t from, int32_t to) {
    return v3_unit_or(v3_sub(mat_origin(&body->posed[to]), mat_origin(&body->posed[from])), v3(0, 0, 0));
}

static void watch_hinge(const survey *body, const humanoid_limb *limb, limb_hinge *hinge) {
    vec3 axis = v3_cross(posed_direction(body, limb->upper, limb->lower),
                         posed_direction(body, limb->lower, limb_end(limb)));
    if (v3_length(axis) > max_f(hinge->bend, LEAST_BEND))
        *hinge = (limb_hinge){v3_length(axis),
                              quat_rotate(quat_inverse(flinch_survey_turn(body, limb->upper)), axis),
                              quat_rotate(quat_inverse(flinch_survey_turn(body, limb->lower)), axis)};
}

static float posed_level(const humanoid *self, int32_t joint) {
    return quat_rotate(self->to_body, mat_origin(&self->body->posed[joint])).y;
}

/* The heights of the lower foot, in each frame that has one on an upright shin. */
typedef struct footfalls {
    float ankles[CLIPS_WATCHED * FRAMES_WATCHED], toes[CLIPS_WATCHED * FRAMES_WATCHED];
    int32_t count;
} footfalls;

static void watch_feet(const humanoid *self, footfalls *seen) {
    const humanoid_side *side = self->sides;
    side += posed_level(self, limb_end(&side[1].leg)) < posed_level(self, limb_end(&side[0].leg));
    int32_t ankle = limb_end(&side->leg);
    if (quat_rotate(self->to_body, posed_direction(self->body, side->leg.lower, ankle)).y > -0.8f)
        return;
    seen->ankles[seen->count] = posed_level(self, ankle);
    seen->toes[seen->count++] = posed_level(self, side->toe == FLINCH_NONE ? ankle : side->toe);
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The level at which the foot dwells: the middle of the tightest fifth of them. The least would be that of a
 * heel that digs in, and the median that of a run's flight. */
static float usual_level(float *levels, int32_t count) {
    qsort(levels, (size_t)count, sizeof *levels, ascending);
    int32_t span = count / 5, best = 0;
    for (int32_t i = 1; i < count / 2; i++)
        if (levels[i + span] - levels[i] <
            levels[best + span] - levels[best] - 1e-3f * (levels[count - 1] - levels[0]))
            best = i;
    return levels[best + span / 2];
}

habits flinch_habits_watch(const humanoid *self) {
    habits seen = {.stands = false};
    footfalls feet;
    feet.count = 0;
    for (int32_t frame = 0; frame < frame_count(self); frame++) {
        show_frame(self, frame);
        watch_feet(self, &feet);
        for (int32_t s = 0; s < 2; s++) {
            watch_hinge(self->body, &self->sides[s].arm, &seen.elbows[s]);
            watch_hinge(self->body, &self->sides[s].leg, &seen.knees[s]);
            seen.lowest_ankle =
                min_f(seen.lowest_ankle, mat_origin(&self->body->posed[limb_end(&self->sides[s].leg)]).y);
        }
    }
    if (feet.count > 0) {
        seen.stands = true;
        seen.ankle_level = usual_level(feet.ankles, feet.count);
        seen.toe_level = usual_level(feet.toes, feet.count);
    }
    return seen;
}

bool flinch_clips_stand_along(const humanoid *self, vec3 up) {
    int32_t standing = 0;
    for (int32_t frame = 0; frame < frame_count(self); frame++) {
        show_frame(self, frame);
        vec3 back =
            posed_direction(self->body, self->roles[FLINCH_ROLE_PELVIS], self->roles[FLINCH_ROLE_HEAD]);
        standing += v3_dot(back, up) > 0.8f;
    }
    return 10 * standing > frame_count(self);
}

/* The geometric median, by Weiszfeld's steps. A mean would be pulled aside by the moments when a joint bends.
 */
vec3 flinch_usual_direction(const humanoid *self, int32_t joint, int32_t carrier, vec3 direction) {
    vec3 seen[CLIPS_WATCHED * FRAMES_WATCHED / 3];
    int32_t count = frame_count(self) / 3;
    for (int32_t i = 0; i < count; i++) {
        show_frame(self, 3 * i);
        quat relative = quat_mul(quat_inverse(flinch_survey_turn(self->body, joint)),
                                 flinch_survey_turn(self->body, carrier));
        seen[i] = quat_rotate(relative, direction);
    }
    for (int32_t step = 0; step < MEDIAN_STEPS; step++) {
        vec3 sum = v3(0, 0, 0);
        for (int32_t i = 0; i < count; i++)
            sum = v3_along(sum, seen[i], step ? 1 / (v3_distance(seen[i], direction) + 0.01f) : 1);
        direction = v3_unit_or(sum, direction);
    }
    return direction;
}
