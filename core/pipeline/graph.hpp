#pragma once

#include <array>

#include "core/pipeline/source.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

struct Node;
using NodeRef = std::shared_ptr<const Node>;

/// One of a step's further inputs. It is 0 outside its sample, which is null if it has data everywhere.
struct FurtherNodes {
    NodeRef volume, sample;

    bool operator==(const FurtherNodes&) const = default;
};

/// What a plan depends on besides its main input. Each may be null.
struct PlanInputs {
    const Header* other = nullptr;
    /// What another step has made for a parameter, such as a model.
    Object object;
    /// What the step has asked to know of its input before filters blended it.
    Object unblended;
};

/// One operation of a compiled recipe: reading a source, a step, or work that serves a step, such as filling what lies
/// outside a region. It is immutable.
struct Node {
    /// All that decides its result.
    struct Key {
        std::array<NodeRef, 6> operands;
        std::vector<FurtherNodes> further;
        SourceRef source;
        std::string operation;
        std::optional<Invocation> invocation;
        /// Only for a node that reads its source, or that takes a region from elsewhere.
        std::optional<Header> header;

        bool operator==(const Key&) const = default;
    };
    using Planner = std::function<Plan(const Header& input, const PlanInputs&)>;

    Key key;
    /// Each may be null. A node without an input reads the key's source, under its own header. `object` and
    /// `inspection` give no volume.
    NodeRef input, other, sample, object, inspection;
    std::vector<FurtherNodes> further;
    /// The node is planned again only if an operand turns out otherwise than planned, as a trained model does.
    Planner planner;
    Plan plan;
    bool is_step = false;
    bool gives_volume = true;
    /// Nodes run in this order, which is that of the recipe.
    std::uint64_t order = 0;

    [[nodiscard]] const Header& header() const { return plan.output; }
    /// Those that are not null.
    [[nodiscard]] std::vector<NodeRef> operands() const;
};

/// Knows the nodes that are still in use, so that there is just one for each key. Graphs that share a pool therefore
/// share all that they have in common, and a node's address serves as the key of a cache.
class NodePool {
public:
    /// Null if there is none.
    NodeRef find(const Node::Key& key);
    /// It runs after all others, or if its `order` is set, right after the node that has that one.
    NodeRef add(Node node);

private:
    std::vector<std::weak_ptr<const Node>> nodes_;
    std::uint64_t count_ = 0;
};

/// A volume of a recipe, and its companions. They are computed only if something needs them.
struct ResultNodes {
    /// It has its true values outside its region too.
    NodeRef volume;
    /// As it is shown, written or measured: filled outside its region.
    NodeRef shown;
    /// The flags of its sample; null if all of its region is the sample.
    NodeRef sample;
    /// Flags that are set where the file that it comes from has voxels, and else cleared; null if that is everywhere.
    NodeRef coverage;
    /// The last intensities up to it, over which labels are drawn; may be null.
    NodeRef reference_image;
    /// The original on its grid; null unless that is intensities.
    NodeRef scan;
    /// The same quantity before filters blended its voxels, on any grid; null unless they have.
    NodeRef unblended;
    NodeRef unblended_sample;
    /// The steps that led from the original's grid to its own.
    Recipe grid_steps;
    /// Whether a step on the way turned intensities into a mask or labels by their values, or took another file.
    bool is_segmented = false;
    /// The source that its voxels come from: the original, or the file that a step took in its place.
    SourceRef origin;
};

/// One step of a recipe, compiled.
struct Stage {
    Invocation invocation;
    ResultNodes input, result;
    NodeRef step;
    /// The step that gives it an object such as a model, if that is no stage of its own; may be null.
    NodeRef maker;
    /// All that it needs beyond the earlier stages.
    std::vector<NodeRef> nodes;
    /// Of the step's further inputs, in their order.
    std::vector<std::string> further_names;
};

}  // namespace voxwright
