#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Gives a `Table` with a row for each phase. docs/structure.md defines its columns.
extern const Step morphometry_step;

/// The parameters that add columns. Each is true or false.
inline constexpr std::array optional_measures{"topology", "thickness", "anisotropy", "tortuosity", "skeleton"};

/// The `Table::details`. A profile has a row for each slice, and the distribution one for each class of thickness. Both
/// have their places in the second column, and then a column for each phase.
inline constexpr const char* profile_detail = "profile";
inline constexpr const char* distribution_detail = "distribution";
inline constexpr const char* branches_detail = "branches";

/// Many files of a segmentation do not say that they are one.
inline bool holds_phases(const Header& header) {
    return header.type != VoxelType::float32 &&
           (header.kind != Kind::intensity || header.appearance == Appearance::two_values ||
            header.appearance == Appearance::labels);
}

inline bool maps_phase(const Step& step) {
    return step.input_use == InputUse::phases && step.gives == DataType::volume;
}

inline bool measures_phases(const Step& step) {
    return step.input_use == InputUse::phases && step.gives == DataType::table;
}

}  // namespace voxwright
