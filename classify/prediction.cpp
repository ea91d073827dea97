#include "classify/prediction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include "classify/steps.hpp"
#include "core/compute/reduce.hpp"
#include "core/io/nrrd.hpp"
#include "core/pipeline/runner.hpp"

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
    ProbabilityStream(Device& device, const Block& scan, std::vector<std::uint8_t> labels, const Painted& painted,
                      Writer& writer)
        : device_(device), scan_(scan), labels_(std::move(labels)), unseen_(painted), writer_(writer) {}

    void operator()(const ScoreSlab& slab) {
        const Index3& size = scan_.size();
        const std::int64_t voxels = size[0] * size[1];
        const std::int64_t classes = std::ssize(labels_);
        std::vector<float> scores(voxels * classes);
        std::vector<float> shares(scores.size());
        for (std::int64_t z = slab.skipped; z < slab.skipped + slab.count; ++z) {
            for (std::int64_t own = 0; own < classes; ++own) {
                device_.read(slab.scores, {(own * slab.depth + z) * size[1], size[1], 4 * size[0], 4 * scan_.pitch()},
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
    const Block& scan_;
    std::vector<std::uint8_t> labels_;
    std::span<const PaintedVoxel> unseen_;
    Writer& writer_;
    std::int64_t offset_ = 0;
};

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

/// The model's strokes if this is the scan that they were painted on, and else none.
Painted own_strokes(Device& device, const OwnStrokes& strokes, const Block& scan) {
    const bool is_own_scan = !strokes.painted.empty() && strokes.size == scan.size() &&
                             checksum_at(device, scan, strokes.painted) == strokes.checksum;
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

void paint_voxels(Device& device, const Painted& painted, const Index3& size, const Block& labels) {
    Painted within;
    for (const auto& [offset, label] : painted) {
        Index3 voxel = voxel_at(offset, size);
        bool is_held = true;
        for (int axis = 0; axis < 3; ++axis) {
            voxel[axis] -= labels.box.origin[axis];
            is_held &= voxel[axis] >= 0 && voxel[axis] < labels.size()[axis];
        }
        if (is_held) within.push_back({offset_of(voxel, labels.size()), label});
    }
    if (within.empty()) return;
    device.launch_each(
        places_program(labels), "paint_places", std::ssize(within),
        {labels.buffer, labels.shape(), upload_places(device, within, labels.size()), std::ssize(within)});
}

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

Plan plan_prediction(const Model& model, const Header& input) {
    Plan plan{.output = header_of_classes(model, input)};
    const Predictor predict = std::visit([&](const auto& rule) { return prepare(rule, input, plan); }, model.rule);

    const OwnStrokes strokes = model.strokes.size == input.grid.size ? model.strokes : OwnStrokes{};
    if (!strokes.painted.empty()) {
        plan.reach.reset();
        plan.scratch_bytes = [own = plan.scratch_bytes, bytes = 20 * std::ssize(strokes.painted) + 512](
                                 const Device& device, const Index3& size) {
            return std::max(own(device, size), bytes);
        };
    }
    plan.run = [predict, strokes](Run& run) {
        predict(run, nullptr);
        paint_voxels(run.device, own_strokes(run.device, strokes, run.input), strokes.size, run.output);
    };
    return plan;
}

void visit_scores(Device& device, const Model& model, const DeviceVolume& scan, const SlabHandler& on_slab) {
    Plan plan{.output = header_of_classes(model, scan.header)};
    const Predictor predict =
        std::visit([&](const auto& rule) { return prepare(rule, scan.header, plan); }, model.rule);
    plan.run = [&](Run& run) { predict(run, on_slab); };
    run_step(device, plan, scan);
}

void write_probabilities(Device& device, const Model& model, const DeviceVolume& scan, const Path& path) {
    const auto writer = create_nrrd_of_channels(path, scan.header.grid, model.labels());
    const Painted painted = own_strokes(device, model.strokes, scan.block);
    visit_scores(device, model, scan, ProbabilityStream(device, scan.block, model.labels(), painted, *writer));
    writer->finish();
}

DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box) {
    const auto& trees = std::get<TreeModel>(model.rule);
    const float gain = gain_for(device, scan, trees.features);
    const Block labels = TreeScores(trees, scan.header.grid).predict_box(device, scan.block, gain, box);
    paint_voxels(device, model.strokes.painted, scan.header.grid.size, labels);
    return {header_of_classes(model, scan.header), labels};
}

}  // namespace voxwright
