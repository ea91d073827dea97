#include "core/io/value_inspection.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace voxwright {

namespace {

constexpr std::int64_t most_inspected_voxels = 1 << 24;

/// How many neighbours of a value's voxels have the same value, and how many have another that is not 0.
struct Neighbours {
    double same = 0;
    double different = 0;

    [[nodiscard]] double flatness() const { return different > 0 ? same / (same + different) : 1; }
};

class NeighbourCounts {
public:
    explicit NeighbourCounts(const Header& header)
        : type_(header.type), width_(header.grid.size[0]), slice_(width_ * header.grid.size[1]) {}

    void add_slice(std::span<const std::byte> bytes, bool follows_last) {
        with_type(type_, [&]<typename T>(T) {
            const std::span<const T> voxels = voxels_in<T>(bytes);
            for (std::size_t i = 0; i < slice_.size(); ++i) {
                if (i > 0 && voxels[i] == voxels[i - 1]) {
                    slice_[i] = slice_[i - 1];
                    continue;
                }
                const auto label = std::isnan(voxels[i]) ? 0 : label_near(static_cast<double>(voxels[i]));
                has_other_values_ |= !label;
                slice_[i] = label.value_or(0);
            }
        });
        if (has_other_values_) return;
        const std::int64_t count = std::ssize(slice_);
        for (std::int64_t i = 0; i < count; ++i) {
            has_zero_ |= slice_[i] == 0;
            if (slice_[i] == 0) continue;
            Neighbours& own = of(slice_[i]);
            if (i % width_ > 0) meet(own, slice_[i], slice_[i - 1]);
            if (i >= width_) meet(own, slice_[i], slice_[i - width_]);
            if (follows_last) meet(own, slice_[i], last_slice_[i]);
        }
        last_slice_ = slice_;
    }

    /// Whether more slices would not change the verdict.
    [[nodiscard]] bool is_settled() const {
        return has_other_values_ || (all_.different > 1e5 && all_.flatness() < 0.4 && is_grey());
    }

    [[nodiscard]] Inspection verdict() const {
        if (has_other_values_ || is_grey()) return {Appearance::grey_scan};
        const bool has_many_values = values_.size() + (has_zero_ ? 1 : 0) > 2;
        const bool is_labels = has_many_values && all_.flatness() > 0.75 && 5 * scattered_values() <= values_.size();
        const Appearance otherwise = has_many_values ? Appearance::unknown : Appearance::two_values;
        return {is_labels ? Appearance::labels : otherwise,
                values_.empty() || (values_.size() == 1 && (values_.contains(1) || values_.contains(255)))};
    }

private:
    Neighbours& of(std::uint32_t value) {
        if (value != cached_value_) cached_ = &values_[cached_value_ = value];
        return *cached_;
    }

    void meet(Neighbours& own, std::uint32_t value, std::uint32_t beside) {
        if (beside == value) {
            own.same += 2;
            all_.same += 2;
        } else if (beside != 0) {
            ++own.different;
            ++values_[beside].different;
            all_.different += 2;
        }
    }

    /// Each value counts once, so that padding or empty space, however large, does not hide the rest.
    [[nodiscard]] std::size_t scattered_values() const {
        return std::ranges::count_if(values_, [](const auto& entry) { return entry.second.flatness() < 0.55; });
    }
    [[nodiscard]] bool is_grey() const { return values_.size() > 8 && 2 * scattered_values() > values_.size(); }

    VoxelType type_;
    std::int64_t width_;
    std::vector<std::uint32_t> slice_, last_slice_;
    std::unordered_map<std::uint32_t, Neighbours> values_;
    std::uint32_t cached_value_ = 0;
    Neighbours* cached_ = nullptr;
    Neighbours all_;
    bool has_zero_ = false;
    bool has_other_values_ = false;
};

/// Reads two neighbouring slices of every `period`.
Inspection inspect_every(std::int64_t period, Reader& reader, const Progress& progress) {
    const std::int64_t depth = reader.header().grid.size[2];
    NeighbourCounts counts(reader.header());
    std::vector<std::byte> slice(reader.header().slice_bytes());
    for (std::int64_t z = 0, last = -2; z < depth && !counts.is_settled(); ++z) {
        if (period > 2 && (z + period / 2) % period >= 2) continue;
        progress.advance(static_cast<double>(z) / static_cast<double>(depth));
        reader.read(z, slice);
        counts.add_slice(slice, std::exchange(last, z) == z - 1);
    }
    return counts.verdict();
}

}  // namespace

std::optional<std::uint32_t> label_near(double value) {
    const double whole = std::nearbyint(value);
    if (std::abs(value - whole) <= 0.01 && whole >= 0 && whole <= UINT32_MAX) return static_cast<std::uint32_t>(whole);
    return std::nullopt;
}

Inspection inspect_values(Reader& reader, bool is_thorough, const Progress& progress) {
    const Index3& size = reader.header().grid.size;
    const std::int64_t period = std::min(divide_up(2 * voxel_count(size), most_inspected_voxels), size[2] / 4);
    const Inspection found = inspect_every(period, reader, progress);
    return found.is_binary && is_thorough && period > 2 ? inspect_every(1, reader, progress) : found;
}

}  // namespace voxwright
