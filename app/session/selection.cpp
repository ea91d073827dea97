#include "app/session/selection.hpp"

namespace voxwright {

std::vector<Level> selected_levels(const Session& session) {
    const StackEntry* entry = session.project.current().selected();
    if (entry == nullptr || !entry->enabled) return {};
    const auto chosen = session.preview.chosen_values(*entry);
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

std::optional<ValueRange> undecided_values(const Session& session) {
    std::vector<Level> ends = selected_levels(session);
    std::erase_if(ends,
                  [](const Level& level) { return !std::get<LevelType>(level.parameter->type).bounds_undecided; });
    if (ends.size() != 2) return std::nullopt;
    return ValueRange{ends[0].value, ends[1].value};
}

void go_to_particle(Session& session, const Table& table, std::size_t row) {
    const Grid grid = session.preview.grid();
    session.view.change([&](View& view) {
        view.selected_label = table.label_at(row);
        if (table.find("centroid_x") == nullptr) return;
        const Vector3 centroid{table.values("centroid_x")[row], table.values("centroid_y")[row],
                               table.values("centroid_z")[row]};
        view.camera.target = centroid;
        view.move_cursor(grid.index_of(centroid), grid);
        view.centre_zoomed_slices(grid);
    });
}

}  // namespace voxwright
