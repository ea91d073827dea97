#pragma once

#include <string>
#include <vector>

namespace voxwright {

/// Something that was decided for the user, or that may make a result wrong.
struct Warning {
    enum class Kind {
        general,
        /// Says which series, channel or time point was taken, and names the flag that picks another.
        choice
    };

    /// A sentence, or a clause if it comes from a step.
    std::string text;
    Kind kind = Kind::general;
    /// The file that it is about, if that is not the main input.
    std::string file;
    std::string step;

    // NOLINTBEGIN(*-explicit-*): most warnings are only text.
    Warning(std::string words, Kind of_kind = Kind::general) : text(std::move(words)), kind(of_kind) {}
    Warning(const char* words) : text(words) {}
    operator std::string() const { return sentence(); }
    // NOLINTEND(*-explicit-*)

    /// What the user reads, with the file or the step.
    [[nodiscard]] std::string sentence() const;
    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

std::vector<std::string> sentences_of(const Warnings& warnings);
/// All sentences in one paragraph.
std::string paragraph_of(const Warnings& warnings);

}  // namespace voxwright
