#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/sample.hpp"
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

Statistics statistics_of_values(Reader& reader, const Progress& progress) {
    Statistics statistics;
    for_each_slab(reader.header(), progress, [&](std::int64_t first, std::span<std::byte> slices) {
        reader.read(first, slices);
        statistics.add(reader.header().type, slices);
    });
    return statistics;
}

/// From the counts, which spares a pass over the file.
Statistics statistics_of_first_layer(const LayeredReader& layered) {
    Statistics statistics;
    const auto add = [&](double label, std::int64_t voxels) {
        if (voxels == 0) return;
        statistics.min = std::min(statistics.min, label);
        statistics.max = std::max(statistics.max, label);
        statistics.sum += static_cast<long double>(label) * static_cast<long double>(voxels);
    };
    std::int64_t background = voxel_count(layered.header().grid.size);
    for (const auto& [label, segment] : layered.segments()) {
        if (segment.layer != 0) continue;
        add(label, segment.voxels);
        background -= segment.voxels;
    }
    add(0, background);
    return statistics;
}

Json segments_as_json(const LayeredReader& layered) {
    Json all = Json::array();
    for (const auto& [label, segment] : layered.segments()) {
        const LabelName name = name_of_label(layered.header(), label);
        all.push_back({{"label", label},
                       {"name", name.name},
                       {"id", name.id},
                       {"layer", segment.layer},
                       {"label_in_layer", segment.stored_label},
                       {"voxels", segment.voxels}});
    }
    return all;
}

std::string segments_as_text(const LayeredReader& layered) {
    std::string text = fmt::format("Layers     {}\n", layered.layers().size());
    for (const auto& [label, segment] : layered.segments()) {
        std::string name = name_of_label(layered.header(), label).name;
        std::ranges::replace_if(
            name, [](unsigned char letter) { return letter < ' '; }, ' ');
        text += fmt::format("Label {:<4} {} (layer {}, {} voxels)\n", label, name, segment.layer, segment.voxels);
    }
    return text;
}

Json as_json(const Header& header, const Statistics& statistics) {
    const Grid& grid = header.grid;
    return {{"size", grid.size},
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
            {"warnings", sentences_of(header.warnings)}};
}

std::string as_text(const Header& header, const Statistics& statistics) {
    const Grid& grid = header.grid;
    std::string text = fmt::format("Size       {}\n", describe(grid.size));
    text += fmt::format("Type       {}, {}\n", name_of(header.type), name_of(header.kind));
    text += fmt::format("Spacing    {:.7g} {}\n", fmt::join(as_array(grid.spacing), " × "), grid.unit());
    text += fmt::format("Origin     {:.7g}\n", fmt::join(as_array(grid.origin), ", "));
    text += fmt::format("Direction  {:.4g} ({})\n", fmt::join(direction_of(grid), ", "),
                        grid.oriented ? "LPS" : "the file states no patient orientation");
    if (header.sample != SampleLimits()) text += fmt::format("Sample     the {}\n", describe_sample(header));
    if (statistics.min > statistics.max) return text + "Values     all NaN\n";
    return text + fmt::format("Values     {:.10g} to {:.10g}, sum {:.15g}\n", statistics.min, statistics.max,
                              static_cast<double>(statistics.sum));
}

}  // namespace

void info_command(const Options& options) {
    std::shared_ptr<Reader> reader =
        open_all_layers(options.input, ProgressLine(options, "Opening").progress(), options.open);
    const auto layered = std::dynamic_pointer_cast<LayeredReader>(reader);
    if (layered) reader = layered->layers().front();
    Header header = reader->header();
    if (layered)
        header.warnings.emplace_back("The values are those of layer 0, and the list of segments covers all layers.");
    header.kind = kind_named(options.kind).value_or(header.kind);
    const Statistics statistics = layered ? statistics_of_first_layer(*layered)
                                          : statistics_of_values(*reader, ProgressLine(options, "Reading").progress());
    warn(options, header.warnings);
    if (options.json) {
        Json facts = as_json(header, statistics);
        if (layered) facts.update({{"layers", layered->layers().size()}, {"segments", segments_as_json(*layered)}});
        std::cout << json_text(facts);
    } else {
        std::cout << as_text(header, statistics) << (layered ? segments_as_text(*layered) : "");
    }
}

}  // namespace voxwright::cli
