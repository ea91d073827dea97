#include "classify/steps.hpp"

#include <algorithm>

#include "classify/model_file.hpp"
#include "classify/prediction.hpp"

namespace voxwright {

namespace {

Plan plan_classify(const Invocation& given, const Header& input) {
    const auto* file = given.find<TextFile>("model");
    if (file == nullptr) throw UsageError("model=FILE is missing; 'voxwright-cli train' writes such a file");
    const PackedModel model(model_from_text(file->text, file->name));
    Plan plan{.output = input, .reach = Index3{1, 1, 1}};
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::labels;
    plan.output.quantity = classes_quantity;
    plan.scratch_bytes = [bytes = model.bytes()](const Device&, const Index3&) { return round_up(bytes, 256); };
    plan.run = [model](Run& run) { model.predict(run.device, run.input, run.output); };
    return plan;
}

Invocation with_model(Invocation invocation, const Model& model) {
    invocation.set("model", TextFile{"model.json", model_to_text(model)});
    return invocation;
}

}  // namespace

const Step classify_step{
    .name = "classify",
    .title = "Classify",
    .group = "Segmentation",
    .summary = "Give each voxel a class, by a model that was trained on strokes",
    .parameters = {{"model", "A model that was written by 'train'", FileType{"*.json", "Learn from the strokes"}}},
    .plan = plan_classify,
};

const StepList& classify_steps() {
    static const StepList steps{&classify_step};
    return steps;
}

bool is_classifier(const Invocation& invocation) {
    return &invocation.step() == &classify_step;
}

bool learns_from_strokes(const Invocation& invocation) {
    return is_classifier(invocation) && invocation.find<TextFile>("model") == nullptr;
}

Recipe with_stand_in_models(Recipe recipe) {
    for (Invocation& invocation : recipe) {
        if (learns_from_strokes(invocation)) invocation = with_model(invocation, {{{.label = 1}, {.label = 2}}});
    }
    return recipe;
}

Invocation trained_step(const Invocation& untrained, Device& device, const DeviceVolume& input, const Painted& painted,
                        const Training& training) {
    const std::vector<Sample> samples = gather_samples(device, input.block, carried_over(painted, input.header));
    return with_model(untrained, train_model(samples, training, device.progress()));
}

}  // namespace voxwright
