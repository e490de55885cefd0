/* A montage with room to be changed, and the changes that must keep its sections and links in order. */
#ifndef FLINCH_APP_STUDIO_MONTAGE_DRAFT_H
#define FLINCH_APP_STUDIO_MONTAGE_DRAFT_H

#include "flinch/montage.h"
#include "flinch/rig.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its names are borrowed, and `def` points into it: do not copy it. */
typedef struct montage_draft {
    flinch_montage_def def;
    const flinch_rig *rig;
    flinch_segment_def segments[FLINCH_MAX_SEGMENTS];
    flinch_section_def sections[FLINCH_MAX_SECTIONS];
    flinch_notify_def notifies[FLINCH_MAX_NOTIFIES];
    flinch_warp_def warps[FLINCH_MAX_WARPS];
    flinch_curve_def curves[FLINCH_MAX_CURVES];
    flinch_curve_key keys[FLINCH_MAX_CURVE_KEYS]; /* of the one curve whose keys have been changed */
    char new_name[32];
} montage_draft;

/* A montage with no sections gets the one that it implies. */
void draft_open(montage_draft *self, const flinch_rig *rig, const flinch_montage_def *from);

/* 0 for a clip that the rig lacks. */
double draft_clip_duration(const montage_draft *self, int32_t segment);
/* In its clip, where the default is the clip's end. */
double draft_segment_end(const montage_draft *self, int32_t segment);
/* The position at which a segment starts; past the last, the montage's length. */
double draft_segment_position(const montage_draft *self, int32_t segment);
double draft_length(const montage_draft *self);
double draft_section_end(const montage_draft *self, int32_t section);
/* The section that follows along the links, or FLINCH_NONE. */
int32_t draft_next_section(const montage_draft *self, int32_t section);

/* Each returns false if there is no room, or the name is taken. */
bool draft_add_segment(montage_draft *self, const char *clip);
bool draft_add_section(montage_draft *self, double position);
bool draft_add_notify(montage_draft *self, double position);
bool draft_rename_section(montage_draft *self, int32_t section, const char *name);

/* The last segment or section stays. */
void draft_remove_segment(montage_draft *self, int32_t segment);
void draft_remove_section(montage_draft *self, int32_t section);
void draft_remove_notify(montage_draft *self, int32_t notify);
/* Each stops at its neighbours, or at the montage's ends. */
void draft_move_section(montage_draft *self, int32_t section, double position);
void draft_move_notify(montage_draft *self, int32_t notify, double position, double duration);
void draft_trim_segment(montage_draft *self, int32_t segment, double start, double end);

/* ---- montage_tracks.c: warp windows and curves, likewise ---- */

/* In the free stretch at `position`, or else the next. */
bool draft_add_warp(montage_draft *self, double position);
void draft_remove_warp(montage_draft *self, int32_t warp);
void draft_move_warp(montage_draft *self, int32_t warp, double start, double end);

bool draft_add_curve(montage_draft *self);
bool draft_rename_curve(montage_draft *self, int32_t curve, const char *name);
void draft_remove_curve(montage_draft *self, int32_t curve);
/* Only one curve's keys may be changed in a draft. A new key lies on the curve, and the last one stays. */
bool draft_add_key(montage_draft *self, int32_t curve, double position);
void draft_remove_key(montage_draft *self, int32_t curve, int32_t key);
void draft_move_key(montage_draft *self, int32_t curve, int32_t key, double position, float value);

#ifdef __cplusplus
}
#endif
#endif
