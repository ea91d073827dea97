#pragma once

#include "core/io/format.hpp"
#include "core/io/raw/byte_source.hpp"

namespace voxwright {

/// The numbers that a file stores.
struct StoredType {
    enum class Class { unsigned_integer, signed_integer, real };

    Class number_class = Class::unsigned_integer;
    std::int64_t bytes = 1;

    static StoredType of(VoxelType type);
    bool operator==(const StoredType&) const = default;
};

/// Values in the order of some axes, of which up to three lie in space.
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
    /// The fastest first. Several of one role count as one.
    std::vector<Axis> axes;
    double slope = 1;
    double intercept = 0;
    /// See `Reader::former_background`.
    std::uint32_t former_background = 0;

    /// Of all values. Throws for a size that no scan has.
    [[nodiscard]] std::int64_t bytes() const;
};

/// Picks the channel and time point that the options name. 64-bit values are read once beforehand, to find their type.
std::unique_ptr<Reader> read_array(ArrayLayout layout, std::unique_ptr<ByteSource> source, const OpenOptions& options,
                                   const Progress& progress);

/// In mm; none if the word is no unit of length that we know.
std::optional<double> millimetres_in(std::string_view unit);

}  // namespace voxwright
