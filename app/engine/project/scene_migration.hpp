#pragma once

#include "app/engine/migration.hpp"
#include "app/engine/project/project.hpp"

namespace voxwright {

/// Brings the work of a version 1 scene to today's meaning: it migrates the steps, and gives the role of the background
/// to the class that was taken for it. `model` is the one that the scene holds, and is dropped if it no longer fits.
Migration migrate_project(Project& project, std::optional<Model>& model, const FormerVolume& volume);

/// Version 1 keeps one set of touch-ups beside the steps. They go into each step that takes them, or else into a new
/// one that is switched off.
void take_touch_ups(Project& project, const Painted& touch_ups, const Index3& size);

}  // namespace voxwright
