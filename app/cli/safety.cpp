#include "app/cli/safety.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "app/cli/input_files.hpp"
#include "core/error.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"

namespace voxwright::cli {

namespace {

std::atomic<bool> was_interrupted = false;
std::atomic<int> held_signal = 0;

}  // namespace

void check_outputs(const Options& options) {
    std::vector files{options.table, options.summary};
    for (const auto& [detail, file] : options.details) files.push_back(file);
    for (const std::string& table : files) {
        if (!table.empty()) check_text_name(table, TextFormat::csv);
    }
    if (!options.report.empty()) check_text_name(options.report, TextFormat::json);
    std::vector<Path> outputs;
    std::set<Path> taken;
    files.insert(files.end(), {options.output, options.probabilities, options.report, options.transform});
    for (const std::string& output : files) {
        std::error_code ignored;
        if (output.empty() || std::filesystem::is_other(output, ignored)) continue;
        if (!taken.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(output), ignored)).second)
            throw UsageError("'{}' is named for two outputs.", output);
        outputs.emplace_back(output);
    }
    guard_outputs(options, outputs);
}

void guard_outputs(const Options& options, const std::vector<Path>& outputs, const std::vector<Path>& further_inputs) {
    // New files replace nothing, so the inputs need not be listed for them.
    if (std::ranges::none_of(outputs, [](const Path& output) { return FileStamp::of(output).has_value(); })) return;
    OutputGuard guard;
    if (!options.overwrites) {
        guard.protect(input_files(options));
        guard.protect(further_inputs);
    }
    for (const Path& output : outputs) guard.check(output, "choose another name, or give --overwrite");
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

HeldInterrupts::HeldInterrupts() {
    struct sigaction action {};
    action.sa_handler = [](int signal) { held_signal = signal; };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &on_interrupt_);
    sigaction(SIGTERM, &action, &on_termination_);
}

HeldInterrupts::~HeldInterrupts() {
    sigaction(SIGINT, &on_interrupt_, nullptr);
    sigaction(SIGTERM, &on_termination_, nullptr);
    if (const int signal = held_signal.exchange(0); signal != 0) static_cast<void>(std::raise(signal));
}

}  // namespace voxwright::cli
