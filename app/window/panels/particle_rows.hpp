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
    /// Of the table itself, for a row that is shown.
    [[nodiscard]] std::size_t row_in_table(int row) const { return shown_.at(row); }
    [[nodiscard]] const Table& table() const { return *particles_->table; }
    [[nodiscard]] std::uint32_t label_at(int row) const { return table().label_at(row_in_table(row)); }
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
