#pragma once

#include <QWidget>

#include "core/table.hpp"

namespace voxwright {

/// A curve of shares for each phase: a profile, or a distribution of thickness.
class SharePlot : public QWidget {
public:
    /// `otherwise` shows while there is no table.
    SharePlot(const char* name, QString otherwise);

    /// The table has its places in the second column, and then a column for each colour. It may be null.
    void display(std::shared_ptr<const Table> table, const TableUnit& unit, std::vector<QColor> colours);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString otherwise_;
    std::shared_ptr<const Table> table_;
    TableUnit unit_;
    std::vector<QColor> colours_;
};

}  // namespace voxwright
