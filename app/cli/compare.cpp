#include <cmath>
#include <iostream>

#include "app/cli/computation.hpp"
#include "app/cli/named_input.hpp"
#include "app/engine/project/scene_file.hpp"
#include "core/io/nrrd/segments.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {
namespace {

Json comparison_json(const Table& table) {
    Json rows = Json::array();
    for (std::size_t row = 0; row < table.rows(); ++row) {
        Json& own = rows.emplace_back();
        for (const Column& column : table.columns) own[column.name] = json_number(column.values[row]);
    }
    return {{"labels", rows}};
}

std::string comparison_text(const Table& table, const Header& header) {
    constexpr auto line = "{:>7}  {:>6}  {:>12}  {:>12}  {:>14}  {:>14}  {}\n";
    const std::string unit = header.grid.unit();
    std::string text = fmt::format(line, "Label", "Dice", "HD95 " + unit, "Mean " + unit, "A " + unit + '3',
                                   "B " + unit + '3', "Name");
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto cell = [&](const char* name, int decimals) {
            const double value = table.values(name)[row];
            return std::isnan(value) ? "-" : fmt::format("{:.{}g}", value, decimals);
        };
        text += fmt::format(line, table.label_at(row), cell("dice", 4), cell("hausdorff_95", 4),
                            cell("mean_surface_distance", 4), cell("volume_a", 8), cell("volume_b", 8),
                            name_of_label(header, table.label_at(row)).name);
    }
    return text;
}

}  // namespace

void compare_command(const Options& options) {
    if (is_scene_file(options.compared))
        throw UsageError("'{}' is a scene, which can only be the first of the two.", options.compared);
    const Input input = open_input(options, options.input);
    Invocation compare(compare_step);
    compare.set("with", options.compared);
    Recipe recipe = input.steps;
    std::erase_if(recipe, [](const Invocation& step) {
        return step.step().gives == DataType::table || step.step().gives == DataType::surfaces;
    });
    recipe.push_back(compare);
    const CompiledRun compiled = compile_run(options, input, recipe);
    Computation computation(options);
    const auto table = computation.run(compiled, {}).result.as<Table>();
    std::cout << (options.json ? json_text(comparison_json(*table)) : comparison_text(*table, compiled.header()));
    computation.finish();
}

}  // namespace voxwright::cli
