/* What a seam does to the pose. Each side is a frame and its neighbour, left to coast. The frames at the ends
 * of segments and sections are sampled when the set is made, so that the timeline's own seams sample nothing.
 */
#include "base/maths.h"
#include "montage/state.h"
#include "pose/gap.h"

/* From a frame to its neighbour, in a clip's seconds. */
#define FRAME_STEP (1.0 / 60)
#define LONGEST_REACH 6.0f /* in such steps */
#define MOST_KEPT_FRAMES 64
#define SAME_TIME 1e-5

static frame moved(const montage *played, frame at, double seconds) {
    const flinch_segment_def *def = &played->def.segments[at.segment];
    return (frame){at.segment, 0, clamp_d(at.time + seconds, def->start, def->end)};
}

static const flinch_pose *find_kept(const montage *played, frame at) {
    for (const kept_frame *kept = played->kept; kept && kept < played->kept + played->kept_count; kept++)
        if (kept->at.segment == at.segment && fabs(kept->at.time - at.time) < SAME_TIME)
            return kept->pose;
    return NULL;
}

/* Keeps a frame, and its neighbour on the side where the motion is. */
static void keep_edge(flinch_montage_set *set, montage *built, frame at, double inward) {
    for (int32_t i = 0; i < 2 && built->kept_count < MOST_KEPT_FRAMES; i++) {
        frame wanted = moved(built, at, i * inward * FRAME_STEP);
        if (find_kept(built, wanted))
            continue;
        flinch_pose *pose = flinch_pose_init(set->def.skeleton,
                                             arena_new(&set->memory, 1, flinch_pose_size(set->def.skeleton)));
        if (!pose)
            return;
        flinch_frame_sample(set, built, wanted, pose);
        built->kept[built->kept_count++] = (kept_frame){wanted, pose};
    }
}

flinch_status flinch_seam_frames_keep(flinch_montage_set *set, montage *built) {
    const flinch_montage_def *def = &built->def;
    bool links = def->section_count > 1 || built->links[0] != NO_SECTION;
    if (!set->def.skeleton || def->seam_blend == 0 || !(built->has_joins || links))
        return FLINCH_OK;
    built->kept = ARENA_NEW(&set->memory, kept_frame,
                            min_i(4 * (def->segment_count + def->section_count), MOST_KEPT_FRAMES));
    if (!built->kept)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t i = 0; i < def->segment_count; i++) {
        keep_edge(set, built, (frame){i, 0, def->segments[i].start}, 1);
        keep_edge(set, built, (frame){i, 0, def->segments[i].end}, -1);
    }
    for (const leg *part = built->tracks[0].legs; part < built->tracks[0].legs + def->section_count; part++) {
        keep_edge(set, built, flinch_timeline_frame(built, part->entry, part->entry + EDGE), 1);
        keep_edge(set, built, flinch_timeline_frame(built, part->exit, part->exit - EDGE), -1);
    }
    return set->memory.failed ? FLINCH_OUT_OF_MEMORY : FLINCH_OK;
}

typedef struct seam_frames {
    const flinch_montage_set *set;
    const montage *played;
    flinch_pose *scratch;
    frame at[GAP_TO_REFERENCE + 1];
} seam_frames;

static const flinch_pose *read_frame(const void *user, gap_frame which) {
    const seam_frames *frames = user;
    const flinch_pose *kept = find_kept(frames->played, frames->at[which]);
    if (!kept)
        flinch_frame_sample(frames->set, frames->played, frames->at[which], frames->scratch);
    return kept ? kept : frames->scratch;
}

/* With no neighbour to tell its velocity by, a side stands still. */
static float reach_of(frame at, frame neighbour, double coasted) {
    double step = fabs(neighbour.time - at.time);
    return step > FLINCH_MIN_SPAN ? (float)fmin(fabs(coasted) / step, (double)LONGEST_REACH) : 0;
}

static void show(seam_frames *frames, const seam *shown, double elapsed, bool additive, flinch_pose *pose) {
    const montage *played = frames->played;
    frame *at = frames->at;
    at[GAP_FROM] = (frame){shown->from_segment, 0, (double)shown->from_time};
    at[GAP_TO] = (frame){shown->to_segment, 0, (double)shown->to_time};
    at[GAP_BEFORE_FROM] = moved(played, at[GAP_FROM], -copysign(FRAME_STEP, (double)shown->from_speed));
    at[GAP_AFTER_TO] = moved(played, at[GAP_TO], copysign(FRAME_STEP, (double)shown->to_speed));
    at[GAP_FROM_REFERENCE] = (frame){shown->from_segment, 0, 0};
    at[GAP_TO_REFERENCE] = (frame){shown->to_segment, 0, 0};
    double coasted = flinch_coast_reach(elapsed, (double)shown->blend);
    gap between = {.read = read_frame,
                   .user = frames,
                   .from_reach =
                       reach_of(at[GAP_FROM], at[GAP_BEFORE_FROM], coasted * (double)shown->from_speed),
                   .to_reach = reach_of(at[GAP_TO], at[GAP_AFTER_TO], coasted * (double)shown->to_speed),
                   .weight = 1 - flinch_fade_curve(FLINCH_BLEND_INERTIAL, elapsed, (double)shown->blend),
                   .rebased = additive && shown->from_segment != shown->to_segment};
    flinch_gap_add(&between, pose);
}

void flinch_seams_show(const flinch_montage_set *set, const flinch_player *player, const instance *one,
                       flinch_pose *pose, flinch_pose *scratch) {
    for (int32_t i = player->seam_count - 1; i >= 0; i--) {
        const seam *shown = &player->seams[i];
        double elapsed = player->now - shown->since;
        if (elapsed < (double)shown->blend && shown->owner == index_of(set, player, one))
            show(&(seam_frames){.set = set, .played = montage_of(set, one), .scratch = scratch}, shown,
                 elapsed, set->slots[one->slot].additive, pose);
    }
}
