#include "app/session/segment_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/csv.hpp"
#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

std::vector<LabelName> listed_segments(const SegmentTables& tables, const Header& labels) {
    std::set<std::uint32_t> present;
    for (const Table* table : {tables.measured.get(), tables.compared.get()}) {
        for (std::size_t row = 0; table != nullptr && row < table->rows(); ++row) present.insert(table->label_at(row));
    }
    std::vector<LabelName> segments;
    for (const LabelName& name : labels.names) {
        if (present.erase(name.label) > 0) segments.push_back(name);
    }
    for (const std::uint32_t label : present) segments.push_back(name_of_label(labels, label));
    return segments;
}

}  // namespace

SegmentRows segment_rows(const SegmentTables& tables, const Header& labels, bool suits_unit) {
    SegmentRows rows{listed_segments(tables, labels)};

    const bool physical = tables.measured->physical;
    const bool is_small = suits_unit && TableUnit::suited_to(labels.grid).name == "um";
    std::array<std::string, 4> units{"", physical ? "mm" : "voxel", "", physical ? "ml" : "voxel3"};
    std::array<double, 4> divisors{1, 1, 1, physical ? 1000.0 : 1.0};
    if (is_small) {
        units = {"", "µm", "", "µm³"};
        divisors = {1, 1e-3, 1e-6, 1e-9};
    }
    const auto add = [&](const Table& table, const std::string& name, const std::string& title) {
        const Column& source = *table.find(name);
        const std::string& unit = units.at(source.dimension);
        Column column{unit.empty() ? name : name + '_' + unit,
                      unit.empty() ? title : fmt::format("{} ({})", title, physical ? unit : "voxels")};
        for (const LabelName& segment : rows.segments) {
            const std::size_t row = table.row_of(segment.label).value_or(SIZE_MAX);
            column.values.push_back(row == SIZE_MAX ? NAN : source.values[row] / divisors.at(source.dimension));
        }
        rows.columns.push_back(std::move(column));
    };
    add(*tables.measured, "volume", "Volume");
    const std::string of_values = tables.value_unit.empty() ? "" : fmt::format(" ({})", tables.value_unit);
    for (const auto& [name, title] :
         {std::pair("mean", "Mean"), {"sd", "SD"}, {"median", "Median"}, {"min", "Min"}, {"max", "Max"}})
        add(*tables.measured, name, title + of_values);
    add(*tables.measured, "feret_max", "Max diameter");
    if (!tables.compared) return rows;
    for (const auto& [name, title] :
         {std::pair("dice", "Dice"), {"hausdorff_95", "HD95"}, {"mean_surface_distance", "MSD"}})
        add(*tables.compared, name, title);
    return rows;
}

std::string segments_csv(const SegmentRows& rows) {
    std::string text = "label,class";
    for (const Column& column : rows.columns) text += ',' + column.name;
    for (std::size_t row = 0; row < rows.segments.size(); ++row) {
        text += fmt::format("\n{},{}", rows.segments[row].label, csv_text(rows.segments[row].name));
        for (const Column& column : rows.columns) text += ',' + csv_number(column.values[row]);
    }
    return text + '\n';
}

}  // namespace voxwright
