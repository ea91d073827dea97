#include "classify/prediction/prediction.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "core/compute/reduce.hpp"
#include "filters/painting/painted_voxels.hpp"

namespace voxwright {

namespace {

/// What a model needs to know of the whole scan before it is applied to a block.
struct ScanFacts {
    float gain = 1;
    SharedDistances distances;
};

/// Applies a model to some or all slices of any block that includes the model's halo.
struct Predictor {
    Index3 halo{};
    FeatureSet features;
    std::function<std::int64_t(const Device&, const Index3&)> scratch_bytes;
    std::function<void(const Run&, const ScanFacts&, std::span<const FurtherBlock>, const SlabHandler&)> predict;
    Warnings warnings;
};

Predictor prepare(const StumpModel& model, const Header& /*input*/) {
    const StumpVotes votes(model);
    return {.halo = {1, 1, 1},
            .scratch_bytes = [bytes = votes.bytes()](const Device&, const Index3&) { return round_up(bytes, 256); },
            .predict =
                [votes, classes = std::ssize(model.classes)](
                    const Run& run, const ScanFacts&, std::span<const FurtherBlock>, const SlabHandler& on_slab) {
                    const Block labels = run.output.box == run.input.box
                                             ? run.output
                                             : allocate_block(run.device, VoxelType::uint8, run.input.box);
                    const Buffer logits =
                        on_slab ? run.device.allocate(4 * classes * run.input.padded_voxels()) : Buffer();
                    votes.predict(run.device, run.input, labels, on_slab ? &logits : nullptr);
                    const std::int64_t skipped = run.input.place_of(run.output.slices())[0];
                    if (labels.box != run.output.box)
                        copy_slices(run.device, labels, skipped, run.output.size()[2], run.output, 0);
                    if (on_slab) on_slab({logits, 1, run.input.size()[2], skipped, run.output.size()[2]});
                }};
}

Predictor prepare(const TreeModel& model, const Header& input) {
    const TreeScores scores(model, input.grid);
    Predictor predictor{scores.halo(), model.features,
                        [scores](const Device& device, const Index3& size) {
                            return std::max(scores.scratch_bytes(device, size), histogram_scratch_bytes(device, size));
                        },
                        [scores](const Run& run, const ScanFacts& facts, std::span<const FurtherBlock> further,
                                 const SlabHandler& on_slab) {
                            scores.with_distances(facts.distances)
                                .predict(run.device, run.input, facts.gain, run.output, on_slab, {}, further);
                        }};
    if (model.features.physical != input.grid.physical) {
        predictor.warnings.emplace_back(
            fmt::format("the {} has a spacing and the {} has none, so a voxel was assumed to be 1 mm",
                        input.grid.physical ? "scan" : "model", input.grid.physical ? "model" : "scan"));
    }
    return predictor;
}

template <typename Rule>
Rule with_background_as_zero(Rule rule, std::uint32_t background) {
    for (auto& one : rule.classes) one.label = one.label == background ? 0 : one.label;
    return rule;
}

Predictor prepare(const Model& model, const Header& input) {
    return std::visit([&](const auto& rule) { return prepare(with_background_as_zero(rule, model.background), input); },
                      model.rule);
}

Box slices_of(const Block& block, const Slices& slices) {
    return {{block.box.origin[0], block.box.origin[1], slices.first}, {block.size()[0], block.size()[1], slices.count}};
}

/// The strokes, with the label values that they have in results.
Painted stamped_strokes(const Model& model) {
    Painted stamped;
    if (model.strokes.are_from_other_time) return stamped;
    for (const auto& [offset, length, label] : model.strokes.painted.runs())
        stamped.add_run(offset, length, label == model.background ? 0 : label);
    return stamped;
}

/// Null if the model takes none. At another time point, other things may lie under the strokes.
SharedDistances distances_for(const Model& model, const Slabs& scan, std::span<const Slabs> further,
                              const SharedDistances& known = nullptr) {
    if (!model.belongs_to_one_scan() || std::get<TreeModel>(model.rule).distance_weight == 0 ||
        model.strokes.are_from_other_time)
        return nullptr;
    if (known) return known;
    return std::make_shared<StrokeDistances>(StrokeDistances::of(scan, further, model.strokes.painted, model.labels()));
}

/// Whether the strokes have the same position in patient space as in training, to within a voxel. The anchors record
/// that position.
bool lies_as_trained(const Model& model, const Grid& grid) {
    if (model.strokes.size != grid.size) return false;
    const auto& trained = std::get<TreeModel>(model.rule).features.anchors;
    FeatureSet here;
    here.add_places(grid, model.strokes.painted, model.background);
    const auto is_near = [&](const std::array<Vector3, 2>& a, const std::array<Vector3, 2>& b) {
        return std::max(glm::distance(a[0], b[0]), glm::distance(a[1], b[1])) <= glm::compMax(grid.spacing);
    };
    return trained.empty() || std::ranges::equal(trained, here.anchors, is_near);
}

[[noreturn]] void refuse_other_scan() {
    throw Error(
        "the model uses position, so it holds only for the scan that it was painted on, after the same steps; for "
        "other scans, train or export the model again");
}

Header header_of_classes(const Model& model, Header header) {
    header.type = VoxelType::uint8;
    header.kind = Kind::labels;
    header.quantity = classes_quantity;
    header.names = model.names;
    std::erase_if(header.names, [&](const LabelName& name) { return name.label == model.background; });
    return header;
}

}  // namespace

bool is_own_scan(const OwnStrokes& strokes, const Slabs& scan) {
    return !strokes.painted.empty() && strokes.size == scan.size() &&
           (!strokes.checksum || checksum_at(scan, strokes.painted) == *strokes.checksum);
}

Plan plan_prediction(const Model& model, const Header& input) {
    if (model.belongs_to_one_scan() && !lies_as_trained(model, input.grid)) refuse_other_scan();
    const Predictor predictor = prepare(model, input);
    Plan plan{.output = header_of_classes(model, input),
              .scratch_bytes = predictor.scratch_bytes,
              .warnings = predictor.warnings};
    plan.confinement = Confinement::to_mask;
    const bool may_be_painted = !model.strokes.painted.empty() && model.strokes.size == input.grid.size;
    if (!may_be_painted && !predictor.features.normalises() && model.further().empty()) {
        plan.halo = predictor.halo;
        plan.run = [predictor](Run& run) { predictor.predict(run, {}, {}, nullptr); };
        return plan;
    }
    plan.scratch_bytes = [own = plan.scratch_bytes, bytes = painting_scratch_bytes(model.strokes.painted.size())](
                             const Device& device, const Index3& size) { return std::max(own(device, size), bytes); };
    plan.resources = {.overlap = predictor.halo[2],
                      .passes = 3 + 2 * narrow(std::ssize(model.further())),
                      .works_in_tiles = std::holds_alternative<TreeModel>(model.rule)};
    plan.uses_global_statistics = predictor.features.normalises();
    plan.sweep = [predictor, own = std::make_shared<const Model>(model)](Sweep& sweep) {
        const float gain = gain_for(sweep.input, predictor.features);
        if (predictor.features.normalises()) sweep.findings["gain"] = {gain};
        const FurtherSlabs further(sweep.further, predictor.features);
        if (!sweep.further.empty()) sweep.findings["also_gain"] = further.gains();
        const bool is_painted = is_own_scan(own->strokes, sweep.input);
        if (own->belongs_to_one_scan() && !is_painted) refuse_other_scan();
        const ScanFacts facts{gain, distances_for(*own, sweep.input, sweep.further)};
        const Painted painted = is_painted ? stamped_strokes(*own) : Painted();
        const auto classify = [&](const Slab& slab, const Block& block, std::span<const Block> parts) {
            const Block labels = sweep.output.blank(slices_of(block, slab));
            predictor.predict({sweep.device, block, labels}, facts, further.blocks_of(parts), nullptr);
            paint_voxels(sweep.device, painted, own->strokes.size, labels);
            sweep.output.put(labels, slab);
        };
        sweep.input.visit_with(further.parts(), sweep.input.slabs(), {predictor.halo[2], predictor.halo[2]}, classify);
    };
    return plan;
}

void visit_scores(const Model& model, const Slabs& volume, std::span<const Slabs> further, const SlabHandler& on_slab) {
    Device& device = volume.device();
    const Predictor predictor = prepare(model, volume.header);
    const FurtherSlabs others(further, predictor.features);
    const Slabs scan = volume.fitted(40 + 8 * std::ssize(model.labels()) + others.bytes_per_voxel(), predictor.halo[2]);
    const ScanFacts facts{gain_for(scan, predictor.features), distances_for(model, scan, further)};
    const Overlap overlap{predictor.halo[2], predictor.halo[2]};
    scan.visit_with(others.parts(), scan.slabs(), overlap,
                    [&](const Slab& slab, const Block& block, std::span<const Block> parts) {
                        const Block labels = allocate_block(device, VoxelType::uint8, slices_of(block, slab));
                        predictor.predict({device, block, labels}, facts, others.blocks_of(parts), on_slab);
                    });
}

DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box,
                         std::span<const DeviceVolume> further, const SharedDistances& known) {
    const TreeModel trees = with_background_as_zero(std::get<TreeModel>(model.rule), model.background);
    const float gain = gain_for({device, scan}, trees.features);
    const std::vector<Slabs> volumes = as_slabs(device, further);
    const FurtherSlabs others(volumes, trees.features);
    const Block labels = TreeScores(trees, scan.header.grid)
                             .with_distances(distances_for(model, {device, scan}, volumes, known))
                             .predict_box(device, scan.block, gain, box, others.whole());
    paint_voxels(device, stamped_strokes(model), scan.header.grid.size, labels);
    return {header_of_classes(model, scan.header), labels};
}

}  // namespace voxwright
