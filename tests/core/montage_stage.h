/* A player whose events are kept, for the montage tests. */
#ifndef FLINCH_TESTS_MONTAGE_STAGE_H
#define FLINCH_TESTS_MONTAGE_STAGE_H

#include "base/memory.h"
#include "flinch/player.h"
#include "support/check.h"

#define STAGE_EVENTS 16384

typedef struct stage {
    flinch_playback playback;
    flinch_montage_queue queue;
    flinch_montage_set *set;
    flinch_player *player;
    flinch_error error;
    flinch_montage_event events[STAGE_EVENTS];
} stage;

/* Over the whole of one 2 s clip, named "clip". */
flinch_montage_def plain_montage(const char *name);
/* A set with no skeleton, and only that clip. */
flinch_montage_set_def timeline_set(const flinch_montage_def *montages, int32_t count);

stage *stage_open(flinch_montage_set_def def);
void stage_close(stage *on);
flinch_instance stage_play(stage *on, int32_t montage, double rate);
void stage_run(stage *on, double until, double step);
flinch_instance_info stage_query(const stage *on, flinch_instance instance);
int32_t stage_count(const stage *on, flinch_montage_event_kind kind);
/* Checks the events since the last call, written as "kind:name@time ...", and forgets them. */
void stage_expect(stage *on, const char *wanted);

#define SET_ARRAY(def, array, count, type, ...)                                                              \
    ((def).array = (const type[]){__VA_ARGS__}, (def).count = COUNT_OF(((const type[]){__VA_ARGS__})))
#define SET_SEGMENTS(def, ...) SET_ARRAY(def, segments, segment_count, flinch_segment_def, __VA_ARGS__)
#define SET_SECTIONS(def, ...) SET_ARRAY(def, sections, section_count, flinch_section_def, __VA_ARGS__)
#define SET_NOTIFIES(def, ...) SET_ARRAY(def, notifies, notify_count, flinch_notify_def, __VA_ARGS__)

#endif
