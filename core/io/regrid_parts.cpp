#include "core/io/regrid_parts.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/formats.hpp"
#include "core/statistics.hpp"

namespace voxwright {

double padding_of(Reader& stored, const Progress& progress) {
    const Header& header = stored.header();
    if (header.kind != Kind::intensity) return 0;
    Statistics statistics;
    for_each_slab(header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        stored.read(first, slices);
        statistics.add(header.type, slices);
    });
    return std::isfinite(statistics.min) ? statistics.min : 0;
}

void store_values(const std::vector<double>& values, VoxelType type, std::span<std::byte> bytes) {
    with_type(type, [&]<typename T>(T) {
        std::ranges::transform(values, writable_voxels_in<T>(bytes).begin(), [](double value) {
            return static_cast<T>(std::is_integral_v<T> ? std::nearbyint(value) : value);
        });
    });
}

bool is_far_larger(const Vector3& size, const Grid& stored) {
    return !(glm::compMul(size) <= std::max(8 * static_cast<double>(voxel_count(stored.size)), 0x1p28)) ||
           glm::compMax(size) > 1 << 20;
}

void note_regridding(Header& header, const Grid& inner, const glm::dmat4& to_inner, bool adds_corners) {
    header.dropped = {};
    const auto shape = header.kind == Kind::intensity ? SampleBound::Shape::blended_scan : SampleBound::Shape::scan;
    if (adds_corners) header.sample.bounds.push_back({.shape = shape, .size = centre_of(inner.size)});
    header.sample.regrid(to_inner);
}

}  // namespace voxwright
