#pragma once

#include "app/engine/migration.hpp"
#include "app/engine/project/project.hpp"

namespace voxwright {

/// Brings the work of a version 1 scene to today's meaning: it migrates the steps, and gives the role of the background
/// to the class that was taken for it. `model` is the one that the scene holds, and is dropped if it no longer fits.
Migration migrate_project(Project& project, std::optional<Model>& model, const FormerVolume& volume);

}  // namespace voxwright
