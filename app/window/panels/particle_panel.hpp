#pragma once

#include <QComboBox>
#include <QLabel>
#include <QTableView>

#include "app/window/panels/particle_rows.hpp"
#include "app/window/panels/size_plot.hpp"
#include "app/window/tools.hpp"
#include "app/window/widgets/value_slider.hpp"

namespace voxwright {

/// The table of particles, their distribution, and how they are coloured and filtered. Labels are measured for as long
/// as it is visible.
class ParticlePanel : public QWidget {
public:
    ParticlePanel(Session& session, Tools& tools);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void set_up_table();
    void measure_other_scans();
    QLayout* make_actions(Tools& tools);
    QLayout* make_colour_row();
    QLayout* make_filter_row();
    ValueField* make_filter_end(const char* name, std::optional<double> Interval::*end);
    void restyle(const std::function<void(ParticleStyle&)>& change);
    [[nodiscard]] const ParticleStyle& particle_style() const;
    [[nodiscard]] TableUnit unit() const;
    /// From the grid's unit to the one on display.
    [[nodiscard]] double factor_of(const std::string& column) const;
    void refresh();
    /// Fills the two lists of columns, if the table has other ones than the last.
    void list_columns();
    void refresh_texts();
    void follow_selection();

    Session& session_;
    ParticleRows* rows_;
    QTableView* table_;
    SizePlot* plot_;
    QLabel* summary_;
    QLabel* ramp_;
    QComboBox* colour_;
    QComboBox* filter_;
    QComboBox* unit_;
    std::array<ValueField*, 2> ends_{};
    QStringList listed_columns_;
    bool has_chosen_unit_ = false;
    bool is_refreshing_ = false;
};

}  // namespace voxwright
