#include "app/engine/training.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"

namespace voxwright {

Recipe segmenting(const Recipe& recipe, const std::string& strokes, const Training& training) {
    Recipe given = recipe;
    if (std::ranges::none_of(given, learns_from_strokes)) given.emplace_back(classify_step);
    Recipe steps;
    bool has_own_model = false;
    for (Invocation& invocation : given) {
        if (learns_from_strokes(invocation) && !is_classifier(invocation)) {
            invocation.set("labels", strokes);
            has_own_model = true;
        } else if (learns_from_strokes(invocation) && !has_own_model) {
            Invocation& train = steps.emplace_back(training_step(training));
            train.set("labels", strokes);
            train.set("from", invocation.value("from"));
        }
        steps.push_back(invocation);
    }
    return steps;
}

Object train_on_scans(std::span<const PaintedInput> scans, Recipe recipe, Training training,
                      const std::function<RunReport(const Input& scan, const Recipe& steps)>& run_scan) {
    if (scans.empty()) throw UsageError("Training needs a scan with two painted classes or more.");
    const auto learns = [](const Invocation& own) { return is_classifier(own) || own.step().gives == DataType::model; };
    recipe.erase(std::ranges::find_if(recipe, learns), recipe.end());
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
