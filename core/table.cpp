#include "core/table.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace voxwright {

const Column* Table::find(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found != columns.end() ? &*found : nullptr;
}

const std::vector<double>& Table::values(std::string_view name) const {
    const Column* column = find(name);
    if (column == nullptr) throw Error("The table has no column '{}'.", name);
    return column->values;
}

std::uint32_t Table::label_at(std::size_t row) const {
    const Column* labels = find(label_column);
    return labels != nullptr ? static_cast<std::uint32_t>(labels->values.at(row)) : 0;
}

std::optional<std::size_t> Table::row_of(std::uint32_t label) const {
    const Column* labels = find(label_column);
    if (labels == nullptr) return std::nullopt;
    const auto found = std::ranges::lower_bound(labels->values, static_cast<double>(label));
    if (found == labels->values.end() || *found != label) return std::nullopt;
    return found - labels->values.begin();
}

void Table::join(const Table& other) {
    if (find(label_column) == nullptr || other.find(label_column) == nullptr ||
        values(label_column) != other.values(label_column))
        throw Error("The last steps give tables that cannot be joined, since their rows are not the same labels.");
    for (const Column& column : other.columns) {
        const Column* own = find(column.name);
        const auto is_same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
        if (own == nullptr) {
            columns.push_back(column);
        } else if (!std::ranges::equal(own->values, column.values, is_same)) {
            throw Error(
                "The last steps give two different columns '{}'; give each volume a name, and measure only its "
                "intensity columns.",
                column.name);
        }
    }
}

TableUnit TableUnit::of(bool physical, std::string_view wanted) {
    if (physical) return wanted == "um" ? TableUnit{"um", 1000} : TableUnit{};
    if (!wanted.empty())
        throw Error("The volume has no spacing, so it cannot be measured in {}; add the step spacing.", wanted);
    return {"voxel"};
}

TableUnit TableUnit::suited_to(const Grid& grid) {
    return of(grid.physical, grid.physical && glm::compMin(grid.spacing) < 0.1 ? "um" : "");
}

std::string TableUnit::heading(const Column& column) const {
    std::string text = column.name;
    if (column.dimension != 0) text += fmt::format("_{}{}", column.dimension < 0 ? "per_" : "", name);
    if (std::abs(column.dimension) > 1) text += std::to_string(std::abs(column.dimension));
    return text;
}

double TableUnit::value(const Column& column, std::size_t row) const {
    double value = column.values[row];
    for (int i = 0; i < column.dimension; ++i) value *= factor;
    for (int i = 0; i > column.dimension; --i) value /= factor;
    return value;
}

}  // namespace voxwright
