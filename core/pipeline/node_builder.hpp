#pragma once

#include "core/pipeline/graph.hpp"

namespace voxwright {

/// Makes the nodes that serve steps, or finds them in the pool, and lists all that it hands out.
class NodeBuilder {
public:
    explicit NodeBuilder(NodePool& pool) : pool_(pool) {}

    /// Null if there is none yet.
    [[nodiscard]] NodeRef find(const Node::Key& key) const { return pool_.find(key); }
    /// For a node whose plan is made already.
    NodeRef add(Node node);

    /// The original with its companions.
    ResultNodes start(const SourceRef& original) { return start(original, original->header); }
    /// Another volume on the grid of `beside`, with its scan. The sample is the volume's own.
    ResultNodes bring(const Step& step, const SourceRef& source, const Header& original, const ResultNodes& beside,
                      VolumeUse use);
    /// The same volume after further steps that change the grid.
    ResultNodes follow(ResultNodes result, std::span<const Invocation> grid_steps);
    /// What a step's own node gives, confined to the sample and with the companions of its input.
    ResultNodes result_of(const NodeRef& step, const Invocation& invocation, ResultNodes input);

    /// A result as a further input, which has no data beyond its coverage and its sample.
    FurtherNodes as_further(const ResultNodes& result);

    NodeRef filled(const NodeRef& volume);
    /// The sample of a result, without the voxels at which `mask` is 0.
    NodeRef narrowed(const ResultNodes& result, const NodeRef& mask, std::int32_t cleared);
    /// A plan that gives no volume, of a result as it was before it was blended. If that is gone, it is of the result
    /// itself, provided that the header tells where padding was blended in; else it is null.
    NodeRef inspection(const ResultNodes& result, Plan (*planner)(const Header&));

    std::vector<NodeRef> nodes;

private:
    /// The voxels of a source, in the place of those of `like`.
    NodeRef read(const SourceRef& source, const Header& like);
    NodeRef regridded(const Step& step, const SourceRef& source, const NodeRef& like, bool lies_on_original,
                      VolumeUse use);
    NodeRef coverage_of(const Step& step, const SourceRef& source, const NodeRef& like, bool lies_on_original);
    NodeRef confined(const NodeRef& volume, const NodeRef& sample, Confinement confinement);
    ResultNodes start(const NodeRef& volume);
    /// Reads a source, and the companions that it brings, in the place of `like`.
    ResultNodes start(const SourceRef& source, const Header& like);
    NodeRef derive(Node::Key key, Node::Planner planner);
    NodeRef flags_of(const NodeRef& volume, bool leaves_out_padding);
    /// The flags of a result's sample, cleared outside its region.
    NodeRef flags_with_region(const ResultNodes& result);
    /// Applies a step to a companion. Null stays null.
    NodeRef repeat(const Invocation& invocation, const NodeRef& volume);
    void follow_companions(ResultNodes& result, const Invocation& grid_step);
    /// `result` is still the step's input.
    void trace_unblended(ResultNodes& result, const Node& step, const Invocation& invocation);
    void set_volume(ResultNodes& result, const NodeRef& volume);

    NodePool& pool_;
};

}  // namespace voxwright
