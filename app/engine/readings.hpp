#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/compute/block.hpp"
#include "render/measurement.hpp"

namespace voxwright {

/// A volume that measurements read. Its header's grid is where it lies now.
struct Probe {
    std::string layer;
    /// Of its values; empty if that is not known.
    std::string unit;
    DeviceVolume volume;
};

/// What one measurement finds in one volume. Values that are not finite are left out.
struct Reading {
    std::string layer;
    std::string unit;
    /// Of the voxels whose centres lie within a region, of the voxel at a landmark, or of a profile's samples.
    std::int64_t count = 0;
    double mean = NAN, sd = NAN, least = NAN, most = NAN;
    /// For a profile: evenly spaced from end to end, interpolated linearly, and NaN outside the volume.
    std::vector<double> profile;
};

/// The readings of a measurement as it was when they were taken.
struct Readings {
    Measurement measurement;
    std::vector<Reading> of_layers;
};

/// Whether its shape reads voxels.
bool takes_readings(const Measurement& measurement);
Reading read_values(Device& device, const Measurement& measurement, const Probe& probe);
/// Empty if none of them is of a measurement with this shape and place.
std::span<const Reading> readings_for(const Measurement& measurement, const std::vector<Readings>& all);

/// Its name and size, and for a region the mean and SD in each layer.
std::string caption_of(const Measurement& measurement, std::span<const Reading> readings, const Grid& grid);
/// Such as "41.2 ± 9.7 HU".
std::string reading_text(const Reading& reading);

/// Values of several layers, along a line or over time.
struct Curves {
    struct Curve {
        std::string layer;
        std::string unit;
        std::vector<double> values;
    };

    /// What the places are, with their unit, as the head of a column.
    std::string axis;
    std::vector<double> places;
    std::vector<Curve> curves;
};

Curves profile_of(const Measurement& measurement, std::span<const Reading> readings, const Grid& grid);

/// CSV with a row for each measurement and layer, and with a column for each curve.
std::string measurements_csv(const std::vector<Measurement>& measurements, const std::vector<Readings>& readings,
                             const Grid& grid, std::int64_t time);
std::string curves_csv(const Curves& curves);

}  // namespace voxwright
