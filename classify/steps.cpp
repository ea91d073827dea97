#include "classify/steps.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "core/io/files/files.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright {

namespace {

Plan plan_classify(const Invocation& given, const Header& input) {
    const Model model = model_of(given);
    Plan plan = plan_prediction(model, input);
    const auto trained = given.object<TrainedModel>("model");
    if (trained && model.belongs_to_one_scan()) {
        plan.run_box = [trained](Device& device, const DeviceVolume& scan, const Box& box) {
            return predict_box(device, trained->model, scan, box);
        };
    }
    const auto listed = [](const std::vector<std::string>& steps) {
        return steps.empty() ? "no step" : fmt::format("'{}'", fmt::join(steps, " "));
    };
    if (const auto now = steps_to_record(given.context.earlier_steps); now != model.steps_before) {
        plan.warnings.emplace_back(fmt::format("the model was trained after {}, but here it follows {}",
                                               listed(model.steps_before), listed(now)));
    }
    return plan;
}

}  // namespace

const Step classify_step{
    .name = "classify",
    .title = "Classify",
    .group = "Segmentation",
    .summary = "Give each voxel a class, by a model that was trained on strokes",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::refuses},
    .parameters = {{.name = "model",
                    .help = "A file that 'train' wrote; by default, the model of the last train step",
                    .type = FileType{"*.json", "Learn from the strokes"},
                    .made_by = [] { return training_step({}); }}},
    .plan = plan_classify,
    .knows_earlier_steps = true,
};

const StepList& classify_steps() {
    static const StepList steps{&classify_step, &train_step};
    return steps;
}

bool is_classifier(const Invocation& invocation) {
    return std::ranges::any_of(invocation.step().parameters, [](const Parameter& parameter) {
        return parameter.made_by != nullptr && parameter.made_by().step().gives == DataType::model;
    });
}

bool learns_from_strokes(const Invocation& invocation) {
    return invocation.draws_on(strokes_input);
}

Invocation with_model(Invocation invocation, const Model& model) {
    invocation.set("model", TextFile{"model.json",
                                     model_to_text({model.rule, model.names, model.background, model.steps_before})});
    return invocation;
}

void set_model(Invocation& classifier, Value model) {
    classifier.set("model", std::move(model));
}

Model model_of(const Invocation& invocation) {
    if (const auto trained = invocation.object<TrainedModel>("model")) return trained->model;
    const auto* file = invocation.find<TextFile>("model");
    if (file == nullptr) throw UsageError("model=FILE is missing; 'voxwright-cli train' writes such a file");
    return model_from_text(file->text, file->name);
}

std::vector<std::string> steps_to_record(std::span<const Invocation> before) {
    // Features are in patient space, so these leave them as they are.
    constexpr std::array harmless{"crop", "region", "resample", "spacing", "treat-as"};
    std::vector<std::string> texts;
    for (Invocation invocation : before) {
        if (std::ranges::count(harmless, invocation.step().name) > 0) continue;
        // The folders on the way to a file may be named after a patient.
        for (const Parameter* parameter : invocation.step().all_parameters()) {
            const std::string text = text_of(invocation.value(parameter->name));
            if (text.find('/') != std::string::npos) invocation.set(parameter->name, name_of_source(text));
        }
        texts.push_back(step_text(invocation));
    }
    return texts;
}

}  // namespace voxwright
