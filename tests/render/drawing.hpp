#pragma once

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "render/figure.hpp"
#include "render/gl/context.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

inline constexpr int side = 96;
inline constexpr int background = 11;  // its red

class Drawing : public testing::Test {
protected:
    static Layers layers_of(const Volume& volume) {
        return {.intensity = Staging().intensity(device(), upload(device(), volume))};
    }

    static View view_of(const Layers& layers) {
        return View::of(layers.grid(), automatic_look(layers.intensity->histogram));
    }

    Picture picture_of(const Layers& layers, const View& view, const FigureOptions& options) {
        figure_.show(layers);
        return figure_.draw(view, options);
    }
    Picture volume_picture(const Layers& layers, const View& view) { return picture_of(layers, view, {side, side}); }
    Picture clear_picture(const Layers& layers, const View& view) {
        return picture_of(layers, view, {side, side, true});
    }
    Picture slice_picture(const Layers& layers, const View& view, Plane plane) {
        return picture_of(layers, view, {side, side, false, plane});
    }

    /// The mean and the largest difference of any channel.
    static std::pair<double, int> mismatch(const Picture& a, const Picture& b) {
        double sum = 0;
        int largest = 0;
        for (std::size_t i = 0; i < 4 * a.pixels.size(); ++i) {
            const int own = std::abs(a.pixels[i / 4][i % 4] - b.pixels.at(i / 4)[i % 4]);
            sum += own;
            largest = std::max(largest, own);
        }
        return {sum / static_cast<double>(3 * a.pixels.size()), largest};
    }

    /// How many pixels are bright, and where their middle lies from the picture's centre.
    static std::pair<int, Point> bright_part(const Picture& picture) {
        int count = 0;
        Point sum;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                if (picture.at(x, y)[0] < background + 25) continue;
                ++count;
                sum = {sum.x + x + 0.5 - side / 2.0, sum.y + y + 0.5 - side / 2.0};
            }
        }
        return {count, {sum.x / count, sum.y / count}};
    }

    static std::string quadrant(const Picture& picture) {
        const auto [count, middle] = bright_part(picture);
        if (count == 0) return "nowhere";
        return fmt::format("{} {}", middle.y < 0 ? "top" : "bottom", middle.x < 0 ? "left" : "right");
    }

    /// A ball, by default at the patient's left, front and top, in a cube of 60 mm around the origin.
    static Volume ball(const glm::dmat3& axes, const Vector3& centre = {15, -15, 15}, double radius = 9) {
        Grid grid{.size = {60, 40, 24}, .spacing = {1, 1.5, 2.5}, .axes = axes, .oriented = true, .physical = true};
        grid.origin = -grid.position_of({29.5, 19.5, 11.5});
        return make_volume({.grid = grid}, [&](const Index3& voxel) {
            return std::clamp(100 + 30 * (radius - glm::distance(grid.position_of(centre_of(voxel)), centre)), 0.0,
                              200.0);
        });
    }

    gl::HeadlessContext context_;
    Figure figure_{device()};
};

inline constexpr std::array all_modes{Mode::slicing, Mode::raycast, Mode::mip, Mode::iso};
inline const glm::dmat3 plain_axes = Grid().axes;
inline const glm::dmat3 shuffled_axes{{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}};

}  // namespace voxwright::test
