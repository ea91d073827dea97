#include "app/cli/console.hpp"

#include <unistd.h>

#include <iostream>

namespace voxwright::cli {

void warn(const Options& options, const std::vector<std::string>& warnings) {
    if (options.quiet) return;
    for (const std::string& warning : warnings) std::cerr << "Warning: " << warning << '\n';
}

ProgressLine::ProgressLine(const Options& options, std::string activity)
    : activity_(std::move(activity)), shown_(!options.quiet && isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
    if (shown_) std::cerr << "\r\033[K";
}

Progress ProgressLine::progress() const {
    if (!shown_) return {};
    return {[this](double fraction) { std::cerr << fmt::format("\r{} {:3.0f}%", activity_, 100 * fraction); }};
}

Input::Input(const Options& options, const std::string& path)
    : reader(open_volume(path, ProgressLine(options, "Opening").progress())), header(reader->header()) {
    header.kind = kind_named(options.kind).value_or(header.kind);
}

}  // namespace voxwright::cli
