#include "filters/labels/label_holes.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "filters/segmentation/component_graph.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

/// Finds holes in the region adjacency graph, whose nodes are the face-connected components of each value, including 0.
/// A hole of a label is a component with no path to the border once that label's components are removed.
class HoleFinder {
public:
    /// `contacts` are those of the components that do not touch the border.
    HoleFinder(std::vector<std::uint32_t> labels, const std::vector<std::uint8_t>& is_inner,
               const std::vector<PairTable::Entry>& contacts)
        : labels_(std::move(labels)), neighbours_(labels_.size()), depths_(labels_.size()), visits_(labels_.size()) {
        for (const PairTable::Entry& contact : contacts) {
            neighbours_[contact.first].push_back(contact.second);
            if (is_inner[contact.second] == 0) neighbours_[contact.second].push_back(contact.first);
        }
        std::vector<std::uint32_t> reached;
        for (std::uint32_t component = 1; component < labels_.size(); ++component) {
            depths_[component] = is_inner[component] != 0 ? UINT32_MAX : 0;
            if (is_inner[component] == 0) reached.push_back(component);
        }
        for (std::size_t i = 0; i < reached.size(); ++i) {
            for (const std::uint32_t next : neighbours_[reached[i]]) {
                if (depths_[next] != UINT32_MAX) continue;
                depths_[next] = depths_[reached[i]] + 1;
                reached.push_back(next);
            }
        }
    }

    /// The label of each component, with the holes filled.
    std::vector<std::uint32_t> filled() {
        std::map<std::uint32_t, std::vector<std::uint32_t>> by_label;
        for (std::uint32_t component = 1; component < labels_.size(); ++component) {
            if (labels_[component] != 0) by_label[labels_[component]].push_back(component);
        }
        std::vector<std::uint32_t> result = labels_;
        std::vector<std::size_t> smallest_hole(labels_.size(), SIZE_MAX);
        for (const auto& [label, components] : by_label) {
            for (const std::vector<std::uint32_t>& hole : holes_of(label, components)) {
                for (const std::uint32_t component : hole) {
                    if (labels_[component] != 0 || hole.size() >= smallest_hole[component]) continue;
                    smallest_hole[component] = hole.size();
                    result[component] = label;
                }
            }
        }
        return result;
    }

private:
    std::vector<std::vector<std::uint32_t>> holes_of(std::uint32_t label, const std::vector<std::uint32_t>& own) {
        // At this depth or less, the shortest path to the border cannot pass through the label.
        const std::uint32_t free_depth = depths_[std::ranges::min(own, {}, [&](auto one) { return depths_[one]; })];
        const std::uint64_t first_flood = floods_ + 1;
        std::vector<std::vector<std::uint32_t>> holes;
        for (const std::uint32_t component : own) {
            for (const std::uint32_t start : neighbours_[component]) {
                if (visits_[start] >= first_flood) continue;
                std::vector<std::uint32_t> hole = flood(start, label, free_depth, first_flood);
                if (!hole.empty()) holes.push_back(std::move(hole));
            }
        }
        return holes;
    }

    /// Flood fill towards the border. Returns nothing if it escapes. Meeting an earlier flood of this label also counts
    /// as escaping, since floods that did not escape have left nothing to meet.
    std::vector<std::uint32_t> flood(std::uint32_t start, std::uint32_t label, std::uint32_t free_depth,
                                     std::uint64_t first_flood) {
        using Waiting = std::pair<std::uint32_t, std::uint32_t>;
        std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting;
        std::vector<std::uint32_t> hole;
        visits_[start] = ++floods_;
        for (waiting.emplace(depths_[start], start); !waiting.empty();) {
            const auto [depth, component] = waiting.top();
            waiting.pop();
            if (depth <= free_depth) return {};
            hole.push_back(component);
            for (const std::uint32_t next : neighbours_[component]) {
                if (labels_[next] == label || visits_[next] == floods_) continue;
                if (visits_[next] >= first_flood) return {};
                visits_[next] = floods_;
                waiting.emplace(depths_[next], next);
            }
        }
        return hole;
    }

    std::vector<std::uint32_t> labels_;
    std::vector<std::vector<std::uint32_t>> neighbours_;
    /// For each component, the number of components between it and the border.
    std::vector<std::uint32_t> depths_;
    /// For each component, the last flood that visited it.
    std::vector<std::uint64_t> visits_;
    std::uint64_t floods_ = 0;
};

void fill_label_holes(Sweep& sweep) {
    const Slabs components = sweep.output.make(VoxelType::uint32);
    const std::int64_t count = label_components(sweep.input, 6, components, true);
    const LabelIndex label_index(components, true, count);
    std::vector<std::uint8_t> is_inner{0};
    for (const LabelIndex::Member& member : label_index.members()) is_inner.push_back(member.touches_border ? 0 : 1);
    HoleFinder finder(classes_of(components, count, sweep.input), is_inner,
                      contacts_of(components, sweep.input.header.type, is_inner));
    look_up_labels(components, finder.filled(), sweep.output);
}

}  // namespace

Plan plan_label_holes(const Header& input) {
    check_label_type(input);
    return {.output = input,
            .in_place = true,
            .scratch_bytes = component_graph_scratch_bytes,
            .sweep = fill_label_holes,
            .resources = {.overlap = 1, .passes = 6, .bytes_per_voxel = 4}};
}

}  // namespace voxwright
