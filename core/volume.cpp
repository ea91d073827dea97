#include "core/volume.hpp"

#include <utility>

namespace voxwright {

std::string_view name_of(Kind kind) {
    constexpr std::array names{"intensity", "mask", "labels"};
    return names.at(static_cast<std::size_t>(kind));
}

std::optional<Kind> kind_named(std::string_view name) {
    for (const Kind kind : {Kind::intensity, Kind::mask, Kind::labels}) {
        if (name_of(kind) == name) return kind;
    }
    return std::nullopt;
}

Volume::Volume(Header header) : header_(std::move(header)), bytes_(header_.bytes()) {}

double Volume::at(const Index3& voxel) const {
    return with_type(header_.type, [&]<typename T>(T) {
        return static_cast<double>(voxels_in<T>(bytes_)[offset_of(voxel, size())]);
    });
}

void Volume::set(const Index3& voxel, double value) {
    with_type(header_.type,
              [&]<typename T>(T) { writable_voxels_in<T>(bytes_)[offset_of(voxel, size())] = static_cast<T>(value); });
}

}  // namespace voxwright
