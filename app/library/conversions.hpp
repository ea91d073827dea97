#pragma once

#include "app/engine/training.hpp"
#include "app/library/inside.hpp"
#include "core/io/open_options.hpp"

namespace voxwright::api {

// Between the types of the public header and those of the engine.

DeviceVolume handle_of(StoredVolume stored, SourceRef as_strokes = nullptr);
DeviceDescription description_of(const DeviceInfo& device);
Table rows_of(const RunReport& report);
OpenOptions opening_of(const ReadOptions& options);
std::optional<voxwright::Kind> inner_kind(std::optional<Kind> kind);
Training training_of(const TrainingOptions& options, const NamedVolumes& also);
/// Throws unless the caller's memory has the size of the volume.
void check_size(const Header& header, std::size_t bytes);

}  // namespace voxwright::api
