#include "core/io/regrid.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/error.hpp"
#include "core/io/forwarding_reader.hpp"
#include "core/io/regrid_parts.hpp"

namespace voxwright {

namespace {

/// The slice positions: in voxels of the first slice along x and y, and in the grid's unit along the normal.
struct Stack {
    Vector3 normal{};
    std::vector<Vector3> places;
    std::vector<double> gaps;
    /// For each slice; 0 where it is unknown.
    std::vector<double> thicknesses;
    double usual_gap = 1;
    double tilt_degrees = 0;

    Stack(Grid grid, const std::vector<Vector3>& positions, std::vector<double> stated)
        : normal(cross(grid.axes[0], grid.axes[1])), thicknesses(std::move(stated)) {
        thicknesses.resize(positions.size());
        grid.axes[2] = normal = without_negative_zero(glm::normalize(normal));
        grid.spacing[2] = 1;
        grid.origin = positions.front();
        for (const Vector3& position : positions) places.push_back(grid.index_of(position));
        for (std::size_t i = 1; i < places.size(); ++i) gaps.push_back(places[i][2] - places[i - 1][2]);
        std::vector<double> sorted = gaps;
        std::ranges::sort(sorted);
        usual_gap = sorted[(sorted.size() - 1) / 2];
        tilt_degrees = std::acos(std::min(places.back()[2] / glm::distance(positions.back(), positions.front()), 1.0)) *
                       180 / std::numbers::pi;
    }

    [[nodiscard]] bool is_tilted() const { return tilt_degrees > 0.1; }
    [[nodiscard]] bool is_uneven() const { return std::ranges::max(gaps) - std::ranges::min(gaps) > 0.05 * usual_gap; }

    /// The step at a slice: the usual one, or more among thick slices.
    [[nodiscard]] double step_at(std::size_t slice) const {
        const double nearest =
            std::min(gaps[std::max<std::size_t>(slice, 1) - 1], gaps[std::min(slice, gaps.size() - 1)]);
        return std::max(usual_gap, std::min(thicknesses[slice], nearest));
    }
    [[nodiscard]] bool is_covered(std::size_t gap) const {
        return gaps[gap] <= 0.55 * (thicknesses[gap] + thicknesses[gap + 1]);
    }
    /// Whether the slices leave more room than one missing slice would.
    [[nodiscard]] bool is_wide(std::size_t gap) const {
        return !is_covered(gap) && gaps[gap] > 1.025 * (step_at(gap) + step_at(gap + 1));
    }
    [[nodiscard]] std::size_t count_gaps(bool (Stack::*is_of_kind)(std::size_t) const) const {
        std::size_t count = 0;
        for (std::size_t gap = 0; gap < gaps.size(); ++gap) count += (this->*is_of_kind)(gap) ? 1 : 0;
        return count;
    }
};

class Regridder final : public ForwardingReader {
public:
    Regridder(std::unique_ptr<Reader> stored, Stack stack)
        : ForwardingReader(std::move(stored)), stack_(std::move(stack)), header_(inner().header()) {}

    [[nodiscard]] const Header& header() const override { return header_; }

    void keep_as_stored() {
        if (stack_.is_tilted())
            warn("The slices are tilted by {:.1f}°; they are kept as stored, on a sheared grid.", stack_.tilt_degrees);
        if (stack_.is_uneven())
            warn("{}; they are placed evenly, so distances across them are not accurate.", gaps_text());
    }

    void regrid(const Progress& progress) {
        regrids_ = true;
        if (!stack_.is_tilted()) {
            for (Vector3& place : stack_.places) place[0] = place[1] = 0;
        }
        const double depth = stack_.places.back()[2];
        Vector3 size = centre_of(header_.grid.size);
        size[2] = std::round(depth / stack_.usual_gap) + 1;
        for (const int axis : {0, 1}) {
            const auto [least, most] =
                std::ranges::minmax(stack_.places, {}, [&](const Vector3& place) { return place[axis]; });
            first_[axis] = std::floor(least[axis] + 1e-3);
            size[axis] += std::ceil(most[axis] - 1e-3) - first_[axis];
        }
        Grid& grid = header_.grid;
        if (is_far_larger(size, grid))
            throw Error("its slices lie too far apart to be put on one grid (give --no-regrid to keep them as stored)");
        grid.axes[2] = stack_.normal;
        grid.spacing[2] = depth / (size[2] - 1);
        grid.origin = grid.position_of(first_);
        grid.size = {std::llround(size[0]), std::llround(size[1]), std::llround(size[2])};
        const Grid& stored = inner().header().grid;
        const Vector3 last{-stack_.places.back().x, -stack_.places.back().y, static_cast<double>(stored.size[2] - 1)};
        note_regridding(header_, stored, {{1, 0, 0, 0}, {0, 1, 0, 0}, {last / (size[2] - 1), 0}, {first_, 1}},
                        stack_.is_tilted());
        if (std::optional<FieldOfView>& field = header_.sample.field_of_view; field && stack_.is_uneven()) {
            std::vector<std::optional<std::int64_t>> sources(grid.size[2]);
            for (std::int64_t z = 0; z < grid.size[2]; ++z) sources[z] = place_of(z).nearest;
            field->restack(sources);
        }

        const auto wide = stack_.count_gaps(&Stack::is_wide);
        if (wide > 0 || stack_.is_tilted()) padding_ = padding_of(inner(), progress);
        if (stack_.is_tilted())
            warn("The slices are tilted by {:.1f}°, and were regridded to remove the shear.", stack_.tilt_degrees);
        if (stack_.is_uneven())
            warn("{}; they were regridded {:.4g} {} apart.", gaps_text(), grid.spacing[2], grid.unit());
        if (wide > 0) warn("Gaps of more than twice the usual step ({} of them) were padded with {}.", wide, padding_);
    }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        if (!regrids_) return inner().read(first, slices);
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            const std::vector<double> values = slice_at(place_of(first++));
            store_values(values, header_.type, slices);
        }
    }

private:
    template <typename... Values>
    void warn(fmt::format_string<Values...> sentence, Values&&... values) {
        header_.warnings.emplace_back(fmt::format(sentence, std::forward<Values>(values)...));
    }

    [[nodiscard]] std::string gaps_text() const {
        const auto [least, most] = std::ranges::minmax(stack_.gaps);
        const bool is_by_thickness = stack_.count_gaps(&Stack::is_covered) == stack_.gaps.size() &&
                                     std::ranges::min(stack_.thicknesses) < std::ranges::max(stack_.thicknesses);
        return fmt::format("The gaps between slices range from {:.4g} to {:.4g} {}, {}", least, most,
                           header_.grid.unit(),
                           is_by_thickness ? "as their thickness differs" : "so slices may be missing");
    }

    [[nodiscard]] double blend(double from, double to, double share) const {
        return interpolated(header_.kind, from, to, share);
    }

    /// Where a new slice lies among the stored ones.
    struct Place {
        std::size_t above = 0;
        /// Of the way from the slice below.
        double share = 0;
        /// Empty within a wide gap.
        std::optional<std::size_t> nearest;
    };

    [[nodiscard]] Place place_of(std::int64_t slice) const {
        const double height = static_cast<double>(slice) * header_.grid.spacing[2];
        const auto& places = stack_.places;
        const std::size_t above = std::ranges::upper_bound(places.begin() + 1, places.end() - 1, height, {},
                                                           [](const Vector3& place) { return place[2]; }) -
                                  places.begin();
        const double gap = stack_.gaps[above - 1];
        const double share = (height - places[above - 1][2]) / gap;
        const std::size_t nearest = share < 0.5 ? above - 1 : above;
        const double step = stack_.step_at(nearest);
        const double reach = (step > stack_.usual_gap ? step : header_.grid.spacing[2]) / 2;
        if (stack_.is_wide(above - 1) && std::min(share, 1 - share) * gap > reach) return {above, share, std::nullopt};
        return {above, share, nearest};
    }

    std::vector<double> slice_at(const Place& place) {
        const std::size_t above = place.above;
        std::erase_if(shifted_, [&](const auto& entry) { return entry.first + 1 < above || entry.first > above; });
        if (!place.nearest) return std::vector<double>(header_.grid.size[0] * header_.grid.size[1], padding_);
        if (stack_.is_wide(above - 1)) return shifted(*place.nearest);
        std::vector<double> values = shifted(above - 1);
        std::ranges::transform(values, shifted(above), values.begin(),
                               [&](double from, double to) { return blend(from, to, place.share); });
        return values;
    }

    /// A stored slice, shifted within its plane onto the output grid.
    const std::vector<double>& shifted(std::size_t index) {
        if (const auto known = shifted_.find(index); known != shifted_.end()) return known->second;
        const Index3& from = inner().header().grid.size;
        std::vector<std::byte> bytes(inner().header().slice_bytes());
        inner().read(static_cast<std::int64_t>(index), bytes);
        const Vector3 start = first_ - stack_.places[index];
        const Index3 whole{std::llround(std::floor(start[0])), std::llround(std::floor(start[1])), 0};
        const Vector3 share = start - centre_of(whole);
        std::vector<double>& values = shifted_[index];
        with_type(header_.type, [&]<typename T>(T) {
            const auto at = [&](std::int64_t x, std::int64_t y) {
                return x >= 0 && y >= 0 && x < from[0] && y < from[1]
                           ? static_cast<double>(voxels_in<T>(bytes)[x + from[0] * y])
                           : padding_;
            };
            for (std::int64_t y = whole[1]; y < whole[1] + header_.grid.size[1]; ++y) {
                for (std::int64_t x = whole[0]; x < whole[0] + header_.grid.size[0]; ++x) {
                    values.push_back(blend(blend(at(x, y), at(x + 1, y), share[0]),
                                           blend(at(x, y + 1), at(x + 1, y + 1), share[0]), share[1]));
                }
            }
        });
        return values;
    }

    Stack stack_;
    Header header_;
    bool regrids_ = false;
    Vector3 first_{};
    double padding_ = 0;
    std::map<std::size_t, std::vector<double>> shifted_;
};

}  // namespace

std::unique_ptr<Reader> with_slices(std::unique_ptr<Reader> even, std::int64_t count, const Progress& progress) {
    const Grid grid = even->header().grid;
    if (count == grid.size[2] || std::min(count, grid.size[2]) < 2) return even;
    std::vector<Vector3> positions(grid.size[2]);
    for (std::int64_t z = 0; z < grid.size[2]; ++z) positions[z] = grid.position_of(centre_of({0, 0, z}));
    Stack stack(grid, positions, std::vector(positions.size(), grid.spacing[2]));
    stack.usual_gap = stack.places.back()[2] / static_cast<double>(count - 1);
    auto reader = std::make_unique<Regridder>(std::move(even), std::move(stack));
    reader->regrid(progress);
    return reader;
}

std::unique_ptr<Reader> on_even_grid(std::unique_ptr<Reader> stored, const std::vector<Vector3>& positions,
                                     bool regrids, const Progress& progress, const std::vector<double>& thicknesses) {
    if (positions.size() < 2) return stored;
    Stack stack(stored->header().grid, positions, thicknesses);
    if (!stack.is_tilted() && !stack.is_uneven()) return stored;
    auto reader = std::make_unique<Regridder>(std::move(stored), std::move(stack));
    regrids ? reader->regrid(progress) : reader->keep_as_stored();
    return reader;
}

}  // namespace voxwright
