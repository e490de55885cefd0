/* flinch montage: what its files share. */
#ifndef FLINCH_APP_MONTAGE_H
#define FLINCH_APP_MONTAGE_H

#include "cli/command.h"
#include "flinch/player.h"

#define DRY_RUN_WEIGHTS 61

/* What a real player did with one play, up to its end, its hold, or the first section that it entered twice.
 */
typedef struct dry_run {
    const flinch_montage_set *set;
    const flinch_montage_def *montage;
    flinch_play_def play;
    flinch_timing timing;
    double rate; /* the effective one */
    double span; /* the real seconds that it covers */
    double lap;  /* the real seconds of its loop; 0 if it has none */
    bool entered[FLINCH_MAX_SECTIONS];
    flinch_montage_event *events;
    int32_t event_count;
    int32_t first_section, last_section;
    float weights[DRY_RUN_WEIGHTS]; /* at even steps over the span */
    float peak_weight;
} dry_run;

/* Call dry_run_free afterwards, whatever the result. */
flinch_status dry_run_make(const flinch_montage_set *set, const flinch_play_def *play, dry_run *made,
                           flinch_error *error);
void dry_run_free(dry_run *made);
/* The position at which a section ends. */
double dry_run_section_end(const dry_run *played, int32_t section);
/* Whether the blend-out starts before the blend-in is over. */
bool dry_run_is_faint(const dry_run *played);

/* A combo that needs no model. */
flinch_status montage_example(flinch_montage_set **set, flinch_error *error);

void montage_draw(const dry_run *played);
void montage_explain(const dry_run *played);
void montage_list_heading(void);
void montage_list_row(const dry_run *played);
bool montage_print_json(const dry_run *played);

#endif
