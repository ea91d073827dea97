#include "render/overlay/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "render/colour.hpp"

namespace voxwright {

namespace {

std::mutex& turns() {
    static std::mutex mutex;
    return mutex;
}

ImVec2 at(Point point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

Point whole(Point point) {
    return {std::floor(point.x), std::floor(point.y)};
}

ImU32 packed(Ink ink) {
    return ImColor(ink.colour[0], ink.colour[1], ink.colour[2], ink.alpha);
}

void add_font(ImFontAtlas& fonts, double scale) {
    ImFontConfig config;
    // Large text needs no oversampling, which would make the atlas too large for a texture.
    if (scale > 2) config.OversampleH = 1;
    // Beyond this size the glyphs are magnified.
    config.SizePixels = static_cast<float>(std::min(std::round(14 * scale), 96.0));
    for (const char* folder : {"truetype/dejavu", "TTF", "dejavu-sans-fonts", "."}) {
        const auto path = std::filesystem::path("/usr/share/fonts") / folder / "DejaVuSans.ttf";
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
        // Latin, Greek, Cyrillic, punctuation and the signs of mathematics, for the users' own names and text.
        static constexpr std::array<ImWchar, 7> ranges{0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2265, 0};
        fonts.AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, ranges.data());
        return;
    }
    fonts.AddFontDefault(&config);
}

}  // namespace

Canvas::Canvas(const Rectangle& area, double scale)
    : area_(area), scale_(scale), list_(*ImGui::GetBackgroundDrawList()) {
    list_.PushClipRect(at(place({0, 0}, 0)), at(place({1, 1}, 0)));
}

Canvas::~Canvas() {
    list_.PopClipRect();
}

Point Canvas::place(Point anchor, double margin) const {
    margin *= scale_;
    return {area_.x + std::lerp(margin, area_.width - margin, anchor.x),
            area_.y + std::lerp(margin, area_.height - margin, anchor.y)};
}

Point Canvas::size_of(const std::string& text) const {
    const ImVec2 size =
        ImGui::GetFont()->CalcTextSizeA(static_cast<float>(std::round(14 * scale_)), FLT_MAX, 0, text.c_str());
    return {size.x, size.y};
}

void Canvas::line(Point from, Point to, Ink ink, double width) const {
    list_.AddLine(at(whole(from)), at(whole(to)), packed(ink), static_cast<float>(width * scale_));
}

void Canvas::outline(std::span<const Point> corners, Ink ink, double width) const {
    for (const Point& corner : corners) list_.PathLineTo(at(corner));
    list_.PathStroke(packed(ink), ImDrawFlags_Closed, static_cast<float>(width * scale_));
}

void Canvas::disc(Point centre, double radius, Ink ink) const {
    list_.AddCircleFilled(at(centre), static_cast<float>(radius * scale_), packed(ink), 32);
}

void Canvas::circle(Point centre, double radius, Ink ink, double width) const {
    list_.AddCircle(at(centre), static_cast<float>(radius * scale_), packed(ink), 48,
                    static_cast<float>(width * scale_));
}

void Canvas::fill(Point from, Point to, Ink ink, double rounding) const {
    // A rim at the ends would make a scale bar too long.
    if (const double width = std::round(scale_); ink.rim)
        list_.AddRectFilled(at(whole({from.x, from.y - width})), at(whole({to.x, to.y + width})), packed({*ink.rim}));
    list_.AddRectFilled(at(whole(from)), at(whole(to)), packed(ink), static_cast<float>(rounding * scale_));
}

void Canvas::write(const std::string& text, Point place, Point anchor, Ink ink) const {
    const Point size = size_of(text);
    const Point corner = whole({place.x - anchor.x * size.x, place.y - anchor.y * size.y});
    const double shadow = std::round(scale_ * 0.7);
    const auto write_shifted = [&](double right, double down, Ink own) {
        list_.AddText(ImGui::GetFont(), static_cast<float>(std::round(14 * scale_)),
                      at({corner.x + right * shadow, corner.y + down * shadow}), packed(own), text.c_str());
    };
    if (ink.rim) {
        for (const double right : {-1, 0, 1}) {
            for (const double down : {-1, 0, 1}) write_shifted(right, down, {*ink.rim});
        }
    } else if (is_light(ink.colour)) {
        write_shifted(1, 1, {{}, 0.86F});
    }
    write_shifted(0, 0, ink);
}

void Canvas::caption(const std::string& text, Point anchor, Ink ink) const {
    const Point size = size_of(text);
    const Point at = place(anchor, 7);
    const Point corner{at.x - anchor.x * size.x - 3 * scale_, at.y - anchor.y * size.y - scale_};
    fill(corner, {corner.x + size.x + 6 * scale_, corner.y + size.y + 2 * scale_}, {{}, 0.7F}, 3);
    write(text, at, anchor, ink);
}

Overlay::Overlay(double scale) : scale_(scale) {
    const std::scoped_lock turn(turns());
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().IniFilename = nullptr;
    add_font(*ImGui::GetIO().Fonts, scale);
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Overlay::~Overlay() {
    const std::scoped_lock turn(turns());
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
}

Overlay::Frame::Frame(const Overlay& overlay, int width, int height) : turn_(turns()), context_(overlay.context_) {
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

Overlay::Frame::~Frame() {
    ImGui::EndFrame();
}

void Overlay::Frame::draw(const Rectangle& part) const {
    ImGui::SetCurrentContext(context_);
    ImGui::Render();
    ImDrawData* data = ImGui::GetDrawData();
    data->DisplayPos = {static_cast<float>(part.x), static_cast<float>(part.y)};
    data->DisplaySize = {static_cast<float>(part.width), static_cast<float>(part.height)};
    ImGui_ImplOpenGL3_RenderDrawData(data);
}

}  // namespace voxwright
