#pragma once

#include "app/engine/project/project.hpp"
#include "filters/editing/retouch.hpp"

namespace voxwright {

/// Gives a recipe the strokes, labels and layers of a project. What has not changed since the last call
/// stays the same object, so that the results which depend on it stay in the cache.
class ProjectInputs {
public:
    explicit ProjectInputs(const OpenOptions& options = {}) : files_(std::make_shared<SourceFiles>(options)) {}

    /// `original` is the scan at the project's time point, and `scan` tells where the layers of its file are.
    Inputs of(const Project& project, const SourceRef& original, const Source& scan = {});

private:
    struct Painting {
        Strokes strokes;
        std::vector<LabelName> classes;
        Index3 size{};
        /// Null unless it still holds.
        std::shared_ptr<const KeptModel> kept;
        bool is_from_other_time = false;

        bool operator==(const Painting&) const = default;
    };

    struct OpenLayer {
        Source source;
        SourceRef resting, moved;
    };

    SourceRef open(const ProjectLayer& layer, const Source& source);

    std::map<std::string, OpenLayer> layers_;
    std::shared_ptr<SourceFiles> files_;
    Painting strokes_;
    Object training_set_;
    Object edit_cache_ = new_edit_cache();
};

}  // namespace voxwright
