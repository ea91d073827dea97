#include "app/engine/preview/particle_maker.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace voxwright {

namespace {

/// From the 1st to the 99th percentile, so that one giant does not leave all others the same colour.
ValueRange usual_range(const Column& column) {
    std::vector<double> values = column.values;
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return {};
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    const ValueRange range{ranked(values.size() / 100), ranked(values.size() - 1 - values.size() / 100)};
    return range.width() > 0 ? range : ValueRange{range.low - 1, range.high + 1};
}

std::uint32_t entry_on_ramp(double fraction) {
    return 1 +
           static_cast<std::uint32_t>(std::lround((fraction > 0 ? std::min(fraction, 1.0) : 0) * (palette_size - 2)));
}

}  // namespace

void ParticleMaker::forget() {
    indexed_ = {};
    index_.reset();
}

std::shared_ptr<const Particles> ParticleMaker::particles_of(const std::shared_ptr<const Table>& table,
                                                             const DeviceVolume& volume, const ParticleStyle& style) {
    if (table->rows() > Legend::most_rows)
        throw Error("The window shows at most {} particles; use the command line.", Legend::most_rows);
    Particles particles{table, std::vector<std::uint8_t>(table->rows(), 1)};
    if (const Column* filtered = table->find(style.filter_column)) {
        std::ranges::transform(filtered->values, particles.is_shown.begin(), [&](double value) {
            // A row without a value stays.
            const bool is_hidden =
                value < style.filter.low.value_or(value) || value > style.filter.high.value_or(value);
            return is_hidden ? 0 : 1;
        });
    }
    particles.summary = summarise(*table, {}, particles.is_shown);
    const Column* colours = style.colour_column ? table->find(*style.colour_column) : nullptr;
    if (colours != nullptr) particles.ramp = usual_range(*colours);
    if (volume.header.kind == Kind::labels && table->find(Table::label_column) != nullptr)
        particles.labels = coloured_labels(particles, volume, colours);
    return std::make_shared<Particles>(std::move(particles));
}

std::shared_ptr<const StagedLabels> ParticleMaker::coloured_labels(const Particles& particles,
                                                                   const DeviceVolume& volume, const Column* colours) {
    const Table& table = *particles.table;
    if (!index_ || indexed_ != volume.block.buffer) {
        forget();
        index_.emplace(Slabs(device_, volume), false, static_cast<std::int64_t>(table.rows()));
        indexed_ = volume.block.buffer;
    }
    Legend legend{.is_ramp = colours != nullptr};
    for (const double label : table.values(Table::label_column))
        legend.labels.push_back(static_cast<std::uint32_t>(label));
    std::vector<std::uint32_t> texels;
    std::size_t row = 0;
    for (const LabelIndex::Member& member : index_->members()) {
        while (row < table.rows() && legend.labels[row] < member.label) ++row;
        if (row == table.rows() || legend.labels[row] != member.label || particles.is_shown[row] == 0) {
            texels.push_back(0);
            continue;
        }
        texels.push_back(Legend::texel(row, colours != nullptr
                                                ? entry_on_ramp(particles.ramp.fraction_of(colours->values[row]))
                                                : palette_entry(member.label)));
    }
    DeviceVolume painted{volume.header, allocate_block(device_, VoxelType::uint32, volume.block.box)};
    painted.header.type = VoxelType::uint32;
    index_->replace({device_, volume}, texels, {device_, painted});
    return staging_.labels(device_, painted, LabelStyle(), std::move(legend));
}

}  // namespace voxwright
