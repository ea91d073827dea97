#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

struct Column {
    /// As files have it, without the unit, such as "surface_area".
    std::string name;
    /// As the window shows it.
    std::string title;
    /// The power of length in its unit, which may be negative.
    int dimension = 0;
    /// In the grid's unit. NaN stands for an empty cell.
    std::vector<double> values;
};

/// The share of a sample that is not background.
struct VolumeFraction {
    double value = 0;
    /// What the sample is, such as "region".
    std::string sample = "volume";
    /// Whether it also counts particles that were dropped since.
    bool is_before_dropping = false;
    /// Whether the particles that touch the border are among those.
    bool lacks_border_particles = false;
};

/// Columns of numbers, all equally long.
struct Table {
    /// A table whose rows stand for labels has them, rising, in the column of this name.
    static constexpr const char* label_column = "label";

    std::vector<Column> columns;
    /// Whether lengths are in mm, and not in voxels.
    bool physical = false;
    /// Only a table of particles has one.
    std::optional<VolumeFraction> fraction;
    /// Set if the tables of a segmentation's layers may each have a row for the same segment. The heaviest then holds.
    std::vector<double> row_weights;
    /// Further tables that belong to it, such as a profile. Only a table of phases has any.
    std::map<std::string, std::shared_ptr<const Table>> details;

    [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
    /// Null if there is no such column.
    [[nodiscard]] const Column* find(std::string_view name) const;
    /// Throws if there is no such column.
    [[nodiscard]] const std::vector<double>& values(std::string_view name) const;
    /// 0 if the rows stand for no labels.
    [[nodiscard]] std::uint32_t label_at(std::size_t row) const;
    [[nodiscard]] std::optional<std::size_t> row_of(std::uint32_t label) const;
    /// Adds the columns of a table with the same labels. Throws if one differs from a column of its name.
    void join(const Table& other);
};

/// The unit in which a table is shown or written.
struct TableUnit {
    std::string_view name = "mm";
    /// How many of it make one unit of the grid.
    double factor = 1;

    /// `wanted` is "mm", "um", or empty for the table's own. Throws if the table's lengths are in voxels.
    static TableUnit of(bool physical, std::string_view wanted);

    /// Micrometres for a scan whose voxels are smaller than a tenth of a millimetre.
    static TableUnit suited_to(const Grid& grid);

    /// As people read it, such as "µm".
    [[nodiscard]] std::string symbol() const { return name == "um" ? "µm" : std::string(name); }
    /// The column's name, which ends in the unit if it has a dimension.
    [[nodiscard]] std::string heading(const Column& column) const;
    [[nodiscard]] double value(const Column& column, std::size_t row) const;
};

}  // namespace voxwright
