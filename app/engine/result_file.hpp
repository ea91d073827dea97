#pragma once

#include "app/engine/run.hpp"
#include "app/engine/table_files.hpp"

namespace voxwright {

/// Where a result goes, whatever its type.
struct ResultFile {
    Path path;
    /// For a table: its unit, as `TableUnit::of` takes it, and a file for its summary. Both may be empty.
    std::string unit;
    Path summary;
    /// For a volume: as in `VolumeOutput`.
    Path probabilities;
    /// Throws if one of the files must not be written. Those of surfaces are known only once the labels are. May be
    /// empty.
    std::function<void(const std::vector<Path>& files)> guard;
    /// For a table: the files of some of its details, by their names.
    std::map<std::string, Path> details;
};

/// Such as ".csv".
const char* usual_ending(DataType type);
/// Throws a `UsageError` unless a result of this type can be written under this name.
void check_result_name(DataType type, const Path& path);

/// Writes a table, surfaces or a model. `facts` serve a table's summary.
void write_object(const Object& object, const ResultFile& file, const ScanFacts& facts = {});

/// Runs a recipe and writes what its last step gives. A file that cannot be written fails before any work.
RunReport run_to_file(Device& device, const CompiledRun& compiled, const ResultFile& file, RunSettings settings = {});

}  // namespace voxwright
