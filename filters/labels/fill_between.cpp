#include "filters/labels/fill_between.hpp"

#include <algorithm>
#include <set>

#include "core/compute/pair_table.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

constexpr const char* filling_kernels = "labels/fill_between.cl";

/// Where one label occurs.
struct Occupancy {
    std::array<std::set<std::int64_t>, 3> slices;
    /// The number of its runs along each axis.
    Vector3 runs{};
    double voxels = 0;

    [[nodiscard]] Box box() const {
        Box own;
        for (int axis = 0; axis < 3; ++axis) {
            own.origin[axis] = *slices.at(axis).begin();
            own.size[axis] = *slices.at(axis).rbegin() + 1 - own.origin[axis];
        }
        return own;
    }

    /// Drawn slices are flat, which tells them from separate bodies of one label, such as two kidneys.
    [[nodiscard]] std::optional<int> drawn_axis() const {
        std::optional<int> found;
        double most_runs = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_flat =
                2 * runs[axis] >= voxels || runs[axis] >= 1.5 * std::max(runs[(axis + 1) % 3], runs[(axis + 2) % 3]);
            if (!is_flat || std::ssize(slices.at(axis)) == box().size[axis] || runs[axis] < most_runs) continue;
            found = axis;
            most_runs = runs[axis];
        }
        return found;
    }
};

std::map<std::uint32_t, Occupancy> occupancy_of(const Slabs& labels) {
    Device& device = labels.device();
    std::vector<PairTable::Entry> entries;
    labels.visit({.before = 1}, [&](const Slab& slab, const Block& block) {
        const PairTable found = PairTable::gather(device, 0, [&](const PairTable& table) {
            VoxelLoop(device, filling_kernels, block.type)
                .launch("list_slices", block.size(),
                        {block.buffer, block.shape(), block.place_of(slab), narrow(block.box.origin[2]), table.buffer,
                         table.mask});
        });
        std::ranges::copy_if(found.entries, std::back_inserter(entries),
                             [](const PairTable::Entry& entry) { return entry.first != 0; });
    });
    std::map<std::uint32_t, Occupancy> all;
    for (const PairTable::Entry& entry : labels.ranks().share(std::move(entries))) {
        Occupancy& own = all[entry.first];
        const auto axis = static_cast<int>((entry.second - 1) % 3);
        own.slices.at(axis).insert((entry.second - 1) / 3);
        own.runs[(axis + 2) % 3] += entry.value;
        own.voxels += entry.extra;
    }
    return all;
}

/// The empty slices between two that hold a label.
struct Gap {
    std::uint32_t label = 0;
    /// The two axes within the slices, and the one through them.
    Index3 axes{};
    /// With those two slices, and within them, with a frame of background.
    Box box;
    /// The label's mask in the two slices, each followed by its inverse.
    std::vector<std::uint8_t> masks;

    [[nodiscard]] Index3 turned(const Index3& index) const { return {index[axes[0]], index[axes[1]], index[axes[2]]}; }
    [[nodiscard]] Index3 mask_size() const { return {box.size[axes[0]], box.size[axes[1]], 4}; }
    [[nodiscard]] std::int64_t depth() const { return box.size[axes[2]] - 1; }
    /// Counted from the first drawn slice.
    [[nodiscard]] Box slices(std::int64_t first, std::int64_t count) const {
        Box part = box;
        part.origin[axes[2]] += first;
        part.size[axes[2]] = count;
        return part;
    }
    /// Where a box begins in the masks, with its depth.
    [[nodiscard]] Index3 start_of(const Box& part) const {
        return turned({part.origin[0] - box.origin[0], part.origin[1] - box.origin[1], part.origin[2] - box.origin[2]});
    }
};

void add_gaps(std::uint32_t label, const Occupancy& occupancy, int axis, std::vector<Gap>& gaps) {
    Gap gap{label, {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2, axis}, occupancy.box()};
    for (const std::int64_t within : {gap.axes[0], gap.axes[1]}) {
        gap.box.origin[within] -= 1;
        gap.box.size[within] += 2;
    }
    for (const std::int64_t slice : occupancy.slices.at(axis)) {
        gap.box.size[axis] = slice + 1 - gap.box.origin[axis];
        if (gap.depth() > 1) gaps.emplace_back(gap).masks.resize(voxel_count(gap.mask_size()));
        gap.box.origin[axis] = slice;
    }
}

void read_drawn_slice(Device& device, const Block& labels, std::int64_t which, Gap& gap) {
    const Box box = intersection(gap.slices(which * gap.depth(), 1), labels.box);
    if (voxel_count(box.size) == 0) return;
    std::vector<std::byte> bytes(voxel_count(box.size) * bytes_per_voxel(labels.type));
    read_slices(device, part_of(device, labels, box), 0, bytes);
    const Index3 start = gap.start_of(box);
    const std::int64_t width = box.size[gap.axes[0]];
    with_type(labels.type, [&]<typename T>(T) {
        for (std::int64_t i = 0; const T value : voxels_in<T>(bytes)) {
            gap.masks[offset_of({start[0] + i % width, start[1] + i / width, 2 * which}, gap.mask_size())] =
                value == static_cast<T>(gap.label);
            ++i;
        }
    });
}

/// From the centroid of the first shape to that of the second, if that makes them overlap more. It does not where a
/// branch ends, and they then stay in place.
glm::ivec2 shift_between(const Gap& gap) {
    const Index3 size = gap.mask_size();
    const std::int64_t pixels = size[0] * size[1];
    std::array<Vector3, 2> sums{};
    for (std::int64_t i = 0; i < pixels; ++i) {
        for (const std::int64_t which : {0, 1}) {
            if (gap.masks[2 * which * pixels + i] != 0) sums.at(which) += centre_of({i % size[0], i / size[0], 1});
        }
    }
    const auto overlap = [&](glm::ivec2 shift) {
        std::int64_t count = 0;
        for (std::int64_t i = 0; i < pixels; ++i) {
            const Index3 other{i % size[0] + shift.x, i / size[0] + shift.y, 2};
            const bool is_held = other[0] >= 0 && other[0] < size[0] && other[1] >= 0 && other[1] < size[1];
            count += is_held && gap.masks[i] != 0 && gap.masks[offset_of(other, size)] != 0 ? 1 : 0;
        }
        return count;
    };
    const glm::ivec2 shift(glm::round(sums[1] / sums[1].z - sums[0] / sums[0].z));
    return overlap(shift) > overlap({}) ? shift : glm::ivec2{};
}

void fill_gap(Device& device, const Gap& gap, const Vector3& spacing, const Block& labels) {
    const Box box = intersection(gap.slices(1, gap.depth() - 1), labels.box);
    if (voxel_count(box.size) == 0) return;
    const Index3 size = gap.mask_size();
    const Block masks = allocate_block(device, VoxelType::uint8, {.size = size});
    write_slices(device, masks, 0, std::as_bytes(std::span(gap.masks)));
    const Block maps = allocate_block(device, VoxelType::float32, masks.box);
    // So far apart, the four slices do not affect each other.
    Vector3 steps(spacing[static_cast<int>(gap.axes[0])], spacing[static_cast<int>(gap.axes[1])], 0);
    steps.z = 2 * glm::length(steps * centre_of(size));
    map_distances(as_volume(device, masks, steps), as_volume(device, maps, steps));
    VoxelLoop(device, filling_kernels, labels.type)
        .launch("fill_gap", box.size,
                {labels.buffer, labels.shape(), start_within(labels, box), Block{.box = box}.shape(), maps.buffer,
                 maps.shape(), as_int4(gap.start_of(box)), as_int4(gap.axes), narrow(gap.depth()), shift_between(gap),
                 glm::vec2(steps), gap.label});
}

Plan plan_fill_between(const Invocation& given, const Header& input) {
    const std::size_t chosen = std::string_view("xyz").find(given.word("axis"));
    const auto axis = chosen < 3 ? std::optional(static_cast<int>(chosen)) : std::nullopt;
    const Index3& whole = input.grid.size;
    const std::int64_t largest_slice =
        (std::ranges::max(whole) + 18) * (voxel_count(whole) / std::ranges::min(whole) / std::ranges::max(whole) + 18);
    return {.output = as_segmentation(input),
            .in_place = true,
            .scratch_bytes = [=](const Device&, const Index3&) { return 64 * largest_slice + PairTable::least_bytes; },
            .sweep =
                [axis](Sweep& sweep) {
                    if (fill_between_slices(sweep.input, axis, sweep.output) == 0)
                        sweep.warnings.emplace_back("no label is drawn in slices with empty ones between them");
                },
            .resources = {.overlap = 1, .passes = 3},
            .expects_segmentation = true};
}

}  // namespace

std::size_t fill_between_slices(const Slabs& labels, std::optional<int> axis, const Slabs& output) {
    Device& device = labels.device();
    std::vector<Gap> gaps;
    for (const auto& entry : occupancy_of(labels)) {
        if (const int own = axis.value_or(entry.second.drawn_axis().value_or(-1)); own >= 0)
            add_gaps(entry.first, entry.second, own, gaps);
    }
    labels.visit({}, [&](const Slab&, const Block& block) {
        for (Gap& gap : gaps) {
            for (const std::int64_t which : {0, 1}) read_drawn_slice(device, block, which, gap);
        }
    });
    for (Gap& gap : gaps) {
        gap.masks =
            labels.ranks().reduce(std::move(gap.masks), [](std::uint8_t& total, std::uint8_t part) { total |= part; });
        const std::size_t pixels = gap.masks.size() / 4;
        for (std::size_t i = 0; i < pixels; ++i) {
            for (const std::size_t first : {i, 2 * pixels + i}) gap.masks[first + pixels] = gap.masks[first] ^ 1U;
        }
    }
    labels.transform(output, {}, [&](const Slab&, const Block& block, const Block& filled) {
        if (block.buffer != filled.buffer) device.copy(block.buffer, filled.buffer, block.bytes());
        const Device::Watch watch(device, {.should_stop = device.progress().should_stop});
        for (const Gap& gap : gaps) fill_gap(device, gap, labels.header.grid.spacing, filled);
    });
    return gaps.size();
}

extern const Step fill_between_step{
    .name = "fill-between",
    .title = "Fill between slices",
    .group = "Segmentation",
    .summary = "Shape-based interpolation: fill each label between the slices that hold it",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind, "Only the background is filled"},
    .parameters = {{"axis", "The axis through the drawn slices; by default it is found for each label",
                    ChoiceType{{"auto", "x", "y", "z"}, "auto"}}},
    .plan = plan_fill_between,
};

}  // namespace voxwright
