#include "render/viewport.hpp"

#include <fmt/format.h>

#include "render/live_view.hpp"
#include "render/slice_drawer.hpp"

namespace voxwright {

class Viewport::Parts {
public:
    Parts(const Device& device, const OverlayStyle& style) : textures(device), overlay_(style) {}

    void draw(GLuint framebuffer, const Layout& layout, const View& view, const Decoration& decoration) {
        const bool empty = textures.scene().is_empty();
        if (!empty) {
            live.update(textures, Shot::of(textures.scene().grid(), view, {layout.volume.width, layout.volume.height}));
        }
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_BLEND);
        glClearColor(0.17F, 0.185F, 0.215F, 1);
        glClear(GL_COLOR_BUFFER_BIT);

        overlay_.begin(layout);
        const Rectangle volume_area = empty ? Rectangle{0, 0, layout.width, layout.height} : layout.volume;
        aim_at(volume_area, layout);
        presenter_.draw(empty ? nullptr : &live.picture());
        if (empty) {
            Overlay::write_centred(decoration.invitation, volume_area);
        } else {
            draw_slices(layout, view, decoration);
        }
        facts = decoration.facts;
        if (!facts.empty() && !empty) add_own_facts(layout, view, decoration.pointer);
        // The table goes in the top left view, which is never a small one, below its caption if it has one.
        const bool over_slice = !empty && layout.volume.x > 0;
        overlay_.list_facts(facts, {0, over_slice ? 22 : 0, layout.width, layout.height});
        Overlay::end();
        gl::check("draw the views");
    }

    SceneTextures textures;
    LiveView live;
    std::vector<Fact> facts;

private:
    static void aim_at(const Rectangle& area, const Layout& layout) {
        glViewport(area.x, layout.height - area.y - area.height, area.width, area.height);
    }

    void draw_slices(const Layout& layout, const View& view, const Decoration& decoration) {
        const Grid& grid = textures.scene().grid();
        for (const Plane plane : all_planes) {
            const Rectangle& area = layout.of(plane);
            const SliceFrame frame = view.frame(grid, plane, area);
            aim_at(area, layout);
            slices_.draw(textures, view, frame, decoration.strokes.at(static_cast<std::size_t>(plane)));
            overlay_.annotate_slice(grid, view, plane, area);
            if (decoration.brush && area.contains(decoration.brush->centre))
                overlay_.outline_brush(*decoration.brush, frame);
        }
    }

    void add_own_facts(const Layout& layout, const View& view, std::optional<Point> pointer) {
        const Scene& scene = textures.scene();
        facts.push_back({"Texture", fmt::format("{:.1f} ms", textures.fill_milliseconds())});
        facts.push_back({"Frame", fmt::format("{:.1f} ms{}", live.milliseconds(), live.is_final() ? "" : ", coarse")});

        // Away from the slices, the voxel under the crosshair stands in.
        Index3 voxel = view.cursor;
        if (const auto plane = pointer ? layout.plane_at(*pointer) : std::nullopt; pointer && plane) {
            const SliceFrame frame = view.frame(scene.grid(), *plane, layout.of(*plane));
            voxel = scene.grid().voxel_nearest(frame.index_at(*pointer)).value_or(voxel);
        }
        facts.push_back({"Voxel", fmt::format("{}", fmt::join(voxel, ", "))});
        if (scene.intensity) facts.push_back({"Value", fmt::format("{:.7g}", textures.intensity_at(voxel))});
        if (scene.labels) facts.push_back({"Label", std::to_string(textures.label_at(voxel))});
    }

    FramePresenter presenter_;
    SliceDrawer slices_;
    Overlay overlay_;
};

Viewport::Viewport(const Device& device, const OverlayStyle& style) : parts_(std::make_unique<Parts>(device, style)) {}

Viewport::~Viewport() = default;

void Viewport::show(const Scene& scene) {
    parts_->textures.show(scene);
}

void Viewport::draw(unsigned framebuffer, const Layout& layout, const View& view, const Decoration& decoration) {
    parts_->draw(framebuffer, layout, view, decoration);
}

bool Viewport::is_final() const {
    return parts_->textures.scene().is_empty() || parts_->live.is_final();
}

bool Viewport::is_refining() const {
    return parts_->live.is_refining();
}

void Viewport::refine() {
    parts_->live.refine(parts_->textures);
}

const std::vector<Fact>& Viewport::facts() const {
    return parts_->facts;
}

}  // namespace voxwright
