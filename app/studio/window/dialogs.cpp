/* The questions that the studio asks: which file, whether to overwrite, whether to save first. */
#include "studio/window/ui.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <imgui_stdlib.h>
#include <utility>

namespace ui {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_entries = 5000;
const char *const export_endings[EXPORT_KIND_COUNT] = {".json", ".gif", ".glb"};

bool can_open(const fs::path &path) {
    std::string ending = path.extension().string();
    std::transform(ending.begin(), ending.end(), ending.begin(), [](unsigned char c) { return tolower(c); });
    return ending == ".glb" || ending == ".gltf" || ending == ".vrm" || ending == ".fbx" || ending == ".json";
}

void enter_folder(DialogState &dialog, const fs::path &folder) {
    std::error_code failed;
    dialog.folder =
        fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder, failed), failed).string();
    dialog.entries = {"../"};
    for (fs::directory_iterator at(dialog.folder, failed);
         !failed && at != fs::directory_iterator() && dialog.entries.size() < most_entries;
         at.increment(failed)) {
        std::error_code unknown;
        std::string name = at->path().filename().string();
        if (name[0] != '.' &&
            (at->is_directory(unknown) || can_open(name) || at->path().extension() == ".gif"))
            dialog.entries.push_back(at->is_directory(unknown) ? name + "/" : name);
    }
    std::sort(dialog.entries.begin() + 1, dialog.entries.end(),
              [](const std::string &a, const std::string &b) {
                  return a.back() == '/' ? b.back() != '/' || a < b : b.back() != '/' && a < b;
              });
}

void ask_overwrite(Window &w, bool exists, const std::string &question, std::function<void()> deed) {
    if (!exists)
        return deed();
    w.dialog.question = question;
    w.dialog.confirmed = std::move(deed);
    w.dialog.wanted = Dialog::overwrite;
}

void save_to(Window &w, const std::string &path, const std::function<void()> &afterwards) {
    ask_overwrite(w, studio_save_overwrites(w.core, path.c_str()),
                  path + " is there already, and is not what the studio last read or saved. Replace it?",
                  [&w, path, afterwards] {
                      if (studio_save(w.core, path.c_str()) && afterwards)
                          afterwards();
                  });
}

void start_export(Window &w, const std::string &path) {
    ask_overwrite(w, file_stamp_of(path.c_str()).inode != 0, path + " is there already. Replace it?",
                  [&w, path] {
                      flinch_error error;
                      export_def def = {w.dialog.kind, path.c_str(), w.painter, w.view.dolly.now.yaw,
                                        w.view.dolly.now.pitch};
                      w.dialog.question = path;
                      if (studio_check(w.core, export_create(w.core, &def, &w.dialog.job, &error), &error))
                          w.dialog.wanted = Dialog::exporting;
                  });
}

bool pressed(ImGuiKey key) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false) && !ImGui::IsWindowAppearing();
}

/* A row of buttons at the right, of which Enter presses the first and Escape the last. Returns which, or -1.
 */
int answer(std::initializer_list<const char *> labels) {
    int chosen = -1, count = static_cast<int>(labels.size());
    float width = em(7);
    ImGui::Dummy({0, em(0.3f)});
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x -
                         (width + ImGui::GetStyle().ItemSpacing.x) * static_cast<float>(count) +
                         ImGui::GetStyle().ItemSpacing.x);
    for (int i = 0; i < count; i++) {
        chosen = toggle(labels.begin()[i], i == 0, width) ? i : chosen;
        ImGui::SameLine();
    }
    ImGui::NewLine();
    return pressed(ImGuiKey_Enter) || pressed(ImGuiKey_KeyPadEnter) ? 0
           : pressed(ImGuiKey_Escape)                               ? count - 1
                                                                    : chosen;
}

/* Returns whether a file was double-clicked. */
bool file_list(DialogState &dialog) {
    std::string entered;
    bool chosen = false;
    text(fitted(dialog.folder.c_str(), ImGui::GetContentRegionAvail().x).c_str(), color::dim);
    ImGui::BeginChild("files", {0, em(16)}, true);
    for (const std::string &entry : dialog.entries) {
        ImGui::PushID(&entry);
        if (choice(entry.c_str(), entry == dialog.name)) {
            (entry.back() == '/' ? entered : dialog.name) = entry;
            chosen = entry.back() != '/' && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
    if (!entered.empty())
        enter_folder(dialog, fs::path(dialog.folder) / entered);
    return chosen;
}

void export_kinds(DialogState &dialog) {
    static const char *const names[EXPORT_KIND_COUNT] = {"A scene, for flinch run", "A GIF",
                                                         "A baked clip (GLB)"};
    float width = share(EXPORT_KIND_COUNT);
    for (int kind = 0; kind < EXPORT_KIND_COUNT; kind++) {
        if (kind > 0)
            ImGui::SameLine();
        if (toggle(names[kind], dialog.kind == kind, width)) {
            dialog.kind = static_cast<export_kind>(kind);
            dialog.name = fs::path(dialog.name).replace_extension(export_endings[kind]).string();
        }
    }
}

/* A name that was typed with another kind's ending asks for that kind. */
void match_kind(DialogState &dialog, const fs::path &path) {
    for (int kind = 0; kind < EXPORT_KIND_COUNT; kind++)
        if (path.extension() == export_endings[kind])
            dialog.kind = static_cast<export_kind>(kind);
}

/* Each of these returns whether its dialog is done. */
bool file_dialog(Window &w) {
    DialogState &dialog = w.dialog;
    Dialog purpose = dialog.shown;
    if (purpose == Dialog::export_hit)
        export_kinds(dialog);
    bool chosen = file_list(dialog);
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##name", "A model, a scene or a profile", &dialog.name,
                             ImGuiInputTextFlags_AutoSelectAll);
    (void)shown(dialog.name.c_str()); /* asks for its characters */
    int said = answer({purpose == Dialog::open      ? "Open"
                       : purpose == Dialog::save_as ? "Save"
                                                    : "Export",
                       "Cancel"});
    if ((said != 0 && !chosen) || dialog.name.empty())
        return said == 1;
    fs::path path = fs::path(dialog.folder) / dialog.name;
    if (std::error_code failed; fs::is_directory(path, failed)) {
        enter_folder(dialog, path);
        dialog.name.clear();
        return false;
    }
    match_kind(dialog, path);
    w.later([&w, purpose, path] {
        purpose == Dialog::open      ? open_path(w, path)
        : purpose == Dialog::save_as ? save_to(w, path, nullptr)
                                     : start_export(w, path);
    });
    return true;
}

bool overwrite_dialog(Window &w) {
    wrapped(w.dialog.question.c_str(), color::text);
    int said = answer({"Replace", "Cancel"});
    if (said == 0)
        w.later(w.dialog.confirmed);
    return said >= 0;
}

bool unsaved_dialog(Window &w) {
    wrapped(format("Save your changes to %s first?", w.core->profile_path).c_str(), color::text);
    int said = answer({"Save", "Don't save", "Cancel"});
    if (said == 0)
        w.later([&w, afterwards = w.dialog.confirmed] { save_to(w, w.core->profile_path, afterwards); });
    if (said == 1)
        w.later(w.dialog.confirmed);
    return said >= 0;
}

bool exporting_dialog(Window &w) {
    hit_export *&job = w.dialog.job;
    flinch_error error;
    bool fine = true;
    auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    while (fine && export_progress(job) < 1 && std::chrono::steady_clock::now() < until)
        fine = studio_check(w.core, export_step(job, &error), &error);
    wrapped(w.dialog.question.c_str(), color::text);
    ImGui::ProgressBar(static_cast<float>(export_progress(job)));
    bool done = export_progress(job) >= 1;
    if (done && fine)
        event_log_add(&w.core->log, LOG_FILE, "exported %s", w.dialog.question.c_str());
    if (answer({"Cancel"}) < 0 && fine && !done)
        return false;
    export_destroy(std::exchange(job, nullptr));
    return true;
}

bool help_dialog(Window & /*unused*/) {
    static const char *const lines[][2] = {{"Click the character", "Hit it; 1, 2 and 3 choose the tier"},
                                           {"Drag a limb", "Pull it"},
                                           {"Middle button", "Orbit; so does Alt+drag, or a drag beside it"},
                                           {"Shift+middle button", "Pan"},
                                           {"Wheel, Ctrl+middle", "Zoom"},
                                           {"Home, F", "Frame the character, or the last hit"},
                                           {"Space, Left, Right", "Pause, and step a frame"},
                                           {"R", "Repeat the last hit"},
                                           {"B", "Throw a ball at the character"},
                                           {"Backspace", "Reset"},
                                           {"Ctrl+click a slider", "Type its value"},
                                           {"Right-click a timeline", "Add a section or a notify"}};
    for (const auto &line : lines) {
        text(line[0], color::amber);
        ImGui::SameLine(em(13));
        text(line[1]);
    }
    return answer({"Close"}) >= 0;
}

} // namespace

void save(Window &w) {
    save_to(w, w.core->profile_path, nullptr);
}

void unless_unsaved(Window &w, std::function<void()> deed) {
    if (!document_unsaved(w.edited()))
        return deed();
    w.dialog.confirmed = std::move(deed);
    w.dialog.wanted = Dialog::unsaved;
    event_log_add(&w.core->log, LOG_FILE, "there are unsaved changes");
}

void open_path(Window &w, const std::string &path) {
    unless_unsaved(w, [&w, path] { studio_open_path(w.core, path.c_str()); });
}

void browse(Window &w, Dialog purpose) {
    fs::path profile = w.core->profile_path;
    if (purpose == Dialog::export_hit && !history_last_hit(&w.core->past))
        return error_write(&w.core->problem, FLINCH_WRONG_STATE,
                           "There is no hit to export yet: click the character first.");
    enter_folder(w.dialog, profile.parent_path());
    w.dialog.name = purpose == Dialog::open      ? ""
                    : purpose == Dialog::save_as ? profile.filename().string()
                                                 : std::string("hit") + export_endings[w.dialog.kind];
    w.dialog.wanted = purpose;
}

void dialogs(Window &w) {
    static const struct {
        const char *title;
        bool (*contents)(Window &);
    } kinds[] = {{"", nullptr},
                 {"Open", file_dialog},
                 {"Save the profile as", file_dialog},
                 {"Export the last hit", file_dialog},
                 {"Replace a file", overwrite_dialog},
                 {"Unsaved changes", unsaved_dialog},
                 {"Exporting", exporting_dialog},
                 {"Mouse and keys", help_dialog}};
    DialogState &dialog = w.dialog;
    if (dialog.wanted != Dialog::none && (!dialog.job || dialog.wanted == Dialog::exporting)) {
        dialog.shown = std::exchange(dialog.wanted, Dialog::none);
        ImGui::OpenPopup(kinds[static_cast<int>(dialog.shown)].title);
    }
    if (dialog.shown == Dialog::none)
        return;
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({em(37), 0});
    if (!ImGui::BeginPopupModal(kinds[static_cast<int>(dialog.shown)].title, nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
        dialog.shown = Dialog::none;
        return;
    }
    if (kinds[static_cast<int>(dialog.shown)].contents(w)) {
        dialog.shown = Dialog::none;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace ui
