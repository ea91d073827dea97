#include "classify/label_file.hpp"

#include <algorithm>
#include <cmath>

#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/transfer.hpp"

namespace voxwright {

namespace {

/// The `Mapping` of regrid.cl.
struct Mapping {
    std::array<float, 3> origin;
    std::array<std::array<float, 3>, 3> steps;
};

using IndexMap = std::function<Vector3(const Vector3&)>;

/// From the input's indices to the file's: by patient space if both state it, and else by the whole extent.
IndexMap map_between(const Header& input, const Grid& file) {
    if (input.grid.oriented && file.oriented)
        return [=](const Vector3& index) { return file.index_of(input.grid.position_of(index)); };
    if (file.size == input.grid.size) return [](const Vector3& index) { return index; };
    if (input.numbering && file.size != input.original_grid().size)
        throw Error("labels can be placed on a part of a large scan only if both files state a patient space");
    return [=, size = input.original_grid().size](const Vector3& index) {
        Vector3 own = input.placement.to_original(index);
        for (int axis = 0; axis < 3; ++axis)
            own[axis] = (own[axis] + 0.5) * centre_of(file.size)[axis] / centre_of(size)[axis] - 0.5;
        return own;
    };
}

Mapping as_mapping(const IndexMap& map) {
    Mapping mapping{};
    for (int axis = 0; axis < 3; ++axis) {
        Vector3 unit{};
        unit[axis] = 1;
        const Vector3 step = difference(map(unit), map({}));
        mapping.origin.at(axis) = static_cast<float>(map({})[axis]);
        std::ranges::transform(step, mapping.steps.at(axis).begin(),
                               [](double part) { return static_cast<float>(part); });
    }
    return mapping;
}

/// The file's slices, at least one of its `depth`, that some slices of a grid of `size` may fall in.
Slices slices_under(const IndexMap& map, const Index3& size, const Slices& slices, std::int64_t depth) {
    std::array<std::int64_t, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) {
        const double z = map(centre_of(
            {(corner & 1) * size[0], (corner >> 1 & 1) * size[1], corner < 4 ? slices.first : slices.end()}))[2];
        corners.at(corner) = std::llround(std::clamp(z, 0.0, static_cast<double>(depth - 1)));
    }
    const auto [first, last] = std::ranges::minmax(corners);
    return Slices{first, last - first + 1}.widened(1, 1).within({0, depth});
}

/// A clause unless each voxel of the input is a voxel of the file.
std::optional<std::string> regridding_warning(const Header& input, const Grid& file, const IndexMap& map) {
    Vector3 low = map({});
    Vector3 high = low;
    bool is_on_voxels =
        std::abs(std::abs(dot(difference(map({1, 0, 0}), low),
                              cross(difference(map({0, 1, 0}), low), difference(map({0, 0, 1}), low)))) -
                 1) < 1e-3;
    for (int corner = 0; corner < 8; ++corner) {
        Index3 voxel{};
        for (int axis = 0; axis < 3; ++axis) voxel[axis] = (corner >> axis & 1) * (input.grid.size[axis] - 1);
        const Vector3 index = map(centre_of(voxel));
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], index[axis]);
            high[axis] = std::max(high[axis], index[axis]);
            is_on_voxels &= std::abs(index[axis] - std::round(index[axis])) < 0.1;
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (high[axis] < -0.5 || low[axis] > centre_of(file.size)[axis] - 0.5)
            return "the labels lie wholly outside the scan";
    }
    if (is_on_voxels) return std::nullopt;
    return input.grid.oriented && file.oriented
               ? "the labels were regridded, by the nearest voxel"
               : "the labels were stretched over the scan, since one of the two states no patient space";
}

Plan plan_labels(const Invocation& given, const Header& input) {
    const auto* path = given.find<std::string>("file");
    if (path == nullptr) throw UsageError("file=FILE is missing");
    const Header file = open_volume(*path)->header();
    const IndexMap map = map_between(input, file.grid);
    Plan plan{.output = input};
    plan.output.type = file.type == VoxelType::float32 ? VoxelType::uint32 : file.type;
    plan.output.kind = Kind::labels;
    plan.output.quantity = classes_quantity;
    plan.output.names = file.names;
    plan.output.background = file.background;
    if (const auto warning = regridding_warning(input, file.grid, map)) plan.warnings.push_back(*warning);
    const auto needed = [map, size = input.grid.size, depth = file.grid.size[2]](const Slices& slices) {
        return slices_under(map, size, slices, depth);
    };
    plan.scratch_bytes = [file, whole = input.grid.size[2], needed](const Device&, const Index3& size) {
        Header part = file;
        if (size[2] < whole) part.grid.size[2] = needed({(whole - size[2]) / 2, size[2]}).count;
        return device_bytes(part);
    };
    plan.appetite = {.overlap = 1, .passes = 1};
    plan.sweep = [path = *path, mapping = as_mapping(map), needed](Sweep& sweep) {
        Device& device = sweep.device;
        const Slabs source = load_beside(sweep.input, open_volume(path));
        sweep.output.fill_from(source, needed, [&](const Slab& slab, const Block& labels, const Block& output) {
            const std::int64_t stretches = output.padded_voxels() / 16;
            const std::array first_slices{narrow(labels.box.origin[2]), narrow(slab.first)};
            device.launch_each(
                Program{{"regrid.cl"}}.define("INPUT", labels.type).define("OUTPUT", output.type), "regrid", stretches,
                {labels.buffer, labels.shape(), mapping, first_slices, output.buffer, output.shape(), stretches});
        });
    };
    return plan;
}

}  // namespace

const Step labels_step{
    .name = "labels",
    .title = "Labels from a file",
    .group = "Segmentation",
    .summary = "Take the labels of a file, regridded if need be",
    .parameters = {{"file", "A label volume", NameType{.or_file = true}}},
    .plan = plan_labels,
};

}  // namespace voxwright
