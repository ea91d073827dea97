#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "filters/segmentation/levels.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

/// Passes after the last that decides anything do no harm, so the host need not wait for each.
constexpr int passes_per_check = 8;

std::int64_t words_per_tile(const Device& device) {
    return device.style() == KernelStyle::gpu ? 2 : 16;
}

/// The `Layout` of vote.cl.
struct BitLayout {
    std::int32_t words, tiles, column, last_bit = 31;
    std::int64_t slice, plane;

    BitLayout(const Device& device, const Index3& size)
        : words(narrow(divide_up(size[0], 32))),
          tiles(narrow(divide_up(size[1], words_per_tile(device)))),
          column(narrow((tiles + 1) * words_per_tile(device))),
          slice(std::int64_t{words + 2} * column),
          plane((size[2] + 2) * slice + 16) {}
};

std::int64_t scratch_bytes(const Device& device, const Index3& size) {
    const BitLayout layout(device, size);
    return std::max(16 * layout.plane + 4 * size[2] * layout.words * layout.tiles + 1024,
                    histogram_scratch_bytes(device, size));
}

/// vote.cl tells the method.
void vote(Run& run, const ValueRange& undecided, std::uint64_t seed, bool inverts) {
    Device& device = run.device;
    const Block& input = run.input;
    const BitLayout layout(device, input.size());
    const Program program =
        Program{{"bits.cl", "vote.cl"}}.define("INPUT", input.type).define("LANES", words_per_tile(device));
    Buffer planes = device.allocate_cleared(8 * layout.plane);
    Buffer next = device.allocate_cleared(8 * layout.plane);
    const std::int64_t words = layout.words * input.rows();
    with_type(input.type, [&]<typename T>(T) {
        const std::array bounds{values_between<T>(-infinity, undecided.low),
                                values_between<T>(undecided.high, infinity)};
        device.launch_each(program, "pack", words, {input.buffer, input.shape(), layout, words, bounds, planes});
    });

    const std::int64_t tiles = input.size()[2] * layout.words * layout.tiles;
    const Buffer due = device.allocate_cleared(4 * (tiles + 1));
    std::uint32_t pass = 0;
    for (const std::int32_t needs_half : {1, 0}) {
        const std::uint32_t first = pass + 1;
        for (std::uint32_t last_change = pass; last_change == pass;) {
            for (int i = 0; i < passes_per_check; ++i) {
                ++pass;
                device.launch_each(
                    program, "vote", tiles,
                    {planes, next, input.shape(), layout, tiles, due, pass, pass == first ? 1 : 0, needs_half});
                std::swap(planes, next);
            }
            device.read(due, {tiles, 1, 4, 4}, &last_change);
        }
        device.progress().advance(needs_half != 0 ? 0.6 : 0.9);
    }
    const std::int64_t vectors = input.padded_voxels() / 16;
    device.launch_each(program, "unpack", vectors,
                       {planes, input.shape(), layout, vectors, seed, inverts ? ~0U : 0U, run.output.buffer});
}

/// Takes what is not given from the histogram's peaks.
ValueRange undecided_zone(Run& run, const Header& input, std::optional<double> low, std::optional<double> high,
                          double share) {
    if (low && high) return {*low, *high};
    const Peaks peaks = find_peaks(fine_histogram(run.device, {input, run.input}), input.type);
    if (peaks.values.empty()) throw Error("the volume has no finite value");
    if (peaks.values.size() == 1) {
        throw Error("the histogram has only one peak, at {}; smooth first, or give low= and high=",
                    peaks.values.front());
    }
    if (peaks.includes_spike) {
        run.warnings.emplace_back(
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
    if (!low) run.findings["low"] = {zone.low};
    if (!high) run.findings["high"] = {zone.high};
    return zone;
}

Plan plan_vote(const Invocation& given, const Header& input) {
    const auto low = given.level("low");
    const auto high = given.level("high");
    if (low && high && *low > *high) throw UsageError("low must not be above high");
    return {.output = as_mask(input),
            .in_place = true,
            .scratch_bytes = scratch_bytes,
            .run = [=, share = given.number("zone"), seed = std::llround(given.number("seed")),
                    inverts = given.word("material") == "dark"](Run& run) {
                vote(run, undecided_zone(run, input, low, high, share), seed, inverts);
            }};
}

}  // namespace

extern const Step vote_step{
    .name = "vote",
    .title = "Vote",
    .group = "Segmentation",
    .summary = "Make a mask from two thresholds, and let neighbours decide the voxels between them",
    .parameters =
        {{"low", "Values up to this are dark; by default, the histogram's lower peak", LevelType{.bounds_doubt = true}},
         {"high", "Values from this up are bright; by default, the upper peak", LevelType{.bounds_doubt = true}},
         {"zone",
          "The share of the way between the peaks that is left undecided; less keeps small grains and narrow gaps",
          NumberType{.most = 1, .usual = 1}},
         {"material", "Whether the bright or the dark voxels make the mask", ChoiceType{{"bright", "dark"}, "bright"}},
         {"seed", "For the voxels that no vote decides", CountType{.initial = 0}}},
    .plan = plan_vote,
};

}  // namespace voxwright
