#include "filters/convolution/shading_field.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "core/parallel.hpp"

namespace voxwright {

namespace {

/// Local linear regression with Gaussian weights. Unlike a local mean, it follows a slope up to the sample's edge.
class LocalRegression {
public:
    struct Point {
        /// In nodes.
        glm::vec3 place;
        float value;
    };

    LocalRegression(const Index3& nodes, const Vector3& sigma) : nodes_(nodes), sigma_(sigma) {}

    /// Adds the fit of the residuals to a field. Far from all points with a weight, that stays as it is.
    void add_fit(std::span<const Point> points, std::span<const float> residuals, std::span<const float> weights,
                 std::vector<double>& field) const {
        std::vector<Sums> sums(field.size(), Sums::Zero());
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (weights[i] == 0) continue;
            const glm::dvec3 at(points[i].place);
            const Eigen::Vector4d basis(1, at.x, at.y, at.z);
            const glm::ivec3 node(at + 0.5);
            Sums& own = sums[offset_of({node.x, node.y, node.z}, nodes_)];
            own.leftCols<4>().noalias() += (weights[i] * basis) * basis.transpose();
            own.col(4) += weights[i] * residuals[i] * basis;
        }
        for (int axis = 0; axis < 3; ++axis) sums = blurred(sums, axis);
        const double prior = 0.01 * std::ranges::max(sums, {}, [](const Sums& own) { return own(0, 0); })(0, 0);
        for_each_in_parallel(std::ssize(field), [&](std::int64_t node) {
            Sums own = sums[node];
            if (!(own(0, 0) > 1e-9 * prior)) return;
            // A ridge keeps the slopes defined where the points lie in a plane.
            for (int axis = 0; axis < 3; ++axis)
                own(axis + 1, axis + 1) += 0.01 * own(0, 0) * std::max(sigma_[axis] * sigma_[axis], 1.0);
            const Vector3 at = centre_of(voxel_at(node, nodes_));
            const Eigen::Vector4d plane = own.leftCols<4>().ldlt().solve(own.col(4));
            field[node] += plane.dot(Eigen::Vector4d(1, at.x, at.y, at.z)) * own(0, 0) / (own(0, 0) + prior);
        });
    }

    [[nodiscard]] double interpolate(const std::vector<double>& field, const Point& point) const {
        const glm::ivec3 low(point.place);
        const glm::dvec3 share = glm::dvec3(point.place) - glm::dvec3(low);
        const double* first = &field[offset_of({low.x, low.y, low.z}, nodes_)];
        const Index3 steps{low.x + 1 < nodes_[0] ? 1 : 0, low.y + 1 < nodes_[1] ? nodes_[0] : 0,
                           low.z + 1 < nodes_[2] ? nodes_[0] * nodes_[1] : 0};
        const auto row = [&](const double* at) { return glm::mix(at[0], at[steps[0]], share.x); };
        const auto slice = [&](const double* at) { return glm::mix(row(at), row(at + steps[1]), share.y); };
        return glm::mix(slice(first), slice(first + steps[2]), share.z);
    }

private:
    /// The normal equations of a plane, and their right side.
    using Sums = Eigen::Matrix<double, 4, 5>;

    [[nodiscard]] std::vector<Sums> blurred(const std::vector<Sums>& sums, int axis) const {
        std::vector<double> taps{1};
        for (int away = 1; away <= 3.5 * sigma_[axis] && away < nodes_[axis]; ++away)
            taps.push_back(std::exp(-away * away / (2 * sigma_[axis] * sigma_[axis])));
        const std::int64_t stride = Index3{1, nodes_[0], nodes_[0] * nodes_[1]}[axis];
        std::vector<Sums> result = sums;
        for_each_in_parallel(std::ssize(sums), [&](std::int64_t node) {
            const std::int64_t index = node / stride % nodes_[axis];
            for (std::int64_t away = 1; away < std::ssize(taps); ++away) {
                if (index >= away) result[node] += taps[away] * sums[node - away * stride];
                if (index + away < nodes_[axis]) result[node] += taps[away] * sums[node + away * stride];
            }
        });
        return result;
    }

    Index3 nodes_;
    Vector3 sigma_;
};

using FittedPoint = LocalRegression::Point;

/// Otsu's two classes of some values.
struct TwoClasses {
    double threshold = 0;
    std::array<double, 2> means{};
    std::array<double, 2> shares{};
    /// Of all values, and the part of it that lies within the classes.
    double variance = 0;
    double variance_within = 0;

    explicit TwoClasses(const std::vector<float>& values) {
        // A few far values, as of metal, must not become a class.
        Histogram histogram{{quantile(values, 0.002), quantile(values, 0.998)}, std::vector<double>(256)};
        const auto clamped = [&](float value) {
            return std::clamp<double>(value, histogram.range.low, histogram.range.high);
        };
        threshold = means[0] = means[1] = histogram.range.low;
        if (histogram.range.width() <= 0) return;
        for (const float value : values)
            ++histogram.counts[static_cast<std::size_t>(255.9 * histogram.range.fraction_of(clamped(value)))];
        threshold = histogram.split();
        std::array<double, 2> sums{};
        double squares = 0;
        const double share = 1 / static_cast<double>(values.size());
        for (const float value : values) {
            const double above = clamped(value) - threshold;
            shares[above > 0 ? 1 : 0] += share;
            sums[above > 0 ? 1 : 0] += share * above;
            squares += share * above * above;
        }
        for (int i = 0; i < 2; ++i) means.at(i) = threshold + sums.at(i) / std::max(shares.at(i), share);
        variance = squares - std::pow(sums[0] + sums[1], 2);
        variance_within = variance - shares[0] * shares[1] * std::pow(means[1] - means[0], 2);
    }
};

/// The lowest value is left out, since padding and clipped air show no shading.
std::vector<FittedPoint> points_in_sample(const Lattice& lattice, std::span<const float> values,
                                          const Vector3& nodes_per_voxel) {
    std::vector<FittedPoint> points;
    points.reserve(values.size());
    const float* value = values.data();
    for (const std::int32_t z : lattice.indices[2]) {
        for (const std::int32_t y : lattice.indices[1]) {
            for (const std::int32_t x : lattice.indices[0]) {
                if (!std::isnan(*value)) points.push_back({Vector3(x, y, z) * nodes_per_voxel, *value});
                ++value;
            }
        }
    }
    if (points.empty()) return points;
    const float lowest = std::ranges::min(points, {}, &FittedPoint::value).value;
    std::erase_if(points, [&](const FittedPoint& point) { return point.value == lowest; });
    return points;
}

/// Follows one material through the scan: a robust regression of its level, which gives other values no weight.
class MaterialLevel {
public:
    MaterialLevel(const LocalRegression& regression, std::span<const FittedPoint> points, std::int64_t nodes)
        : regression_(regression),
          points_(points),
          field_(nodes),
          residuals_(points.size()),
          weights_(points.size(), 1) {}

    /// Chooses the material. Gives the value at which a division changes nothing.
    double choose(bool divides) {
        find_residuals();
        const TwoClasses plain(residuals_);
        if (plain.variance == 0) return 0;
        const double mean = plain.shares[0] * plain.means[0] + plain.shares[1] * plain.means[1];
        std::ranges::fill(field_, mean);
        find_residuals();
        // Where shading is stronger than the contrast, the materials part only once the local mean is taken away.
        regression_.add_fit(points_, residuals_, weights_, field_);
        find_residuals();
        const TwoClasses local(residuals_);
        // If the local mean alone explains more than two classes do, there is just one material.
        if (local.variance < plain.variance_within) {
            window_ = widest_window_ = 20 * std::sqrt(local.variance) + 1e-3 * std::sqrt(plain.variance);
            return std::min(plain.means[0], 0.0);
        }
        const bool is_local = local.variance_within < plain.variance_within;
        const TwoClasses& classes = is_local ? local : plain;
        const double base = is_local ? mean : 0;
        if (!is_local) std::ranges::fill(field_, 0);
        // Air may lie below 0, as in Hounsfield units.
        const double zero = std::min(base + classes.means[0], 0.0);
        const auto evidence = [&](int i) {
            return classes.shares.at(i) * (divides ? std::pow(base + classes.means.at(i) - zero, 2) : 1);
        };
        const double level = classes.means.at(evidence(1) >= evidence(0) ? 1 : 0);
        for (double& node : field_) node += level;
        window_ = widest_window_ = (classes.means[1] - classes.means[0]) / 2;
        return zero;
    }

    /// With Tukey's biweight. Gives the material's mean level.
    double refine() {
        find_residuals();
        double total = 0;
        double squares = 0;
        double level = 0;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const double ratio = residuals_[i] / window_;
            weights_[i] = std::abs(ratio) < 1 ? static_cast<float>((1 - ratio * ratio) * (1 - ratio * ratio)) : 0;
            total += weights_[i];
            squares += weights_[i] * double{residuals_[i]} * residuals_[i];
            level += weights_[i] * double{points_[i].value};
        }
        regression_.add_fit(points_, residuals_, weights_, field_);
        window_ = std::max(widest_window_ / 8, std::min(widest_window_, 5 * std::sqrt(squares / total)));
        return level / total;
    }

    [[nodiscard]] const std::vector<double>& field() const { return field_; }

private:
    void find_residuals() {
        for_each_in_parallel(
            std::ssize(points_),
            [&](std::int64_t i) {
                residuals_[i] = static_cast<float>(points_[i].value - regression_.interpolate(field_, points_[i]));
            },
            1 << 16);
    }

    const LocalRegression& regression_;
    std::span<const FittedPoint> points_;
    std::vector<double> field_;
    std::vector<float> residuals_, weights_;
    double window_ = 0;
    double widest_window_ = 0;
};

}  // namespace

ShadingField::ShadingField(const Index3& voxels, const Vector3& wanted_sigma, bool is_factor)
    : size(voxels), sigma(wanted_sigma), divides(is_factor) {
    const auto count_nodes = [&](double per_sigma) {
        for (int axis = 0; axis < 3; ++axis) {
            const double gap = std::max(sigma[axis] / per_sigma, 1.0);
            nodes[axis] = 1 + std::llround(std::ceil(static_cast<double>(size[axis] - 1) / gap));
        }
        return voxel_count(nodes);
    };
    if (count_nodes(2) <= most_nodes / 8) return;
    while (count_nodes(1) > most_nodes) sigma = 1.05 * glm::max(sigma, 1.0);
}

std::int64_t ShadingField::voxels_needed() const {
    return std::clamp<std::int64_t>(16 * voxel_count(nodes), 1 << 15, 1 << 21);
}

Vector3 ShadingField::nodes_per_voxel() const {
    return (centre_of(nodes) - 1.0) / glm::max(centre_of(size) - 1.0, 1.0);
}

std::pair<std::int64_t, double> ShadingField::place_of(int axis, std::int64_t index) const {
    const double place = static_cast<double>(index) * nodes_per_voxel()[axis];
    const std::int64_t node = std::min(static_cast<std::int64_t>(place), nodes[axis] - 1);
    return {node, place - static_cast<double>(node)};
}

void ShadingField::fit(const Lattice& lattice, std::span<const float> values) {
    corrections.assign(voxel_count(nodes), divides ? 1 : 0);
    const std::vector<FittedPoint> points = points_in_sample(lattice, values, nodes_per_voxel());
    constexpr std::size_t least_points = 64;
    if (points.size() < least_points) return;
    const LocalRegression regression(nodes, sigma * nodes_per_voxel());
    MaterialLevel material(regression, points, voxel_count(nodes));
    zero = material.choose(divides);
    double level = 0;
    for (int round = 0; round < 5; ++round) level = material.refine();
    // A material of one value leaves no weights, and has no shading.
    if (!std::isfinite(level) || (divides && level <= zero)) return;

    std::ranges::transform(material.field(), corrections.begin(), [&](double own) {
        return divides ? 1 / std::clamp((own - zero) / (level - zero), 0.125, 8.0) : level - own;
    });
    // The mean of the sample is kept.
    double before = 0;
    double after = 0;
    double count = 0;
    const Index3 counts = lattice.size();
    const Vector3 scale = nodes_per_voxel();
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        if (std::isnan(values[i])) continue;
        const Index3 at = voxel_at(i, counts);
        const Vector3 index(lattice.indices[0][at[0]], lattice.indices[1][at[1]], lattice.indices[2][at[2]]);
        const double correction = regression.interpolate(corrections, {index * scale, 0});
        before += values[i] - zero;
        after += divides ? (values[i] - zero) * correction : correction;
        ++count;
    }
    const double factor = before > 0 && after > 0 ? std::clamp(before / after, 0.5, 2.0) : 1;
    for (double& correction : corrections) correction = divides ? correction * factor : correction - after / count;
}

}  // namespace voxwright
