#include "render/content.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "core/hounsfield.hpp"
#include "core/table.hpp"

namespace voxwright {

bool Content::has_fused_intensities() const {
    return std::ranges::any_of(fused,
                               [](const FusedLayer& own) { return own.style.is_visible && own.layers.intensity; });
}

std::string unit_of(const StagedIntensity& intensity) {
    const Header& header = intensity.header;
    if (header.quantity == thickness_quantity) return TableUnit::suited_to(header.grid).symbol();
    if (!header.quantity.empty()) return "";
    return header.value_unit.empty() && looks_like_hounsfield(intensity.histogram) ? "HU" : header.value_unit;
}

double unit_factor_of(const StagedIntensity& intensity) {
    return intensity.header.quantity == thickness_quantity ? TableUnit::suited_to(intensity.header.grid).factor : 1;
}

glm::dmat4 index_map(const Grid& view, const Header& result) {
    if (result.resliced_from) return index_map(view, result.grid);
    return glm::scale(glm::translate(glm::dmat4(1), result.placement.from_original({})), 1.0 / result.placement.scale);
}

glm::dmat4 index_map(const Grid& view, const Grid& layer) {
    if (view == layer) return glm::dmat4(1);
    glm::dmat4 map(glm::inverse(layer.steps()) * view.steps());
    map[3] = {layer.index_of(view.origin), 1};
    return map;
}

}  // namespace voxwright
