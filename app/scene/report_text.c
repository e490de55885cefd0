#include "base/error.h"
#include "base/maths.h"
#include "scene/report.h"
#include "scene/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMES_MEASURED 64 /* a crowd's names are alike */
#define WIDEST_NAME 24

PRINTF_LIKE(1, 2) static report_line line_of(const char *format, ...) {
    report_line line = {.tone = REPORT_PLAIN};
    va_list values;
    va_start(values, format);
    memcpy(line.text, text_format(format, values).text, sizeof line.text);
    va_end(values);
    return line;
}

static report_line toned(report_tone tone, report_line line) {
    line.tone = tone;
    return line;
}

static report_line montage_text(const flinch_rig *rig, const flinch_montage_event *event) {
    static const char *const deeds[] = {[FLINCH_MONTAGE_STARTED] = "started, with no end in sight",
                                        [FLINCH_MONTAGE_SECTION] = "section",
                                        [FLINCH_MONTAGE_NOTIFY] = "notify",
                                        [FLINCH_MONTAGE_NOTIFY_BEGIN] = "begins",
                                        [FLINCH_MONTAGE_NOTIFY_END] = "ends",
                                        [FLINCH_MONTAGE_BLEND_OUT] = "blending out",
                                        [FLINCH_MONTAGE_COMPLETED] = "completed",
                                        [FLINCH_MONTAGE_INTERRUPTED] = "interrupted",
                                        [FLINCH_MONTAGE_ENDED] = "ended"};
    const char *montage = flinch_montage_data(flinch_rig_montages(rig), event->montage)->name;
    if (event->kind == FLINCH_MONTAGE_STARTED && isfinite(event->timing.ends_in))
        return line_of("montage %s: started, ends in %.3f s", montage, event->timing.ends_in);
    return line_of("montage %s: %s%s%s", montage, deeds[event->kind], event->name ? " " : "",
                   event->name ? event->name : "");
}

const char *report_party(const runner *run, flinch_party party) {
    return party.character.generation ? runner_scene(run)->characters[party.user_data - 1].name : NULL;
}

static const char *joint_name(const flinch_rig *rig, int32_t joint) {
    return flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[joint];
}

static report_line impact_text(const runner *run, const flinch_rig *rig, const flinch_impact_event *impact) {
    const char *other = report_party(run, impact->other);
    return line_of("%s strikes %s at %.1f m/s", joint_name(rig, impact->joint), other ? other : "the scenery",
                   (double)impact->speed);
}

static report_line hit_text(const runner *run, const flinch_rig *rig, const flinch_hit_event *hit) {
    static const char *const tiers[] = {"no reaction", "flinch", "stagger", "knock-down"};
    if (hit->joint == FLINCH_NONE)
        return line_of("hit: %s", tiers[hit->tier]);
    const char *by = report_party(run, hit->by);
    return line_of("hit on %s%s%s: %s", joint_name(rig, hit->joint), hit->collision ? " by " : "",
                   by               ? by
                   : hit->collision ? "an object"
                                    : "",
                   tiers[hit->tier]);
}

static report_line world_text(const runner *run, const flinch_rig *rig, const flinch_event *event) {
    static const char *const states[] = {[FLINCH_STATE_ANIMATED] = "animated: control restored",
                                         [FLINCH_STATE_RAGDOLL] = "ragdoll: capsule and movement off",
                                         [FLINCH_STATE_GETTING_UP] = "getting up"};
    switch (event->kind) {
    case FLINCH_EVENT_MONTAGE:
        return toned(REPORT_DETAIL, montage_text(rig, &event->as.montage));
    case FLINCH_EVENT_CLIP_NOTIFY:
        return toned(REPORT_DETAIL,
                     line_of("clip %s: notify %s",
                             flinch_montage_data(flinch_rig_montages(rig), event->as.montage.montage)->name,
                             event->as.montage.name));
    case FLINCH_EVENT_STATE:
        if (event->as.state.capsule && !event->as.state.movement)
            return toned(REPORT_DETAIL, line_of("animated: movement off"));
        return line_of("%s", states[event->as.state.state]);
    case FLINCH_EVENT_STAGGER_BEGAN:
        return line_of("staggers");
    case FLINCH_EVENT_STAGGER_ENDED:
        return toned(REPORT_DETAIL, line_of("the stagger is over"));
    case FLINCH_EVENT_HIT:
        return toned(REPORT_BLOW, hit_text(run, rig, &event->as.hit));
    case FLINCH_EVENT_IMPACT:
        return toned(REPORT_DETAIL, impact_text(run, rig, &event->as.impact));
    case FLINCH_EVENT_GRAB_BROKE:
        return line_of("the grab on %s breaks", joint_name(rig, event->as.grab_broke.joint));
    case FLINCH_EVENT_GET_UP:
        return line_of("settled face %s", event->as.get_up.facing == FLINCH_FACING_DOWN ? "down" : "up");
    case FLINCH_EVENT_GET_UP_BLOCKED:
        return toned(REPORT_TROUBLE, line_of("no room to get up"));
    case FLINCH_EVENT_OUT_OF_WORLD:
        return toned(REPORT_TROUBLE, line_of("fell out of the world"));
    case FLINCH_EVENT_PHYSICS_FAILED:
        return toned(REPORT_TROUBLE, line_of("physics failed: %s", flinch_status_name(event->as.failure)));
    default:
        return line_of("%s", flinch_event_kind_name(event->kind));
    }
}

bool report_is_news(runner *run, const flinch_event *event, const flinch_event *previous) {
    const flinch_montage_event *now = &event->as.montage, *before = &previous->as.montage;
    if (event->kind == FLINCH_EVENT_IMPACT) /* of a run of them, the first */
        return previous->kind != FLINCH_EVENT_IMPACT || event->user_data != previous->user_data;
    if (event->kind != FLINCH_EVENT_MONTAGE || previous->kind != FLINCH_EVENT_MONTAGE ||
        event->user_data != previous->user_data || now->instance != before->instance)
        return true;
    if (now->kind == FLINCH_MONTAGE_SECTION && before->kind == FLINCH_MONTAGE_STARTED) {
        const flinch_rig *rig = runner_scene(run)->characters[event->user_data - 1].rig;
        return flinch_montage_data(flinch_rig_montages(rig), now->montage)->section_count > 1;
    }
    return now->kind != FLINCH_MONTAGE_ENDED || before->kind != FLINCH_MONTAGE_COMPLETED;
}

static float greatest_weight(flinch_world *world, flinch_character_id id, const flinch_rig *rig) {
    float weight = 0;
    flinch_body_info body;
    for (int32_t i = 0; i < flinch_rig_data(rig)->body_count; i++)
        if (flinch_ragdoll_query_body(world, id, i, &body) == FLINCH_OK)
            weight = max_f(weight, body.weight);
    return weight;
}

/* With no minus sign on a zero. */
static double to_the_millimetre(double metres) {
    return round(metres * 1e3) / 1e3 + 0.0;
}

report_line report_frame_text(runner *run, int32_t character, const char *label) {
    static const char *const states[] = {[FLINCH_STATE_ANIMATED] = "animated",
                                         [FLINCH_STATE_RAGDOLL] = "ragdoll",
                                         [FLINCH_STATE_GETTING_UP] = "getting up"};
    flinch_world *world = runner_world(run);
    flinch_character_id id = runner_character(run, character);
    flinch_character_info info = {0};
    assert_ok(flinch_character_query(world, id, &info));
    const flinch_rig *rig = runner_scene(run)->characters[character].rig;
    /* The root waits where the fall began. */
    flinch_placement pelvis;
    bool fallen = info.state == FLINCH_STATE_RAGDOLL &&
                  flinch_character_joint(world, id, flinch_rig_body_joint(rig, 0), &pelvis) == FLINCH_OK;
    dvec3 at = fallen ? pelvis.position : info.root.position;
    report_line line = line_of("%s%s%s%s at (%.3f, %.3f, %.3f)", label, states[info.state],
                               info.dead ? ", dead" : "", info.asleep ? ", asleep" : "",
                               to_the_millimetre(at.x), to_the_millimetre(at.y), to_the_millimetre(at.z));
    float weight = greatest_weight(world, id, rig);
    if (weight > 0 && info.state != FLINCH_STATE_RAGDOLL)
        line = line_of("%s, up to %.0f%% physics", line.text, 100 * (double)weight);
    int32_t contacts = flinch_dents_contacts(flinch_character_dents(world, id),
                                             flinch_character_draw_data(world, id).joints, NULL, 0);
    return contacts > 0 ? line_of("%s, %d dent contact%s", line.text, contacts, contacts == 1 ? "" : "s")
                        : line;
}

report_line report_title(const scene *played, const char *path, const char *physics) {
    const char *model = played->characters[0].model_path, *slash = model ? strrchr(model, '/') : NULL;
    report_line cast = played->character_count > 1 ? line_of("%d characters", played->character_count)
                                                   : line_of("%s", slash   ? slash + 1
                                                                   : model ? model
                                                                           : "the mannequin");
    return line_of("%s: %s, for %g s, with %s physics", path, cast.text, played->duration,
                   strcmp(physics, "ode") == 0 ? "ODE" : "Jolt");
}

report_line report_text(runner *run, const runner_event *event) {
    switch (event->kind) {
    case RUNNER_WORLD:
        return world_text(
            run, event->character == FLINCH_NONE ? NULL : runner_scene(run)->characters[event->character].rig,
            event->world);
    case RUNNER_PROBE:
        return report_frame_text(run, event->character, "probe: ");
    case RUNNER_REFUSED:
        return toned(REPORT_TROUBLE,
                     line_of("%s refused: %s (%s)", scene_verb_name(event->action->verb),
                             event->refusal->message, flinch_status_name(event->refusal->status)));
    default:
        return toned(REPORT_TROUBLE,
                     line_of("%d events were dropped: too many in one frame", event->dropped));
    }
}

static void print_name(FILE *stream, const scene *played, int32_t character) {
    int width = 0;
    for (int32_t i = 0; i < min_i(played->character_count, NAMES_MEASURED); i++)
        width = max_i(width, min_i(text_width(played->characters[i].name), WIDEST_NAME));
    report_line name = line_of("%s", character == FLINCH_NONE ? "" : played->characters[character].name);
    (void)fprintf(stream, "%s%*s  ", name.text, max_i(width - text_width(name.text), 0), "");
}

static bool wants_colour(FILE *stream) {
    const char *refused = getenv("NO_COLOR");
    return !(refused && *refused) && isatty(fileno(stream));
}

void report_print(FILE *stream, runner *run, double time, int32_t character, const report_line *line) {
    static const char *const colours[] = {
        [REPORT_DETAIL] = "\033[2m", [REPORT_BLOW] = "\033[1m", [REPORT_TROUBLE] = "\033[31m"};
    const scene *played = runner_scene(run);
    bool coloured = line->tone != REPORT_PLAIN && wants_colour(stream);
    int whole_digits = (int)log10(fmax(played->duration, 100)) + 1;
    (void)fprintf(stream, "%s%*.3f s  ", coloured ? colours[line->tone] : "", whole_digits + 4, time);
    if (played->character_count > 1)
        print_name(stream, played, character);
    (void)fprintf(stream, "%s%s%s\n", line->tone == REPORT_DETAIL ? "  " : "", line->text,
                  coloured ? "\033[0m" : "");
}
