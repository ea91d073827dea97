#pragma once

#include "core/io/files/files.hpp"
#include "core/pipeline/step.hpp"
#include "filters/measure/summary.hpp"

namespace voxwright {

/// What the summary tells of a scan beside its measurements. What is left out gives empty cells.
struct ScanFacts {
    /// The file that its labels went into.
    Path result;
    /// Of the grid that was measured, in that grid's unit.
    std::optional<Vector3> voxel_size;
    /// Such as "otsu:threshold=151", from `chosen_values`.
    std::vector<std::string> thresholds;
};

/// What a step chose for its own parameters, each spelt as on the command line.
std::vector<std::string> chosen_values(const Step& step, const Findings& findings);

/// One scan's lines in each file.
struct TableLines {
    bool is_physical = false;
    std::string particles;
    std::string summary;
};

/// The files that the measurements of one scan or several go into: one of particles, and one of summaries. Those that
/// name scans take the place of earlier files with the first scan, and grow with each, so an interruption loses none.
class Tables {
public:
    /// Either path may be empty, for no such file. `unit` is as `TableUnit::of` takes it.
    Tables(const Path& particles, const Path& summaries, std::string unit, bool names_scans);

    [[nodiscard]] bool names_scans() const { return names_scans_; }
    /// Throws if a scan does not suit the tables' unit.
    [[nodiscard]] TableUnit unit_for(bool is_physical) const;
    void check(bool is_physical) const { static_cast<void>(unit_for(is_physical)); }
    Summary add(const std::string& scan, const ParticleTable& table, const ScanFacts& facts = {});

    /// The two halves of `add` for tables that name scans, where one process measures and another writes.
    [[nodiscard]] TableLines lines_of(const std::string& scan, const ParticleTable& table,
                                      const ScanFacts& facts) const;
    void append(const TableLines& lines);
    /// Takes over lines of the earlier files, before any are added. They appear with the next scan, or with `finish`.
    void carry_over(const TableLines& lines);

    /// If no scan was added, earlier files stay.
    void finish();

private:
    /// Writes the headings, unless that has been done.
    void begin(bool is_physical);

    std::string wanted_unit_;
    bool names_scans_;
    std::optional<AtomicFile> particles_;
    std::optional<AtomicFile> summaries_;
    std::optional<TableUnit> unit_;
    bool is_committed_ = false;
};

}  // namespace voxwright
