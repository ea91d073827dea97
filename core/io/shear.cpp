#include "core/io/shear.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/io/header_reader.hpp"
#include "core/io/regrid.hpp"
#include "core/io/regrid_parts.hpp"
#include "core/io/value_inspection.hpp"

namespace voxwright {

namespace {

bool are_oblique(const Vector3& one, const Vector3& other) {
    return std::abs(dot(glm::normalize(one), glm::normalize(other))) > 2e-3;
}

/// Reflects a grid through the origin of its space, which swaps its handedness.
void reflect_grid(Grid& grid) {
    grid.origin = without_negative_zero(-grid.origin);
    for (int axis = 0; axis < 3; ++axis) grid.axes[axis] = without_negative_zero(-grid.axes[axis]);
}

bool may_hold_labels(Reader& reader, const OpenOptions& options, const Progress& progress) {
    if (options.is_strokes || options.is_labels) return true;
    if (reader.header().states_kind) return false;
    const Appearance found = inspect_values(reader, false, {.should_stop = progress.should_stop}).appearance;
    return found == Appearance::labels || found == Appearance::two_values;
}

/// Shifts each row along itself, until the columns are perpendicular to the rows.
class RowShifter final : public ForwardingReader {
public:
    RowShifter(std::unique_ptr<Reader> stored, const Progress& progress)
        : ForwardingReader(std::move(stored)), header_(inner().header()) {
        Grid& grid = header_.grid;
        const double along = dot(grid.steps()[1], grid.axes[0]);
        shift_ = along / grid.spacing[0];
        const double last_shift = shift_ * static_cast<double>(grid.size[1] - 1);
        first_ = std::floor(std::min(last_shift, 0.0) + 1e-3);
        Vector3 size = centre_of(grid.size);
        size.x += std::ceil(std::max(last_shift, 0.0) - 1e-3) - first_;
        if (is_far_larger(size, grid))
            throw Error("its grid is too far sheared to be straightened (give --no-regrid to keep it as stored)");
        const Vector3 across = grid.steps()[1] - along * grid.axes[0];
        grid.origin = grid.position_of({first_, 0, 0});
        grid.spacing[1] = glm::length(across);
        grid.axes[1] = without_negative_zero(across / grid.spacing[1]);
        grid.size[0] = std::llround(size.x);
        note_regridding(header_, inner().header().grid,
                        {{1, 0, 0, 0}, {-shift_, 1, 0, 0}, {0, 0, 1, 0}, {first_, 0, 0, 1}}, true);
        padding_ = padding_of(inner(), progress);
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        std::vector<std::byte> stored(inner().header().slice_bytes());
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            inner().read(first++, stored);
            with_type(header_.type,
                      [&]<typename T>(T) { store_values(shifted(voxels_in<T>(stored)), header_.type, slices); });
        }
    }

private:
    template <typename T>
    [[nodiscard]] std::vector<double> shifted(std::span<const T> slice) const {
        const std::int64_t width = inner().header().grid.size[0];
        std::vector<double> values;
        for (std::int64_t y = 0; y < header_.grid.size[1]; ++y) {
            const auto at = [&](std::int64_t x) {
                return x >= 0 && x < width ? static_cast<double>(slice[x + width * y]) : padding_;
            };
            const double start = first_ - shift_ * static_cast<double>(y);
            const std::int64_t whole = std::llround(std::floor(start));
            for (std::int64_t x = whole; x < whole + header_.grid.size[0]; ++x)
                values.push_back(interpolated(header_.kind, at(x), at(x + 1), start - std::floor(start)));
        }
        return values;
    }

    Header header_;
    /// From one stored row to the next, and of the first new column. Both are in voxels along the rows.
    double shift_ = 0;
    double first_ = 0;
    double padding_ = 0;
};

}  // namespace

bool is_sheared(const Grid& grid) {
    const glm::dmat3& axes = grid.axes;
    return are_oblique(axes[0], axes[1]) || are_oblique(axes[0], axes[2]) || are_oblique(axes[1], axes[2]);
}

std::unique_ptr<Reader> without_shear(std::unique_ptr<Reader> stored, const OpenOptions& options,
                                      const Progress& progress) {
    if (!is_sheared(stored->header().grid)) return stored;
    Header header = stored->header();
    const Kind kind = header.kind;
    if (options.regrids && kind == Kind::intensity && may_hold_labels(*stored, options, progress))
        header.kind = Kind::labels;
    if (are_oblique(header.grid.axes[0], header.grid.axes[1])) {
        header.warnings.emplace_back(
            fmt::format("The columns are tilted against the rows by {:.1f}°{}.",
                        glm::degrees(std::asin(std::min(std::abs(dot(header.grid.axes[0], header.grid.axes[1])), 1.0))),
                        options.regrids ? ", and were regridded to remove the shear"
                                        : "; they are kept as stored, on a sheared grid"));
        if (options.regrids) {
            stored = std::make_unique<RowShifter>(std::make_unique<HeaderReader>(std::move(stored), header), progress);
            header = stored->header();
        }
    }
    // `on_even_grid` needs slices that follow their normal, but those of a left-handed grid run against it.
    const bool is_left_handed = glm::determinant(header.grid.axes) < 0;
    if (is_left_handed) reflect_grid(header.grid);
    std::vector<Vector3> positions(header.grid.size[2]);
    for (std::int64_t z = 0; z < std::ssize(positions); ++z)
        positions[z] = header.grid.position_of(centre_of({0, 0, z}));

    auto even =
        on_even_grid(std::make_unique<HeaderReader>(std::move(stored), header), positions, options.regrids, progress);
    header = even->header();
    header.kind = kind;
    if (is_left_handed) reflect_grid(header.grid);
    return std::make_unique<HeaderReader>(std::move(even), std::move(header));
}

}  // namespace voxwright
