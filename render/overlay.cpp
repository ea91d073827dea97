#include "render/overlay.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxwright {

namespace {

constexpr ImU32 bright_text = IM_COL32(226, 230, 236, 255);
constexpr ImU32 dim_text = IM_COL32(146, 155, 168, 255);

ImU32 colour_of(Plane plane, int alpha) {
    if (plane == Plane::axial) return IM_COL32(240, 120, 110, alpha);
    return plane == Plane::coronal ? IM_COL32(120, 205, 135, alpha) : IM_COL32(235, 205, 100, alpha);
}

ImVec2 at(double x, double y) {
    return {static_cast<float>(std::floor(x)), static_cast<float>(std::floor(y))};
}

/// Keeps what is drawn within one view while it lives.
class Canvas {
public:
    explicit Canvas(const Rectangle& area) : list_(*ImGui::GetBackgroundDrawList()) {
        list_.PushClipRect(at(area.x, area.y), at(area.x + area.width, area.y + area.height));
    }
    ~Canvas() { list_.PopClipRect(); }
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    ImDrawList* operator->() const { return &list_; }

    /// `anchor` tells which point of the text lies at `place`, from (0, 0) at its top left to (1, 1).
    void write(const std::string& text, Point place, Point anchor, ImU32 colour) const {
        const ImVec2 size = ImGui::CalcTextSize(text.c_str());
        const ImVec2 corner = at(place.x - anchor.x * size.x, place.y - anchor.y * size.y);
        list_.AddText({corner.x + 1, corner.y + 1}, IM_COL32(0, 0, 0, 220), text.c_str());
        list_.AddText(corner, colour, text.c_str());
    }

private:
    ImDrawList& list_;
};

}  // namespace

Overlay::Overlay(const OverlayStyle& style) : context_(ImGui::CreateContext()), scale_(style.scale) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    if (!style.font.empty()) io.Fonts->AddFontFromFileTTF(style.font.c_str(), std::round(14 * scale_));
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Overlay::~Overlay() {
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
}

void Overlay::begin(const Layout& layout) {
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().DisplaySize = at(layout.width, layout.height);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Overlay::annotate_slice(const Grid& grid, const View& view, Plane plane, const Rectangle& area) const {
    const SliceFrame frame = view.frame(grid, plane, area);
    const SliceAxes& axes = frame.axes();
    const Canvas canvas(area);
    const double left = area.x;
    const double top = area.y;
    const double right = left + area.width;
    const double bottom = top + area.height;

    // Each line has the colour of the view whose slice it marks, and leaves the voxel itself free.
    const Point cross = frame.pixel_of(centre_of(view.cursor));
    const double free = 9.0 * scale_;
    const ImU32 upright = colour_of(plane_through(grid, axes.across), 110);
    const ImU32 level = colour_of(plane_through(grid, axes.down), 110);
    canvas->AddLine(at(cross.x, top), at(cross.x, cross.y - free), upright, scale_);
    canvas->AddLine(at(cross.x, cross.y + free), at(cross.x, bottom), upright, scale_);
    canvas->AddLine(at(left, cross.y), at(cross.x - free, cross.y), level, scale_);
    canvas->AddLine(at(cross.x + free, cross.y), at(right, cross.y), level, scale_);

    constexpr std::array titles{"Axial", "Coronal", "Sagittal"};
    constexpr std::array<std::string_view, 3> sides{"RLAP", "RLSI", "APSI"};
    constexpr std::string_view axis_names = "XYZ";
    const auto index = static_cast<std::size_t>(plane);
    const double margin = 7.0 * scale_;
    const std::string title =
        grid.oriented ? titles.at(index) : std::string{axis_names[axes.across], axis_names[axes.down]};
    canvas.write(title, {left + margin, top + margin}, {0, 0}, colour_of(plane, 255));
    canvas.write(fmt::format("{} = {}", "xyz"[axes.through], view.cursor[axes.through]),
                 {left + margin, bottom - margin}, {0, 1}, dim_text);
    if (!grid.oriented) return;
    const auto side = [&](int which) { return std::string(1, sides.at(index)[which]); };
    canvas.write(side(0), {left + margin, area.centre().y}, {0, 0.5}, bright_text);
    canvas.write(side(1), {right - margin, area.centre().y}, {1, 0.5}, bright_text);
    canvas.write(side(2), {area.centre().x, top + margin}, {0.5, 0}, bright_text);
    canvas.write(side(3), {area.centre().x, bottom - margin}, {0.5, 1}, bright_text);
}

void Overlay::outline_brush(const BrushOutline& brush, const SliceFrame& frame) const {
    const Canvas canvas(frame.area());
    const auto radius = static_cast<float>(brush.radius * frame.pixels_per_length());
    const ImVec2 centre = at(brush.centre.x, brush.centre.y);
    canvas->AddCircle(centre, radius, IM_COL32(0, 0, 0, 160), 48, 3 * scale_);
    canvas->AddCircle(centre, radius, ImColor(brush.colour[0], brush.colour[1], brush.colour[2]), 48, 1.5F * scale_);
}

void Overlay::outline_box(const Region& box, const SliceFrame& frame) const {
    constexpr ImU32 colour = IM_COL32(76, 158, 250, 255);
    const Canvas canvas(frame.area());
    const Point low = frame.pixel_of(box.low);
    const Point high = frame.pixel_of(box.high);
    const Point middle{(low.x + high.x) / 2, (low.y + high.y) / 2};
    canvas->AddRect(at(low.x, low.y), at(high.x, high.y), colour, 0, 0, scale_);
    if (box.is_cylinder && frame.axes().through == 2) {
        constexpr int corners = 64;
        for (int corner = 0; corner < corners; ++corner) {
            const double angle = 2 * std::numbers::pi * corner / corners;
            canvas->PathLineTo(
                at(middle.x + (high.x - middle.x) * std::cos(angle), middle.y + (high.y - middle.y) * std::sin(angle)));
        }
        canvas->PathStroke(colour, ImDrawFlags_Closed, scale_);
    }
    for (const Point handle : {Point{low.x, middle.y}, {high.x, middle.y}, {middle.x, low.y}, {middle.x, high.y}}) {
        canvas->AddCircleFilled(at(handle.x, handle.y), 5 * scale_, colour);
    }
}

void Overlay::mark_split(const Rectangle& area, int x, bool with_words) const {
    const Canvas canvas(area);
    canvas->AddLine(at(x, area.y), at(x, area.y + area.height), bright_text, scale_);
    if (!with_words) return;
    const double margin = 8.0 * scale_;
    canvas.write("Before", {x - margin, area.y + area.height - margin}, {1, 1}, bright_text);
    canvas.write("After", {x + margin, area.y + area.height - margin}, {0, 1}, bright_text);
}

void Overlay::list_facts(const std::vector<Fact>& facts, const Rectangle& area) const {
    float name_width = 0;
    float value_width = 0;
    for (const Fact& fact : facts) {
        name_width = std::max(name_width, ImGui::CalcTextSize(fact.name.c_str()).x);
        value_width = std::max(value_width, ImGui::CalcTextSize(fact.value.c_str()).x);
    }
    const Canvas canvas(area);
    const double margin = 9.0 * scale_;
    const double line = 1.2 * ImGui::GetFontSize();
    Point place{area.x + margin, area.y + margin};
    if (!facts.empty()) {
        const double height = line * static_cast<double>(facts.size());
        canvas->AddRectFilled(at(place.x - margin / 2, place.y - margin / 2),
                              at(place.x + name_width + value_width + 1.5 * margin, place.y + height + margin / 4),
                              IM_COL32(11, 13, 16, 200), 4 * scale_);
    }
    for (const Fact& fact : facts) {
        canvas.write(fact.name, place, {0, 0}, dim_text);
        canvas.write(fact.value, {place.x + name_width + margin, place.y}, {0, 0}, bright_text);
        place.y += line;
    }
}

void Overlay::write_centred(const std::string& text, const Rectangle& area) {
    Canvas(area).write(text, area.centre(), {0.5, 0.5}, dim_text);
}

void Overlay::end() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace voxwright
