#include "filters/measure/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>

namespace voxwright {

namespace {

constexpr std::array percentiles{10, 50, 90};

}  // namespace

std::optional<Summary> summarise(const Table& table, const TableUnit& unit, std::span<const std::uint8_t> is_shown) {
    if (!table.fraction || table.find("voxels") == nullptr) return std::nullopt;
    const std::vector<double>& counts = table.values("voxels");
    const std::vector<double>& border_weights = table.values("border_weight");
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (is_shown.empty() || is_shown[row] != 0) rows.push_back(row);
    }
    Summary summary{std::ssize(rows), table.fraction->value, {NAN, NAN, NAN}, {NAN, NAN, NAN}, table.fraction->sample};
    if (rows.empty()) return summary;

    const auto is_cut = [](double weight) { return std::isnan(weight); };
    summary.is_weighted = (table.fraction->lacks_border_particles || std::ranges::any_of(border_weights, is_cut)) &&
                          std::ranges::none_of(rows, is_cut, [&](std::size_t row) { return border_weights[row]; });
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return counts[row]; });
    const double voxel_volume = table.values("volume").front() / counts.front();
    const auto diameters = [&](bool by_volume) {
        std::vector<double> held(rows.size());
        std::transform_inclusive_scan(rows.begin(), rows.end(), held.begin(), std::plus(), [&](std::size_t row) {
            return (summary.is_weighted ? border_weights[row] : 1) * (by_volume ? counts[row] : 1);
        });
        Vector3 found{};
        for (int i = 0; i < 3; ++i) {
            const auto reached = std::ranges::partition_point(
                held, [&](double own) { return 100 * own < percentiles.at(i) * held.back(); });
            found[i] =
                unit.factor * std::cbrt(6 * voxel_volume * counts[rows[reached - held.begin()]] / std::numbers::pi);
        }
        return found;
    };
    summary.by_number = diameters(false);
    summary.by_volume = diameters(true);
    return summary;
}

std::string summary_text(const Summary& summary, const TableUnit& unit) {
    std::string text = fmt::format("Particles: {}\n", summary.count);
    if (!std::isnan(summary.volume_fraction))
        text += fmt::format("Volume fraction: {:.4g} of the {}\n", summary.volume_fraction, summary.sample);
    if (summary.count == 0) return text;
    if (summary.is_weighted) text += "Sizes are weighted for the particles dropped at the border (Miles-Lantuejoul).\n";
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
