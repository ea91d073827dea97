#include "core/io/shear.hpp"

#include <cmath>

#include "core/io/header_reader.hpp"
#include "core/io/regrid.hpp"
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
            stored = with_upright_columns(std::make_unique<HeaderReader>(std::move(stored), header), progress);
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
