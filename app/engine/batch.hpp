#pragma once

#include "app/engine/run.hpp"
#include "app/engine/table_files.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// What is done to each of many scans.
struct Batch {
    /// If its last step gives a table, that is the scan's.
    Recipe recipe;
    OpenOptions options;
    std::optional<Kind> kind;
    /// Further volumes that steps may name.
    std::map<std::string, SourceRef> volumes;
    /// Whether a result may replace a grey scan of the same name.
    bool overwrites = false;
    /// Throws if a result must not be written under a name that the batch has changed. May be empty.
    std::function<void(const Path& result)> guard;
    /// Further volumes that are parts of each scan's own file, such as "@channel=1", by name.
    std::map<std::string, std::string> own_parts;
};

/// What became of one scan.
struct ScanOutcome {
    /// The sentence of its failure, or nothing.
    std::string failure;
    Warnings warnings;
    /// The scan's own.
    std::vector<Path> files;
    /// Where its volume went.
    Path result;
    RunReport report;
    TableLines lines;
};

/// Runs a batch's recipe on one scan, and writes its volume unless `result` is empty. Several layers go into a
/// .seg.nrrd file of that name instead. Any failure, a lack of memory
/// too, costs only this scan; just cancelling is thrown.
ScanOutcome process_scan(Device& device, const Batch& batch, const TableFiles& tables, const std::string& scan,
                         const Path& result, const RunSettings& settings);

}  // namespace voxwright
