#include "classify/prediction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include "classify/steps.hpp"
#include "core/compute/reduce.hpp"

namespace voxwright {

namespace {

Buffer upload_places(Device& device, const Painted& painted, const Index3& size) {
    std::vector<std::array<std::int32_t, 4>> places;
    places.reserve(painted.size());
    for (const auto& [offset, label] : painted) places.emplace_back(as_int4(voxel_at(offset, size))).back() = label;
    return device.upload(places);
}

Program places_program(const Block& scan) {
    return Program{{"painted.cl"}}.define("INPUT", scan.type);
}

/// Turns slabs of scores into probabilities, with the classes fastest.
class ProbabilityStream {
public:
    ProbabilityStream(Run& run, std::vector<std::uint8_t> labels, const Painted& painted, Writer& writer)
        : run_(run), labels_(std::move(labels)), unseen_(painted), writer_(writer) {}

    void operator()(const ScoreSlab& slab) {
        const Index3& size = run_.input.size();
        const std::int64_t voxels = size[0] * size[1];
        const std::int64_t classes = std::ssize(labels_);
        std::vector<float> scores(voxels * classes);
        std::vector<float> shares(scores.size());
        for (std::int64_t z = slab.skipped; z < slab.skipped + slab.count; ++z) {
            for (std::int64_t own = 0; own < classes; ++own) {
                run_.device.read(slab.scores,
                                 {(own * slab.depth + z) * size[1], size[1], 4 * size[0], 4 * run_.input.pitch()},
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

    Run& run_;
    std::vector<std::uint8_t> labels_;
    std::span<const PaintedVoxel> unseen_;
    Writer& writer_;
    std::int64_t offset_ = 0;
};

using SlabHandler = std::function<void(const ScoreSlab&)>;
using Predictor = std::function<void(Run&, const SlabHandler&)>;

Predictor prepare(const StumpModel& model, const Header& /*input*/, Plan& plan) {
    const StumpVotes votes(model);
    plan.reach = {1, 1, 1};
    plan.scratch_bytes = [bytes = votes.bytes()](const Device&, const Index3&) { return round_up(bytes, 256); };
    return [votes, classes = std::ssize(model.classes)](Run& run, const SlabHandler& on_slab) {
        if (!on_slab) return votes.predict(run.device, run.input, run.output);
        const Buffer logits = run.device.allocate(4 * classes * run.input.padded_voxels());
        votes.predict(run.device, run.input, run.output, &logits);
        on_slab({logits, 1, run.input.size()[2], 0, run.input.size()[2]});
    };
}

Predictor prepare(const TreeModel& model, const Header& input, Plan& plan) {
    const TreeScores scores(model, input.grid);
    if (model.features.physical != input.grid.physical) {
        plan.warnings.push_back(
            fmt::format("the {} has a spacing and the {} has none, so a voxel was taken for a millimetre",
                        input.grid.physical ? "scan" : "model", input.grid.physical ? "model" : "scan"));
    }
    if (!model.features.normalises) plan.reach = scores.reach();
    plan.scratch_bytes = [scores](const Device& device, const Index3& size) {
        return std::max(scores.scratch_bytes(device, size), histogram_scratch_bytes(device, size));
    };
    return [scores, input, features = model.features](Run& run, const SlabHandler& on_slab) {
        scores.predict(run.device, run.input, gain_for(run.device, {input, run.input}, features), run.output, on_slab);
    };
}

}  // namespace

std::uint32_t checksum_at(Device& device, const Block& scan, const Painted& painted) {
    const std::int64_t count = std::ssize(painted);
    const Buffer values = device.allocate(4 * count);
    device.launch_each(places_program(scan), "read_places", count,
                       {scan.buffer, scan.shape(), upload_places(device, painted, scan.size()), count, values});
    std::uint32_t checksum = 0;
    for (const float value : device.download<float>(values, count)) {
        checksum = std::rotl(checksum, 5) * 16777619 + (std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value));
    }
    return checksum;
}

Plan plan_prediction(const Model& model, const Header& input, Writer* probabilities) {
    Plan plan{.output = input};
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::labels;
    plan.output.quantity = classes_quantity;
    plan.output.names = model.names;
    plan.output.background = model.background;
    const Predictor predict = std::visit([&](const auto& rule) { return prepare(rule, input, plan); }, model.rule);

    const OwnStrokes strokes = model.strokes.size == input.grid.size ? model.strokes : OwnStrokes{};
    if (!strokes.painted.empty()) {
        plan.reach.reset();
        plan.scratch_bytes = [own = plan.scratch_bytes, bytes = 20 * std::ssize(strokes.painted) + 512](
                                 const Device& device, const Index3& size) {
            return std::max(own(device, size), bytes);
        };
    }
    plan.run = [predict, strokes, labels = model.labels(), probabilities](Run& run) {
        const bool is_own_scan =
            !strokes.painted.empty() && checksum_at(run.device, run.input, strokes.painted) == strokes.checksum;
        const Painted painted = is_own_scan ? strokes.painted : Painted{};
        predict(run, probabilities != nullptr ? SlabHandler(ProbabilityStream(run, labels, painted, *probabilities))
                                              : nullptr);
        if (!is_own_scan) return;
        run.device.launch_each(places_program(run.input), "paint_places", std::ssize(painted),
                               {run.output.buffer, run.output.shape(), upload_places(run.device, painted, strokes.size),
                                std::ssize(painted)});
    };
    return plan;
}

}  // namespace voxwright
