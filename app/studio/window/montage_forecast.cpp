/* A montage's three lengths on one axis of real time, and the playhead on its way to the predicted end. */
#include "studio/window/ui.hpp"

#include <algorithm>

namespace ui {
namespace {

std::string verdict(const take_play &play) {
    if (play.ended < 0)
        return std::isinf(play.timing.ends_in) ? "playing, until it is stopped" : "playing";
    double took = play.ended - play.started;
    return format(play.interrupted                              ? "interrupted; gone at %.3f s"
                  : std::abs(took - play.timing.ends_in) < 1e-4 ? "ended at %.3f s, as predicted"
                                                                : "ended at %.3f s",
                  took);
}

} // namespace

void montage_forecast(Window &w, Box area) {
    const take_play &play = studio_take(w.core)->notes.play;
    flinch_timing timing;
    bool planned = planned_timing(w, &timing);
    bool same = planned && timing.ends_in == play.timing.ends_in && timing.duration == play.timing.duration;
    bool played = play.montage != FLINCH_NONE &&
                  play.montage == flinch_rig_find_montage(w.rig(), w.montage.name.c_str()) &&
                  (play.ended < 0 || same);
    if (!played && !planned)
        return paint_text(area.low, color::red, "It cannot be played from there at this rate.");
    timing = played ? play.timing : timing;
    double elapsed = !played ? 0 : (play.ended < 0 ? runner_time(w.run()) : play.ended) - play.started;
    double longest =
        std::max({timing.length, timing.duration, std::isinf(timing.ends_in) ? elapsed : timing.ends_in}) *
        1.06;
    auto x_of = [&](double seconds) {
        return std::round(area.low.x +
                          static_cast<float>(std::min(seconds / longest, 1.0)) * (area.high.x - area.low.x));
    };

    ImDrawList &paint = *ImGui::GetWindowDrawList();
    const double lengths[] = {timing.length, timing.duration, timing.ends_in};
    const ImU32 tints[] = {color::dim, color::blue, color::amber};
    const char *const names[] = {"length", "duration", "predicted end"};
    float bottom = area.low.y + em(1.9f), legend = area.low.x;
    paint.AddRectFilled(area.low, {area.high.x, bottom}, color::well, em(0.2f));
    for (int i = 0; i < 3; i++) {
        float y = area.low.y + em(0.25f + 0.52f * static_cast<float>(i));
        paint.AddRectFilled({area.low.x, y}, {x_of(lengths[i]), y + em(0.35f)}, faded(tints[i], 0.75f));
        std::string words =
            std::isinf(lengths[i]) ? "no end: it loops or holds" : format("%s %.3f s", names[i], lengths[i]);
        paint_text({legend, bottom + em(0.4f)}, tints[i], words);
        legend += ImGui::CalcTextSize(words.c_str()).x + em(1.2f);
    }
    if (std::isfinite(timing.ends_in)) {
        float x = x_of(timing.ends_in), size = em(0.35f);
        paint.AddRectFilled({x - 1, area.low.y}, {x + 1, bottom}, color::amber);
        paint.AddTriangleFilled({x - size, area.low.y - size}, {x + size, area.low.y - size},
                                {x, area.low.y + size / 2}, color::amber);
    }
    if (!played)
        return;
    paint.AddRectFilled({x_of(elapsed) - 1, area.low.y}, {x_of(elapsed) + 1, bottom}, color::text);
    paint_text({area.high.x, bottom + em(0.4f)}, color::text,
               fitted(verdict(play).c_str(), area.high.x - legend), 1);
}

} // namespace ui
