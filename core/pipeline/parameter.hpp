#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/pipeline/length.hpp"

namespace voxwright {

/// A file that a step needs. It is read once, when the step is given, and travels with it.
struct TextFile {
    std::string name;
    std::string text;

    bool operator==(const TextFile&) const = default;
};

/// What a parameter is set to. The first alternative means that it is left out.
using Value = std::variant<std::monostate, double, Length, std::string, TextFile>;

/// Takes a `Length`, from 0 up to `largest` voxels.
struct LengthType {
    double initial = 1;
    double largest = 64;
    /// Sliders end here, though more can be typed.
    double usual = 16;
    /// The finest change, in voxels, that is worth a notch of a slider.
    double notch = 1;
};

/// Takes a voxel value as a `double`, or is left out.
struct LevelType {
    /// Whether the window starts it at the value that parts dark from bright.
    bool suggested = false;
};

/// Takes one of some words, as a `std::string`.
struct ChoiceType {
    std::vector<std::string> words;
    std::string initial;
};

/// Takes a `TextFile`, or is left out.
struct FileType {
    /// Such as "*.json".
    std::string pattern;
    /// What leaving it out means in the window.
    std::string otherwise;
};

/// Describes itself, so that parsing, help and controls need know nothing of any step.
struct Parameter {
    std::string name;
    std::string help;
    std::variant<LengthType, LevelType, ChoiceType, FileType> type;

    [[nodiscard]] Value initial() const;
    /// Its errors state only the cause; the caller adds the step.
    [[nodiscard]] Value parse(std::string_view text) const;
    /// "length", "level", "choice" or "file".
    [[nodiscard]] std::string_view type_name() const;
    /// Such as "a length from 0 to 64 voxels".
    [[nodiscard]] std::string accepts() const;
};

/// As the command line spells it; empty if it is left out.
std::string text_of(const Value& value);

/// Joins lambdas into one visitor for a variant.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace voxwright
