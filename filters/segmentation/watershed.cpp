#include "core/pipeline/exchanges.hpp"
#include "filters/morphometry/phase.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/size_filter.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

/// In the order of flood.cl, which tells the method.
enum class FloodStage { levels, steps, labels };

Index3 flood_tiles(const Device& device, const Index3& size) {
    const std::int64_t side = device.style() == KernelStyle::gpu ? 2 : 8;
    return {divide_up(size[0], 16), divide_up(size[1], side), divide_up(size[2], side)};
}

Slabs relaxed(const Slabs& state, const Slabs& guide, FloodStage stage) {
    Device& device = state.device();
    const Program program = Program{{"common/shifts.cl", "segmentation/flood_rows.cl", "segmentation/flood.cl"}}
                                .define("GUIDE", guide.header.type)
                                .define("STAGE", static_cast<std::int64_t>(stage))
                                .define("LANES", 16);
    const std::int64_t group_size = device.style() == KernelStyle::gpu ? 64 : 1;
    const auto relax = [&](const Block& block, const Slab& slab, bool, std::span<const Block> guides) {
        const Index3 tiles = flood_tiles(device, block.size());
        const Buffer due = device.allocate_cleared(4 * voxel_count(tiles));
        const Buffer changes = device.allocate_cleared(8);
        for (std::uint32_t pass = 0;;) {
            // Passes after the last change do no harm, so the host need not wait for each.
            for (int i = 0; i < 8; ++i) {
                device.launch(program, "relax_tiles", divide_up(voxel_count(tiles), group_size), group_size,
                              {block.buffer, guides.front().buffer, block.shape(), block.place_of(slab), as_int4(tiles),
                               pass++, due, changes});
            }
            const std::vector<std::uint32_t> found = device.download<std::uint32_t>(changes, 2);
            if (found[0] != pass) return found[1] != 0;
        }
    };
    return until_stable(state, 1, relax, {&guide, 1});
}

void flood_from_seeds(Sweep& sweep, Kind kind_of_seeds, bool floods_bright) {
    Device& device = sweep.device;
    const Slabs& labels = sweep.output;
    Slabs seeds = *sweep.other;
    seeds.header.grid = labels.header.grid;
    seeds.header.kind = kind_of_seeds;
    if (is_mask(seeds)) {
        label_components(seeds, 26, labels);
    } else {
        seeds.transform(labels, {}, [&](const Slab&, const Block& own, const Block& output) {
            convert_block(device, own, output);
        });
    }

    const Slabs& mask = sweep.further.empty() ? sweep.input : sweep.further.front();
    const Program program = Program{{"common/shifts.cl", "segmentation/flood_rows.cl", "segmentation/watershed.cl"}}
                                .define("INPUT", sweep.input.header.type)
                                .define("MASK", mask.header.type)
                                .define("LANES", 16);
    const auto fill = [&](const Slabs& output, const Slabs& first, const Slabs& second, const char* kernel,
                          std::int64_t halo, std::int32_t flags) {
        first.transform_with(second, output, {halo, halo},
                             [&](const Slab&, const Block& a, const Block& b, const Block& own) {
                                 const std::int64_t vectors = a.padded_voxels() / 16;
                                 device.launch_each(program, kernel, vectors,
                                                    {a.buffer, b.buffer, a.shape(), vectors, flags, own.buffer});
                             });
    };
    Slabs steps = labels.make(VoxelType::uint32);
    const Slabs heights = steps;
    fill(heights, sweep.input, sweep.input.cut_alike(mask), "rank_heights", 0,
         (floods_bright ? 1 : 0) | (sweep.further.empty() ? 0 : 2));
    if (sweep.input.sample() || sweep.input.header.region)
        fill(heights, heights, Phase{sweep.input}.marks({0, 1, 1}), "confine_flood", 0, 0);
    fill(labels, labels, heights, "confine_seeds", 0, 0);
    Slabs levels = labels.make(VoxelType::uint32);
    fill(levels, labels, heights, "start_at_seeds", 0, 1);
    levels = relaxed(levels, heights, FloodStage::levels);
    device.progress().advance(0.5);
    fill(steps, labels, levels, "start_at_seeds", 0, 0);
    steps = relaxed(steps, levels, FloodStage::steps);
    const Slabs ways = labels.make(VoxelType::uint8);
    fill(ways, levels, steps, "point_downstream", 1, 0);
    sweep.output = relaxed(labels, ways, FloodStage::labels);
}

Plan plan_watershed(const Invocation& given, const Header& input) {
    if (given.find<std::string>("seeds") == nullptr)
        throw UsageError("it needs seeds; choose an earlier result or a file for seeds=");
    // The second input comes to the run without its header.
    const auto kind_of_seeds = std::make_shared<Kind>(Kind::intensity);
    return {.output = as_labels(input),
            .scratch_bytes =
                [](const Device& device, const Index3& size) {
                    const std::int64_t own =
                        9 * block_bytes(VoxelType::uint8, size) + 4 * voxel_count(flood_tiles(device, size));
                    return std::max({own + 2048, labelling_scratch_bytes(size), LabelIndex::scratch_bytes(size)});
                },
            .sweep = [kind_of_seeds, floods_bright = given.word("basins") == "bright"](
                         Sweep& sweep) { flood_from_seeds(sweep, *kind_of_seeds, floods_bright); },
            .resources = {.overlap = 1, .passes = 24, .bytes_per_voxel = 13},
            .confinement = Confinement::to_sample,
            .meet_other =
                [kind_of_seeds](const Header& seeds, Header& output) {
                    if (seeds.kind == Kind::intensity && seeds.appearance == Appearance::grey_scan)
                        throw Error("the seeds are a grey scan; give a mask or labels");
                    *kind_of_seeds = seeds.appearance == Appearance::labels ? Kind::labels : seeds.kind;
                    if (seeds.kind != Kind::labels) return;
                    output.names = seeds.names;
                    if (seeds.quantity == classes_quantity) output.quantity = classes_quantity;
                }};
}

}  // namespace

extern const Step watershed_step{
    .name = "watershed",
    .title = "Seeded watershed",
    .group = "Segmentation",
    .summary = "Flood the grey values from seeds, through the faces of voxels, until their labels meet",
    .keywords = "marker-controlled, markers, grow from seeds",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::refuses},
    .parameters = {{"seeds", "Labels, or a mask whose components are the seeds", NameType{.or_file = true}},
                   {"with", "A mask that the flood stays within; by default, it fills the volume",
                    NameType{.or_file = true, .use = VolumeUse::mask}, "Within"},
                   {"basins", "Whether the flood rises from the dark values, or falls from the bright ones",
                    ChoiceType{{"dark", "bright"}, "dark"}}},
    .plan = plan_watershed,
};

}  // namespace voxwright
