#pragma once

#include <QComboBox>
#include <QLabel>
#include <QTableWidget>

#include "app/session/session.hpp"
#include "app/window/panels/share_plot.hpp"

namespace voxwright {

/// The morphometry of each phase, with its distribution of thickness and its profile. It is measured for as long as the
/// panel is visible.
class StructurePanel : public QWidget {
public:
    explicit StructurePanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void add_measure_ticks(QLayout& row);
    void add_map_choice(QLayout& row);
    void add_exports(QLayout& row);
    void show_map(int index);
    void measure_other_scans();
    [[nodiscard]] const std::shared_ptr<const Table>& measured() const {
        return session_.preview.diagnostics().structure.table;
    }
    [[nodiscard]] TableUnit unit() const;
    void refresh();
    void fill_table(const Table& table, const TableUnit& unit, const std::vector<QColor>& colours);

    Session& session_;
    QTableWidget* table_;
    SharePlot* distribution_;
    SharePlot* profile_;
    QLabel* notes_;
    QComboBox* map_ = nullptr;
    QComboBox* phase_;
    QComboBox* unit_;
    bool has_chosen_unit_ = false;
};

}  // namespace voxwright
