#include "filters/morphology/centred_chords.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

/// The `Tiling` of centred_chords.cl.
struct ChordTiling {
    std::int32_t columns, halo, across, y, z;
};

}  // namespace

Index3 halo_of(const CentredChords& chords) {
    Index3 halo{};
    for (const auto& [y, z, half_width] : chords)
        halo = {std::max(halo[0], half_width), std::max(halo[1], y), std::max(halo[2], z)};
    return halo;
}

CentredChords minkowski_sum(const CentredChords& first, const CentredChords& second) {
    const std::int64_t y_halo = halo_of(first)[1] + halo_of(second)[1];
    const std::int64_t z_halo = halo_of(first)[2] + halo_of(second)[2];
    CentredChords sum((2 * y_halo + 1) * (2 * z_halo + 1), {.half_width = -1});
    for (const CentredChord& a : first) {
        for (const CentredChord& b : second) {
            CentredChord& own = sum[(a.z + b.z + z_halo) * (2 * y_halo + 1) + a.y + b.y + y_halo];
            own = {a.y + b.y, a.z + b.z, std::max(own.half_width, a.half_width + b.half_width)};
        }
    }
    std::erase_if(sum, [](const CentredChord& chord) { return chord.half_width < 0; });
    return sum;
}

ChordSweep::ChordSweep(const CentredChords& chords) : halo_(halo_of(chords)), count_(std::ssize(chords)) {
    // Chords of one width form a ring. In the order of their angles, each finds most of its rows in the cache.
    std::vector<std::pair<std::pair<std::int64_t, double>, std::array<std::int32_t, 2>>> ordered;
    for (const auto& [y, z, half_width] : chords)
        ordered.push_back({{-half_width, std::atan2(z, y)}, {narrow(y), narrow(z)}});
    std::ranges::sort(ordered);
    for (const auto& [rank, offset] : ordered) table_.insert(table_.end(), offset.begin(), offset.end());
    for (std::int64_t width = halo_[0]; width >= 0; --width) {
        const auto end =
            std::ranges::partition_point(ordered, [&](const auto& own) { return -own.first.first >= width; });
        table_.push_back(narrow(end - ordered.begin()));
    }
}

void ChordSweep::apply(Device& device, bool dilates, const Block& input, const Block& output) const {
    const bool gpu = device.style() == KernelStyle::gpu;
    const std::int64_t lanes = lanes_for(device, input.type);
    const std::int64_t group_size = gpu ? 256 : 1;
    constexpr std::int64_t rows = 4;
    const std::int64_t most_columns = gpu ? 128 : 40;
    Program program{{"common/words.cl", "morphology/centred_chords.cl"}};
    program.define("BETWEEN", input.type).define("LANES", lanes).define("MAXIMUM", dilates ? 1 : 0);
    program.define("GROUP_SIZE", group_size).define("ROWS", rows).define("MOST_COLUMNS", most_columns);

    // A tile that spans whole rows needs no halo.
    const std::int64_t vectors = input.pitch() / lanes;
    const std::int64_t halo = vectors <= most_columns ? 0 : divide_up(halo_[0], lanes);
    const std::int64_t across = divide_up(vectors, most_columns - 2 * halo);
    const std::int64_t columns = divide_up(vectors, across) + 2 * halo;
    const std::int64_t slices = gpu ? group_size / columns : 1;
    const ChordTiling tiling{narrow(columns), narrow(halo), narrow(across),
                             narrow(output.box.origin[1] - input.box.origin[1]),
                             narrow(output.box.origin[2] - input.box.origin[2])};
    const auto operations =
        static_cast<double>(columns * lanes * bytes_per_voxel(input.type) * rows * slices * (count_ + 3 * halo_[0]));
    device.launch_in_pieces(program, "sweep_chords",
                            across * divide_up(output.size()[1], rows) * divide_up(output.size()[2], slices),
                            group_size, device.groups_per_piece(operations),
                            {input.buffer, input.shape(), output.buffer, output.shape(), tiling, device.upload(table_),
                             narrow(count_), narrow(halo_[0] + 1)});
}

}  // namespace voxwright
