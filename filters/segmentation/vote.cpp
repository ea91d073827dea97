#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "core/pipeline/exchanges.hpp"
#include "filters/segmentation/levels.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/material_range.hpp"

namespace voxwright {

namespace {

/// Passes after the last that decides anything do no harm, so the host need not wait for each. It is even, so
/// that they end in the buffer where they began.
constexpr int passes_per_check = 8;

std::int64_t words_per_tile(const Device& device) {
    return device.style() == KernelStyle::gpu ? 2 : 16;
}

/// The `Layout` of vote.cl.
struct BitLayout {
    std::int32_t words, tiles, column, last_bit = 31;
    std::int64_t plane, slice;

    BitLayout(const Device& device, const Index3& size)
        : words(narrow(divide_up(size[0], 32))),
          tiles(narrow(divide_up(size[1], words_per_tile(device)))),
          column(narrow((tiles + 1) * words_per_tile(device))),
          plane(round_up(std::int64_t{words + 2} * column + 1, 16)),
          slice(2 * plane) {}
};

std::int64_t vote_scratch_bytes(const Device& device, const Index3& size) {
    const BitLayout layout(device, size);
    return std::max(8 * size[2] * layout.slice + 4 * size[2] * layout.words * layout.tiles + 1024,
                    histogram_scratch_bytes(device, size));
}

/// vote.cl tells the method. The bits are a volume of their own, with one row for each slice.
class Ballot {
public:
    Ballot(const Slabs& input, const ValueRange& undecided)
        : device_(input.device()),
          size_(input.size()),
          layout_(device_, size_),
          bits_(input.make({.type = VoxelType::uint32, .grid = {.size = {layout_.slice, 1, size_[2]}}})) {
        program_.define("INPUT", input.header.type).define("LANES", words_per_tile(device_));
        bits_.fill_from(input, same_slices, [&](const Slab&, const Block& block, const Block& bits) {
            device_.clear(bits.buffer, bits.bytes());
            const std::int64_t words = layout_.words * block.rows();
            with_type(block.type, [&]<typename T>(T) {
                const std::array bounds{values_between<T>(-infinity, undecided.low),
                                        values_between<T>(undecided.high, infinity)};
                device_.launch_each(program_, "pack", words,
                                    {block.buffer, block.shape(), layout_, words, bounds, bits.buffer});
            });
        });
    }

    void settle(bool needs_half) {
        bits_ = until_stable(bits_, passes_per_check, [&](const Block& bits, const Slab& slab, bool is_whole, auto) {
            return vote(bits, slab, is_whole, needs_half);
        });
    }

    void write(std::uint64_t seed, bool inverts, const Slabs& output) {
        output.fill_from(bits_, same_slices, [&](const Slab& slab, const Block& bits, const Block& mask) {
            const std::int64_t vectors = mask.padded_voxels() / 16;
            device_.launch_each(program_, "unpack", vectors,
                                {bits.buffer, mask.shape(), narrow(slab.first), layout_, vectors, seed,
                                 inverts ? ~0U : 0U, mask.buffer});
        });
    }

private:
    static Slices same_slices(const Slices& slices) { return slices; }

    bool vote(const Block& bits, const Slab& slab, bool to_the_end, bool needs_half) {
        const KernelShape shape = Block{.box = {.size = {size_[0], size_[1], bits.size()[2]}}}.shape();
        const std::int64_t tiles = bits.size()[2] * layout_.words * layout_.tiles;
        const Buffer due = device_.allocate_cleared(4 * (tiles + 1));
        Buffer planes = bits.buffer;
        Buffer next = device_.allocate_cleared(bits.bytes());
        std::uint32_t pass = 0;
        std::uint32_t last_change = 0;
        do {
            for (int i = 0; i < passes_per_check; ++i) {
                device_.launch_each(
                    program_, "vote", tiles,
                    {planes, next, shape, bits.place_of(slab), layout_, tiles, due, ++pass, needs_half ? 1 : 0});
                std::swap(planes, next);
            }
            device_.read(due, {tiles, 1, 4, 4}, &last_change);
        } while (to_the_end && last_change == pass);
        return last_change > 0;
    }

    Device& device_;
    Index3 size_;
    BitLayout layout_;
    Program program_{{"segmentation/bits.cl", "segmentation/vote.cl"}};
    Slabs bits_;
};

/// Takes what is not given from the histogram's peaks.
ValueRange undecided_zone(Sweep& sweep, std::optional<double> low, std::optional<double> high, double share,
                          const Object& unblended) {
    if (low && high) {
        if (const ValueRange range = finite_range(sweep.input); range.low > *low && range.high < *high) {
            throw Error("all values, from {} to {}, lie between low and high, so no voxel is decided", range.low,
                        range.high);
        }
        return {*low, *high};
    }
    const Peaks peaks = find_peaks(material_histogram(sweep, unblended), sweep.input.header.type);
    if (peaks.values.empty()) throw Error("the volume has no finite value");
    if (peaks.values.size() == 1) {
        throw Error("the histogram has only one peak, at {}; smooth first, or give low= and high=",
                    peaks.values.front());
    }
    if (peaks.has_third_material) {
        throw Error(
            "the histogram has a clipped end at {}, and one peak at {} that seems to hold both materials, so they "
            "cannot be told apart; smooth first, or give low= and high=",
            peaks.values[peaks.is_clipped_above ? 1 : 0], peaks.values[peaks.is_clipped_above ? 0 : 1]);
    }
    if (peaks.includes_spike) {
        sweep.warnings.emplace_back(
            "the histogram has only one peak beside a spike of one value, which was taken as the other");
    }
    const ValueRange between{peaks.values[0], peaks.values[1]};
    const ValueRange found = share == 1 ? between
                                        : ValueRange{rounded_within(between.at(0.5 - share / 2), between),
                                                     rounded_within(between.at(0.5 + share / 2), between)};
    const ValueRange zone{low.value_or(found.low), high.value_or(found.high)};
    if (zone.low > zone.high) {
        throw Error("the histogram's peaks are at {} and {}, which puts low above high", peaks.values[0],
                    peaks.values[1]);
    }
    if (!low) sweep.findings["low"] = {zone.low};
    if (!high) sweep.findings["high"] = {zone.high};
    return zone;
}

Plan plan_vote(const Invocation& given, const Header& input) {
    const auto low = given.level("low");
    const auto high = given.level("high");
    if (low && high && *low > *high) throw UsageError("low must not be above high");
    return {.output = as_mask(input),
            .in_place = true,
            .scratch_bytes = vote_scratch_bytes,
            .sweep =
                [=, unblended = given.context.unblended, share = given.number("zone"),
                 seed = std::llround(given.number("seed")), inverts = given.word("material") == "dark"](Sweep& sweep) {
                    Ballot ballot(sweep.input, undecided_zone(sweep, low, high, share, unblended));
                    ballot.settle(true);
                    sweep.device.progress().advance(0.6);
                    ballot.settle(false);
                    ballot.write(seed, inverts, sweep.output);
                },
            // The bits come with more slices, but are much smaller.
            .resources = {.overlap = passes_per_check / 4, .passes = 12, .bytes_per_voxel = 1},
            .uses_global_statistics = !low || !high,
            .confinement = Confinement::to_sample,
            .inspect_unblended = low && high ? nullptr : plan_material_range};
}

}  // namespace

extern const Step vote_step{
    .name = "vote",
    .title = "Threshold by vote",
    .group = "Segmentation",
    .summary = "Make a mask from two thresholds, and let neighbours decide the voxels between them",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::refuses},
    .parameters =
        {{"low", "Values up to this are dark; by default, the histogram's lower peak",
          LevelType{.bounds_undecided = true}},
         {"high", "Values from this up are bright; by default, the upper peak", LevelType{.bounds_undecided = true}},
         {"zone",
          "The share of the way between the peaks that is left undecided; less keeps small grains and narrow gaps",
          NumberType{.most = 1, .usual = 1}, "Undecided share"},
         {"material", "Whether the bright or the dark voxels make the mask", ChoiceType{{"bright", "dark"}, "bright"}},
         {"seed", "For the voxels that no vote decides", CountType{.initial = 0}}},
    .plan = plan_vote,
};

}  // namespace voxwright
