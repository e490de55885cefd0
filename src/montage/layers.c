/* From instances to a pose. The montages of a slot are mixed with each other first and laid over the pose
 * once, so that the base never shows through a crossfade.
 *
 * An inertial blend needs no history. With U the pose beneath, L the montage and C its first frame left to
 * coast, it is L + (1 - k)(U - C): an ordinary crossfade, plus (1 - k) of how L differs from C. */
#include "base/maths.h"
#include "montage/state.h"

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
    double now;
    flinch_pose *pose, *mixed, *sampled;
} stage;

/* Newest first: the playhead, then what is left of each jump. */
static int32_t takes_of(const flinch_montage_set *set, const flinch_player *player, const instance *one,
                        take *takes) {
    const montage *played = montage_of(set, one);
    fades both = flinch_fades_of(played, one, player->now);
    float lead = played->def.blend_in_curve == FLINCH_BLEND_INERTIAL ? (1 - both.in) * both.out : 0;
    int32_t count = 0;
    takes[count++] = (take){one, played, flinch_shown_frame(set, one, player->now), both.in * both.out, lead};
    for (int32_t i = player->echo_count - 1; i >= 0; i--) {
        const echo *old = &player->echoes[i];
        if (old->owner != one->id)
            continue;
        float gone = flinch_fade_curve(FLINCH_BLEND_SMOOTH, player->now - old->since, old->blend);
        if (gone == 1)
            break;
        take *newer = &takes[count - 1];
        takes[count++] =
            (take){one, played, flinch_coast_frame(played, old->from, player->now - old->since, old->blend),
                   newer->weight * (1 - gone), newer->lead * (1 - gone)};
        newer->weight *= gone;
        newer->lead *= gone;
    }
    return count;
}

/* From the top slot down, newest first. An override slot has a weight of 1 to share, and the newest have
 * first call on it. */
static int32_t list_takes(const flinch_montage_set *set, const flinch_player *player, take *takes) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t instance_count = flinch_seats_list(set, player, all), count = 0;
    for (int32_t i = 1; i < instance_count; i++)
        for (int32_t j = i; j > 0 && montage_of(set, all[j - 1])->slot > montage_of(set, all[j])->slot; j--) {
            instance *higher = all[j - 1];
            all[j - 1] = all[j];
            all[j] = higher;
        }
    for (int32_t i = instance_count - 1; i >= 0; i--)
        count += takes_of(set, player, all[i], takes + count);
    float left = 1;
    for (int32_t i = 0; i < count; i++) {
        if (set->slots[takes[i].played->slot].additive)
            continue;
        left = i && takes[i].played->slot == takes[i - 1].played->slot ? left : 1;
        takes[i].lead *= left;
        takes[i].weight = min_f(takes[i].weight, left);
        left -= takes[i].weight;
    }
    return count;
}

static flinch_status sample(const stage *work, const montage *played, frame at, flinch_pose *pose) {
    TRY(flinch_pose_sample(pose, work->set->def.clips[played->segments[at.segment].clip], (float)at.time));
    if (played->carried_count)
        flinch_root_remove(work->set, played, at, pose);
    return FLINCH_OK;
}

static flinch_status add(const stage *work, const take *added, frame reference, float weight) {
    TRY(sample(work, added->played, added->at, work->sampled));
    TRY(sample(work, added->played, reference, work->mixed));
    return flinch_pose_add(work->pose, work->sampled, work->mixed, weight,
                           work->set->slots[added->played->slot].mask);
}

static flinch_status override(const stage *work, const slot *into, const take *takes, int32_t count) {
    if (takes[0].weight == 1 && !into->mask)
        return sample(work, takes[0].played, takes[0].at, work->pose);
    float sum = 0;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (takes[i].weight == 0)
            continue;
        TRY(sample(work, takes[i].played, takes[i].at, sum > 0 ? work->sampled : work->mixed));
        if (sum > 0)
            TRY(flinch_pose_blend(work->mixed, work->sampled, takes[i].weight / (sum + takes[i].weight),
                                  NULL));
        sum += takes[i].weight;
    }
    return sum > 0 ? flinch_pose_blend(work->pose, work->mixed, min_f(sum, 1), into->mask) : FLINCH_OK;
}

static flinch_status apply_slot(const stage *work, const take *takes, int32_t count) {
    const slot *into = &work->set->slots[takes[0].played->slot];
    if (!into->additive)
        TRY(override(work, into, takes, count));
    for (int32_t i = count - 1; i >= 0; i--) {
        const take *one = &takes[i];
        if (into->additive && one->weight > 0)
            TRY(add(work, one, (frame){one->at.segment, 0, 0}, one->weight));
        if (one->lead > 0) {
            frame coasting = flinch_coast_frame(one->played, coasts_of(work->set, one->owner).in,
                                                work->now - one->owner->started_at, one->owner->in_time);
            TRY(add(work, one, coasting, one->lead));
        }
    }
    return FLINCH_OK;
}

flinch_status flinch_player_apply(const flinch_montage_set *set, const flinch_player *player,
                                  flinch_pose *pose, flinch_pose *scratch, flinch_pose *scratch2) {
    if (!set || !player || !pose || !scratch || !scratch2 || pose == scratch || pose == scratch2 ||
        scratch == scratch2)
        return FLINCH_BAD_ARGUMENT;
    if (!set->def.skeleton)
        return FLINCH_UNSUPPORTED;
    take takes[FLINCH_MAX_LAYERS];
    stage work = {set, player->now, pose, scratch, scratch2};
    for (int32_t end = list_takes(set, player, takes), first = end; end > 0; end = first) {
        while (first > 0 && takes[first - 1].played->slot == takes[end - 1].played->slot)
            first--;
        TRY(apply_slot(&work, takes + first, end - first));
    }
    return FLINCH_OK;
}

int32_t flinch_player_layers(const flinch_montage_set *set, const flinch_player *player, flinch_layer *layers,
                             int32_t capacity) {
    take takes[FLINCH_MAX_LAYERS];
    int32_t take_count = list_takes(set, player, takes), count = 0;
    for (int32_t i = take_count - 1; i >= 0; i--) {
        const take *one = &takes[i];
        const slot *into = &set->slots[one->played->slot];
        float uncovered = 1;
        for (int32_t j = i - 1; j >= 0 && !into->additive && takes[j].played->slot == one->played->slot; j--)
            uncovered -= takes[j].weight;
        if (one->weight > 0 && layers && count < capacity)
            layers[count] = (flinch_layer){.instance = one->owner->id,
                                           .montage = one->owner->montage,
                                           .slot = into->def,
                                           .clip = one->played->segments[one->at.segment].clip,
                                           .time = (float)one->at.time,
                                           .weight = one->weight / max_f(uncovered, one->weight),
                                           .additive = into->additive};
        count += one->weight > 0;
    }
    return count;
}
