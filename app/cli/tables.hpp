#pragma once

#include "app/cli/commands.hpp"
#include "core/io/files.hpp"
#include "core/io/own_format.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright::cli {

/// Where the measurements of one scan or several go: the table, the file of summaries, and standard output.
class Tables {
public:
    /// `path` may be empty, for no table.
    Tables(const Options& options, const std::string& path, bool names_scans);

    /// Throws if a scan does not suit the unit.
    void check(bool is_physical) const { static_cast<void>(unit_for(is_physical)); }
    /// Returns the summary, for the report.
    Json add(const std::string& scan, const ParticleTable& table);
    void finish();

private:
    [[nodiscard]] TableUnit unit_for(bool physical) const;
    void begin(const TableUnit& unit);

    const Options& options_;
    bool names_scans_;
    std::optional<AtomicFile> table_;
    std::optional<AtomicFile> summaries_;
    std::optional<TableUnit> unit_;
};

}  // namespace voxwright::cli
