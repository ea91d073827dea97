#include "tests/support/projects.hpp"

#include "app/engine/catalogue.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {

Volume shown_result(const Project& project, const std::shared_ptr<const DeviceVolume>& original) {
    Evaluator evaluator(device());
    return shown_result(evaluator, {original, project});
}

Volume shown_result(Evaluator& evaluator, const OpenProject& open) {
    const Evaluation evaluation = evaluator.evaluate(open, {});
    evaluation.check();
    return download(evaluator.device(),
                    evaluator.volume_of(evaluation, evaluation.graph.result(evaluation.count), {}).volume);
}

Project project_of(const std::vector<std::string>& steps) {
    Project project{.shown = steps.size()};
    for (const Invocation& step : parse_steps(all_steps(), steps))
        project.stack.push_back({static_cast<StepId>(project.stack.size()) + 1, step});
    return project;
}

}  // namespace voxwright::test
