#pragma once

#include "app/engine/project/project.hpp"

namespace voxwright {

/// Gives a recipe the strokes, touch-ups and labels of a project. What has not changed since the last call stays the
/// same object, so that the results which depend on it stay in the cache.
class ProjectInputs {
public:
    explicit ProjectInputs(const OpenOptions& options = {}) : files_(std::make_shared<SourceFiles>(options)) {}

    Inputs of(const Project& project, const SourceRef& original);

private:
    struct Painting {
        Strokes strokes;
        std::vector<LabelName> classes;
        Index3 size{};
        /// Null unless it still holds.
        std::shared_ptr<const KeptModel> kept;

        bool operator==(const Painting&) const = default;
    };

    std::shared_ptr<SourceFiles> files_;
    Painting strokes_, touch_ups_;
    Object training_set_, edits_;
};

}  // namespace voxwright
