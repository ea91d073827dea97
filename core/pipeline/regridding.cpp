#include "core/pipeline/regridding.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/hounsfield.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/mapping.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {
namespace {

using IndexMap = std::function<Vector3(const Vector3&)>;

/// From the input's indices to the file's: by patient space if both state it, and else voxel for voxel.
IndexMap map_between(const Header& input, const VolumeSource& source, bool lies_on_original) {
    const Grid& file = source.header.grid;
    if (source.motion) {
        const Grid original = input.resliced_from.value_or(input.original_grid());
        const Grid placed = moved(lies_on_original || is_same_grid(file, original) ? original : file, *source.motion);
        return [placed, from = input.grid](const Vector3& index) { return placed.index_of(from.position_of(index)); };
    }
    if (input.grid.oriented && file.oriented && !lies_on_original)
        return [=](const Vector3& index) { return file.index_of(input.grid.position_of(index)); };
    if (const std::optional<Grid>& before = input.resliced_from; before && file.size == before->size)
        return [from = input.grid, to = *before](const Vector3& index) { return to.index_of(from.position_of(index)); };
    if (file.size == input.grid.size && !lies_on_original) return [](const Vector3& index) { return index; };
    const Header whole = input.numbered();
    const Index3 size = input.numbering ? whole.grid.size : input.original_grid().size;
    if (file.size != size) {
        throw Error("'{}' has {} voxels and the scan has {}; unless both state a patient space, they must be equal",
                    source.name, describe(file.size), describe(size));
    }
    return [own = input.placement, numbering = input.numbering](const Vector3& index) {
        const Vector3 original = own.to_original(index);
        return numbering ? numbering->placement.from_original(original) : original;
    };
}

Mapping as_mapping(const IndexMap& map) {
    const Vector3 origin = map({});
    return Mapping::of(
        {{map({1, 0, 0}) - origin, 0}, {map({0, 1, 0}) - origin, 0}, {map({0, 0, 1}) - origin, 0}, {origin, 1}});
}

/// The file's slices, at least one of its `depth`, that some slices of a grid of `size` may fall in.
Slices slices_under(const IndexMap& map, const Index3& size, const Slices& slices, std::int64_t depth) {
    const auto slice_under = [&](const Index3& voxel) -> std::int64_t {
        return std::llround(std::clamp(map(centre_of(voxel))[2], 0.0, static_cast<double>(depth - 1)));
    };
    std::array<std::int64_t, 8> corners{};
    std::ranges::transform(corner_voxels({{0, 0, slices.first}, {size[0] + 1, size[1] + 1, slices.count + 1}}),
                           corners.begin(), slice_under);
    const auto [first, last] = std::ranges::minmax(corners);
    return Slices{first, last - first + 1}.widened(1, 1).within({0, depth});
}

/// A clause unless each voxel of the input is a voxel of the file.
std::optional<std::string> regridding_warning(const Header& input, const IndexMap& map) {
    const Vector3 low = map({});
    bool is_on_voxels =
        std::abs(std::abs(dot(map({1, 0, 0}) - low, cross(map({0, 1, 0}) - low, map({0, 0, 1}) - low))) - 1) < 1e-3;
    for (const Index3& corner : corner_voxels({.size = input.grid.size})) {
        const Vector3 index = map(centre_of(corner));
        for (const double part : as_array(index)) is_on_voxels &= std::abs(part - std::round(part)) < 0.1;
    }
    return is_on_voxels ? std::nullopt : std::optional("the labels were regridded, by the nearest voxel");
}

/// Visits the labelled voxels that lie outside the scan, and gives their share of all that are labelled.
double visit_outside(Reader& labels, const Grid& scan, const Progress& progress,
                     const std::function<void(const Index3&)>& visit) {
    const Header& header = labels.header();
    const Index3& size = header.grid.size;
    const auto is_outside = [&](const Index3& voxel) {
        return !scan.voxel_nearest(scan.index_of(header.grid.position_of(centre_of(voxel))));
    };
    if (std::ranges::none_of(corner_voxels({.size = size}), is_outside)) return 0;
    double labelled = 0;
    double outside = 0;
    for_each_slab(header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        labels.read(first, slices);
        with_type(header.type, [&]<typename T>(T) {
            for (std::int64_t offset = offset_of({0, 0, first}, size); const T label : voxels_in<T>(slices)) {
                labelled += label > 0 ? 1 : 0;
                if (label > 0 && is_outside(voxel_at(offset, size))) {
                    ++outside;
                    visit(voxel_at(offset, size));
                }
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
    const double share =
        visit_outside(labels, input.resliced_from.value_or(input.original_grid()), progress, [](const Index3&) {});
    if (share == 0) return std::nullopt;
    if (share == 1) return "the labels lie wholly outside the scan";
    return fmt::format("{:.3g}% of the labelled voxels lie outside the scan, and are left out", 100 * share);
}

/// A clause if some of the input's voxels get no value.
std::optional<std::string> coverage_warning(const VolumeSource& source, const Header& input, const IndexMap& map) {
    for (const Index3& voxel : corner_voxels({.size = input.grid.size})) {
        if (!source.header.grid.voxel_nearest(map(centre_of(voxel))))
            return fmt::format("'{}' does not cover the whole scan, and counts as 0 beyond its edge", source.name);
    }
    return std::nullopt;
}

/// Fills `output` from `input`. Intensities get `fill` beyond the input, and are interpolated; without it, all else
/// takes the nearest voxel.
void regrid_slabs(const Slabs& input, const Slabs& output, const IndexMap& map, std::optional<double> fill) {
    const Mapping mapping = as_mapping(map);
    const auto needed = [&](const Slices& slices) { return slices_under(map, output.size(), slices, input.size()[2]); };
    output.fill_from(input, needed, [&](const Slab& slab, const Block& block, const Block& result) {
        const std::int64_t stretches = result.padded_voxels() / 16;
        const std::array first_slices{narrow(block.box.origin[2]), narrow(slab.first)};
        Program program{{"common/mapping.cl", "labels/regrid.cl"}};
        program.define("INPUT", block.type).define("OUTPUT", result.type).define("LANES", 16);
        if (!fill) {
            return input.device().launch_each(
                program, "regrid", stretches,
                {block.buffer, block.shape(), mapping, first_slices, result.buffer, result.shape(), stretches});
        }
        input.device().launch_each(program, "regrid_linearly", stretches,
                                   {block.buffer, block.shape(), mapping, first_slices, result.buffer, result.shape(),
                                    stretches, static_cast<float>(*fill)});
    });
}

/// What empty space looks like: the lowest value, but air for a CT whose padding is lower, and 0 for a derivative.
double background_value(const Slabs& volume) {
    constexpr double air = -1024;
    const Header& header = volume.header;
    if (header.is_signed) return 0;
    const double lowest = finite_range(volume).low;
    if (lowest >= air || !header.quantity.empty()) return lowest;
    return header.value_unit == "HU" || looks_like_hounsfield(display_histogram(volume)) ? air : lowest;
}

}  // namespace

bool is_interpolated(const Header& file) {
    return file.kind == Kind::intensity &&
           (file.states_kind || (file.appearance != Appearance::labels && file.appearance != Appearance::two_values));
}

Plan plan_regridding(const SourceRef& source, const Header& input, bool lies_on_original) {
    const Header& file = source->header;
    const bool is_linear = is_interpolated(file);
    const IndexMap map = map_between(input, *source, lies_on_original);
    Plan plan{.output = input};
    Header& output = plan.output;
    output.type = file.type == VoxelType::float32 && !is_linear ? VoxelType::uint32 : file.type;
    output.kind = file.kind;
    output.states_kind = file.states_kind;
    output.appearance = file.appearance;
    output.names = file.names;
    if (const auto warning = is_linear ? coverage_warning(*source, input, map) : regridding_warning(input, map))
        plan.warnings.emplace_back(*warning);

    const auto needed = [map, size = input.grid.size, depth = file.grid.size[2]](const Slices& slices) {
        return slices_under(map, size, slices, depth);
    };
    plan.scratch_bytes = [file, whole = input.grid.size[2], needed](const Device&, const Index3& size) {
        Header part = file;
        if (size[2] < whole) part.grid.size[2] = needed({(whole - size[2]) / 2, size[2]}).count;
        return device_bytes(part);
    };
    plan.resources = {.overlap = 1, .passes = 1};
    plan.sweep = [source, is_linear, lies_on_original, map](Sweep& sweep) {
        Device& device = sweep.device;
        if (!is_linear && !lies_on_original && !source->motion) {
            const Progress checks{.should_stop = device.progress().should_stop};
            if (const auto warning = outside_warning(*source->reader, sweep.input.header, checks))
                sweep.warnings.emplace_back(*warning);
        }
        regrid_slabs(load_beside(sweep.input, source->reader), sweep.output, map,
                     is_linear ? std::optional(0.0) : std::nullopt);
    };
    return plan;
}

Plan plan_reslicing(const Header& input, const Grid& grid) {
    const bool is_linear = input.kind == Kind::intensity;
    const IndexMap map = [from = grid, to = input.grid](const Vector3& index) {
        return to.index_of(from.position_of(index));
    };
    Plan plan{.output = input, .resources = {.overlap = 1, .passes = is_linear ? 2 : 1}, .stays_in_region = true};
    Header& output = plan.output;
    if (!is_linear && input.type == VoxelType::float32) output.type = VoxelType::uint32;
    output.grid = grid;
    output.resliced_from = input.resliced_from.value_or(input.original_grid());
    output.placement = {};
    output.original_size.reset();
    output.numbering.reset();
    output.region.reset();
    output.sample.bounds = input.bounds_with_region();
    const auto is_covered = [&](const Index3& at) { return input.grid.voxel_nearest(map(centre_of(at))).has_value(); };
    if (!std::ranges::all_of(corner_voxels({.size = grid.size}), is_covered))
        output.sample.bounds.push_back({.size = centre_of(input.grid.size)});
    output.sample.regrid(glm::inverse(index_to_patient(input.grid)) * index_to_patient(grid));
    output.sample.has_masked_border = true;

    // A tilted slab crosses many slices of the input, at worst all.
    plan.scratch_bytes = [input, map, wanted = grid.size](const Device& device, const Index3& size) {
        const std::int64_t whole = input.grid.size[2];
        const std::int64_t tables = histogram_scratch_bytes(device, size);
        if (size[2] >= whole) return tables;
        const std::int64_t depth = divide_up(size[2] * wanted[2], whole);
        const std::int64_t crossed = slices_under(map, wanted, {(wanted[2] - depth) / 2, depth}, whole).count;
        return tables + block_bytes(input.type, {size[0], size[1], crossed});
    };
    plan.sweep = [map, is_linear](Sweep& sweep) {
        regrid_slabs(sweep.input, sweep.output, map,
                     is_linear ? std::optional(background_value(sweep.input)) : std::nullopt);
    };
    return plan;
}

Grid extended_over(Grid grid, Reader& labels, const Progress& progress) {
    const Grid& file = labels.header().grid;
    if (!grid.oriented || !file.oriented) return grid;
    const glm::dmat3 steps = glm::inverse(grid.steps()) * file.steps();
    const Vector3 reach = (glm::abs(steps[0]) + glm::abs(steps[1]) + glm::abs(steps[2])) / 2.0;
    Vector3 low{};
    Vector3 high = centre_of(grid.size) - 1.0;
    visit_outside(labels, grid, progress, [&](const Index3& voxel) {
        const Vector3 index = grid.index_of(file.position_of(centre_of(voxel)));
        low = glm::min(low, glm::round(index - reach));
        high = glm::max(high, glm::round(index + reach));
    });
    const Vector3 size = high - low + 1.0;
    if (size == centre_of(grid.size)) return grid;
    if (!(glm::compMul(size) < INT32_MAX)) throw Error("the two volumes lie too far apart for one grid");
    grid.origin = grid.position_of(low);
    grid.size = {std::llround(size.x), std::llround(size.y), std::llround(size.z)};
    return grid;
}

glm::dmat4 index_to_patient(const Grid& grid) {
    glm::dmat4 map(grid.steps());
    map[3] = glm::dvec4(grid.origin, 1);
    return map;
}

}  // namespace voxwright
