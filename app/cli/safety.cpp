#include "app/cli/safety.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <set>

#include "core/error.hpp"

namespace voxwright::cli {

namespace {

std::atomic<bool> was_interrupted = false;

std::vector<std::string> inputs_of(const Options& options) {
    std::vector<std::string> inputs{options.input,     options.labels,        options.recipe_name,
                                    options.intensity, options.render.preset, options.render.volume};
    inputs.insert(inputs.end(), options.scans.begin(), options.scans.end());
    inputs.insert(inputs.end(), options.training_strokes.begin(), options.training_strokes.end());
    for (const Invocation& invocation : options.recipe) {
        for (const Parameter& parameter : invocation.step().parameters) {
            if (std::holds_alternative<FileType>(parameter.type) || std::holds_alternative<NameType>(parameter.type))
                inputs.push_back(text_of(invocation.value(parameter.name)));
        }
    }
    return inputs;
}

}  // namespace

void check_outputs(const Options& options) {
    const std::vector<std::string> inputs = options.overwrites ? std::vector<std::string>() : inputs_of(options);
    std::set<Path> taken;
    for (const std::string& output :
         {options.output, options.probabilities, options.report, options.table, options.summary}) {
        std::error_code ignored;
        if (output.empty() || std::filesystem::is_other(output, ignored)) continue;
        if (!taken.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(output), ignored)).second)
            throw UsageError("'{}' is named for two outputs.", output);
        if (std::ranges::any_of(inputs, [&](const std::string& input) { return would_replace(output, input); }))
            throw UsageError("'{}' is an input too; choose another name, or give --overwrite.", output);
    }
}

void defer_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) { was_interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void throw_if_interrupted() {
    if (was_interrupted) throw Error("It was interrupted, and nothing was written.");
}

}  // namespace voxwright::cli
