#pragma once

#include "core/io/own_format.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

// The parts that files of models and of edits have in common. Errors are clauses.

double number_within(const Json& stored, double least, double most, std::string_view what);
std::uint8_t label_from(const Json& stored, int lowest = 1);

/// Runs of voxels, as three numbers each: the offset, the length and the class.
Json runs_of(const Painted& painted);
Painted painted_from(const Json& runs, const Index3& size, int lowest_label);
Index3 size_from(const Json& stored);
Json json_of(const Grid& grid);
Grid grid_from(const Json& stored);

Json json_of(const std::vector<LabelName>& names);
std::vector<LabelName> names_from(const Json& stored, std::uint32_t highest_label = 255);

}  // namespace voxwright
