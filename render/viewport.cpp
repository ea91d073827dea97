#include "render/viewport.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "render/overlay/annotations.hpp"
#include "render/overlay/readout.hpp"
#include "render/slice_controls.hpp"
#include "render/slice_drawer.hpp"
#include "render/volume/live_view.hpp"
#include "render/volume/surface_drawer.hpp"

namespace voxwright {

namespace {

void aim_at(const Rectangle& area, const Layout& layout) {
    glViewport(area.x, layout.height - area.y - area.height, area.width, area.height);
}

/// Within its scope, only the part of a view that lies left of the split is drawn.
class LeftOfSplit {
public:
    LeftOfSplit(const Rectangle& area, const Layout& layout, double split) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, area.x_at(split), layout.height);
    }
    ~LeftOfSplit() { glDisable(GL_SCISSOR_TEST); }
    LeftOfSplit(const LeftOfSplit&) = delete;
    LeftOfSplit& operator=(const LeftOfSplit&) = delete;
};

View with_look(View view, const Look& look) {
    view.look = look;
    return view;
}

/// A set of layers with its 3D picture, and the slices that temporarily replace it.
struct Layer {
    explicit Layer(const Device& device)
        : textures(device), slices{LayerTextures(device), LayerTextures(device), LayerTextures(device)} {}

    [[nodiscard]] bool is_empty() const { return textures.layers().is_empty(); }
    [[nodiscard]] bool is_final() const { return is_empty() || live.is_final(); }
    void update(const View& view, const Rectangle& area) {
        if (!is_empty()) live.update(textures, Shot::of(textures, view, {area.width, area.height}));
    }
    [[nodiscard]] const LayerTextures& textures_for(const SliceFrame& frame, const Index3& cursor) const {
        const int axis = frame.axes().through;
        const Layers& slice = slices.at(axis).layers();
        if (slice.is_empty() || frame.is_oblique() || slice.header().resliced_from) return textures;
        const double index = std::floor(slice.header().placement.from_original(centre_of(cursor))[axis] + 0.5);
        return index >= 0 && index < centre_of(slice.grid().size)[axis] ? slices.at(axis) : textures;
    }

    LayerTextures textures;
    std::array<LayerTextures, 3> slices;
    LiveView live;
};

}  // namespace

class Viewport::Parts {
public:
    explicit Parts(const Device& device) : result_(device), before_(device), uncertainty_(device) {}

    void show(const Display& display) {
        display_ = display;
        result_.textures.show(display.content.layers);
        result_.textures.fuse(display.content.fused);
        before_.textures.show(display.before.layers);
        uncertainty_.show(display.uncertainty);
        for (int axis = 0; axis < 3; ++axis) {
            result_.slices.at(axis).show(display.slices.at(axis).layers);
            before_.slices.at(axis).show(display.slices_before.at(axis));
        }
    }

    void draw(GLuint framebuffer, double scale, const Layout& layout, const View& view, const Decoration& decoration) {
        const gl::Texture* surfaces = draw_surfaces(view, layout.volume);
        if (surfaces == nullptr) result_.update(view, layout.volume);
        before_.update(with_look(view, display_.before.look), layout.volume);

        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_BLEND);
        glClearColor(0.17F, 0.185F, 0.215F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        if (!overlay_ || scale != scale_) overlay_.emplace(scale_ = scale);
        const Overlay::Frame marks(*overlay_, layout.width, layout.height);
        const Rectangle whole{0, 0, layout.width, layout.height};
        facts_ = decoration.facts;
        if (result_.is_empty()) {
            aim_at(whole, layout);
            presenter_.draw(nullptr, Rendering().background);
        } else {
            draw_volume(layout, view, decoration, surfaces);
            draw_slices(layout, view, decoration);
            trace_tool({whole, scale}, decoration.tool_path, decoration.tool_seeds);
            if (!facts_.empty()) add_own_facts(layout, view, decoration.pointer);
        }
        // The table goes in the top left view, which is never a small one, below its caption if it has one.
        const bool over_slice = !result_.is_empty() && layout.volume.x > 0;
        list_facts({{0, over_slice ? static_cast<int>(22 * scale) : 0, layout.width, layout.height}, scale}, facts_,
                   decoration.shows_details);
        marks.draw(whole);
        gl::check("draw the views");
    }

    std::optional<Hit> pick(const Layout& layout, const View& view, Point pixel) {
        if (result_.is_empty()) return std::nullopt;
        const auto plane = layout.plane_at(pixel);
        if (!plane) return pick_in_volume(layout, {pixel}).front();
        const SliceFrame frame = view.frame(grid(), *plane, layout.of(*plane));
        const LayerTextures& textures = result_.textures_for(frame, view.cursor);
        const Layers& layers = textures.layers();
        const auto voxel = voxel_under(layers, index_map(grid(), layers.header()), frame.index_at(pixel));
        if (!voxel) return std::nullopt;
        return Hit{frame.index_at(pixel), textures.layers().labels ? textures.label_at(*voxel) : 0};
    }

    std::vector<std::optional<Hit>> pick_in_volume(const Layout& layout, std::vector<Point> pixels) {
        if (result_.is_empty() || shows_surfaces()) return std::vector<std::optional<Hit>>(pixels.size());
        for (Point& pixel : pixels) pixel = {pixel.x - layout.volume.x, pixel.y - layout.volume.y};
        return result_.live.pick(result_.textures, pixels);
    }

    Picture thumbnail(View view, int side, const std::string& layer) {
        const auto fused = std::ranges::find(result_.textures.fused(), layer,
                                             [](const LayerTextures::Fused& own) { return own.layer.name; });
        const LayerTextures& textures = fused != result_.textures.fused().end() ? *fused->textures : result_.textures;
        view.scan_opacity = 1;
        view.rendering = {.mode = Mode::raycast};
        Shot shot = Shot::alone(textures.layers(), view, glm::ivec2(side));
        shot.spacing *= 1.5;
        thumbnails_.begin(textures, shot, {.size = shot.size});
        thumbnails_.finish();
        Picture picture{side, side, std::vector<Picture::Pixel>(static_cast<std::size_t>(side) * side)};
        for (int row = 0; row < side; ++row) {
            glGetTextureSubImage(thumbnails_.picture().name(), 0, 0, side - 1 - row, 0, side, 1, 1, GL_RGBA,
                                 GL_UNSIGNED_BYTE, 4 * side, &picture.pixels[row * side]);
        }
        return picture;
    }

    [[nodiscard]] bool shows_surfaces() const {
        return display_.content.surfaces && !display_.content.surfaces->empty();
    }
    /// The layer whose full picture is due next, if any is.
    Layer& unfinished() { return shows_surfaces() || result_.is_final() ? before_ : result_; }
    [[nodiscard]] const std::vector<Fact>& facts() const { return facts_; }

private:
    [[nodiscard]] Grid grid() const { return view_grid(result_.textures.layers().header()); }

    /// Null unless there are any.
    const gl::Texture* draw_surfaces(const View& view, const Rectangle& area) {
        if (!shows_surfaces()) {
            surfaces_.reset();
            return nullptr;
        }
        if (!surfaces_) surfaces_ = std::make_unique<SurfaceDrawer>();
        const auto& labels = display_.content.layers.labels;
        return &surfaces_->draw(display_.content.surfaces, labels ? labels->style.hidden : HiddenLabels(), view.camera,
                                {area.width, area.height});
    }

    void draw_volume(const Layout& layout, const View& view, const Decoration& decoration,
                     const gl::Texture* surfaces) {
        const Rectangle& area = layout.volume;
        const Layers& layers = result_.textures.layers();
        const Canvas canvas(area, scale_);
        aim_at(area, layout);
        presenter_.draw(surfaces != nullptr ? surfaces : &result_.live.picture(), view.rendering.background);
        if (surfaces != nullptr) count_triangles(canvas, *display_.content.surfaces);
        if (!before_.is_empty()) {
            const LeftOfSplit left(area, layout, view.split);
            presenter_.draw(&before_.live.picture(), view.rendering.background);
            mark_split(canvas, area.x_at(view.split), true);
        }
        // In a small view the annotations would hide the volume.
        View annotated = area.x == 0 ? view : without_keys(view);
        annotated.annotations.has_marker &= area.height > 200 * canvas.scale();
        annotate_volume(canvas, display_.content, annotated);
        if (layers.is_reduced())
            canvas.write("Reduced to " + describe(layers.drawn_size()), canvas.place({0.5, 1}, 8), {0.5, 1}, dim_ink);
        if (decoration.shows_clip_handles) outline_clipping(canvas, layers.grid(), view);
        if (decoration.figure) outline_figure(canvas, *decoration.figure);
        if (!decoration.brush) return;
        const double radius = decoration.brush->radius * std::min(area.width, area.height) / view.camera.span();
        for (const Point& place : decoration.brush->trail)
            canvas.disc(place, radius / scale_, {decoration.brush->colour, 0.5F});
        if (area.contains(decoration.brush->centre))
            outline_brush(canvas, decoration.brush->centre, radius, decoration.brush->colour);
    }

    void draw_slices(const Layout& layout, const View& view, const Decoration& decoration) {
        for (const Plane plane : all_planes) {
            // The keys go in the top left view, which is the large one.
            View own = layout.of(plane).x == 0 && layout.of(plane).y == 0 ? view : without_keys(view);
            own.annotations.has_marker = true;
            draw_slice(plane, layout.twins.empty() ? Pane::whole : Pane::main_only, layout, own, decoration);
            if (!layout.twins.empty()) draw_slice(plane, Pane::fused_only, layout, own, decoration);
        }
    }

    void draw_slice(Plane plane, Pane pane, const Layout& layout, const View& view, const Decoration& decoration) {
        const auto index = static_cast<std::size_t>(plane);
        const Rectangle& area = pane == Pane::fused_only ? layout.twins.at(index) : layout.of(plane);
        const Canvas canvas(area, scale_);
        const SliceFrame frame = view.frame(grid(), plane, area);
        const SliceExtras extras{decoration.strokes.at(index),
                                 decoration.classes,
                                 decoration.undecided,
                                 &uncertainty_,
                                 result_.textures.fused(),
                                 pane,
                                 static_cast<float>(decoration.stroke_opacity)};
        aim_at(area, layout);
        const LayerTextures& textures = result_.textures_for(frame, view.cursor);
        const Look& look = &textures == &result_.textures ? view.look : display_.slices.at(frame.axes().through).look;
        slices_.draw(textures, with_look(view, look), frame, area, extras);
        if (!before_.is_empty() && pane != Pane::fused_only) {
            const LeftOfSplit left(area, layout, view.split);
            slices_.draw(before_.textures_for(frame, view.cursor), with_look(view, display_.before.look), frame, area,
                         {.strokes = extras.strokes,
                          .classes = extras.classes,
                          .fused = extras.fused,
                          .pane = pane,
                          .stroke_opacity = extras.stroke_opacity});
            mark_split(canvas, area.x_at(view.split), false);
        }
        caption_slice(canvas, view, frame, plane);
        draw_slice_slider(canvas, frame, plane);
        {
            Rectangle beside_slider = area;
            beside_slider.width -= SliceSlider(frame, scale_).strip().width;
            annotate_slice({beside_slider, scale_}, display_.content, view, frame, pane);
        }
        if (decoration.box && !frame.is_oblique()) outline_box(canvas, *decoration.box, frame);
        if (!decoration.pointer || !layout.of(plane).contains(*decoration.pointer)) return;
        if (decoration.shows_turning_handles) draw_turning_handles(canvas, view, frame, plane);
        if (const auto& brush = decoration.brush) {
            outline_brush(canvas, {brush->centre.x + area.x - layout.of(plane).x, brush->centre.y},
                          brush->radius * frame.pixels_per_length(), brush->colour);
        }
    }

    void add_own_facts(const Layout& layout, const View& view, std::optional<Point> pointer) {
        // When the pointer is not over a slice, the place under the crosshair is read.
        const std::optional<Plane> plane = pointer ? layout.plane_at(*pointer) : std::nullopt;
        const SliceFrame frame =
            view.frame(grid(), plane.value_or(Plane::axial), layout.of(plane.value_or(Plane::axial)));
        const Vector3 index = pointer && plane ? frame.index_at(*pointer) : view.cursor_index();
        const std::vector<Fact> read =
            read_out(grid(), index, result_.textures_for(frame, view.cursor), result_.textures.fused());
        facts_.insert(facts_.begin(), read.begin(), read.end());
        facts_.push_back({"Texture", fmt::format("{:.1f} ms", result_.textures.fill_milliseconds()), true});
        facts_.push_back(
            {"Frame",
             fmt::format("{:.1f} ms{}", result_.live.milliseconds(), result_.live.is_coarse() ? ", coarse" : ""),
             true});
    }

    Display display_;
    Layer result_;
    Layer before_;
    LayerTextures uncertainty_;
    Renderer thumbnails_;
    Presenter presenter_;
    std::unique_ptr<SurfaceDrawer> surfaces_;
    SliceDrawer slices_;
    std::optional<Overlay> overlay_;
    double scale_ = 1;
    std::vector<Fact> facts_;
};

Viewport::Viewport(const Device& device) : parts_(std::make_unique<Parts>(device)) {}

Viewport::~Viewport() = default;

void Viewport::show(const Display& display) {
    parts_->show(display);
}

void Viewport::draw(unsigned framebuffer, double scale, const Layout& layout, const View& view,
                    const Decoration& decoration) {
    parts_->draw(framebuffer, scale, layout, view, decoration);
}

bool Viewport::is_final() const {
    return parts_->unfinished().is_final();
}

bool Viewport::is_refining() const {
    return parts_->unfinished().live.is_refining();
}

bool Viewport::refine() {
    Layer& layer = parts_->unfinished();
    return layer.live.refine(layer.textures);
}

std::optional<Hit> Viewport::pick(const Layout& layout, const View& view, Point pixel) {
    return parts_->pick(layout, view, pixel);
}

std::vector<std::optional<Hit>> Viewport::pick_in_volume(const Layout& layout, std::vector<Point> pixels) {
    return parts_->pick_in_volume(layout, std::move(pixels));
}

Picture Viewport::thumbnail(const View& view, int side, const std::string& layer) {
    return parts_->thumbnail(view, side, layer);
}

const std::vector<Fact>& Viewport::facts() const {
    return parts_->facts();
}

}  // namespace voxwright
