#pragma once

#include "app/session/preview_updater.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

/// Runs the shown steps from file to file. That may take hours, so closing the window cancels it.
class LongRuns {
public:
    /// What the rows of a table of many scans stand for.
    enum class Rows { particles, phases, others };

    LongRuns(Scheduler& scheduler, Backend& backend, Notices& notices, const OpenScan& scan,
             const PreviewUpdater& updater)
        : scheduler_(scheduler), backend_(backend), notices_(notices), scan_(scan), updater_(updater) {}

    /// For a scan of which a subvolume is open. It writes a volume, or a table if the name ends in .csv.
    void run_on_whole_scan(const Path& path);
    /// Measures other scans into one table, with a table of summaries beside it if that is one of particles.
    void measure_scans(const std::vector<Path>& scans, const Path& table, const std::string& unit,
                       Rows rows = Rows::particles);
    static Path summaries_beside(const Path& table) { return beside(table, "_summary.csv"); }

    /// Whether a run is under way or waiting.
    [[nodiscard]] bool is_busy() const { return !token_.expired(); }

private:
    /// `run` runs on the worker, and says how it went.
    void add(std::string title, std::function<Notice(WorkerContext&, const Request&, const Progress&)> run);

    Scheduler& scheduler_;
    Backend& backend_;
    Notices& notices_;
    const OpenScan& scan_;
    const PreviewUpdater& updater_;
    /// The tasks of all runs share it.
    std::weak_ptr<void> token_;
};

}  // namespace voxwright
