#include "render/figure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

    void show(const Layers& layers, const std::vector<FusedLayer>& fused) {
        textures_.show(layers);
        textures_.fuse(fused);
    }

    void draw_tile(const View& view, const FigureOptions& options, const Rectangle& tile, const Progress& progress) {
        const Layers& layers = textures_.layers();
        const Rectangle whole{0, 0, options.width, options.height};
        const Grid grid = layers.header().original_grid();
        const SliceFrame frame = view.frame(grid, options.slice.value_or(Plane::axial), whole);
        target_.resize({tile.width, tile.height});
        if (options.slice) {
            target_.aim();
            slices_.draw(textures_, view, frame, tile);
        } else {
            draw_volume(view, options, tile, progress);
        }
        if (view.annotations == Annotations{}) return;

        // Text scales with the picture.
        const double scale = std::max(std::min(options.width, options.height) / 700.0, 1.0);
        if (!overlay_ || overlay_->scale() != scale) overlay_.emplace(scale);
        const Overlay::Frame marks(*overlay_, options.width, options.height);
        if (options.slice) {
            annotate_slice({whole, scale}, grid, view, frame, *options.slice, layers.header().is_inverted);
        } else {
            annotate_volume({whole, scale}, layers, view, options.is_transparent);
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
    void draw_volume(const View& view, const FigureOptions& options, const Rectangle& tile, const Progress& progress) {
        Shot shot = Shot::of(textures_, view, {options.width, options.height});
        shot.passes = options.passes.value_or(shot.rendering.usual_passes());
        renderer_.begin(textures_, shot,
                        {.first_pixel = {tile.x, options.height - tile.y - tile.height}, .size = target_.size()});
        for (int pass = 0; pass < shot.passes; ++pass) {
            progress.advance(1.0 * pass / shot.passes);
            renderer_.draw(std::numeric_limits<int>::max());
        }
        target_.aim();
        presenter_.draw(&renderer_.picture(),
                        options.is_transparent ? std::nullopt : std::optional(view.rendering.background));
    }

    LayerTextures textures_;
    Target target_{GL_RGBA16F};
    Renderer renderer_;
    Presenter presenter_;
    SliceDrawer slices_;
    std::optional<Overlay> overlay_;
};

Figure::Figure(const Device& device) : parts_(std::make_unique<Parts>(device)) {}

Figure::~Figure() = default;

void Figure::show(const Layers& layers, const std::vector<FusedLayer>& fused) {
    parts_->show(layers, fused);
}

Picture Figure::draw(const View& view, const FigureOptions& options, const Progress& progress) {
    Picture picture{options.width, options.height,
                    std::vector<Picture::Pixel>(static_cast<std::size_t>(options.width) * options.height)};
    const std::vector<Rectangle> tiles = tiles_of(options);
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        parts_->draw_tile(view, options, tiles[i], progress.share(i, tiles.size()));
        parts_->read_tile(tiles[i], picture);
    }
    return picture;
}

void Figure::draw_frame(const View& view, FigureOptions options) {
    options.passes = 1;
    for (const Rectangle& tile : tiles_of(options)) parts_->draw_tile(view, options, tile, {});
    glFinish();
}

}  // namespace voxwright
