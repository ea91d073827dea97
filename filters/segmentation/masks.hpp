#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

// Helpers shared by the segmentation steps.

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The input's header, for a uint8 mask or for uint32 labels.
inline Header as_mask(Header header) {
    header.type = VoxelType::uint8;
    header.kind = Kind::mask;
    header.names.clear();
    return header;
}

inline Header as_labels(Header header) {
    header.type = VoxelType::uint32;
    header.kind = Kind::labels;
    header.names.clear();
    return header;
}

/// For a step that takes only a mask or labels, and keeps the kind.
inline Header as_segmentation(Header header) {
    if (header.type == VoxelType::float32)
        throw Error("the volume is float32, but labels must be integers; put the step treat-as before it");
    if (header.kind == Kind::intensity) header.kind = Kind::labels;
    return header;
}

/// Throws if a float32 volume is declared to be labels.
inline void check_label_type(const Header& header) {
    if (header.kind == Kind::labels && header.type == VoxelType::float32)
        throw Error("the volume is float32, but labels must be integers; put the step treat-as before it");
}

/// The first and last value of type T between `low` and `high`. If there is none, the first is greater than the last.
template <typename T>
std::array<T, 2> values_between(double low, double high) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto first = static_cast<T>(low);
        const auto last = static_cast<T>(high);
        const T up = std::numeric_limits<T>::infinity();
        return {first < low ? std::nextafter(first, up) : first, last > high ? std::nextafter(last, -up) : last};
    } else {
        const double first = std::max<double>(std::ceil(low), std::numeric_limits<T>::lowest());
        const double last = std::min<double>(std::floor(high), std::numeric_limits<T>::max());
        if (first > last) return {1, 0};
        return {static_cast<T>(first), static_cast<T>(last)};
    }
}

}  // namespace voxwright
