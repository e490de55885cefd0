/* A montage's three lengths, why they differ, and its events: as text and as JSON. */
#include "cli/montage.h"
#include "scene/values.h"

typedef struct seconds_text {
    char text[32];
} seconds_text;

static seconds_text seconds(double value) {
    seconds_text made = {"never"};
    if (value != FLINCH_NEVER)
        (void)snprintf(made.text, sizeof made.text, "%.3f s", value);
    return made;
}

static double real_length(const dry_run *played, int32_t section) {
    return (dry_run_section_end(played, section) - played->montage->sections[section].start) /
           fabs(played->rate);
}

static void explain_rate(const dry_run *played) {
    if (played->montage->rate_scale != 1)
        cli_say("  The rate of %g times a rate_scale of %g is %g, and the duration is the length over %g.",
                played->play.rate, played->montage->rate_scale, played->rate, fabs(played->rate));
    else if (fabs(played->rate) != 1)
        cli_say("  The duration is the length over the rate's %g.", fabs(played->rate));
    else
        puts("  At this rate the duration is the length.");
    if (played->rate < 0)
        puts("  It plays backwards, so it follows each link the other way.");
}

/* Returns the real seconds of the sections that do play. */
static double explain_sections(const dry_run *played) {
    double kept = 0;
    for (int32_t i = 0; i < played->montage->section_count; i++) {
        bool behind = played->rate < 0 ? i > played->first_section : i < played->first_section;
        if (played->entered[i])
            kept += real_length(played, i);
        else
            cli_say("  It %s \"%s\", which takes off %s.", behind ? "starts past" : "never reaches",
                    played->montage->sections[i].name, seconds(real_length(played, i)).text);
    }
    return kept;
}

static void explain_ending(const dry_run *played, double kept) {
    const flinch_montage_def *montage = played->montage;
    double beyond = played->timing.ends_in - kept;
    if (played->lap > 0)
        cli_say("  It comes back to \"%s\" every %s, until a stop, a jump or a new link.",
                montage->sections[played->last_section].name, seconds(played->lap).text);
    else if (!montage->auto_blend_out)
        cli_say("  auto_blend_out is false: from %s it holds its last pose, until a stop.",
                seconds(kept).text);
    else if (montage->blend_out_trigger < 0)
        cli_say("  The blend-out takes the last %s. From its start the montage is no longer active.",
                seconds(played->timing.ends_in - played->timing.blend_out_in).text);
    else
        cli_say("  A blend_out_trigger of %g s starts a fade of %g s, which %s %s.",
                montage->blend_out_trigger, montage->blend_out, beyond < 0 ? "takes off" : "adds",
                seconds(fabs(beyond)).text);
}

static void print_lengths(const char *first, const char *length, const char *duration, const char *blend_out,
                          const char *end, const char *last) {
    cli_say("  %s%10s  %10s  %12s  %10s%s", first, length, duration, blend_out, end, last);
}

static void print_timing(const char *first, flinch_timing timing, const char *last) {
    print_lengths(first, seconds(timing.length).text, seconds(timing.duration).text,
                  seconds(timing.blend_out_in).text, seconds(timing.ends_in).text, last);
}

void montage_explain(const dry_run *played) {
    putchar('\n');
    print_lengths("", "length", "duration", "blend-out at", "ends at", "");
    print_timing("", played->timing, "");
    puts("\nWhy they differ");
    explain_rate(played);
    explain_ending(played, explain_sections(played));
    puts("\nEvents");
    for (const flinch_montage_event *event = played->events; event < played->events + played->event_count;
         event++)
        cli_say("  %10s  %s%s%s", seconds(event->time).text, flinch_montage_event_kind_name(event->kind),
                event->name ? " " : "", event->name ? event->name : "");
    if (dry_run_is_faint(played))
        printf("\nWarning: it never reaches full weight, and peaks at %.1f%%. Its blend-out starts at %s,\n"
               "before its blend-in of %g s is over. Shorten blend_in or blend_out.\n",
               100 * (double)played->peak_weight, seconds(played->timing.blend_out_in).text,
               played->montage->blend_in);
}

void montage_list_heading(void) {
    print_lengths("Montage                       ", "length", "duration", "blend-out at", "ends at", "");
}

void montage_list_row(const dry_run *played) {
    char name[256], warning[64] = "";
    (void)snprintf(name, sizeof name, "%-30.200s", played->montage->name);
    if (dry_run_is_faint(played))
        (void)snprintf(warning, sizeof warning, "  Warning: its weight peaks at %.1f%%",
                       100 * (double)played->peak_weight);
    print_timing(name, played->timing, warning);
}

bool montage_print_json(const dry_run *played) {
    json_t *events = json_array();
    for (const flinch_montage_event *event = played->events; event < played->events + played->event_count;
         event++)
        json_array_append_new(events,
                              json_pack("{sf ss ss*}", "t", event->time, "event",
                                        flinch_montage_event_kind_name(event->kind), "name", event->name));
    const flinch_timing *timing = &played->timing;
    return print_json_line(
        stdout, json_pack("{ss sf ss sf sf so so sf so}", "montage", played->montage->name, "rate",
                          played->play.rate, "section", played->montage->sections[played->first_section].name,
                          "length", timing->length, "duration", timing->duration, "blend_out_in",
                          number_json(timing->blend_out_in), "ends_in", number_json(timing->ends_in),
                          "peak_weight", (double)played->peak_weight, "events", events));
}
