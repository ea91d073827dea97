#pragma once

#include "app/cli/commands.hpp"
#include "core/io/formats.hpp"

namespace voxwright::cli {

/// Prints to standard error, unless the user asked for quiet.
void warn(const Options& options, const std::vector<std::string>& warnings);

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
};

/// A volume named on the command line. Its header has the kind that the user gave.
struct Input {
    std::unique_ptr<Reader> reader;
    Header header;

    Input(const Options& options, const std::string& path);
};

}  // namespace voxwright::cli
