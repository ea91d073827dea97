#include "core/pipeline/graph.hpp"

namespace voxwright {

std::vector<NodeRef> Node::operands() const {
    std::vector<NodeRef> all{input, other, sample, object, inspection};
    for (const FurtherNodes& own : further) all.insert(all.end(), {own.volume, own.sample});
    std::erase(all, nullptr);
    return all;
}

NodeRef NodePool::find(const Node::Key& key) {
    std::erase_if(nodes_, [](const std::weak_ptr<const Node>& node) { return node.expired(); });
    for (const std::weak_ptr<const Node>& known : nodes_) {
        if (NodeRef node = known.lock(); node && node->key == key) return node;
    }
    return nullptr;
}

NodeRef NodePool::add(Node node) {
    // Odd numbers are for the nodes that ask to follow another at once.
    node.order = node.order != 0 ? node.order | 1U : 2 * ++count_;
    NodeRef added = std::make_shared<const Node>(std::move(node));
    nodes_.push_back(added);
    return added;
}

}  // namespace voxwright
