#pragma once

#include "core/io/files/files.hpp"
#include "filters/measure/summary.hpp"

namespace voxwright {

/// What the summary tells of a scan beside its measurements. What is left out gives empty cells.
struct ScanFacts {
    std::string scan;
    /// The file that its labels went into.
    Path result;
    /// Of the grid that was measured, in that grid's unit.
    std::optional<Vector3> voxel_size;
    /// Such as "otsu:threshold=151".
    std::vector<std::string> thresholds;
};

/// One scan's lines in each file.
struct TableLines {
    bool is_physical = false;
    /// Of the table, which only the first scan writes.
    std::string heading;
    std::string rows;
    std::string summary;
};

/// The files that the measurements of one scan or several go into: the table, and the summaries. Those that
/// name scans take the place of earlier files with the first scan, and grow with each, so an interruption loses none.
class TableFiles {
public:
    /// Either path may be empty, for no such file. `unit` is as `TableUnit::of` takes it.
    TableFiles(const Path& table, const Path& summaries, std::string unit, bool names_scans);

    /// Throws if a scan does not suit the tables' unit.
    [[nodiscard]] TableUnit unit_for(bool is_physical) const;
    void check(bool is_physical) const { static_cast<void>(unit_for(is_physical)); }
    /// Also throws if they lack a summary that is wanted, which the process that measured may not have known.
    void check(const TableLines& lines) const;
    /// For files of one scan. It writes all rows, or those that `is_shown` flags if it is not empty.
    void add(const Table& table, const ScanFacts& facts = {}, std::span<const std::uint8_t> is_shown = {});

    /// For files that name scans. One process may measure, and another write.
    [[nodiscard]] TableLines lines_of(const Table& table, const ScanFacts& facts) const;
    void append(const TableLines& lines);
    /// Takes over lines of the earlier files, before any are added. They appear with the next scan, or with `finish`.
    void carry_over(const TableLines& lines);

    /// If no scan was added, earlier files stay.
    void finish();

private:
    /// Writes the headings, unless that has been done.
    void begin(bool is_physical, const std::string& heading);

    std::string wanted_unit_;
    bool names_scans_;
    std::optional<AtomicFile> table_;
    std::optional<AtomicFile> summaries_;
    std::optional<TableUnit> unit_;
    bool is_committed_ = false;
};

}  // namespace voxwright
