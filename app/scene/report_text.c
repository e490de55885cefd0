#include "base/error.h"
#include "base/maths.h"
#include "scene/report.h"

#include <string.h>

PRINTF_LIKE(1, 2) static report_line line_of(const char *format, ...) {
    report_line line;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line.text, sizeof line.text, format, values);
    va_end(values);
    flinch_error cleaned;
    error_write(&cleaned, FLINCH_OK, "%s", line.text);
    memcpy(line.text, cleaned.message, sizeof line.text);
    return line;
}

static report_line montage_text(const flinch_rig *rig, const flinch_montage_event *event) {
    static const char *const deeds[] = {
        [FLINCH_MONTAGE_STARTED] = "started, with no end in sight", [FLINCH_MONTAGE_SECTION] = "section",
        [FLINCH_MONTAGE_NOTIFY] = "notify", [FLINCH_MONTAGE_NOTIFY_BEGIN] = "begins", [FLINCH_MONTAGE_NOTIFY_END] = "ends",
        [FLINCH_MONTAGE_BLEND_OUT] = "blending out", [FLINCH_MONTAGE_COMPLETED] = "completed",
        [FLINCH_MONTAGE_INTERRUPTED] = "interrupted", [FLINCH_MONTAGE_ENDED] = "ended"};
    const char *montage = flinch_montage_data(flinch_rig_montages(rig), event->montage)->name;
    if (event->kind == FLINCH_MONTAGE_STARTED && isfinite(event->timing.ends_in))
        return line_of("montage %s: started, ends in %.3f s", montage, event->timing.ends_in);
    return line_of("montage %s: %s%s%s", montage, deeds[event->kind], event->name ? " " : "", event->name ? event->name : "");
}

static report_line world_text(const flinch_rig *rig, const flinch_event *event) {
    static const char *const states[] = {[FLINCH_STATE_ANIMATED] = "animated: control restored",
                                         [FLINCH_STATE_RAGDOLL] = "ragdoll: capsule and movement off",
                                         [FLINCH_STATE_GETTING_UP] = "getting up"};
    static const char *const tiers[] = {"no reaction", "flinch", "stagger", "knock-down"};
    switch (event->kind) {
    case FLINCH_EVENT_MONTAGE:
        return montage_text(rig, &event->as.montage);
    case FLINCH_EVENT_STATE:
        return line_of("%s", states[event->as.state.state]);
    case FLINCH_EVENT_HIT:
        if (event->as.hit.joint == FLINCH_NONE)
            return line_of("hit: %s", tiers[event->as.hit.tier]);
        return line_of("hit on %s: %s", flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[event->as.hit.joint],
                       tiers[event->as.hit.tier]);
    case FLINCH_EVENT_GET_UP:
        return line_of("settled face %s", event->as.get_up.facing == FLINCH_FACING_DOWN ? "down" : "up");
    case FLINCH_EVENT_GET_UP_BLOCKED:
        return line_of("no room to get up");
    case FLINCH_EVENT_OUT_OF_WORLD:
        return line_of("fell out of the world");
    case FLINCH_EVENT_PHYSICS_FAILED:
        return line_of("physics failed: %s", flinch_status_name(event->as.failure));
    default:
        return line_of("%s", flinch_event_kind_name(event->kind));
    }
}

report_line report_frame_text(runner *run, int32_t character) {
    flinch_world *world = runner_world(run);
    flinch_character_id id = runner_character(run, character);
    flinch_character_info info = {0};
    (void)flinch_character_query(world, id, &info);
    float weight = 0;
    flinch_body_info body;
    for (int32_t i = 0; info.rig && i < flinch_rig_data(info.rig)->body_count; i++)
        weight = flinch_ragdoll_query(world, id, i, &body) == FLINCH_OK ? max_f(weight, body.weight) : weight;
    int32_t contacts = flinch_dents_contacts(flinch_character_dents(world, id), flinch_character_draw_data(world, id).joints, NULL, 0);
    return line_of("%s at (%.3f, %.3f, %.3f), greatest blend weight %.2f, %d contact%s", flinch_state_name(info.state),
                   info.root.position.x, info.root.position.y, info.root.position.z, (double)weight, contacts, contacts == 1 ? "" : "s");
}

report_line report_text(runner *run, const runner_event *event) {
    switch (event->kind) {
    case RUNNER_WORLD:
        return world_text(event->character == FLINCH_NONE ? NULL : runner_scene(run)->characters[event->character].rig, event->world);
    case RUNNER_PROBE:
        return line_of("probe: %s", report_frame_text(run, event->character).text);
    case RUNNER_REFUSED:
        return line_of("%s refused (%s): %s", scene_verb_name(event->action->verb), flinch_status_name(event->refusal->status),
                       event->refusal->message);
    default:
        return line_of("%d events were dropped: too many in one frame", event->dropped);
    }
}

void report_print(FILE *stream, runner *run, double time, int32_t character, const report_line *line) {
    const scene *played = runner_scene(run);
    (void)fprintf(stream, "%8.3f s  ", time);
    if (played->character_count > 1)
        (void)fprintf(stream, "%-10s ", line_of("%s", character == FLINCH_NONE ? "" : played->characters[character].name).text);
    (void)fprintf(stream, "%s\n", line->text);
}
