#include "filters/segmentation/components.hpp"

#include "core/compute/scan.hpp"
#include "core/error.hpp"
#include "core/pipeline/exchanges.hpp"

namespace voxwright {

namespace {

std::int64_t word_count(const Index3& size) {
    return divide_up(size[0], 32) * size[1] * size[2];
}

/// A checkerboard is the worst case.
std::int64_t most_runs(const Index3& size, bool by_value) {
    return divide_up(size[0], by_value ? 1 : 2) * size[1] * size[2];
}

/// The runs of a block along x, each with the number of its component.
class Runs {
public:
    /// If `room` is not null, it is used as temporary storage for the union-find forest.
    Runs(Device& device, const Block& input, int connectivity, bool by_value, VoxelType output, const Buffer* room)
        : device_(device),
          input_(input),
          program_(program_for(output, by_value)),
          words_per_row_(narrow(divide_up(input.size()[0], 32))),
          words_(word_count(input.size())),
          bits_(device.allocate(4 * words_)),
          runs_before_(device.allocate(4 * words_)) {
        device.launch_each(program_, "pack", words_,
                           {input.buffer, input.shape(), words_per_row_, words_, bits_, runs_before_});
        runs_ = exclusive_scan(device, runs_before_, words_);

        const Buffer parents = room != nullptr ? *room : device.allocate(4 * runs_);
        const std::int32_t most_steps = connectivity / 10 + 1;
        device.launch_each(
            program_, "link_runs", words_,
            {input.buffer, bits_, runs_before_, words_per_row_, words_, input.shape(), most_steps, parents});
        device.launch_each(program_, "flatten_trees", runs_, {parents, runs_});
        device.launch_each(
            program_, "join_runs", words_,
            {input.buffer, bits_, runs_before_, words_per_row_, words_, input.shape(), most_steps, parents});
        device.progress().advance(0.6);

        const std::int64_t groups = divide_up(runs_, 32);
        const Buffer root_bits = device.allocate(4 * groups);
        const Buffer roots_before = device.allocate(4 * groups);
        device.launch_each(program_, "mark_roots", groups, {parents, runs_, root_bits, roots_before});
        components_ = exclusive_scan(device, roots_before, groups);
        labels_ = device.allocate(4 * runs_);
        device.launch_each(program_, "number_runs", runs_, {parents, runs_, root_bits, roots_before, labels_});
    }

    [[nodiscard]] std::uint32_t count() const { return components_; }

    /// Sets the flag of each component that contains a seed, which has the value 2.
    void flag_seeded(const Buffer& flags) {
        device_.launch_each(
            program_, "mark_seeded", words_,
            {input_.buffer, input_.shape(), bits_, runs_before_, words_per_row_, words_, labels_, flags});
    }

    /// Replaces each component number by its entry in a table, with the bits of `turned` flipped.
    void replace(const Buffer& table, std::uint32_t turned = 0) {
        device_.launch_each(program_, "replace_numbers", runs_, {labels_, runs_, table, turned});
    }

    void write(const Block& output, std::uint32_t background) { write(program_, output, background); }

    /// Adds the slab to the merge. The slab includes the slice before it.
    void add_to(LabelMerge& merge, const Slab& slab, bool by_value) {
        const auto face = [&](std::int64_t z) {
            const Block slice =
                allocate_block(device_, VoxelType::uint32, {{0, 0, z}, {input_.size()[0], input_.size()[1], 1}});
            write(program_for(slice.type, by_value), slice, 0);
            return download_slices(device_, slice, slice.slices());
        };
        merge.add(components_, slab.first > 0 ? face(slab.first - 1) : std::vector<std::uint32_t>(),
                  face(slab.end() - 1));
    }

private:
    [[nodiscard]] Program program_for(VoxelType output, bool by_value) const {
        return Program{{"segmentation/bits.cl", "segmentation/label.cl"}}
            .define("INPUT", input_.type)
            .define("OUTPUT", output)
            .define("LANES", lanes_for(device_, output))
            .define("BY_VALUE", by_value ? 1 : 0);
    }

    void write(const Program& program, const Block& output, std::uint32_t background) {
        const std::int64_t vectors = output.padded_voxels() / lanes_for(device_, output.type);
        const std::int64_t first_row = input_.place_of(output.slices())[0] * input_.size()[1];
        device_.launch_each(program, "write_labels", vectors,
                            {bits_, runs_before_, words_per_row_, labels_, background, first_row, output.shape(),
                             vectors, output.buffer});
    }

    Device& device_;
    const Block& input_;
    Program program_;
    std::int32_t words_per_row_;
    std::int64_t words_;
    Buffer bits_;
    Buffer runs_before_;
    Buffer labels_;
    std::int64_t runs_ = 0;
    std::uint32_t components_ = 0;
};

/// Each slab is labelled with the slice before it, so components that meet there share voxels.
constexpr Overlap shared_slice{.before = 1};

/// For each slab, one flag per component, which is set if the component has a seed in any slab.
std::vector<std::vector<bool>> seeded_components(const Slabs& input, const Marker& mark, int connectivity) {
    Device& device = input.device();
    LabelMerge merge(input.ranks());
    std::vector<std::vector<bool>> flags;
    input.visit(shared_slice, [&](const Slab& slab, const Block& block) {
        const Block marks = allocate_block(device, VoxelType::uint8, block.box);
        mark(block, marks);
        Runs runs(device, marks, connectivity, false, marks.type, nullptr);
        const Buffer own = device.allocate_cleared(4 * (std::int64_t{runs.count()} + 1));
        runs.flag_seeded(own);
        const auto found = device.download<std::uint32_t>(own, runs.count() + 1);
        flags.emplace_back(found.begin(), found.end());
        runs.add_to(merge, slab, false);
    });
    merge.finish();
    std::vector<std::uint8_t> is_seeded(merge.count() + 1);
    for (std::size_t slab = 0; slab < flags.size(); ++slab) {
        for (std::size_t i = 0; const std::uint32_t number : merge.numbers(slab))
            if (flags[slab][i++]) is_seeded[number] = 1;
    }
    is_seeded =
        input.ranks().reduce(std::move(is_seeded), [](std::uint8_t& total, std::uint8_t part) { total |= part; });
    for (std::size_t slab = 0; slab < flags.size(); ++slab) {
        for (std::size_t i = 0; const std::uint32_t number : merge.numbers(slab))
            flags[slab][i++] = is_seeded[number] != 0;
    }
    return flags;
}

}  // namespace

Parameter connectivity_parameter() {
    return {"connectivity", "Which neighbours are connected: by faces (6), also by edges (18), or also by corners (26)",
            ChoiceType{{"6", "18", "26"}, "26"}};
}

int connectivity_of(const Invocation& given) {
    return std::stoi(given.word("connectivity"));
}

// Labelling a slab twice is faster than storing its labels on disk in between.
std::int64_t label_components(const Slabs& input, int connectivity, const Slabs& labels, bool by_value) {
    Device& device = input.device();
    LabelMerge merge(input.ranks());
    if (!input.is_whole()) {
        input.visit(shared_slice, [&](const Slab& slab, const Block& block) {
            const Block room = labels.blank(block.box);
            Runs(device, block, connectivity, by_value, room.type, &room.buffer).add_to(merge, slab, by_value);
        });
        merge.finish();
    }
    std::int64_t count = merge.count();
    input.transform(labels, shared_slice, [&](const Slab& slab, const Block& block, const Block& output) {
        // The output is not written until the end and is always large enough, so it holds the forest until then.
        Runs runs(device, block, connectivity, by_value, output.type, &output.buffer);
        if (input.is_whole()) {
            count = runs.count();
        } else {
            runs.replace(device.upload(merge.numbers(slab.index)));
        }
        runs.write(output, 0);
    });
    return count;
}

std::int64_t labelling_scratch_bytes(const Index3& size, bool by_value) {
    const std::int64_t runs = most_runs(size, by_value);
    constexpr std::int64_t rounding = 2048;
    return 8 * word_count(size) + 4 * runs + 8 * divide_up(runs, 32) + scan_scratch_bytes(word_count(size)) + rounding;
}

void keep_seeded(const Slabs& input, const Marker& mark, int connectivity, bool inverts, const Slabs& output) {
    Device& device = input.device();
    const auto known =
        input.is_whole() ? std::vector<std::vector<bool>>() : seeded_components(input, mark, connectivity);
    input.transform(output, shared_slice, [&](const Slab& slab, const Block& block, const Block& marks) {
        mark(block, marks);
        Runs runs(device, marks, connectivity, false, marks.type, nullptr);
        const Buffer flags =
            input.is_whole()
                ? device.allocate_cleared(4 * (std::int64_t{runs.count()} + 1))
                : device.upload(std::vector<std::uint32_t>(known[slab.index].begin(), known[slab.index].end()));
        runs.flag_seeded(flags);
        runs.replace(flags, inverts ? 1 : 0);
        runs.write(marks, inverts ? 1 : 0);
    });
}

std::int64_t seeded_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return labelling_scratch_bytes(size) + 4 * most_runs(size, false);
}

}  // namespace voxwright
