#include "filters/measure/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace voxwright {

namespace {

constexpr std::array percentiles{10, 50, 90};

}  // namespace

std::optional<Summary> summarise(const Table& table, const TableUnit& unit, std::span<const std::uint8_t> is_shown) {
    if (!table.fraction || table.find("voxels") == nullptr) return std::nullopt;
    const std::vector<double>& counts = table.values("voxels");
    std::vector<double> sizes;
    double total = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (is_shown.empty() || is_shown[row] != 0) total += sizes.emplace_back(counts[row]);
    }
    Summary summary{std::ssize(sizes), table.fraction->value, {NAN, NAN, NAN}, {NAN, NAN, NAN}, table.fraction->sample};
    if (sizes.empty()) return summary;

    std::ranges::sort(sizes);
    const double voxel_volume = table.values("volume").front() / counts.front();
    const auto diameter = [&](double voxels) {
        return unit.factor * std::cbrt(6 * voxel_volume * voxels / std::numbers::pi);
    };
    std::size_t taken = 0;
    double held = 0;
    for (int i = 0; i < 3; ++i) {
        summary.by_number[i] = diameter(sizes[divide_up(percentiles.at(i) * summary.count, 100) - 1]);
        while (100 * held < percentiles.at(i) * total) held += sizes[taken++];
        summary.by_volume[i] = diameter(sizes[taken - 1]);
    }
    return summary;
}

std::string summary_text(const Summary& summary, const TableUnit& unit) {
    std::string text = fmt::format("Particles: {}\n", summary.count);
    if (!std::isnan(summary.volume_fraction))
        text += fmt::format("Volume fraction: {:.4g} of the {}\n", summary.volume_fraction, summary.sample);
    if (summary.count == 0) return text;
    return text + fmt::format("D10, D50, D90 by number: {0:.4g} {2}\nD10, D50, D90 by volume: {1:.4g} {2}\n",
                              fmt::join(as_array(summary.by_number), ", "),
                              fmt::join(as_array(summary.by_volume), ", "), unit.name);
}

std::vector<std::pair<std::string, double>> summary_fields(const Summary& summary, const TableUnit& unit) {
    std::vector<std::pair<std::string, double>> fields{{"count", summary.count},
                                                       {"volume_fraction", summary.volume_fraction}};
    for (int i = 0; i < 3; ++i)
        fields.emplace_back(fmt::format("d{}_number_{}", percentiles.at(i), unit.name), summary.by_number[i]);
    for (int i = 0; i < 3; ++i)
        fields.emplace_back(fmt::format("d{}_volume_{}", percentiles.at(i), unit.name), summary.by_volume[i]);
    return fields;
}

}  // namespace voxwright
