#include "render/figure.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/type_precision.hpp>

#include "render/overlay/annotations.hpp"
#include "render/slice_drawer.hpp"
#include "render/volume/renderer.hpp"

namespace voxwright {

namespace {

/// Tiles start at the bottom left, like the slicer's own tiles, so that tiling does not change the picture.
std::vector<Rectangle> tiles_of(const FigureOptions& options) {
    std::vector<Rectangle> tiles;
    for (int bottom = options.height; bottom > 0; bottom -= options.tile_side) {
        const int height = std::min(options.tile_side, bottom);
        for (int x = 0; x < options.width; x += options.tile_side)
            tiles.push_back({x, bottom - height, std::min(options.tile_side, options.width - x), height});
    }
    return tiles;
}

/// One view of a figure.
struct Panel {
    Rectangle area;
    /// With the size and the slice of just this view.
    FigureOptions options;
    Pane pane = Pane::whole;
    bool has_keys = true;
    /// The colours of the slices differ from those in 3D, so beside that, one slice has its own bars.
    bool has_colour_bar = true;
    /// Text scales with the whole picture.
    double scale = 1;
};

std::vector<Panel> panels_of(const FigureOptions& options, bool is_side_by_side) {
    std::vector<Panel> panels;
    const auto add = [&](const Rectangle& view, std::optional<Plane> slice) {
        const bool is_halved = slice && is_side_by_side;
        for (int half = 0; half < (is_halved ? 2 : 1); ++half) {
            Panel panel{is_halved ? halves_of(view).at(half) : view, options};
            panel.options.width = panel.area.width;
            panel.options.height = panel.area.height;
            panel.options.slice = slice;
            if (is_halved) panel.pane = half == 0 ? Pane::main_only : Pane::fused_only;
            panel.has_keys = view.x == 0 && view.y == 0;
            panel.has_colour_bar =
                panel.has_keys || (slice == Plane::axial && !panels.empty() && panels.front().has_keys);
            panel.scale = std::max(std::min(options.width, options.height) / 700.0, 1.0);
            // A picture of a few pixels has no room for all views.
            if (view.x + view.width <= options.width && view.y + view.height <= options.height) panels.push_back(panel);
        }
    };
    if (!options.layout) {
        add({0, 0, options.width, options.height}, options.slice);
        return panels;
    }
    const Layout layout(*options.layout, options.width, options.height);
    add(layout.volume, std::nullopt);
    for (const Plane plane : all_planes) add(layout.of(plane), plane);
    return panels;
}

Picture::Pixel straightened(const glm::vec4& premultiplied) {
    if (premultiplied.w < 0.5F / 255) return {};
    const glm::vec3 colour = glm::vec3(premultiplied) / premultiplied.w;
    const glm::u8vec4 bytes = glm::clamp(glm::vec4(colour, premultiplied.w), 0.0F, 1.0F) * 255.0F + 0.5F;
    return {bytes.x, bytes.y, bytes.z, bytes.w};
}

}  // namespace

class Figure::Parts {
public:
    explicit Parts(const Device& device) : textures_(device) {}

    void show(const Content& content) {
        textures_.show(content.layers);
        textures_.fuse(content.fused);
        content_ = content;
    }

    [[nodiscard]] std::vector<Panel> panels(const View& view, const FigureOptions& options) const {
        return panels_of(options, view.fusion == Fusion::side_by_side && content_.has_fused_intensities());
    }

    /// With a `progress`, the volume is drawn in short pieces, which can be cancelled and which no driver resets.
    void draw_tile(const View& view, const Panel& panel, const Rectangle& tile, const Progress* progress) {
        const FigureOptions& options = panel.options;
        const Rectangle whole{0, 0, options.width, options.height};
        const SliceFrame frame =
            view.frame(view_grid(content_.layers.header()), options.slice.value_or(Plane::axial), whole);
        target_.resize({tile.width, tile.height});
        if (options.slice) {
            target_.aim();
            slices_.draw(textures_, view, frame, tile, {.fused = textures_.fused(), .pane = panel.pane});
        } else {
            draw_volume(view, options, tile, progress);
        }
        if (view.annotations == Annotations{} && content_.measurements.empty()) return;

        if (!overlay_ || overlay_->scale() != panel.scale) overlay_.emplace(panel.scale);
        const Overlay::Frame marks(*overlay_, options.width, options.height);
        View annotated = panel.has_keys ? view : without_keys(view);
        annotated.annotations.has_colour_bar = view.annotations.has_colour_bar && panel.has_colour_bar;
        if (options.slice) {
            annotate_slice({whole, panel.scale}, content_, annotated, frame, panel.pane);
        } else {
            annotate_volume({whole, panel.scale}, content_, annotated, options.is_transparent);
        }
        marks.draw(tile);
    }

    void read_tile(const Rectangle& tile, Picture& picture) const {
        std::vector<glm::vec4> pixels(static_cast<std::size_t>(tile.width) * tile.height);
        glGetTextureImage(target_.texture().name(), 0, GL_RGBA, GL_FLOAT,
                          static_cast<GLsizei>(sizeof(glm::vec4) * pixels.size()), pixels.data());
        gl::check("draw the picture");
        // OpenGL stores the bottom row first.
        for (std::ptrdiff_t row = 0; row < tile.height; ++row) {
            std::ranges::transform(std::span(pixels).subspan(row * tile.width, tile.width),
                                   picture.pixels.begin() + (tile.y + tile.height - 1 - row) * picture.width + tile.x,
                                   straightened);
        }
    }

private:
    void draw_volume(const View& view, const FigureOptions& options, const Rectangle& tile, const Progress* progress) {
        Shot shot = Shot::of(textures_, view, {options.width, options.height});
        shot.passes = options.passes.value_or(shot.rendering.usual_passes());
        renderer_.begin(textures_, shot,
                        {.first_pixel = {tile.x, options.height - tile.y - tile.height}, .size = target_.size()});
        if (progress == nullptr) renderer_.finish();
        // Empty rows tell nothing of the next, so the pieces stay few even where they are quick.
        constexpr int most_pieces = 32;
        constexpr double piece_milliseconds = 100;
        for (int pass = 0; progress != nullptr && pass < shot.passes;) {
            progress->advance(1.0 * pass / shot.passes);
            if (renderer_.draw_for(piece_milliseconds, most_pieces)) ++pass;
        }
        target_.aim();
        presenter_.draw(&renderer_.picture(),
                        options.is_transparent ? std::nullopt : std::optional(view.rendering.background));
    }

    Content content_;
    LayerTextures textures_;
    Target target_{GL_RGBA16F};
    Renderer renderer_;
    Presenter presenter_;
    SliceDrawer slices_;
    std::optional<Overlay> overlay_;
};

Figure::Figure(const Device& device) : parts_(std::make_unique<Parts>(device)) {}

Figure::~Figure() = default;

void Figure::show(const Content& content) {
    parts_->show(content);
}

Picture Figure::draw(const View& view, const FigureOptions& options, const Progress& progress) {
    // It stays in the gaps between views.
    const Picture::Pixel ground = options.is_transparent ? Picture::Pixel{} : Picture::Pixel{255, 255, 255, 255};
    Picture picture{options.width, options.height,
                    std::vector(static_cast<std::size_t>(options.width) * options.height, ground),
                    options.dots_per_inch};
    const std::vector<Panel> panels = parts_->panels(view, options);
    for (std::size_t index = 0; index < panels.size(); ++index) {
        const Panel& panel = panels[index];
        const Progress own = progress.share(index, panels.size());
        const std::vector<Rectangle> tiles = tiles_of(panel.options);
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const Rectangle& tile = tiles[i];
            const Progress of_tile = own.share(i, tiles.size());
            parts_->draw_tile(view, panel, tile, &of_tile);
            parts_->read_tile({panel.area.x + tile.x, panel.area.y + tile.y, tile.width, tile.height}, picture);
        }
    }
    return picture;
}

void Figure::draw_frame(const View& view, FigureOptions options) {
    options.passes = 1;
    for (const Panel& panel : parts_->panels(view, options)) {
        for (const Rectangle& tile : tiles_of(panel.options)) parts_->draw_tile(view, panel, tile, nullptr);
    }
    glFinish();
}

}  // namespace voxwright
