#include <algorithm>
#include <set>

#include "core/compute/pair_table.hpp"
#include "core/io/layered_reader.hpp"
#include "core/pipeline/regridding.hpp"
#include "core/pipeline/runner.hpp"
#include "core/text.hpp"
#include "filters/labels/voxel_loop.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/surface_distance.hpp"

namespace voxwright {

namespace {

constexpr const char* comparing_kernels = "measure/compare.cl";
/// Both volumes, twice each, and at worst every voxel in the list of surfaces.
constexpr std::int64_t comparing_bytes_per_voxel = 32;

/// What one volume holds of a label.
struct Rating {
    double voxels = 0;
    std::vector<Vector3> surface;
};
using Ratings = std::map<std::uint32_t, Rating>;
using LabelPair = std::pair<std::uint32_t, std::uint32_t>;

void add_surfaces(const Slabs& labels, Ratings& ratings) {
    Device& device = labels.device();
    using Entry = std::array<std::int32_t, 4>;
    std::vector<Entry> entries;
    labels.visit({1, 1}, [&](const Slab& slab, const Block& block) {
        const auto list = [&](std::uint32_t room, const Buffer& found) {
            const Buffer count = device.allocate_cleared(4);
            VoxelLoop(device, comparing_kernels, block.type)
                .launch("list_surfaces", block.size(),
                        {block.buffer, block.shape(), block.place_of(slab), narrow(block.box.origin[2]),
                         as_int4(labels.size()), count, room, found});
            return device.download<std::uint32_t>(count, 1).front();
        };
        const std::uint32_t count = list(0, device.allocate(16));
        if (count == 0) return;
        const Buffer found = device.allocate(std::int64_t{16} * count);
        list(count, found);
        std::ranges::copy(device.download<Entry>(found, count), std::back_inserter(entries));
    });
    const glm::dmat3 steps = labels.header.grid.steps();
    for (const Entry& entry : labels.ranks().share(std::move(entries)))
        ratings[entry[3]].surface.push_back(steps * Vector3(entry[0], entry[1], entry[2]));
}

std::map<LabelPair, double> confusion_of(const Slabs& a, const Slabs& b) {
    Device& device = a.device();
    std::vector<PairTable::Entry> entries;
    a.visit_with(b, {}, [&](const Slab&, const Block& first, const Block& second) {
        const PairTable found = PairTable::gather(device, 0, [&](const PairTable& table) {
            VoxelLoop(device, comparing_kernels, first.type, second.type)
                .launch("count_pairs", first.size(),
                        {first.buffer, second.buffer, first.shape(), table.buffer, table.mask});
        });
        std::ranges::copy_if(found.entries, std::back_inserter(entries),
                             [](const PairTable::Entry& entry) { return entry.first != 0; });
    });
    std::map<LabelPair, double> counts;
    for (const PairTable::Entry& entry : a.ranks().share(std::move(entries)))
        counts[{entry.first - 1, entry.second - 1}] += entry.value;
    return counts;
}

/// Two segmentations, of which the second may come in several layers.
class Comparison {
public:
    explicit Comparison(const Slabs& first) : first_(first) { add_surfaces(first, a_); }

    void add_layer(const Slabs& second) {
        add_surfaces(second, b_);
        for (const auto& [pair, voxels] : confusion_of(first_, second)) {
            if (pair.first != 0 && !has_layer_) a_[pair.first].voxels += voxels;
            if (pair.second != 0) b_[pair.second].voxels += voxels;
            shared_[pair] += voxels;
        }
        has_layer_ = true;
    }

    /// The label of the first that each of the second stands for: the one of the same name, and else of the same
    /// number.
    [[nodiscard]] Renumbering match(const Header& second, Warnings& warnings) const {
        if (a_.size() == 1 && b_.size() == 1) {
            const auto is_mask = [](const Header& header, const Ratings& own) {
                return header.kind == Kind::mask || (own.contains(255) && header.names.empty());
            };
            if (is_mask(first_.header, a_) || is_mask(second, b_)) return {{b_.begin()->first, a_.begin()->first}};
        }
        Renumbering numbers;
        std::set<std::uint32_t> taken;
        for (const LabelName& name : second.names) {
            const auto same = std::ranges::find(first_.header.names, lower_case(name.name),
                                                [](const LabelName& own) { return lower_case(own.name); });
            if (same != first_.header.names.end() && taken.insert(same->label).second)
                numbers[name.label] = same->label;
        }
        if (std::ranges::any_of(numbers, [](const auto& entry) { return entry.first != entry.second; }))
            warnings.emplace_back("the segments have other numbers in the second file, so they were matched by name");
        std::uint32_t spare = taken.empty() ? 0 : *taken.rbegin();
        for (const Ratings* own : {&a_, &b_}) spare = std::max(spare, own->empty() ? 0 : own->rbegin()->first);
        for (const auto& entry : b_) {
            if (!numbers.contains(entry.first))
                numbers[entry.first] = taken.contains(entry.first) ? ++spare : entry.first;
        }
        return numbers;
    }

    Table table(const Renumbering& numbers) {
        std::map<std::uint32_t, std::uint32_t> partners;
        for (const auto& entry : a_) partners[entry.first] = 0;
        for (const auto& entry : b_) partners[numbers.at(entry.first)] = entry.first;
        const Grid& grid = first_.header.grid;
        Table table{.columns = {{Table::label_column, "Label"},
                                {"dice", "Dice"},
                                {"hausdorff_95", "95% Hausdorff distance", 1},
                                {"mean_surface_distance", "Mean surface distance", 1},
                                {"volume_a", "Volume A", 3},
                                {"volume_b", "Volume B", 3}},
                    .physical = grid.physical};
        for (const auto& [label, partner] : partners) {
            first_.device().progress().check();
            const Rating& a = a_[label];
            const Rating& b = b_[partner];
            const SurfaceDistance distance = distance_between_surfaces(a.surface, b.surface);
            const double shared = partner != 0 ? shared_[{label, partner}] : 0;
            const std::array row{1.0 * label,   2 * shared / (a.voxels + b.voxels), distance.hausdorff_95,
                                 distance.mean, a.voxels * grid.voxel_volume(),     b.voxels * grid.voxel_volume()};
            for (std::size_t i = 0; i < row.size(); ++i) table.columns[i].values.push_back(row.at(i));
            table.row_weights.push_back(a.voxels);
        }
        return table;
    }

private:
    Slabs first_;
    Ratings a_, b_;
    std::map<LabelPair, double> shared_;
    bool has_layer_ = false;
};

/// A file is often cropped to its own labels, which must not hide those of the other. Where steps have chosen a part of
/// the scan, only that part is compared.
Slabs extended_over(const Slabs& first, const std::vector<SourceRef>& layers) {
    Header header = first.header;
    if (header.grid != header.original_grid() || header.resliced_from || header.region || header.numbering)
        return first;
    Grid grid = header.grid;
    for (const SourceRef& layer : layers) {
        if (!layer->motion)
            grid = extended_over(grid, *layer->reader, {.should_stop = first.device().progress().should_stop});
    }
    if (grid == header.grid) return first;
    if (header.kind == Kind::intensity) header.kind = Kind::labels;
    const Plan padding = plan_reslicing(header, grid);
    Slabs extended = first.make(padding.output).fitted(comparing_bytes_per_voxel, 1);
    sweep_step(padding, first, extended, nullptr);
    extended.header.resliced_from.reset();
    return extended;
}

Plan plan_compare(const Invocation& given, const Header& input) {
    check_measurable(input);
    const SourceRef source = given.object<VolumeSource>("with");
    if (!source) throw UsageError("it needs a second segmentation; choose a file for with=");
    if (is_interpolated(source->header)) throw Error("'{}' is a grey scan, and holds no labels", source->name);
    std::vector<SourceRef> layers;
    for (std::size_t i = 0; i < source->layer_count(); ++i)
        layers.push_back(source->layered ? source_of(source->layered->layers()[i], source->name) : source);
    const Plan regridding = plan_regridding(layers.front(), input);

    Plan plan{.output = input,
              .scratch_bytes =
                  [regridding](const Device& device, const Index3& size) {
                      return block_bytes(regridding.output.type, size) + PairTable::least_bytes +
                             (regridding.scratch_bytes ? regridding.scratch_bytes(device, size) : 0);
                  },
              .resources = {.overlap = 1,
                            .passes = 4,
                            .bytes_per_voxel = 4,
                            .slab_bytes_per_voxel = comparing_bytes_per_voxel},
              .warnings = regridding.warnings};
    if (!input.grid.physical) plan.warnings.emplace_back("the volume has no spacing, so lengths are in voxels");
    plan.sweep = [source, layers](Sweep& sweep) {
        const Slabs first = extended_over(sweep.input.fitted(comparing_bytes_per_voxel, 1), layers);
        Comparison comparison(first);
        for (const SourceRef& layer : layers) {
            const Plan own = plan_regridding(layer, first.header);
            Slabs second = first.make(own.output);
            std::ranges::move(sweep_step(own, first, second, nullptr).warnings, std::back_inserter(sweep.warnings));
            comparison.add_layer(second);
        }
        sweep.result = Object::of(comparison.table(comparison.match(source->header, sweep.warnings)));
    };
    return plan;
}

}  // namespace

const Step compare_step{
    .name = "compare",
    .title = "Compare segmentations",
    .group = "Results",
    .summary = "Make a table of each label's Dice coefficient and surface distances to a second segmentation",
    .on_masks = {Effect::accepts},
    .on_labels = {Effect::accepts},
    .parameters = {{"with", "The second segmentation", NameType{.or_file = true, .use = VolumeUse::labels},
                    "Reference"}},
    .plan = plan_compare,
    .gives = DataType::table,
    .input_use = InputUse::segments,
};

}  // namespace voxwright
