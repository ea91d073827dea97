#include "render/blending.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <glm/gtc/quaternion.hpp>

namespace voxwright {

namespace {

Vector3 between(const Vector3& from, const Vector3& to, double share) {
    return from - (from - to) * share;
}

ValueRange between(const ValueRange& from, const ValueRange& to, double share) {
    return {std::lerp(from.low, to.low, share), std::lerp(from.high, to.high, share)};
}

TransferPoint between(const TransferPoint& from, const TransferPoint& to, double share) {
    return {std::lerp(from.value, to.value, share), mixed(from.colour, to.colour, share),
            std::lerp(from.opacity, to.opacity, share)};
}

/// The target, the rotation as a quaternion, the logarithm of the distance, and the field of view.
using Pose = std::array<double, 9>;

std::vector<Pose> poses_of(std::span<const TimedCamera> cameras) {
    std::vector<Pose> poses;
    glm::dquat last(1, 0, 0, 0);
    for (const auto& [seconds, camera] : cameras) {
        const glm::dquat turn = glm::quat_cast(glm::dmat3(camera.right(), camera.up, camera.back));
        // q and -q are the same rotation. The one nearer to the previous quaternion gives the shortest arc.
        last = glm::dot(turn, last) < 0 ? -turn : turn;
        poses.push_back({camera.target[0], camera.target[1], camera.target[2], last.w, last.x, last.y, last.z,
                         std::log(camera.distance), camera.half_view});
    }
    return poses;
}

}  // namespace

TransferFunction blended(const TransferFunction& from, const TransferFunction& to, double share) {
    if (share <= 0 || share >= 1) return share <= 0 ? from : to;
    TransferFunction transfer = from;
    if (from.points.size() == to.points.size()) {
        for (std::size_t i = 0; i < from.points.size(); ++i)
            transfer.points[i] = between(from.points[i], to.points[i], share);
    } else {
        std::set<double> values;
        for (const TransferFunction* own : {&from, &to}) {
            for (const TransferPoint& point : own->points)
                values.insert({std::nextafter(point.value, -HUGE_VAL), point.value});
        }
        transfer.points.clear();
        for (const double value : values) transfer.points.push_back(between(from.at(value), to.at(value), share));
    }
    transfer.regions.clear();
    for (std::size_t i = 0; i < std::max(from.regions.size(), to.regions.size()); ++i) {
        const auto region_of = [&](const TransferFunction& own, const TransferFunction& other) {
            TransferRegion region = (i < own.regions.size() ? own : other).regions[i];
            if (i >= own.regions.size()) region.opacity = 0;
            return region;
        };
        const TransferRegion first = region_of(from, to);
        const TransferRegion second = region_of(to, from);
        transfer.regions.push_back(
            {between(first.values, second.values, share), between(first.gradients, second.gradients, share),
             mixed(first.colour, second.colour, share), std::lerp(first.opacity, second.opacity, share)});
    }
    return transfer;
}

Clipping blended(const Clipping& from, const Clipping& to, double share) {
    if (share >= 1) return to;
    Clipping clipping{between(from.low, to.low, share), between(from.high, to.high, share), from.planes};
    for (std::size_t i = 0; i < std::min(from.planes.size(), to.planes.size()); ++i) {
        const Vector3 normal = between(from.planes[i].normal, to.planes[i].normal, share);
        clipping.planes[i].point = between(from.planes[i].point, to.planes[i].point, share);
        if (glm::length(normal) > 1e-6) clipping.planes[i].normal = without_negative_zero(glm::normalize(normal));
    }
    return clipping;
}

Camera camera_at(std::span<const TimedCamera> cameras, double seconds) {
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(cameras, seconds, {}, &TimedCamera::seconds) -
                                               cameras.begin());
    if (next == 0 || next == cameras.size()) return (next == 0 ? cameras.front() : cameras.back()).camera;
    const std::vector<Pose> poses = poses_of(cameras);
    const double length = cameras[next].seconds - cameras[next - 1].seconds;
    const double t = (seconds - cameras[next - 1].seconds) / length;
    Pose pose{};
    for (std::size_t k = 0; k < pose.size(); ++k) {
        const auto rate_into = [&](std::size_t i) {
            return i > 0 && i < poses.size()
                       ? (poses[i][k] - poses[i - 1][k]) / (cameras[i].seconds - cameras[i - 1].seconds)
                       : 0;
        };
        // Monotone cubic interpolation: the harmonic mean of the slopes on both sides never overshoots, so the camera
        // stays still between equal keyframes.
        const auto slope_at = [&](std::size_t i) {
            const double product = rate_into(i) * rate_into(i + 1);
            return product > 0 ? 2 * length * product / (rate_into(i) + rate_into(i + 1)) : 0;
        };
        pose.at(k) = std::lerp(poses[next - 1][k], poses[next][k], t * t * (3 - 2 * t)) +
                     t * (1 - t) * ((1 - t) * slope_at(next - 1) - t * slope_at(next));
    }
    const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(pose[3], pose[4], pose[5], pose[6])));
    return {{pose[0], pose[1], pose[2]}, axes[2], axes[1],
            std::exp(pose[7]),           pose[8], cameras[next - 1].camera.is_parallel};
}

}  // namespace voxwright
