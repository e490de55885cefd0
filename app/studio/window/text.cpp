#include "studio/window/text.hpp"

#include "render/embedded.h"

#include <algorithm>
#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <set>
#include <stb_truetype.h>
#include <vector>

namespace ui {
namespace {

constexpr size_t most_characters = 4096;
constexpr int most_other_fonts = 4;

/* ImGui has one atlas, so there is one of these. */
struct Atlas {
    float pixels = 0;
    std::set<ImWchar> wanted;
    size_t loaded = 0;
    ImVector<ImWchar> ranges;
};

Atlas &atlas() {
    static Atlas only;
    return only;
}

bool add_font_file(const char *path, int index, float pixels) {
    size_t size = 0;
    auto *bytes = static_cast<unsigned char *>(ImFileLoadToMemory(path, "rb", &size));
    int start = bytes && size > 16 ? stbtt_GetFontOffsetForIndex(bytes, index) : -1;
    stbtt_fontinfo parsed;
    if (start < 0 || !stbtt_InitFont(&parsed, bytes, start)) { /* ImGui would abort on it */
        IM_FREE(bytes);
        return false;
    }
    ImFontConfig config;
    config.MergeMode = true;
    config.FontNo = index;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes, static_cast<int>(size), pixels * 1.1f, &config,
                                               atlas().ranges.Data);
    return true;
}

/* Adds the system's best font for the first missing character, and strikes off all that it has. */
void add_font_for(std::vector<ImWchar> &missing, float pixels) {
    FcCharSet *needed = FcCharSetCreate(), *has = nullptr;
    FcCharSetAddChar(needed, missing.front());
    FcPattern *pattern =
        FcPatternBuild(nullptr, FC_CHARSET, FcTypeCharSet, needed, FC_OUTLINE, FcTypeBool, FcTrue, nullptr);
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *found = FcFontMatch(nullptr, pattern, &result);
    FcChar8 *path = nullptr;
    int index = 0;
    bool added = found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch &&
                 FcPatternGetInteger(found, FC_INDEX, 0, &index) == FcResultMatch &&
                 FcPatternGetCharSet(found, FC_CHARSET, 0, &has) == FcResultMatch &&
                 FcCharSetHasChar(has, missing.front()) &&
                 add_font_file(reinterpret_cast<const char *>(path), index & 0xffff, pixels);
    missing.erase(missing.begin());
    if (added)
        missing.erase(std::remove_if(missing.begin(), missing.end(),
                                     [has](ImWchar c) { return FcCharSetHasChar(has, c); }),
                      missing.end());
    if (found)
        FcPatternDestroy(found);
    FcPatternDestroy(pattern);
    FcCharSetDestroy(needed);
}

void add_other_fonts(float pixels) {
    stbtt_fontinfo own;
    stbtt_InitFont(&own, embedded_font, 0);
    std::vector<ImWchar> missing;
    std::copy_if(atlas().wanted.begin(), atlas().wanted.end(), std::back_inserter(missing),
                 [&own](ImWchar c) { return !stbtt_FindGlyphIndex(&own, c); });
    for (int tries = 0; !missing.empty() && tries < most_other_fonts * 4 &&
                        ImGui::GetIO().Fonts->ConfigData.Size <= most_other_fonts;
         tries++)
        add_font_for(missing, pixels);
}

bool can_draw(unsigned character) {
    if (character < ' ' || character >= IM_UNICODE_CODEPOINT_INVALID)
        return false;
    if (ImGui::GetFont()->FindGlyphNoFallback(static_cast<ImWchar>(character)))
        return true;
    if (atlas().wanted.size() < most_characters)
        atlas().wanted.insert(static_cast<ImWchar>(character));
    return false;
}

} // namespace

bool update_fonts(float pixels) {
    Atlas &self = atlas();
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    if (self.pixels == pixels && self.loaded == self.wanted.size())
        return false;
    self.pixels = pixels;
    self.loaded = self.wanted.size();
    ImFontGlyphRangesBuilder characters;
    characters.AddRanges(fonts.GetGlyphRangesDefault());
    characters.AddText("…→↺↻−•∞");
    for (ImWchar character : self.wanted)
        characters.AddChar(character);
    self.ranges.clear();
    characters.BuildRanges(&self.ranges);

    fonts.Clear();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.PixelSnapH = true;
    config.OversampleH = 1;
    config.RasterizerMultiply = 1.15f;
    fonts.AddFontFromMemoryTTF(const_cast<unsigned char *>(embedded_font),
                               static_cast<int>(embedded_font_size), pixels, &config, self.ranges.Data);
    add_other_fonts(pixels);
    return true;
}

std::string shown(const char *text) {
    std::string safe;
    while (text && *text) {
        unsigned character = 0;
        int length = std::max(ImTextCharFromUtf8(&character, text, nullptr), 1);
        if (can_draw(character))
            safe.append(text, static_cast<size_t>(length));
        else
            for (int i = 0; i < length; i++)
                safe += format("\\x%02X", static_cast<unsigned char>(text[i]));
        text += length;
    }
    return safe;
}

std::string fitted(const char *text, float width) {
    std::string safe = shown(text);
    if (ImGui::CalcTextSize(safe.c_str()).x <= width)
        return safe;
    const char *rest = nullptr;
    float room = width - ImGui::CalcTextSize("…").x;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, safe.c_str(), nullptr, &rest);
    return room > 0 ? std::string(safe.c_str(), rest) + "…" : "";
}

std::string title_of(const char *key) {
    std::string title = key;
    std::replace(title.begin(), title.end(), '_', ' ');
    if (!title.empty())
        title[0] = static_cast<char>(toupper(static_cast<unsigned char>(title[0])));
    return title;
}

std::string format(const char *pattern, ...) {
    char text[1024];
    va_list values;
    va_start(values, pattern);
    (void)vsnprintf(text, sizeof text, pattern, values);
    va_end(values);
    return text;
}

} // namespace ui
