#include "classify/steps.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "core/io/files/files.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright {

namespace {

/// Puts the given volumes in the order of the model's. Those that have the name of one stand for it, and the rest for
/// the others in turn.
std::vector<std::string> volumes_for_model(const Invocation& invocation, std::vector<std::string> given) {
    if (invocation.leaves_out(invocation.step().parameter("model"))) return given;
    const Model model = model_of(invocation);
    std::vector<std::string> needed(model.further().size());
    std::ranges::transform(model.further(), needed.begin(), &FurtherVolume::name);
    if (given.empty()) return needed;
    if (needed.empty()) throw UsageError("the model was trained on one volume, so also must be left out");
    if (given.size() > needed.size())
        throw UsageError("also names {} volumes, but the model takes only '{}'", given.size(),
                         fmt::join(needed, "', '"));

    const std::vector<std::string> recorded = names_to_record(given);
    std::vector<std::string> arranged(needed.size());
    std::vector<std::string> rest;
    for (std::size_t i = 0; i < given.size(); ++i) {
        const auto match = std::ranges::find(needed, recorded[i]);
        (match != needed.end() ? arranged[match - needed.begin()] : rest.emplace_back()) = given[i];
    }
    for (std::size_t i = 0, next = 0; i < arranged.size(); ++i) {
        if (!arranged[i].empty()) continue;
        if (next == rest.size())
            throw UsageError("the model needs the volume '{}', which also does not name", needed[i]);
        arranged[i] = rest[next++];
    }
    return arranged;
}

Plan plan_classify(const Invocation& given, const Header& input) {
    const Model model = model_of(given);
    const auto trained = given.object<TrainedModel>("model");
    Plan plan = plan_prediction(model, input);
    if (trained && model.belongs_to_one_scan()) {
        plan.run_box = [trained](Device& device, const DeviceVolume& scan, const Box& box,
                                 std::span<const DeviceVolume> further) {
            return predict_box(device, trained->model, scan, box, further, trained->distances());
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
                    .made_by = [] { return training_step({}); }},
                   {"also",
                    "Other volumes, whose features join those of the input; by default, those that the model names",
                    NameType{.or_file = true, .use = VolumeUse::further_inputs, .arrange = volumes_for_model},
                    "Also learn from"}},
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
    if (file == nullptr) throw UsageError("it needs a trained model; choose a file for model=");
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
