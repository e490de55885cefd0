/* From instances to a pose. The montages of a slot share one weight, so that the base never shows through a
 * crossfade.
 *
 * An inertial blend needs no history. With U the pose beneath, L the montage and C its first frame left to
 * coast, it is L + (1 - k)(U - C): an ordinary crossfade, plus (1 - k) of how L differs from C. */
#include "base/maths.h"
#include "montage/state.h"
#include "pose/pose.h"

/* One frame of one instance. */
typedef struct take {
    const instance *owner;
    const montage *played;
    frame at;
    float weight;
    float lead; /* of its difference from its coasting first frame */
} take;

typedef struct stage {
    const flinch_montage_set *set;
    const flinch_player *player;
    flinch_pose *pose, *sampled, *spare;
} stage;

/* Newest first: the playhead, and then, for a game that can only crossfade, what is left of each seam. */
static int32_t takes_of(const flinch_montage_set *set, const flinch_player *player, const instance *one,
                        bool crossfades, take *takes) {
    const montage *played = montage_of(set, one);
    fades both = flinch_fades_of(played, one, player->now);
    float lead = played->def.blend_in_curve == FLINCH_BLEND_INERTIAL ? (1 - both.in) * both.out : 0;
    int32_t count = 0;
    takes[count++] = (take){one, played, flinch_shown_frame(set, one, player->now), both.in * both.out, lead};
    for (int32_t i = crossfades ? player->seam_count - 1 : -1; i >= 0; i--) {
        const seam *old = &player->seams[i];
        if (old->owner != index_of(set, player, one))
            continue;
        float gone = flinch_fade_curve(FLINCH_BLEND_SMOOTH, player->now - old->since, old->blend);
        if (gone == 1)
            break;
        take *newer = &takes[count - 1];
        coast from = {old->from_time, old->from_speed, old->from_segment};
        takes[count++] =
            (take){one, played, flinch_coast_frame(played, from, player->now - old->since, old->blend),
                   newer->weight * (1 - gone), 0};
        newer->weight *= gone;
    }
    return count;
}

/* From the top slot down, newest first. An override slot has a weight of 1 to share, and the newest have
 * first call on it. */
static int32_t list_takes(const flinch_montage_set *set, const flinch_player *player, bool crossfades,
                          take *takes) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t instance_count = flinch_instances_list(set, player, all), count = 0;
    for (int32_t i = 1; i < instance_count; i++)
        for (int32_t j = i; j > 0 && all[j - 1]->slot > all[j]->slot; j--) {
            instance *higher = all[j - 1];
            all[j - 1] = all[j];
            all[j] = higher;
        }
    for (int32_t i = instance_count - 1; i >= 0; i--)
        count += takes_of(set, player, all[i], crossfades, takes + count);
    float left = 1;
    for (int32_t i = 0; i < count; i++) {
        if (set->slots[takes[i].owner->slot].additive)
            continue;
        left = i && takes[i].owner->slot == takes[i - 1].owner->slot ? left : 1;
        takes[i].lead *= left;
        takes[i].weight = min_f(takes[i].weight, left);
        left -= takes[i].weight;
    }
    return count;
}

/* It may overwrite the spare pose. */
static void sample(const stage *work, const take *shown, flinch_pose *pose) {
    flinch_frame_sample(work->set, shown->played, shown->at, pose);
    if (work->player->seam_count)
        flinch_seams_show(work->set, work->player, shown->owner, pose, work->spare);
    if (shown->owner->mirrored)
        flinch_mirror_pose(work->set, pose);
}

static void add(const stage *work, const take *added, frame reference, float weight) {
    sample(work, added, work->sampled);
    flinch_frame_sample(work->set, added->played, reference, work->spare);
    if (added->owner->mirrored)
        flinch_mirror_pose(work->set, work->spare);
    assert_ok(flinch_pose_add(work->pose, work->sampled, work->spare, weight,
                              work->set->slots[added->owner->slot].mask));
}

static void override(const stage *work, const slot *into, const take *takes, int32_t count) {
    if (takes[0].weight == 1 && !into->mask) {
        sample(work, &takes[0], work->pose);
        return;
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        if (takes[i].weight == 0)
            continue;
        float covered = 0;
        for (int32_t newer = 0; newer < i; newer++)
            covered += takes[newer].weight;
        sample(work, &takes[i], work->sampled);
        flinch_pose_lay(work->pose, work->sampled, takes[i].weight, covered, into->mask);
    }
}

static void apply_slot(const stage *work, const take *takes, int32_t count) {
    const slot *into = &work->set->slots[takes[0].owner->slot];
    if (!into->additive)
        override(work, into, takes, count);
    for (int32_t i = count - 1; i >= 0; i--) {
        const take *one = &takes[i];
        if (into->additive && one->weight > 0)
            add(work, one, (frame){one->at.segment, 0, 0}, one->weight);
        if (one->lead > 0) {
            frame coasting =
                flinch_coast_frame(one->played, coasts_of(work->set, one->owner).in,
                                   work->player->now - one->owner->started_at, one->owner->in_time);
            add(work, one, coasting, one->lead);
        }
    }
}

flinch_status flinch_player_apply(const flinch_montage_set *set, const flinch_player *player,
                                  flinch_pose *pose, flinch_pose *scratch, flinch_pose *scratch2) {
    if (!set || !player || !pose || !scratch || !scratch2 || pose == scratch || pose == scratch2 ||
        scratch == scratch2)
        return FLINCH_BAD_ARGUMENT;
    if (!set->def.skeleton)
        return FLINCH_UNSUPPORTED;
    int32_t joints = flinch_skeleton_data(set->def.skeleton)->joint_count;
    if (pose->joint_count != joints || scratch->joint_count != joints || scratch2->joint_count != joints)
        return FLINCH_BAD_ARGUMENT;
    take takes[FLINCH_MAX_LAYERS];
    stage work = {set, player, pose, scratch, scratch2};
    for (int32_t end = list_takes(set, player, false, takes), first = end; end > 0; end = first) {
        while (first > 0 && takes[first - 1].owner->slot == takes[end - 1].owner->slot)
            first--;
        apply_slot(&work, takes + first, end - first);
    }
    return FLINCH_OK;
}

int32_t flinch_player_layers(const flinch_montage_set *set, const flinch_player *player, flinch_layer *layers,
                             int32_t capacity) {
    take takes[FLINCH_MAX_LAYERS];
    int32_t take_count = list_takes(set, player, true, takes), count = 0;
    for (int32_t i = take_count - 1; i >= 0; i--) {
        const take *one = &takes[i];
        const slot *into = &set->slots[one->owner->slot];
        float uncovered = 1;
        for (int32_t j = i - 1; j >= 0 && !into->additive && takes[j].owner->slot == one->owner->slot; j--)
            uncovered -= takes[j].weight;
        if (one->weight > 0 && layers && count < capacity)
            layers[count] = (flinch_layer){.instance = one->owner->id,
                                           .montage = montage_index(one->owner),
                                           .slot = into->def,
                                           .clip = one->played->segments[one->at.segment].clip,
                                           .time = (float)one->at.time,
                                           .weight = one->weight / max_f(uncovered, one->weight),
                                           .additive = into->additive,
                                           .mirrored = one->owner->mirrored};
        count += one->weight > 0;
    }
    return count;
}
