#include "app/cli/console.hpp"

#include <iostream>

#include <unistd.h>

#include "classify/steps.hpp"
#include "core/stopwatch.hpp"

namespace voxwright::cli {

void warn(const Options& options, const std::vector<std::string>& warnings) {
    if (options.quiet) return;
    for (const std::string& warning : warnings) std::cerr << "Warning: " << warning << '\n';
}

void naming_file(const std::string& path, const std::function<void()>& work) {
    try {
        work();
    } catch (const UsageError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        throw Error("{}", sentence_for(failure, path));
    }
}

ProgressLine::ProgressLine(const Options& options, std::string activity)
    : activity_(std::move(activity)), shown_(!options.quiet && isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
    if (shown_) std::cerr << "\r\033[K";
}

Progress ProgressLine::progress() const {
    if (!shown_) return {};
    return {[this](double fraction) {
        std::cerr << fmt::format("\r{} {:3.0f}%{}\033[K", activity_, 100 * fraction,
                                 time_left(fraction, stopwatch_.milliseconds()));
    }};
}

Input::Input(const Options& options, const std::string& source, const OpenOptions& opening) : path(source) {
    const Stopwatch stopwatch;
    reader = open_volume(source, ProgressLine(options, "Opening").progress(), opening);
    opening_milliseconds = stopwatch.milliseconds();
    header = reader->header();
}

Input Input::settled(const Options& options, const Recipe& recipe, ResultUse use) const {
    Input input = *this;
    naming_file(path, [&] {
        input.reader = settle_kind(reader, kind_named(options.kind), with_stand_in_models(recipe), use,
                                   ProgressLine(options, "Inspecting").progress());
    });
    input.header = input.reader->header();
    return input;
}

}  // namespace voxwright::cli
