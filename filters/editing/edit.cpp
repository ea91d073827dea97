#include "filters/editing/edit.hpp"

#include <algorithm>

#include "core/pipeline/regridding.hpp"

namespace voxwright {

bool Edit::is_pointwise() const {
    const bool is_fixed_shape = std::holds_alternative<shape::Everywhere>(shape) ||
                                std::holds_alternative<shape::Brush>(shape) ||
                                std::holds_alternative<shape::Polygon>(shape);
    return is_fixed_shape && (action == Action::erase || (action == Action::add && label != 0));
}

bool Edit::overwrites() const {
    const auto* segment = std::get_if<shape::Segment>(&shape);
    return action == Action::add && !needs_own_layer() && (segment == nullptr || !segment->is_absorbed);
}

EditList EditList::with(Edit edit) const {
    // Left to itself, each link would free the one before it, and a long list would overflow the stack.
    const auto free_in_turn = [](const Link* link) {
        std::shared_ptr<const Link> before = std::move(link->before);
        delete link;  // NOLINT(cppcoreguidelines-owning-memory)
        while (before.use_count() == 1) before = std::shared_ptr(before->before);
    };
    return EditList({new Link{std::move(edit), size() + 1, last_}, free_in_turn});
}

bool EditList::begins_with(const EditList& start) const {
    const Link* link = last_.get();
    while (link != nullptr && link->size > start.size()) link = link->before.get();
    return link == start.last_.get();
}

std::vector<EditList> EditList::beginnings(std::size_t count) const {
    std::vector<EditList> lists;
    for (EditList list = *this; list.size() > count; list = list.without_back()) lists.push_back(list);
    std::ranges::reverse(lists);
    return lists;
}

glm::dmat4 to_original_indices(const Header& result) {
    if (result.resliced_from)
        return glm::inverse(index_to_patient(*result.resliced_from)) * index_to_patient(result.grid);
    return index_to_patient({.spacing = result.placement.scale, .origin = result.placement.offset});
}

}  // namespace voxwright
