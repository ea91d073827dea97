#pragma once

#include "core/io/format.hpp"
#include "core/io/raw/byte_source.hpp"

namespace voxwright {

/// The numeric type that a file stores.
struct StoredType {
    enum class Class { unsigned_integer, signed_integer, real };

    Class number_class = Class::unsigned_integer;
    std::int64_t bytes = 1;

    static StoredType of(VoxelType type);
    bool operator==(const StoredType&) const = default;
};

/// The layout of an N-dimensional array, with up to three spatial axes.
struct ArrayLayout {
    enum class Role { space, channel, time };
    struct Axis {
        std::int64_t size = 1;
        Role role = Role::space;
    };

    /// The reader sets its type and size.
    Header header;
    StoredType type;
    bool is_big_endian = false;
    /// The axes, fastest first. Several axes with the same role are treated as one.
    std::vector<Axis> axes;
    double slope = 1;
    double intercept = 0;
    /// See `Reader::former_background`.
    std::uint32_t former_background = 0;
    /// See `Choices::has_layers`.
    bool has_layers = false;
    /// As in `Choices`.
    std::vector<Choices::Channel> channel_details;
    std::optional<double> seconds_between_times;

    /// The size of all values in bytes. Throws if the size is implausible for a scan.
    [[nodiscard]] std::int64_t bytes() const;
};

/// Reads the channel and time point that the options select. 64-bit values are scanned once first, to choose a voxel
/// type.
std::unique_ptr<Reader> read_array(ArrayLayout layout, std::unique_ptr<ByteSource> source, const OpenOptions& options,
                                   const Progress& progress);

/// The length of a unit in mm, or nothing if the unit is unknown.
std::optional<double> millimetres_in(std::string_view unit);

}  // namespace voxwright
