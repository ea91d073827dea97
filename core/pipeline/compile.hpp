#pragma once

#include "core/pipeline/graph.hpp"

namespace voxwright {

/// A recipe as a graph of plans, in which `from`, `with`, `as` and the names of files are resolved. It holds no voxels,
/// so making it checks a recipe before any work starts.
class Graph {
public:
    /// `progress` serves the files that are opened.
    explicit Graph(Inputs inputs, Progress progress = {},
                   std::shared_ptr<NodePool> pool = std::make_shared<NodePool>());

    /// After a failure, the graph is as it was.
    void add(const Invocation& invocation);
    /// Compiles a step as if it followed the first `count` stages, without adding it.
    [[nodiscard]] Stage branch(std::size_t count, const Invocation& invocation) const;

    [[nodiscard]] const Inputs& inputs() const { return inputs_; }
    [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
    /// The volume that the first `count` stages give, or all of them.
    [[nodiscard]] const ResultNodes& result(std::size_t count) const {
        return count > 0 ? stages_.at(count - 1).result : start_;
    }
    [[nodiscard]] const ResultNodes& result() const { return result(stages_.size()); }
    /// What the last step gives.
    [[nodiscard]] DataType gives() const {
        return stages_.empty() ? DataType::volume : stages_.back().invocation.step().gives;
    }
    /// What a step would take if it came next.
    [[nodiscard]] ResultNodes input_of(const Invocation& invocation) const;
    [[nodiscard]] std::vector<NodeRef> nodes() const;

private:
    class StageCompiler;

    Inputs inputs_;
    Progress progress_;
    std::shared_ptr<NodePool> pool_;
    ResultNodes start_;
    std::vector<NodeRef> start_nodes_;
    std::vector<Stage> stages_;
};

Graph compile(const Recipe& recipe, Inputs inputs, const Progress& progress = {});

}  // namespace voxwright
