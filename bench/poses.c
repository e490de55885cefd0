#include "poses.h"

#include "base/error.h"

static flinch_status pose_everyone(void *context) {
    poses *crowd = context;
    const subject *who = crowd->who;
    const flinch_clip *clips[2] = {who->info->clips[who->clips[0]], who->info->clips[who->clips[1]]};
    float durations[2] = {flinch_clip_duration(clips[0]), flinch_clip_duration(clips[1])};
    flinch_mat3x4 *joints = crowd->joints;
    for (poser *one = crowd->posers; one < crowd->posers + POSED_CHARACTERS; one++) {
        for (int i = 0; i < 2; i++) {
            float time = one->times[i] + (float)BENCH_STEP;
            one->times[i] = time < durations[i] ? time : time - durations[i];
            TRY(flinch_pose_sample(crowd->scratch[i], clips[i], one->times[i]));
        }
        TRY(flinch_pose_blend(crowd->scratch[0], crowd->scratch[1], one->weight, NULL));
        TRY(flinch_pose_to_model(crowd->scratch[0], who->info->skeleton, joints));
        joints += who->joint_count;
    }
    bench_consume(joints[-1].m[1][3]);
    return FLINCH_OK;
}

flinch_status poses_workload(const subject *who, arena *memory, workload *work) {
    const flinch_skeleton *skeleton = who->info->skeleton;
    poses *crowd = ARENA_NEW(memory, poses, 1);
    if (!crowd)
        return FLINCH_OUT_OF_MEMORY;
    crowd->who = who;
    crowd->joints = ARENA_NEW(memory, flinch_mat3x4, POSED_CHARACTERS * who->joint_count);
    for (int clip = 0; clip < 2; clip++) {
        float duration = flinch_clip_duration(who->info->clips[who->clips[clip]]);
        crowd->scratch[clip] = flinch_pose_init(skeleton, arena_new(memory, 1, flinch_pose_size(skeleton)));
        for (int32_t i = 0; i < POSED_CHARACTERS; i++)
            crowd->posers[i].times[clip] = duration * (float)scatter(i * (1 + 2 * clip));
    }
    for (int32_t i = 0; i < POSED_CHARACTERS; i++)
        crowd->posers[i].weight = 0.1f + 0.8f * (float)scatter(7 * i);
    *work = (workload){crowd, NULL, pose_everyone, .warm_ups = 2, .runs = 4, .units = POSED_CHARACTERS};
    return memory->failed ? FLINCH_OUT_OF_MEMORY : FLINCH_OK;
}
