#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/io/format.hpp"

namespace voxwright::seg {

/// Consecutive voxels of a slice, by their offsets in it.
struct Run {
    std::uint32_t slice = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    auto operator<=>(const Run&) const = default;
};

struct Segment {
    LabelName name;
    std::vector<Run> runs;
};

/// Counts runs as they are stored, and throws before they would take more than about a gibibyte.
class RunBudget {
public:
    void spend(std::int64_t runs);

private:
    std::int64_t spent_ = 0;
};

/// Throws if runs cannot address the grid.
void check_slice_size(const Grid& grid);

/// Sorts runs, and joins those that touch or overlap.
void normalise(std::vector<Run>& runs);

/// Gives each segment whose label is 0 a number above all others, moves them to the end, and returns their names.
std::vector<std::string> number_unlabelled(std::vector<Segment>& segments);

/// Such as "'a', 'b' and 3 more".
std::string list_names(const std::vector<std::string>& names);

/// Puts each segment into the first layer in which its voxels and its label are free, and reads the layer that the
/// options pick. `header` gives the grid, the warnings and the source.
std::unique_ptr<Reader> read_in_layers(Header header, std::vector<Segment> segments, const OpenOptions& options,
                                       const Progress& progress);

}  // namespace voxwright::seg
