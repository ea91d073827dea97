#include "classify/prediction.hpp"

#include <algorithm>

#include <cmath>
#include "classify/painted_voxels.hpp"
#include "classify/steps.hpp"
#include "core/compute/reduce.hpp"
#include "core/io/nrrd.hpp"

namespace voxwright {

namespace {

/// Turns slabs of scores into probabilities, with the classes fastest.
class ProbabilityStream {
public:
    ProbabilityStream(Device& device, const Index3& size, std::vector<std::uint8_t> labels, const Painted& painted,
                      Writer& writer)
        : device_(device), size_(size), labels_(std::move(labels)), unseen_(painted), writer_(writer) {}

    void operator()(const ScoreSlab& slab) {
        const Index3& size = size_;
        const std::int64_t voxels = size[0] * size[1];
        const std::int64_t classes = std::ssize(labels_);
        std::vector<float> scores(voxels * classes);
        std::vector<float> shares(scores.size());
        for (std::int64_t z = slab.skipped; z < slab.skipped + slab.count; ++z) {
            for (std::int64_t own = 0; own < classes; ++own) {
                device_.read(slab.scores,
                             {(own * slab.depth + z) * size[1], size[1], 4 * size[0], 4 * round_up(size[0], 16)},
                             &scores[own * voxels]);
            }
            for (std::int64_t i = 0; i < voxels; ++i, ++offset_) {
                const std::span own = std::span(shares).subspan(i * classes, classes);
                for (std::int64_t k = 0; k < classes; ++k) own[k] = slab.scale * scores[k * voxels + i];
                to_probabilities(own);
            }
            writer_.write(std::as_bytes(std::span(shares)));
        }
    }

private:
    void to_probabilities(std::span<float> logits) {
        if (!unseen_.empty() && unseen_.front().offset == offset_) {
            for (std::size_t k = 0; k < logits.size(); ++k) logits[k] = labels_[k] == unseen_.front().label ? 1 : 0;
            unseen_ = unseen_.subspan(1);
            return;
        }
        const float highest = std::ranges::max(logits);
        float sum = 0;
        for (float& value : logits) sum += value = std::exp(value - highest);
        for (float& value : logits) value /= sum;
    }

    Device& device_;
    Index3 size_;
    std::vector<std::uint8_t> labels_;
    std::span<const PaintedVoxel> unseen_;
    Writer& writer_;
    std::int64_t offset_ = 0;
};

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

/// The model's strokes if this is the scan that they were painted on, and else none.
Painted own_strokes(const OwnStrokes& strokes, const Slabs& scan) {
    const bool is_own_scan = !strokes.painted.empty() && strokes.size == scan.size() &&
                             checksum_at(scan, strokes.painted) == strokes.checksum;
    return is_own_scan ? strokes.painted : Painted{};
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

void write_probabilities(const Model& model, const Slabs& scan, const Path& path) {
    if (scan.ranks().count() > 1)
        throw UsageError("Probabilities are written by one process; run this without mpirun.");
    const auto writer = create_nrrd_of_channels(path, scan.header.grid, model.labels());
    const Painted painted = own_strokes(model.strokes, scan.fitted(12, 0));
    visit_scores(model, scan, ProbabilityStream(scan.device(), scan.size(), model.labels(), painted, *writer));
    writer->finish();
}

DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box) {
    const auto& trees = std::get<TreeModel>(model.rule);
    const float gain = gain_for({device, scan}, trees.features);
    const Block labels = TreeScores(trees, scan.header.grid).predict_box(device, scan.block, gain, box);
    paint_voxels(device, model.strokes.painted, scan.header.grid.size, labels);
    return {header_of_classes(model, scan.header), labels};
}

}  // namespace voxwright
