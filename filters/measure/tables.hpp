#pragma once

#include "core/io/files.hpp"
#include "filters/measure/summary.hpp"

namespace voxwright {

/// The files that the measurements of one scan or several go into: one of particles, and one of summaries.
class Tables {
public:
    /// Either path may be empty, for no such file. `unit` is as `TableUnit::of` takes it.
    Tables(const Path& particles, const Path& summaries, std::string unit, bool names_scans);

    [[nodiscard]] bool names_scans() const { return names_scans_; }
    /// Throws if a scan does not suit the tables' unit.
    [[nodiscard]] TableUnit unit_for(bool is_physical) const;
    void check(bool is_physical) const { static_cast<void>(unit_for(is_physical)); }
    Summary add(const std::string& scan, const ParticleTable& table);
    /// If no scan was added, earlier files stay.
    void finish();

private:
    void begin(const TableUnit& unit);

    std::string wanted_unit_;
    bool names_scans_;
    std::optional<AtomicFile> particles_;
    std::optional<AtomicFile> summaries_;
    std::optional<TableUnit> unit_;
};

}  // namespace voxwright
