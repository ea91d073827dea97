#include "classify/steps.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "core/io/files/files.hpp"
#include "core/pipeline/step_text.hpp"
#include "filters/labels/label_file.hpp"
#include "filters/painting/retouch.hpp"

namespace voxwright {

namespace {

Plan plan_classify(const Invocation& given, const Header& input) {
    return plan_prediction(model_of(given), input);
}

}  // namespace

const Step classify_step{
    .name = "classify",
    .title = "Classify",
    .group = "Segmentation",
    .summary = "Give each voxel a class, by a model that was trained on strokes",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::refuses},
    .parameters = {{"model", "A model that was written by 'train'", FileType{"*.json", "Learn from the strokes"}}},
    .plan = plan_classify,
};

const StepList& classify_steps() {
    static const StepList steps{&classify_step, &labels_step, &retouch_step};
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
        if (learns_from_strokes(invocation))
            invocation = with_model(invocation, {StumpModel{{{.label = 1}, {.label = 2}}}});
    }
    return recipe;
}

Invocation with_model(Invocation invocation, const Model& model) {
    // Strokes may fill a volume, and belong to their scan, so they are never written with the step.
    const Model without_strokes{model.rule, model.names, model.background, model.steps_before};
    invocation.set("model", TextFile{"model.json", model_to_text(without_strokes),
                                     model.strokes.painted.empty() ? nullptr : std::make_shared<const Model>(model)});
    return invocation;
}

Model model_of(const Invocation& invocation) {
    const auto* file = invocation.find<TextFile>("model");
    if (file == nullptr) throw UsageError("model=FILE is missing; 'voxwright-cli train' writes such a file");
    return file->content ? *static_cast<const Model*>(file->content.get()) : model_from_text(file->text, file->name);
}

std::vector<std::string> steps_to_record(std::span<const Invocation> before) {
    // Features are in patient space, so these leave them as they are.
    constexpr std::array harmless{"crop", "region", "resample", "spacing", "treat-as"};
    std::vector<std::string> texts;
    for (Invocation invocation : before) {
        if (std::ranges::count(harmless, invocation.step().name) > 0) continue;
        // The folders on the way to a file may be named after a patient.
        for (const Parameter& parameter : invocation.step().parameters) {
            const std::string text = text_of(invocation.value(parameter.name));
            if (text.find('/') != std::string::npos) invocation.set(parameter.name, name_of_source(text));
        }
        texts.push_back(step_text(invocation));
    }
    return texts;
}

std::vector<std::string> mismatch_warnings(const Invocation& invocation, std::span<const Invocation> before) {
    if (!is_classifier(invocation) || learns_from_strokes(invocation)) return {};
    const std::vector<std::string> then = model_of(invocation).steps_before;
    const std::vector<std::string> now = steps_to_record(before);
    if (then == now) return {};
    const auto listed = [](const std::vector<std::string>& steps) {
        return steps.empty() ? "no step" : fmt::format("'{}'", fmt::join(steps, " "));
    };
    return {fmt::format("In step classify, the model was trained after {}, but here it follows {}.", listed(then),
                        listed(now))};
}

}  // namespace voxwright
