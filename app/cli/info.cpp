#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "core/io/formats.hpp"
#include "core/io/own_format.hpp"
#include "core/statistics.hpp"

namespace voxwright::cli {

namespace {

/// Row by row; the columns are the axes.
std::vector<double> direction_of(const Grid& grid) {
    std::vector<double> direction;
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) direction.push_back(grid.axes[axis][row] + 0.0);
    }
    return direction;
}

std::string as_json(const Header& header, const Statistics& statistics) {
    const Grid& grid = header.grid;
    return json_text({{"size", grid.size},
                      {"type", name_of(header.type)},
                      {"kind", name_of(header.kind)},
                      {"spacing", grid.spacing},
                      {"unit", grid.unit()},
                      {"oriented", grid.oriented},
                      {"origin_lps", grid.origin},
                      {"direction_lps", direction_of(grid)},
                      {"min", json_number(statistics.min)},
                      {"max", json_number(statistics.max)},
                      {"sum", json_number(static_cast<double>(statistics.sum))},
                      {"warnings", sentences_of(header.warnings)}});
}

std::string as_text(const Header& header, const Statistics& statistics) {
    const Grid& grid = header.grid;
    std::string text = fmt::format("Size       {}\n", describe(grid.size));
    text += fmt::format("Type       {}, {}\n", name_of(header.type), name_of(header.kind));
    text += fmt::format("Spacing    {:.7g} {}\n", fmt::join(as_array(grid.spacing), " × "), grid.unit());
    text += fmt::format("Origin     {:.7g}\n", fmt::join(as_array(grid.origin), ", "));
    text += fmt::format("Direction  {:.4g} ({})\n", fmt::join(direction_of(grid), ", "),
                        grid.oriented ? "LPS" : "the file states no patient orientation");
    if (statistics.min > statistics.max) return text + "Values     all NaN\n";
    return text + fmt::format("Values     {:.10g} to {:.10g}, sum {:.15g}\n", statistics.min, statistics.max,
                              static_cast<double>(statistics.sum));
}

}  // namespace

void info_command(const Options& options) {
    const auto reader = open_volume(options.input, ProgressLine(options, "Opening").progress(), options.open);
    Header header = reader->header();
    header.kind = kind_named(options.kind).value_or(header.kind);
    Statistics statistics;
    for_each_slab(header, ProgressLine(options, "Reading").progress(),
                  [&](std::int64_t first, std::span<std::byte> slices) {
                      reader->read(first, slices);
                      statistics.add(header.type, slices);
                  });
    warn(options, header.warnings);
    std::cout << (options.json ? as_json(header, statistics) : as_text(header, statistics));
}

}  // namespace voxwright::cli
