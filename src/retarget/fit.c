/* Solves a clip frame by frame, and writes the frames as the target's tracks. */
#include "asset/clip.h"
#include "retarget/retargeter.h"

/* The least; a source with more frames keeps them all. */
#define FRAME_RATE 30.0f

typedef struct fitting {
    flinch_retargeter *self;
    const flinch_clip *clip;
    int32_t frame_count, track_count;
    float *times;
    flinch_track *tracks;
} fitting;

/* The source's own frames, with more in any long gap. Gives how many; `times` may be NULL. */
static int64_t choose_times(const flinch_clip *clip, float *times) {
    const float ends[] = {0, clip->duration};
    const float *own = clip->frames.count > 1 ? clip->frames.times : ends;
    int32_t own_count = clip->frames.count > 1 ? clip->frames.count : 2;
    float rate = clip->track_count ? 4 * FRAME_RATE : FRAME_RATE;
    int64_t count = 0;
    for (int32_t i = 0; i < own_count; i++) {
        float gap = i + 1 < own_count ? own[i + 1] - own[i] : 0;
        int32_t steps = max_i(1, (int32_t)ceilf(gap * rate - 0.05f));
        for (int32_t k = 0; times && k < steps; k++)
            times[count + k] = min_f(own[i] + gap * ((float)k / (float)steps), own[i + (gap > 0)]);
        count += steps;
    }
    return count;
}

static void solve_frame(const fitting *job, int32_t frame, stride *walk) {
    flinch_retargeter *self = job->self;
    float time = job->times[frame];
    bool before_jump = frame + 1 < job->frame_count && job->times[frame + 1] == time;
    flinch_survey_pose(&self->source, job->clip, before_jump ? nextafterf(time, 0) : time);
    for (int32_t j = 0; j < self->source.joint_count; j++) {
        self->given.turns[j] = flinch_survey_turn(&self->source, j);
        self->given.at[j] = mat_origin(&self->source.posed[j]);
    }
    if (self->info.fit == FLINCH_FIT_BY_NAME)
        flinch_solve_by_name(self);
    else
        flinch_solve_by_role(self, walk, frame ? time - job->times[frame - 1] : 0);
}

static void write_key(const flinch_retargeter *self, const flinch_track *track, int32_t frame) {
    const survey *body = &self->target;
    const world_pose *made = &self->made;
    int32_t joint = track->joint, parent = body->parents[joint];
    flinch_transform rest = flinch_skeleton_data(body->model->skeleton)->rest[joint];
    mat3x4 above = parent == FLINCH_NONE ? flinch_skeleton_base(body->model->skeleton) : body->rest[parent];
    mat3x4 into = mat_inverse(&above);
    quat undo = parent == FLINCH_NONE ? quat_identity() : quat_inverse(made->turns[parent]);
    if (track->channel == FLINCH_CHANNEL_TRANSLATION) {
        vec3 unmoved = parent == FLINCH_NONE ? joint_at(body, joint) : carried_to(body, made, joint, parent);
        ((vec3 *)track->values)[frame] =
            v3_add(rest.translation, mat_vector(&into, quat_rotate(undo, v3_sub(made->at[joint], unmoved))));
        return;
    }
    mat3x4 turn = mat_rigid(quat_unit(quat_mul(undo, made->turns[joint])), v3(0, 0, 0));
    mat3x4 turned = mat_mul(&turn, &above), local = mat_mul(&into, &turned);
    ((quat *)track->values)[frame] = quat_mul(mat_rotation(&local), rest.rotation);
}

static bool needs_track(const flinch_retargeter *self, int32_t joint, flinch_channel channel) {
    int32_t parent = self->target.parents[joint];
    bool paired = self->sources[joint] != FLINCH_NONE;
    if (self->info.fit == FLINCH_FIT_BY_NAME)
        return paired;
    if (self->carriers[joint] != parent || joint == self->root || joint == self->to.roles[FLINCH_ROLE_PELVIS])
        return true;
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) /* the floor may turn one that follows nothing */
        paired |= self->to.roles[role] == joint;
    paired |= self->to.back.count && joint == self->to.back.joints[0];
    return paired && channel == FLINCH_CHANNEL_ROTATION;
}

static flinch_status plan(fitting *job, arena *scratch, flinch_error *error) {
    int32_t joint_count = job->self->target.joint_count;
    job->tracks = ARENA_NEW(scratch, flinch_track, 2 * joint_count);
    if (!job->tracks)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for clip \"%s\"", job->clip->name);
    for (int32_t j = 0; j < joint_count; j++)
        for (flinch_channel channel = 0; channel <= FLINCH_CHANNEL_ROTATION; channel++)
            if (needs_track(job->self, j, channel))
                job->tracks[job->track_count++] = (flinch_track){.joint = j, .channel = channel};
    int64_t frames = choose_times(job->clip, NULL);
    if (frames * max_i(job->track_count, 1) > FLINCH_MAX_CLIP_KEYS)
        return FAIL(error, FLINCH_OVER_LIMIT,
                    "clip \"%s\" is too long to retarget: it would have over %d keys", job->clip->name,
                    FLINCH_MAX_CLIP_KEYS);
    job->frame_count = (int32_t)frames;
    job->times = ARENA_NEW(scratch, float, frames);
    quat *values = ARENA_NEW(scratch, quat, frames * job->track_count);
    if (scratch->failed)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for clip \"%s\"", job->clip->name);
    choose_times(job->clip, job->times);
    for (int32_t i = 0; i < job->track_count; i++) {
        job->tracks[i].key_count = job->frame_count;
        job->tracks[i].times = job->times;
        job->tracks[i].values = (const float *)(values + i * frames);
    }
    return FLINCH_OK;
}

/* Whether the source's legs end as they begin. */
static bool loops(const fitting *job) {
    const flinch_retargeter *self = job->self;
    quat first[2 * LIMB_ROLES] = {{0}};
    for (int32_t end = 0; end < 2; end++) {
        flinch_survey_pose(&self->source, job->clip, end ? job->clip->duration : 0);
        for (int32_t i = 0; i < COUNT_OF(first); i++) {
            int32_t joint = self->from.roles[FLINCH_ROLE_UPPER_LEG_L + i];
            quat turn = joint == FLINCH_NONE ? quat_identity() : flinch_survey_turn(&self->source, joint);
            if (end && fabsf(quat_dot(first[i], turn)) < cos_f(radians(10) / 2))
                return false;
            first[i] = turn;
        }
    }
    return true;
}

static void solve_frames(const fitting *job) {
    stride walk = {.begun = false};
    /* A loop is walked once beforehand, so that its feet begin as they will end. */
    if (job->self->info.fit == FLINCH_FIT_BY_ROLE && loops(job))
        for (int32_t frame = 0; frame < job->frame_count; frame++)
            solve_frame(job, frame, &walk);
    for (int32_t frame = 0; frame < job->frame_count; frame++) {
        solve_frame(job, frame, &walk);
        for (int32_t i = 0; i < job->track_count; i++)
            write_key(job->self, &job->tracks[i], frame);
    }
}

flinch_status flinch_retargeter_fit(flinch_retargeter *retargeter, const flinch_clip *clip, const char *name,
                                    flinch_clip **fitted, flinch_error *error) {
    if (!retargeter || !clip || !fitted)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "fitting needs a retargeter, a clip and a place for the result");
    if (clip->skeleton != retargeter->source.model->skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "clip \"%s\" is not for the source's skeleton", clip->name);
    arena scratch = {.allocator = retargeter->memory.allocator};
    fitting job = {.self = retargeter, .clip = clip};
    flinch_status status = plan(&job, &scratch, error);
    if (status == FLINCH_OK) {
        solve_frames(&job);
        flinch_clip_def def = flinch_default_clip_def(retargeter->target.model->skeleton);
        def.name = name ? name : clip->name;
        def.tracks = job.tracks;
        def.track_count = job.track_count;
        def.duration = clip->duration;
        def.allocator = scratch.allocator;
        status = flinch_clip_create(&def, fitted, error);
    }
    arena_free(scratch);
    return status;
}
