#include "classify/prediction.hpp"

#include <algorithm>

#include "classify/painted_voxels.hpp"
#include "classify/steps.hpp"
#include "core/compute/reduce.hpp"

namespace voxwright {

namespace {

/// Applies a model to any block that holds its reach.
struct Predictor {
    Index3 reach{};
    FeatureSet features;
    std::function<std::int64_t(const Device&, const Index3&)> scratch_bytes;
    std::function<void(const Run&, float gain, const SlabHandler&)> predict;
    std::vector<std::string> warnings;
};

Predictor prepare(const StumpModel& model, const Header& /*input*/) {
    const StumpVotes votes(model);
    return {.reach = {1, 1, 1},
            .scratch_bytes = [bytes = votes.bytes()](const Device&, const Index3&) { return round_up(bytes, 256); },
            .predict =
                [votes, classes = std::ssize(model.classes)](const Run& run, float, const SlabHandler& on_slab) {
                    if (!on_slab) return votes.predict(run.device, run.input, run.output);
                    const Buffer logits = run.device.allocate(4 * classes * run.input.padded_voxels());
                    votes.predict(run.device, run.input, run.output, &logits);
                    on_slab({logits, 1, run.input.size()[2], 0, run.input.size()[2]});
                }};
}

Predictor prepare(const TreeModel& model, const Header& input) {
    const TreeScores scores(model, input.grid);
    Predictor predictor{scores.reach(), model.features,
                        [scores](const Device& device, const Index3& size) {
                            return std::max(scores.scratch_bytes(device, size), histogram_scratch_bytes(device, size));
                        },
                        [scores](const Run& run, float gain, const SlabHandler& on_slab) {
                            scores.predict(run.device, run.input, gain, run.output, on_slab);
                        }};
    if (model.features.physical != input.grid.physical) {
        predictor.warnings.push_back(
            fmt::format("the {} has a spacing and the {} has none, so a voxel was taken for a millimetre",
                        input.grid.physical ? "scan" : "model", input.grid.physical ? "model" : "scan"));
    }
    return predictor;
}

Predictor prepare(const Model& model, const Header& input) {
    return std::visit([&](const auto& rule) { return prepare(rule, input); }, model.rule);
}

Header header_of_classes(const Model& model, Header header) {
    header.type = VoxelType::uint8;
    header.kind = Kind::labels;
    header.quantity = classes_quantity;
    header.names = model.names;
    header.background = model.background;
    return header;
}

}  // namespace

Painted own_strokes(const OwnStrokes& strokes, const Slabs& scan) {
    const bool is_own_scan = !strokes.painted.empty() && strokes.size == scan.size() &&
                             checksum_at(scan, strokes.painted) == strokes.checksum;
    return is_own_scan ? strokes.painted : Painted{};
}

Plan plan_prediction(const Model& model, const Header& input) {
    const Predictor predictor = prepare(model, input);
    Plan plan{.output = header_of_classes(model, input),
              .scratch_bytes = predictor.scratch_bytes,
              .warnings = predictor.warnings};
    const OwnStrokes strokes = model.strokes.size == input.grid.size ? model.strokes : OwnStrokes{};
    if (strokes.painted.empty() && !predictor.features.normalises) {
        plan.reach = predictor.reach;
        plan.run = [predictor](Run& run) { predictor.predict(run, 1, nullptr); };
        return plan;
    }
    plan.scratch_bytes = [own = plan.scratch_bytes, bytes = 20 * std::ssize(strokes.painted) + 512](
                             const Device& device, const Index3& size) { return std::max(own(device, size), bytes); };
    plan.appetite = {.overlap = predictor.reach[2], .passes = 3};
    plan.surveys = predictor.features.normalises;
    plan.sweep = [predictor, strokes](Sweep& sweep) {
        const float gain = gain_for(sweep.input, predictor.features);
        const Painted painted = own_strokes(strokes, sweep.input);
        sweep.input.transform(sweep.output, {predictor.reach[2], predictor.reach[2]},
                              [&](const Slab&, const Block& block, const Block& labels) {
                                  predictor.predict({sweep.device, block, labels}, gain, nullptr);
                                  paint_voxels(sweep.device, painted, strokes.size, labels);
                              });
    };
    return plan;
}

void visit_scores(const Model& model, const Slabs& volume, const SlabHandler& on_slab) {
    Device& device = volume.device();
    const Predictor predictor = prepare(model, volume.header);
    const Slabs scan = volume.fitted(40 + 8 * std::ssize(model.labels()), predictor.reach[2]);
    const float gain = gain_for(scan, predictor.features);
    scan.visit({predictor.reach[2], predictor.reach[2]}, [&](const Slab& slab, const Block& block) {
        const Block labels = allocate_block(device, VoxelType::uint8, block.box);
        std::int64_t next = block.slices().first;
        predictor.predict({device, block, labels}, gain, [&](const ScoreSlab& scores) {
            const Slices own = Slices{next, scores.count}.within(slab);
            if (own.count > 0)
                on_slab({scores.scores, scores.scale, scores.depth, scores.skipped + own.first - next, own.count});
            next += scores.count;
        });
    });
}

DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box) {
    const auto& trees = std::get<TreeModel>(model.rule);
    const float gain = gain_for({device, scan}, trees.features);
    const Block labels = TreeScores(trees, scan.header.grid).predict_box(device, scan.block, gain, box);
    paint_voxels(device, model.strokes.painted, scan.header.grid.size, labels);
    return {header_of_classes(model, scan.header), labels};
}

}  // namespace voxwright
