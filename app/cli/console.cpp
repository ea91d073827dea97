#include "app/cli/console.hpp"

#include <iostream>

#include <unistd.h>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

void warn(const Options& options, const Warnings& warnings) {
    if (options.quiet) return;
    for (const Warning& warning : warnings) std::cerr << "Warning: " << warning.sentence() << '\n';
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

}  // namespace voxwright::cli
