#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/object.hpp"
#include "core/pipeline/length.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// A file that a step needs. It is read once, when the step is parsed, and is embedded in recipes.
struct TextFile {
    std::string name;
    std::string text;

    bool operator==(const TextFile&) const = default;
};

/// Likewise a small volume, such as a kernel.
struct VolumeFile {
    std::string name;
    std::shared_ptr<const Volume> volume;

    bool operator==(const VolumeFile&) const = default;
};

/// Either end may be open.
struct Interval {
    std::optional<double> low;
    std::optional<double> high;

    bool operator==(const Interval&) const = default;
};

using Numbers = std::vector<double>;

/// What a parameter is set to. The first alternative means that it is left out. An `Object` is never written to a
/// file: `compile` puts one in the place of a name or of what is left out, and a project holds hand edits as one.
using Value = std::variant<std::monostate, double, Numbers, Length, std::vector<Length>, Interval, std::string,
                           TextFile, VolumeFile, Object>;

/// Takes a `Length`, from 0 up to `largest` voxels.
struct LengthType {
    /// With none, it may be left out.
    std::optional<double> initial = 1;
    double largest = 64;
    /// Sliders end here, though more can be typed.
    double usual = 16;
    /// The finest change, in voxels, that is worth a notch of a slider.
    double notch = 1;
    /// What it accepts, if that is not "a length" in the usual sense.
    std::string meaning;
};

/// Takes lengths joined by plus signs, as a `std::vector<Length>`.
struct LengthsType {
    std::string initial;
    double largest = 64;
};

/// Takes a `double` from `least` to `most`.
struct NumberType {
    /// With none, it may be left out.
    std::optional<double> initial = 1;
    double least = 0;
    double most = 100;
    /// Sliders end here. With none, it is a difference of voxel values, and they follow the volume's range.
    std::optional<double> usual;
};

/// Takes a whole number from `least` to `most`, as a `double`.
struct CountType {
    /// With none, it may be left out.
    std::optional<double> initial;
    double least = 0;
    double most = 1e15;
    /// Where the window starts it, if leaving it out would do nothing.
    std::optional<double> suggested;
};

/// Takes `Numbers` joined by plus signs, or is left out.
struct NumbersType {
    /// Whether they are labels, and so whole. Otherwise they are voxel values.
    bool are_labels = false;
    /// Whether they are the three coordinates of a point or a direction instead.
    bool are_coordinates = false;
};

/// Takes an `Interval`, or is left out.
struct IntervalType {
    /// Set where it counts voxels along an axis, with the end excluded. The slices then show handles for it.
    std::optional<int> axis;
};

/// How a step takes a volume that one of its parameters names.
enum class VolumeUse {
    /// As its input, or as a second input on the same grid. A step has at most one second input.
    input,
    second_input,
    /// These two get the `VolumeSource` itself, on its own grid.
    labels,
    strokes,
    /// It gets only the `Header`, of a file or of a kept result.
    grid,
    /// Any number of volumes on the input's grid, for a global step. The value is a list, as `join_names` spells it. A
    /// step has at most one such parameter.
    further_inputs,
    /// One volume on the input's grid that only says where to work, for a global step. It is the step's only further
    /// input.
    mask
};

class Invocation;

/// Takes the name of a kept result as a `std::string`, or is left out.
struct NameType {
    bool or_file = false;
    VolumeUse use = VolumeUse::second_input;
    /// For further inputs that depend on the step's model: from the names that were given, if any, to those that the
    /// step takes, in its order. Errors are clauses. May be null.
    std::vector<std::string> (*arrange)(const Invocation& invocation, std::vector<std::string> given) = nullptr;
};

/// Takes a voxel value as a `double`, or is left out.
struct LevelType {
    /// Whether the window starts it at Otsu's threshold.
    bool suggested = false;
    /// Whether it bounds a range of undecided values, which the slices tint.
    bool bounds_undecided = false;
};

/// Takes one of some words, as a `std::string`.
struct ChoiceType {
    std::vector<std::string> words;
    std::string initial;
};

/// Takes a `TextFile` or a `VolumeFile`, or is left out.
struct FileType {
    /// Such as "*.json".
    std::string pattern;
    /// What leaving it out means in the window.
    std::string otherwise;
    bool is_volume = false;
    /// Whether the window's tools make it, so that it has no control there.
    bool is_hand_made = false;
};

/// Describes itself, so that parsing, help and controls need know nothing of any step.
struct Parameter {
    std::string name;
    std::string help;
    std::variant<LengthType, LengthsType, NumberType, CountType, NumbersType, LevelType, IntervalType, ChoiceType,
                 NameType, FileType>
        type;
    /// Its label in the window, if its name would be unclear there.
    std::string title;
    /// If it is left out, it takes the recipe's input of this name, where there is one: `scan_input`, or an object.
    std::string supplied_by;
    /// Or it takes the last result of this step's type. If there is none, this step is run first, provided that its own
    /// inputs are supplied.
    Invocation (*made_by)() = nullptr;

    /// Whether it takes a list of volumes.
    [[nodiscard]] bool lists_volumes() const;
    /// The volumes that a value of it names.
    [[nodiscard]] std::vector<std::string> names_in(const Value& value) const;
    [[nodiscard]] Value initial() const;
    /// Its errors state only the cause; the caller adds the step.
    [[nodiscard]] Value parse(std::string_view text) const;
    /// Such as "length" or "choice".
    [[nodiscard]] std::string_view type_name() const;
    /// Such as "a length from 0 to 64 voxels".
    [[nodiscard]] std::string accepts() const;
};

/// The intensities as they were read, on the grid of a step's input.
inline constexpr const char* scan_input = "scan";

/// The most voxels that a `VolumeFile` may have along an axis.
inline constexpr std::int64_t largest_attached_side = 129;

/// As the command line spells it; empty if it is left out.
std::string text_of(const Value& value);

/// A list of names, joined by plus signs. One within a name follows a backslash. No names give a value that is left
/// out.
Value join_names(const std::vector<std::string>& names);
std::vector<std::string> split_names(const Value& list);

/// Joins lambdas into one visitor for a variant.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace voxwright
