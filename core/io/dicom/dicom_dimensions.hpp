#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>

namespace voxwright {

class DicomAttributes;
struct DicomFrame;

/// What may tell the frames at one position apart, in the order in which it sorts them.
enum class FrameDimension {
    // These make channels.
    component,
    echo_number,
    echo_time,
    energy_window,
    detector,
    image_type,
    tube_voltage,
    thickness,
    kernel,
    // These make time points.
    temporal_position,
    beat_interval,
    dynamic_phase,
    time_slot,
    time_slice,
    respiratory_phase,
    cardiac_phase,
    first_index,
    last_index = first_index + 5,
    acquisition,
    trigger_time,
    reference_time,
    inversion_time,
    flip_angle,
    b_value,
    gradient_x,
    gradient_y,
    gradient_z,
    acquisition_time,
    end
};

/// A frame's value in each dimension.
class FrameCoordinates {
public:
    /// A missing value sorts first.
    static constexpr double missing = std::numeric_limits<double>::lowest();

    FrameCoordinates() { values_.fill(missing); }

    double& operator[](FrameDimension dimension) { return values_.at(static_cast<std::size_t>(dimension)); }
    double operator[](FrameDimension dimension) const { return values_.at(static_cast<std::size_t>(dimension)); }
    bool operator<(const FrameCoordinates& other) const { return values_ < other.values_; }

private:
    std::array<double, static_cast<std::size_t>(FrameDimension::end)> values_{};
};

/// Sets the frame's coordinates, stack and numbers. Its `image_type` and `kernel` get coordinates only among
/// other frames.
void read_frame_dimensions(const DicomAttributes& attributes, DicomFrame& frame);

/// Such as "echo 2", for a dimension that makes channels.
std::string describe_coordinate(const DicomFrame& frame, FrameDimension dimension);

}  // namespace voxwright
