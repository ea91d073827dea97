#include "filters/labels/label_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/kept_results.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

/// The `Mapping` of regrid.cl.
struct Mapping {
    std::array<float, 3> origin;
    std::array<std::array<float, 3>, 3> steps;
};

using IndexMap = std::function<Vector3(const Vector3&)>;

/// From the input's indices to the file's: by patient space if both state it, and else voxel for voxel.
IndexMap map_between(const Header& input, const Grid& file) {
    if (input.grid.oriented && file.oriented)
        return [=](const Vector3& index) { return file.index_of(input.grid.position_of(index)); };
    if (file.size == input.grid.size) return [](const Vector3& index) { return index; };
    const Header whole = input.numbered();
    const Index3 size = input.numbering ? whole.grid.size : input.original_grid().size;
    if (file.size != size) {
        throw Error(
            "the labels are {} voxels and the scan is {}; unless both state a patient space, they must be equal",
            describe(file.size), describe(size));
    }
    return [own = input.placement, numbering = input.numbering](const Vector3& index) {
        const Vector3 original = own.to_original(index);
        return numbering ? numbering->placement.from_original(original) : original;
    };
}

Mapping as_mapping(const IndexMap& map) {
    Mapping mapping{};
    for (int axis = 0; axis < 3; ++axis) {
        Vector3 unit{};
        unit[axis] = 1;
        const Vector3 step = map(unit) - map({});
        mapping.origin.at(axis) = static_cast<float>(map({})[axis]);
        std::ranges::transform(as_array(step), mapping.steps.at(axis).begin(),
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
std::optional<std::string> regridding_warning(const Header& input, const IndexMap& map) {
    const Vector3 low = map({});
    bool is_on_voxels =
        std::abs(std::abs(dot(map({1, 0, 0}) - low, cross(map({0, 1, 0}) - low, map({0, 0, 1}) - low))) - 1) < 1e-3;
    for (int corner = 0; corner < 8; ++corner) {
        Index3 voxel{};
        for (int axis = 0; axis < 3; ++axis) voxel[axis] = (corner >> axis & 1) * (input.grid.size[axis] - 1);
        const Vector3 index = map(centre_of(voxel));
        for (const double part : as_array(index)) is_on_voxels &= std::abs(part - std::round(part)) < 0.1;
    }
    return is_on_voxels ? std::nullopt : std::optional("the labels were regridded, by the nearest voxel");
}

/// The share of the labelled voxels that lie outside the scan.
double share_outside(Reader& labels, const Grid& scan, const Progress& progress) {
    const Header& header = labels.header();
    const Index3& size = header.grid.size;
    const auto is_outside = [&](const Index3& voxel) {
        return !scan.voxel_nearest(scan.index_of(header.grid.position_of(centre_of(voxel))));
    };
    bool reaches_out = false;
    for (int corner = 0; corner < 8; ++corner)
        reaches_out |=
            is_outside({(corner & 1) * (size[0] - 1), (corner >> 1 & 1) * (size[1] - 1), corner / 4 * (size[2] - 1)});
    if (!reaches_out) return 0;
    double labelled = 0;
    double outside = 0;
    for_each_slab(header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        labels.read(first, slices);
        with_type(header.type, [&]<typename T>(T) {
            for (std::int64_t offset = offset_of({0, 0, first}, size); const T label : voxels_in<T>(slices)) {
                labelled += label > 0 ? 1 : 0;
                outside += label > 0 && is_outside(voxel_at(offset, size)) ? 1 : 0;
                ++offset;
            }
        });
    });
    return outside / std::max(labelled, 1.0);
}

/// A clause if labels are lost beyond the scan.
std::optional<std::string> outside_warning(Reader& labels, const Header& input, const Progress& progress) {
    const Header& header = labels.header();
    if (!header.grid.oriented || !input.grid.oriented || input.numbering) return std::nullopt;
    const double share = share_outside(labels, input.original_grid(), progress);
    if (share == 0) return std::nullopt;
    if (share == 1) return "the labels lie wholly outside the scan";
    return fmt::format("{:.3g}% of the labelled voxels lie outside the scan, and are left out", 100 * share);
}

Plan plan_labels(const Invocation& given, const Header& input) {
    const auto* path = given.find<std::string>("file");
    if (path == nullptr) throw UsageError("file=FILE is missing");
    const Header file = open_volume(*path, {}, {.is_labels = true})->header();
    const IndexMap map = map_between(input, file.grid);
    Plan plan{.output = input};
    plan.output.type = file.type == VoxelType::float32 ? VoxelType::uint32 : file.type;
    plan.output.kind = open_volume(*path)->header().kind == Kind::mask ? Kind::mask : Kind::labels;
    plan.output.quantity = classes_quantity;
    plan.output.names = file.names;
    pass_on_warnings(*path, file, plan.warnings);
    if (const auto warning = regridding_warning(input, map)) plan.warnings.push_back(*warning);
    const auto needed = [map, size = input.grid.size, depth = file.grid.size[2]](const Slices& slices) {
        return slices_under(map, size, slices, depth);
    };
    plan.scratch_bytes = [file, whole = input.grid.size[2], needed](const Device&, const Index3& size) {
        Header part = file;
        if (size[2] < whole) part.grid.size[2] = needed({(whole - size[2]) / 2, size[2]}).count;
        return device_bytes(part);
    };
    plan.resources = {.overlap = 1, .passes = 1};
    plan.sweep = [path = *path, mapping = as_mapping(map), needed](Sweep& sweep) {
        Device& device = sweep.device;
        const Progress checks{.should_stop = device.progress().should_stop};
        if (inspected_header(*open_volume(path), checks).appearance == Appearance::grey_scan)
            throw Error("'{}' is a grey scan, and holds no labels", path);
        const std::shared_ptr<Reader> reader = open_volume(path, {}, {.is_labels = true});
        if (const auto warning = outside_warning(*reader, sweep.input.header, checks))
            sweep.warnings.push_back(*warning);
        const Slabs source = load_beside(sweep.input, reader);
        sweep.output.fill_from(source, needed, [&](const Slab& slab, const Block& labels, const Block& output) {
            const std::int64_t stretches = output.padded_voxels() / 16;
            const std::array first_slices{narrow(labels.box.origin[2]), narrow(slab.first)};
            device.launch_each(
                Program{{"labels/regrid.cl"}}.define("INPUT", labels.type).define("OUTPUT", output.type), "regrid",
                stretches,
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
    .summary = "Take the labels of a file, regridded if need be; a mask stays a mask",
    .on_masks = {Effect::gives_labels, "The input gives only the grid"},
    .on_labels = {Effect::gives_labels, "The input gives only the grid"},
    .parameters = {{"file", "A label volume", NameType{.or_file = true}}},
    .plan = plan_labels,
};

}  // namespace voxwright
