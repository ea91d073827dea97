#pragma once

#include <QAbstractTableModel>

#include "app/engine/preview/particle_maker.hpp"

namespace voxwright {

/// The title of a column, with its unit.
QString title_of(const Column& column, const TableUnit& unit);

/// The particles that are shown, as a table for Qt. It holds only their order, so a million rows cost little.
class ParticleRows : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// `particles` may be null.
    void display(std::shared_ptr<const Particles> particles, const TableUnit& unit);
    [[nodiscard]] const Particle& particle_at(int row) const { return particles_->table->rows[shown_.at(row)]; }
    /// -1 if it is not shown.
    [[nodiscard]] int row_of(std::uint32_t label) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void arrange(bool sorts);

    std::shared_ptr<const Particles> particles_;
    TableUnit unit_;
    std::vector<int> decimals_;
    int sorted_column_ = 0;
    Qt::SortOrder order_ = Qt::AscendingOrder;
    /// Rows of the table: all, and those that pass the filter.
    std::vector<std::uint32_t> sorted_;
    std::vector<std::uint32_t> shown_;
};

}  // namespace voxwright
