#pragma once

#include "app/cli/commands.hpp"
#include "core/stopwatch.hpp"
#include "core/warning.hpp"

namespace voxwright::cli {

/// Prints to standard error, unless the user asked for quiet.
void warn(const Options& options, const Warnings& warnings);

/// Runs `work`, and has any failure name the file.
void naming_file(const std::string& path, const std::function<void()>& work);

/// A line of progress on standard error, where that is a terminal. It is wiped when this goes.
class ProgressLine {
public:
    ProgressLine(const Options& options, std::string activity);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    [[nodiscard]] Progress progress() const;

private:
    std::string activity_;
    bool shown_;
    Stopwatch stopwatch_;
};

}  // namespace voxwright::cli
