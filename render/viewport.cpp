#include "render/viewport.hpp"

#include <fmt/format.h>

#include <cmath>

#include "render/live_view.hpp"
#include "render/slice_drawer.hpp"

namespace voxwright {

namespace {

void aim_at(const Rectangle& area, const Layout& layout) {
    glViewport(area.x, layout.height - area.y - area.height, area.width, area.height);
}

/// While it lives, only the part of a view that lies left of the split is drawn.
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

/// A scene with its 3D picture.
struct Layer {
    explicit Layer(const Device& device) : textures(device) {}

    [[nodiscard]] bool is_empty() const { return textures.scene().is_empty(); }
    [[nodiscard]] bool is_final() const { return is_empty() || live.is_final(); }

    void update(const View& view, const Rectangle& area) {
        if (!is_empty()) live.update(textures, Shot::of(textures.scene().grid(), view, {area.width, area.height}));
    }

    SceneTextures textures;
    LiveView live;
};

}  // namespace

class Viewport::Parts {
public:
    Parts(const Device& device, const OverlayStyle& style)
        : result_(device),
          before_(device),
          early_{SceneTextures(device), SceneTextures(device), SceneTextures(device)},
          overlay_(style) {}

    void show(const Display& display) {
        display_ = display;
        result_.textures.show(display.scene);
        before_.textures.show(display.before.scene);
        for (int axis = 0; axis < 3; ++axis) early_.at(axis).show(display.early_slices.at(axis).scene);
    }

    void draw(GLuint framebuffer, const Layout& layout, const View& view, const Decoration& decoration) {
        result_.update(view, layout.volume);
        before_.update(with_look(view, display_.before.look), layout.volume);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_BLEND);
        glClearColor(0.17F, 0.185F, 0.215F, 1);
        glClear(GL_COLOR_BUFFER_BIT);

        overlay_.begin(layout);
        facts_ = decoration.facts;
        if (result_.is_empty()) {
            const Rectangle whole{0, 0, layout.width, layout.height};
            aim_at(whole, layout);
            presenter_.draw(nullptr);
            Overlay::write_centred(decoration.invitation, whole);
        } else {
            draw_volume(layout, view);
            for (const Plane plane : all_planes) draw_slice(plane, layout, view, decoration);
            if (!facts_.empty()) add_own_facts(layout, view, decoration.pointer);
        }
        // The table goes in the top left view, which is never a small one, below its caption if it has one.
        const bool over_slice = !result_.is_empty() && layout.volume.x > 0;
        overlay_.list_facts(facts_, {0, over_slice ? 22 : 0, layout.width, layout.height});
        Overlay::end();
        gl::check("draw the views");
    }

    std::optional<Hit> pick(const Layout& layout, const View& view, Point pixel) {
        if (result_.is_empty()) return std::nullopt;
        const auto plane = layout.plane_at(pixel);
        if (!plane) return result_.live.pick(result_.textures, {pixel.x - layout.volume.x, pixel.y - layout.volume.y});
        const Scene& scene = result_.textures.scene();
        const Vector3 index = view.frame(scene.header().original_grid(), *plane, layout.of(*plane)).index_at(pixel);
        const auto voxel = scene.grid().voxel_nearest(scene.header().placement.from_original(index));
        if (!voxel) return std::nullopt;
        return Hit{index, scene.labels ? result_.textures.label_at(*voxel) : 0};
    }

    /// The layer whose full picture is due next, if any is.
    Layer& unfinished() { return result_.is_final() ? before_ : result_; }
    [[nodiscard]] const std::vector<Fact>& facts() const { return facts_; }

private:
    void draw_volume(const Layout& layout, const View& view) {
        aim_at(layout.volume, layout);
        presenter_.draw(&result_.live.picture());
        if (before_.is_empty()) return;
        const LeftOfSplit left(layout.volume, layout, view.split);
        presenter_.draw(&before_.live.picture());
        overlay_.mark_split(layout.volume, layout.volume.x_at(view.split), true);
    }

    void draw_slice(Plane plane, const Layout& layout, const View& view, const Decoration& decoration) {
        const Grid grid = result_.textures.scene().header().original_grid();
        const Rectangle& area = layout.of(plane);
        const SliceFrame frame = view.frame(grid, plane, area);
        const auto& strokes = decoration.strokes.at(static_cast<std::size_t>(plane));
        const int axis = frame.axes().through;
        aim_at(area, layout);
        if (holds_slice(early_.at(axis).scene(), axis, view.cursor)) {
            slices_.draw(early_.at(axis), with_look(view, display_.early_slices.at(axis).look), frame, strokes);
        } else {
            slices_.draw(result_.textures, view, frame, strokes, decoration.doubt);
        }
        if (!before_.is_empty()) {
            const LeftOfSplit left(area, layout, view.split);
            slices_.draw(before_.textures, with_look(view, display_.before.look), frame, strokes);
            overlay_.mark_split(area, area.x_at(view.split), false);
        }
        overlay_.annotate_slice(grid, view, plane, area);
        if (decoration.box) overlay_.outline_box(*decoration.box, frame);
        if (decoration.brush && area.contains(decoration.brush->centre))
            overlay_.outline_brush(*decoration.brush, frame);
    }

    static bool holds_slice(const Scene& slice, int axis, const Index3& cursor) {
        return !slice.is_empty() &&
               std::floor(slice.header().placement.from_original(centre_of(cursor))[axis] + 0.5) == 0;
    }

    void add_own_facts(const Layout& layout, const View& view, std::optional<Point> pointer) {
        const SceneTextures& textures = result_.textures;
        const Scene& scene = textures.scene();
        facts_.push_back({"Texture", fmt::format("{:.1f} ms", textures.fill_milliseconds())});
        facts_.push_back(
            {"Frame", fmt::format("{:.1f} ms{}", result_.live.milliseconds(), result_.is_final() ? "" : ", coarse")});

        // Away from the slices, the voxel under the crosshair stands in.
        const auto voxel_for = [&](const Vector3& index) {
            return scene.grid().voxel_nearest(scene.header().placement.from_original(index));
        };
        std::optional<Index3> voxel;
        if (const auto plane = pointer ? layout.plane_at(*pointer) : std::nullopt; pointer && plane) {
            voxel = voxel_for(view.frame(scene.header().original_grid(), *plane, layout.of(*plane)).index_at(*pointer));
        }
        if (!voxel) voxel = voxel_for(centre_of(view.cursor));
        if (!voxel) return;
        facts_.push_back({"Voxel", fmt::format("{}", fmt::join(*voxel, ", "))});
        if (scene.intensity) facts_.push_back({"Value", fmt::format("{:.7g}", textures.intensity_at(*voxel))});
        if (scene.labels) facts_.push_back({"Label", std::to_string(textures.label_at(*voxel))});
    }

    Display display_;
    Layer result_;
    Layer before_;
    std::array<SceneTextures, 3> early_;
    FramePresenter presenter_;
    SliceDrawer slices_;
    Overlay overlay_;
    std::vector<Fact> facts_;
};

Viewport::Viewport(const Device& device, const OverlayStyle& style) : parts_(std::make_unique<Parts>(device, style)) {}

Viewport::~Viewport() = default;

void Viewport::show(const Display& display) {
    parts_->show(display);
}

void Viewport::draw(unsigned framebuffer, const Layout& layout, const View& view, const Decoration& decoration) {
    parts_->draw(framebuffer, layout, view, decoration);
}

bool Viewport::is_final() const {
    return parts_->unfinished().is_final();
}

bool Viewport::is_refining() const {
    return parts_->unfinished().live.is_refining();
}

void Viewport::refine() {
    Layer& layer = parts_->unfinished();
    layer.live.refine(layer.textures);
}

std::optional<Hit> Viewport::pick(const Layout& layout, const View& view, Point pixel) {
    return parts_->pick(layout, view, pixel);
}

const std::vector<Fact>& Viewport::facts() const {
    return parts_->facts();
}

}  // namespace voxwright
