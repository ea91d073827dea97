#include "app/engine/training.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"

namespace voxwright {

namespace {

/// The further volumes of a step that learns, and then the others of `more`.
std::vector<std::string> further_names_with(const Invocation& learner, const std::vector<std::string>& more) {
    std::vector<std::string> names = split_names(learner.value("also"));
    for (const std::string& name : more) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

/// A file that a step names would be the same for all scans.
void require_own_volumes(const Input& scan, const Recipe& recipe, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        const auto keeps_it = [&](const Invocation& step) { return text_of(step.value("as")) == name; };
        if (name != original_name && !scan.sources.volumes.contains(name) && std::ranges::none_of(recipe, keeps_it)) {
            throw UsageError(
                "The classifier also takes '{}', of which each scan needs its own; name it in the step, and give "
                "one --also NAME=FILE for each scan.",
                name);
        }
    }
}

}  // namespace

Recipe segmenting(const Recipe& recipe, const std::string& strokes, const Training& training) {
    Recipe given = recipe;
    if (std::ranges::none_of(given, learns_from_strokes)) given.emplace_back(classify_step);
    Recipe steps;
    bool has_own_model = false;
    for (Invocation& invocation : given) {
        if (learns_from_strokes(invocation) && !is_classifier(invocation)) {
            invocation.set("labels", strokes);
            invocation.set("also", join_names(further_names_with(invocation, training.also)));
            has_own_model = true;
        } else if (learns_from_strokes(invocation) && !has_own_model) {
            Invocation& train = steps.emplace_back(training_step(training));
            train.set("labels", strokes);
            train.set("from", invocation.value("from"));
            train.set("also", join_names(further_names_with(invocation, training.also)));
        }
        // A classifier takes the volumes that its model was trained on.
        if (learns_from_strokes(invocation) && is_classifier(invocation) && (!has_own_model || !training.also.empty()))
            invocation.set("also", {});
        steps.push_back(invocation);
    }
    return steps;
}

Object train_on_scans(std::span<const PaintedInput> scans, Recipe recipe, Training training,
                      const std::function<RunReport(const Input& scan, const Recipe& steps)>& run_scan) {
    if (scans.empty()) throw UsageError("Training needs a scan with two painted classes or more.");
    const auto learns = [](const Invocation& own) { return is_classifier(own) || own.step().gives == DataType::model; };
    const auto learner = std::ranges::find_if(recipe, learns);
    if (learner != recipe.end()) training.also = further_names_with(*learner, training.also);
    recipe.erase(learner, recipe.end());
    for (const PaintedInput& painted : scans) {
        if (scans.size() > 1) require_own_volumes(painted.scan, recipe, training.also);
    }
    training.is_transferable = true;
    recipe.push_back(training_step(training));

    Object trained;
    for (const PaintedInput& painted : scans) {
        const std::string& name = painted.strokes->name;
        TrainingSet set =
            training_set(read_strokes(*painted.strokes->reader, painted.scan.sources.original->header.grid, name));
        if (trained) set.earlier_scans = trained.as<TrainedModel>()->trainer;
        set.has_later_scans = &painted != &scans.back();
        Input input = painted.scan;
        pass_on_warnings(name, painted.strokes->header, input.warnings);
        check_frame_of_reference(name, painted.strokes->header, input.sources.original->header, input.warnings);
        input.sources.objects[strokes_input] = Object::of(std::move(set));
        trained = run_scan(input, recipe).result;
    }
    return trained;
}

}  // namespace voxwright
