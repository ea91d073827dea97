#include "render/volume/transfer_table.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

/// The extinction-weighted colour, and the extinction in alpha.
glm::vec4 matter_of(const Colour& colour, double opacity) {
    return glm::vec4(gl::as_glm(colour), 1) * static_cast<float>(-std::log(1 - std::min(opacity, 0.9999)));
}

glm::vec4 matter_of(const TransferPoint& point) {
    return matter_of(point.colour, point.opacity);
}

}  // namespace

void TransferTable::fill(const TransferFunction& transfer) {
    if (transfer.points == points_) return;
    points_ = transfer.points;
    // A margin of one entry keeps the values beyond the ends exactly those of the end points.
    const ValueRange own = transfer.range();
    range_ = {own.at(-1.0 / (side - 3)), own.at(1 + 1.0 / (side - 3))};
    constexpr int parts = 16;
    const auto matter_at = [&](double entry) { return matter_of(transfer.at(range_.at(entry / (side - 1)))); };
    std::vector<glm::dvec4> integrals(side);
    for (int entry = 1; entry < side; ++entry) {
        integrals[entry] = integrals[entry - 1];
        for (int part = 0; part < parts; ++part)
            integrals[entry] += glm::dvec4(matter_at(entry - (part + 0.5) / parts)) / double{parts};
    }
    std::vector<glm::vec4> means(std::size_t{side} * side);
    for (int back = 0; back < side; ++back) {
        for (int front = 0; front < side; ++front) {
            means[front + side * back] = front == back
                                             ? matter_at(front)
                                             : glm::vec4((integrals[back] - integrals[front]) * (1.0 / (back - front)));
        }
    }
    glTextureSubImage2D(table_.name(), 0, 0, 0, side, side, GL_RGBA, GL_FLOAT, means.data());
}

void TransferTable::bind(const gl::Instance& instance, const TransferFunction& transfer) const {
    glBindTextureUnit(instance.unit(6), table_.name());
    instance.set("below_table", matter_of(transfer.at(range_.low)));
    instance.set("above_table", matter_of(transfer.at(range_.high)));

    // Gradients are scaled by the table's value range, so that they stay near 1 whatever the values.
    const double width = range_.width();
    std::vector<glm::vec4> bounds;
    std::vector<glm::vec4> matter;
    for (const TransferRegion& region : transfer.regions) {
        bounds.emplace_back(range_.fraction_of(region.values.at(0.5)), region.values.width() / 2 / width,
                            region.gradients.low / width, region.gradients.high / width);
        matter.push_back(matter_of(region.colour, region.opacity));
    }
    instance.set("region_bounds", bounds);
    instance.set("region_matter", matter);
    instance.set("region_count", static_cast<int>(bounds.size()));
    std::vector<glm::vec2> points;
    points.reserve(transfer.gradient_points.size());
    for (const GradientPoint& point : transfer.gradient_points)
        points.emplace_back(point.gradient / width, point.share);
    instance.set("gradient_points", points);
    instance.set("gradient_point_count", static_cast<int>(points.size()));
}

}  // namespace voxwright
