#include "app/window/panels/particle_rows.hpp"

#include <algorithm>
#include <cmath>

#include "app/window/widgets/theme.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

/// Enough decimals for four significant digits of a typical value. A column has one count, so its points line up.
int decimals_for(const Column& column, const TableUnit& unit) {
    std::vector<double> sizes;
    bool are_whole = true;
    for (std::size_t row = 0; row < column.values.size(); row += 1 + column.values.size() / 500) {
        const double size = std::abs(unit.value(column, row));
        if (!std::isnormal(size)) continue;
        sizes.push_back(size);
        are_whole &= size == std::floor(size);
    }
    return are_whole ? 0 : static_cast<int>(std::clamp(3 - std::floor(std::log10(median(sizes))), 0.0, 12.0));
}

}  // namespace

QString title_of(const Column& column, const TableUnit& unit) {
    QString title = QString::fromStdString(column.title.empty() ? column.name : column.title);
    if (column.dimension == 0) return title;
    constexpr std::array powers{"", "", "²", "³"};
    return title + (column.dimension < 0 ? ", 1/" : ", ") + QString::fromStdString(unit.symbol()) +
           powers.at(std::abs(column.dimension));
}

void ParticleRows::display(std::shared_ptr<const Particles> particles, const TableUnit& unit) {
    if (particles == particles_ && unit.name == unit_.name) return;
    const bool is_same_table = particles && particles_ && particles->table == particles_->table;
    beginResetModel();
    particles_ = std::move(particles);
    unit_ = unit;
    decimals_.clear();
    for (int column = 0; column < columnCount({}); ++column)
        decimals_.push_back(decimals_for(table().columns[column], unit));
    arrange(!is_same_table);
    endResetModel();
}

void ParticleRows::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sorted_column_ = std::max(column, 0);
    order_ = order;
    arrange(true);
    endResetModel();
}

void ParticleRows::arrange(bool sorts) {
    shown_.clear();
    if (columnCount({}) == 0) return;
    if (sorts) {
        const Column& column = table().columns[sorted_column_ < columnCount({}) ? sorted_column_ : 0];
        std::vector<std::pair<double, std::uint32_t>> keys;
        keys.reserve(particles_->is_shown.size());
        for (const double cell : column.values) {
            const double value = order_ == Qt::AscendingOrder ? cell : -cell;
            keys.emplace_back(std::isnan(value) ? INFINITY : value, keys.size());
        }
        if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
        sorted_.resize(keys.size());
        std::ranges::transform(keys, sorted_.begin(), [](const auto& key) { return key.second; });
    }
    std::ranges::copy_if(sorted_, std::back_inserter(shown_),
                         [&](std::uint32_t row) { return particles_->is_shown[row] != 0; });
}

int ParticleRows::row_of(std::uint32_t label) const {
    const auto row = particles_ ? table().row_of(label) : std::nullopt;
    if (!row) return -1;
    const auto found = std::ranges::find(shown_, *row);
    return found != shown_.end() ? static_cast<int>(found - shown_.begin()) : -1;
}

int ParticleRows::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

int ParticleRows::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !particles_ ? 0 : static_cast<int>(table().columns.size());
}

QVariant ParticleRows::data(const QModelIndex& index, int role) const {
    if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    const std::optional<Legend> none;
    const std::optional<Legend>& legend = particles_->labels ? particles_->labels->legend : none;
    if (role == Qt::DecorationRole && index.column() == 0 && legend && !legend->is_ramp)
        return swatch(label_colour(label_at(index.row())));
    const double value = unit_.value(table().columns.at(index.column()), row_in_table(index.row()));
    if (role != Qt::DisplayRole || std::isnan(value)) return {};
    return QString::number(value, 'f', decimals_.at(index.column()));
}

QVariant ParticleRows::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal || section >= columnCount({})) return {};
    return title_of(table().columns.at(section), unit_);
}

}  // namespace voxwright
