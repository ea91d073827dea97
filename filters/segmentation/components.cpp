#include "filters/segmentation/components.hpp"

#include "core/compute/scan.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

std::int64_t word_count(const Index3& size) {
    return divide_up(size[0], 32) * size[1] * size[2];
}

/// A checkerboard has the most.
std::int64_t most_runs(const Index3& size, bool by_value) {
    return divide_up(size[0], by_value ? 1 : 2) * size[1] * size[2];
}

/// The runs of a block along x, each with the number of its component.
class Runs {
public:
    /// `room` may be null, or else holds the forest meanwhile.
    Runs(Device& device, const Block& input, int connectivity, bool by_value, const Block& output, const Buffer* room)
        : device_(device),
          output_(output),
          words_per_row_(narrow(divide_up(input.size()[0], 32))),
          words_(word_count(input.size())),
          bits_(device.allocate(4 * words_)),
          runs_before_(device.allocate(4 * words_)) {
        program_.define("INPUT", input.type)
            .define("OUTPUT", output.type)
            .define("LANES", lanes_for(device, output.type));
        program_.define("BY_VALUE", by_value ? 1 : 0);
        device.launch_each(program_, "pack", words_,
                           {input.buffer, input.shape(), words_per_row_, words_, bits_, runs_before_});
        runs_ = exclusive_scan(device, runs_before_, words_);

        const Buffer parents = room != nullptr ? *room : device.allocate(4 * runs_);
        const std::int32_t most_steps = connectivity / 10 + 1;
        device.launch_each(program_, "link_runs", words_,
                           {bits_, runs_before_, words_per_row_, words_, input.shape().y, most_steps, parents});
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

    /// Replaces each number by whether its component holds a 2, or by the opposite.
    void flag_seeded(const Block& marks, std::uint32_t unflagged) {
        const Buffer flags = device_.allocate_cleared(4 * (std::int64_t{components_} + 1));
        device_.launch_each(program_, "mark_seeded", words_,
                            {marks.buffer, marks.shape(), bits_, runs_before_, words_per_row_, words_, labels_, flags});
        device_.launch_each(program_, "take_flags", runs_, {labels_, runs_, flags, unflagged});
    }

    std::uint32_t write(std::uint32_t background) {
        const std::int64_t vectors = output_.padded_voxels() / lanes_for(device_, output_.type);
        device_.launch_each(
            program_, "write_labels", vectors,
            {bits_, runs_before_, words_per_row_, labels_, background, output_.shape(), vectors, output_.buffer});
        return components_;
    }

private:
    Device& device_;
    const Block& output_;
    Program program_{{"bits.cl", "label.cl"}};
    std::int32_t words_per_row_;
    std::int64_t words_;
    Buffer bits_;
    Buffer runs_before_;
    Buffer labels_;
    std::int64_t runs_ = 0;
    std::uint32_t components_ = 0;
};

}  // namespace

Parameter connectivity_parameter() {
    return {"connectivity", "Voxels touch by faces (6), also by edges (18), or also by corners (26)",
            ChoiceType{{"6", "18", "26"}, "26"}};
}

int connectivity_of(const Invocation& given) {
    return std::stoi(given.word("connectivity"));
}

void check_countable(const Index3& size) {
    if (block_bytes(VoxelType::uint8, size) >= UINT32_MAX - 64)
        throw Error("the volume is too large for 32-bit labels");
}

// The labels are not needed until the end, and always have room for the forest.
std::uint32_t label_components(Device& device, const Block& mask, int connectivity, const Block& labels) {
    return Runs(device, mask, connectivity, false, labels, &labels.buffer).write(0);
}

std::uint32_t label_by_value(Device& device, const Block& values, int connectivity, const Block& labels) {
    return Runs(device, values, connectivity, true, labels, &labels.buffer).write(0);
}

std::int64_t labelling_scratch_bytes(const Index3& size, bool by_value) {
    const std::int64_t runs = most_runs(size, by_value);
    constexpr std::int64_t rounding = 2048;
    return 8 * word_count(size) + 4 * runs + 8 * divide_up(runs, 32) + scan_scratch_bytes(word_count(size)) + rounding;
}

void keep_seeded(Device& device, const Block& marks, int connectivity, bool inverts) {
    Runs runs(device, marks, connectivity, false, marks, nullptr);
    runs.flag_seeded(marks, inverts ? 1 : 0);
    runs.write(inverts ? 1 : 0);
}

std::int64_t seeded_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return labelling_scratch_bytes(size) + 4 * most_runs(size, false);
}

}  // namespace voxwright
