#include "app/session/selection.hpp"

namespace voxwright {

std::vector<Level> selected_levels(const Document& document) {
    const StackEntry* entry = document.work().selected();
    if (entry == nullptr || !entry->enabled) return {};
    const auto chosen = document.chosen_values(*entry);
    std::vector<Level> levels;
    for (const Parameter& parameter : entry->invocation.step().parameters) {
        if (!std::holds_alternative<LevelType>(parameter.type)) continue;
        if (const auto given = entry->invocation.level(parameter.name)) {
            levels.push_back({&parameter, *given, true});
        } else if (chosen.contains(parameter.name)) {
            levels.push_back({&parameter, std::get<double>(chosen.at(parameter.name)), false});
        }
    }
    return levels;
}

std::optional<ValueRange> undecided_values(const Document& document) {
    std::vector<Level> ends = selected_levels(document);
    std::erase_if(ends,
                  [](const Level& level) { return !std::get<LevelType>(level.parameter->type).bounds_undecided; });
    if (ends.size() != 2) return std::nullopt;
    return ValueRange{ends[0].value, ends[1].value};
}

void go_to_particle(Document& document, const Particle& particle) {
    const Grid grid = document.grid();
    document.change_view([&](View& view) {
        view.selected_label = particle.label;
        view.camera.target = particle.centroid;
        view.move_cursor(grid.index_of(particle.centroid), grid);
        view.centre_zoomed_slices(grid);
    });
}

}  // namespace voxwright
