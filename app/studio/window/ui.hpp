/* What the window's panels share. */
#ifndef FLINCH_APP_STUDIO_UI_HPP
#define FLINCH_APP_STUDIO_UI_HPP

#include "studio/edits.h"
#include "studio/export.h"
#include "studio/montage_draft.h"
#include "studio/viewport.h"
#include "studio/window/widgets.hpp"

#include <functional>
#include <vector>

namespace ui {

enum class Tab {
    dents,
    ragdoll,
    hits,
    roles,
    montages,
    log,
    count
};
enum class Dialog {
    none,
    open,
    save_as,
    export_hit,
    overwrite,
    unsaved,
    exporting,
    help
};

struct Box {
    ImVec2 low, high;
};

struct DentsState {
    bool detailed = false;
    int32_t region = EVERY_REGION;
};

struct RagdollState {
    int32_t body = 0;
    bool all_below = true;
};

struct MontageState {
    std::string name, section, new_name, typed;
    int page = 0;
    float rate = 1;
    bool mirror = false;
    double target_distance = 1; /* of the warp target that a play tries; 0 for none */
    float target_bearing = 0;
    int32_t held_curve = FLINCH_NONE; /* whose key is being dragged */
    ImVec2 held_range;
    bool open = false; /* `draft` holds the montage of that name, for this frame */
    montage_draft draft;
    float axis_length = 1; /* of the timeline; it holds still during a drag */
    double grabbed = 0, menu_position = 0;
};

struct DialogState {
    Dialog wanted = Dialog::none, shown = Dialog::none;
    std::string folder, name, question;
    std::vector<std::string> entries; /* folders end in a slash */
    export_kind kind = EXPORT_SCENE;
    std::function<void()> confirmed;
    hit_export *job = nullptr;
};

struct Window {
    studio *core = nullptr;
    renderer *painter = nullptr;
    viewport view = {};
    Box view_box = {};
    float strength = 0.6f; /* 0 to 3: a third of the way for each tier */
    unsigned overlays = 0;
    float scale = 0;      /* 0 follows the display */
    bool has_hit = false; /* the first screen's advice has been followed */
    bool quit = false;

    Tab tab = Tab::dents;
    DentsState dents;
    RagdollState ragdoll;
    MontageState montage;
    DialogState dialog;

    /* An edit frees the profile, and an action may free the rig, that the panels are reading. So both wait
     * until the frame is laid out. */
    std::function<flinch_status(flinch_error *)> edit;
    std::vector<std::function<void()>> deeds;

    void later(std::function<void()> deed) {
        deeds.push_back(std::move(deed));
    }
    document *edited() const {
        return &core->edited;
    }
    const flinch_rig *rig() const {
        return studio_rig(core);
    }
    const runner *run() const {
        return studio_take(core)->run;
    }
    flinch_character_id subject() const {
        return runner_character(run(), core->set.subject);
    }
};

/* Lays out the whole window, and then does what the user asked for. */
void lay_out(Window &w);

void menu_bar(Window &w);
void tool_bar(Window &w);
void throw_ball(Window &w);
void view_area(Window &w);
void transport(Window &w);
void dents_panel(Window &w);
void ragdoll_panel(Window &w);
void body_editor(Window &w, int32_t body);
void hits_panel(Window &w);
void roles_panel(Window &w);
void montage_panel(Window &w);
void montage_parts(Window &w);
void warp_rows(Window &w);
void curve_rows(Window &w);
void slots_page(Window &w);
void clips_page(Window &w);
void reactions_page(Window &w);
void montage_timeline(Window &w);
void montage_forecast(Window &w, Box area);
void log_panel(Window &w);
void dialogs(Window &w);

/* Commits the montage's draft. */
void keep_montage(Window &w, const char *label);
/* The lengths for the chosen section and rate; false if it could not be played. */
bool planned_timing(const Window &w, flinch_timing *timing);
ImU32 log_color(log_kind kind);

/* Each may ask the user first. */
void save(Window &w);
void unless_unsaved(Window &w, std::function<void()> deed);
void open_path(Window &w, const std::string &path);
void browse(Window &w, Dialog purpose);

/* Acts on a key, given as SDL gives it. */
void shortcut(Window &w, int32_t key, bool control, bool shift);

} // namespace ui

#endif
