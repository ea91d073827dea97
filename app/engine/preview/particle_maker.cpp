#include "app/engine/preview/particle_maker.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace voxwright {

namespace {

/// From the 1st to the 99th percentile, so that one giant does not leave all others the same colour.
ValueRange usual_range(const ParticleTable& table, const Column& column) {
    std::vector<double> values;
    for (const Particle& particle : table.rows) {
        if (!std::isnan(column.of(particle))) values.push_back(column.of(particle));
    }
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

std::shared_ptr<const Particles> ParticleMaker::particles_of(const Link& link, const ParticleStyle& style) {
    if (!measurement_ || measurement_->labels.whole().buffer != link.volume.block.buffer) {
        measurement_.reset();
        measurement_ = std::make_shared<Measurement>(
            measure_particles(device_, link.volume, link.scan ? &link.scan->block : nullptr));
    }
    const ParticleTable& table = measurement_->table;
    if (table.rows.size() > Legend::most_rows)
        throw Error("The window shows at most {} particles; use the command line.", Legend::most_rows);
    Particles particles{.table = {measurement_, &table},
                        .milliseconds = measurement_->milliseconds + measurement_->feret_milliseconds};
    const Column& filtered = particle_columns().at(style.filter_column);
    const Column& coloured = particle_columns().at(style.colour_column.value_or(0));
    if (style.colour_column) particles.ramp = usual_range(table, coloured);

    Legend legend{.is_ramp = style.colour_column.has_value()};
    std::vector<std::uint32_t> texels;
    for (const Particle& particle : table.rows) {
        const double value = filtered.of(particle);
        const bool is_hidden = value < style.filter.low.value_or(value) || value > style.filter.high.value_or(value);
        const std::uint32_t entry = legend.is_ramp ? entry_on_ramp(particles.ramp.fraction_of(coloured.of(particle)))
                                                   : palette_entry(particle.label);
        texels.push_back(is_hidden ? 0 : Legend::texel(texels.size(), entry));
        particles.is_shown.push_back(is_hidden ? 0 : 1);
        legend.labels.push_back(particle.label);
    }

    particles.summary = summarise(table, {}, particles.is_shown);

    DeviceVolume painted{link.volume.header, allocate_block(device_, VoxelType::uint32, link.volume.block.box)};
    painted.header.type = VoxelType::uint32;
    measurement_->label_index.replace({device_, link.volume}, texels, {device_, painted});
    particles.labels = staging_.labels(device_, painted, LabelStyle(), std::move(legend));
    return std::make_shared<Particles>(std::move(particles));
}

}  // namespace voxwright
