/* The window, its OpenGL context, and the frame. */
#include "studio/window/window.h"

#include "studio/window/density.hpp"
#include "studio/window/input.hpp"

#include <algorithm>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <ctime>
#include <epoxy/gl.h>
#include <memory>
#include <numeric>

namespace ui {
namespace {

constexpr float font_pixels = 15;
constexpr float least_width = 1240, least_height = 600; /* at scale 1 */
constexpr double shortest_frame = 1.0 / 144;
constexpr double quiet_seconds = 1; /* after which a paused window stops drawing all the time */
constexpr float most_software_pixels = 1e6f;

double seconds_on(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

void print_times(FILE *stream, const char *what, std::vector<double> times) {
    if (times.empty())
        return;
    std::sort(times.begin(), times.end());
    double mean = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    (void)fprintf(stream,
                  "%s, over %zu frames: mean %.2f ms, median %.2f, 99th percentile %.2f, longest %.2f\n",
                  what, times.size(), mean * 1e3, times[times.size() / 2] * 1e3,
                  times[times.size() * 99 / 100] * 1e3, times.back() * 1e3);
}

class Shell {
public:
    Shell() = default;
    Shell(const Shell &) = delete;
    Shell &operator=(const Shell &) = delete;
    ~Shell();
    flinch_status open(const window_def &def, flinch_error *error);
    void run(FILE *timings);

private:
    flinch_status open_window(const window_def &def, flinch_error *error);
    void fit_to_display();
    void think(double seconds);
    void draw();
    void name_window();

    Window w;
    Input input;
    SDL_Window *window = nullptr;
    SDL_GLContext context = nullptr;
    ImGuiContext *panels = nullptr;
    bool software = false, can_draw = false;
    int width = 0, height = 0; /* in pixels */
    float density = 1, pixels_per_point = 1, applied_scale = 0;
    render_scene seen = {};
};

bool has_display() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

flinch_status Shell::open_window(const window_def &def, flinch_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland"); /* the environment overrides it */
    if (!has_display())
        return FAIL(
            error, FLINCH_UNSUPPORTED,
            "the studio needs a display, and there is none; `flinch demo` needs none, and writes a picture");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_Rect room = {0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &room);
    density = density_scale();
    float scale = def.scale > 0 ? def.scale : density;
    int across = def.width ? def.width : std::min(static_cast<int>(1440 * scale), room.w),
        down = def.height ? def.height : std::min(static_cast<int>(860 * scale), room.h);
    window = SDL_CreateWindow("Flinch Studio", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, across, down,
                              SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    context = window ? SDL_GL_CreateContext(window) : nullptr;
    if (!context)
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "cannot open a window with OpenGL 3.3 (%s); `flinch demo` needs no window",
                    SDL_GetError());
    SDL_SetWindowMinimumSize(window, 800, 480);
    SDL_GL_SetSwapInterval(1);
    const char *name = reinterpret_cast<const char *>(glGetString(GL_RENDERER));
    software = name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
    return FLINCH_OK;
}

flinch_status Shell::open(const window_def &def, flinch_error *error) {
    TRY(studio_create(&def.opened, &w.core, error));
    TRY(open_window(def, error));
    TRY(renderer_create(&w.painter, error));
    w.scale = def.scale;
    panels = ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    return FLINCH_OK;
}

Shell::~Shell() {
    export_destroy(w.dialog.job);
    viewport_free(&w.view);
    renderer_destroy(w.painter);
    studio_destroy(w.core);
    if (panels) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext(panels);
    }
    if (context)
        SDL_GL_DeleteContext(context);
    if (window)
        SDL_DestroyWindow(window);
    SDL_Quit();
}

/* ImGui works in true pixels here, so text is never stretched. A small window gets smaller text, not less
 * room. */
void Shell::fit_to_display() {
    int points = 1;
    SDL_GetWindowSize(window, &points, nullptr);
    SDL_GL_GetDrawableSize(window, &width, &height);
    pixels_per_point = static_cast<float>(width) / static_cast<float>(std::max(points, 1));
    float wanted = (w.scale > 0 ? w.scale : density) * pixels_per_point;
    float fits = std::min(static_cast<float>(width) / least_width, static_cast<float>(height) / least_height);
    float pixels = std::max(std::min(std::round(font_pixels * wanted), std::floor(font_pixels * fits)), 8.0f);
    if (update_fonts(pixels) && applied_scale != 0) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
    if (applied_scale != pixels / font_pixels)
        apply_style(applied_scale = pixels / font_pixels);
}

void Shell::name_window() {
    const char *path = w.core->from->def.path, *slash = path ? strrchr(path, '/') : nullptr;
    std::string title = format("%s%s - Flinch Studio", document_unsaved(w.edited()) ? "*" : "",
                               slash  ? slash + 1
                               : path ? path
                                      : "Mannequin");
    if (title != SDL_GetWindowTitle(window))
        SDL_SetWindowTitle(window, title.c_str());
}

void Shell::think(double seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    io.DisplayFramebufferScale = {1, 1};
    input.apply(pixels_per_point);
    if (!w.dialog.job) /* an export borrows the model, which a reload would free */
        studio_update(w.core, seconds);
    if (w.view.set_revision != w.core->set_revision) /* what was held is gone */
        w.view.drag = DRAG_NONE;
    ImGui::NewFrame();
    lay_out(w);
    ImGui::Render();
    ImVec2 size = w.view_box.high - w.view_box.low;
    can_draw = size.x >= 1 && size.y >= 1 &&
               viewport_update(&w.view, w.core, size.x / size.y, static_cast<float>(seconds));
    if (can_draw)
        seen = scene_view_capture(w.view.looks, w.run(), &w.view.dolly.now, w.overlays);
    name_window();
}

/* While time runs, a software renderer is spared anti-aliasing and the pixels of a large window. */
void Shell::draw() {
    ImVec2 size = w.view_box.high - w.view_box.low;
    bool hurried = software && (!w.core->paused || w.view.drag != DRAG_NONE || ImGui::IsAnyItemActive());
    float detail = hurried ? std::min(std::sqrt(most_software_pixels / (size.x * size.y)), 1.0f) : 1;
    if (can_draw && !w.dialog.job)
        renderer_draw(w.painter, &seen, static_cast<int32_t>(size.x * detail),
                      static_cast<int32_t>(size.y * detail), !hurried);
    ImVec4 panel = ImGui::ColorConvertU32ToFloat4(color::panel);
    glViewport(0, 0, width, height);
    glClearColor(panel.x, panel.y, panel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (can_draw && !w.dialog.job)
        renderer_show(w.painter, static_cast<int32_t>(w.view_box.low.x),
                      height - static_cast<int32_t>(w.view_box.high.y), static_cast<int32_t>(size.x),
                      static_cast<int32_t>(size.y));
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window);
}

void Shell::run(FILE *timings) {
    std::vector<double> own_work, all_work, whole_frames;
    double last = seconds_on(CLOCK_MONOTONIC), stirred = last;
    while (!w.quit) {
        bool hidden = SDL_GetWindowFlags(window) & SDL_WINDOW_MINIMIZED;
        if (hidden || (w.core->paused && !w.core->job && !w.dialog.job && last > stirred + quiet_seconds))
            SDL_WaitEventTimeout(nullptr, 400);
        double now = seconds_on(CLOCK_MONOTONIC), seconds = now - last;
        last = now;
        double all_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        fit_to_display();
        ImGui_ImplOpenGL3_NewFrame();
        double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        stirred = input.poll(w) ? now : stirred;
        ImGui_ImplSDL2_NewFrame(window);
        think(seconds);
        double worked = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
        draw();
        double took = seconds_on(CLOCK_MONOTONIC) - now;
        if (timings && ImGui::GetFrameCount() > 1) { /* the first loads the model into OpenGL */
            own_work.push_back(worked);
            all_work.push_back(seconds_on(CLOCK_PROCESS_CPUTIME_ID) - all_start);
            whole_frames.push_back(took);
        }
        if (took < shortest_frame)
            SDL_Delay(static_cast<Uint32>((shortest_frame - took) * 1000));
    }
    print_times(timings, "Processor time apart from drawing", own_work);
    print_times(timings, "Processor time of all threads, with drawing", all_work);
    print_times(timings, "Real time with drawing", whole_frames);
}

} // namespace
} // namespace ui

flinch_status window_run(const window_def *def, flinch_error *error) {
    auto shell = std::make_unique<ui::Shell>();
    TRY(shell->open(*def, error));
    shell->run(def->timings);
    return FLINCH_OK;
}
