#include "app/window/panels/particle_rows.hpp"

#include <algorithm>
#include <cmath>

#include "app/window/widgets/theme.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

/// Enough decimals for four significant digits of a typical value. A column has one count, so its points line up.
int decimals_for(const Column& column, const ParticleTable& table, const TableUnit& unit) {
    std::vector<double> sizes;
    bool are_whole = true;
    for (std::size_t row = 0; row < table.rows.size(); row += 1 + table.rows.size() / 500) {
        const double size = std::abs(unit.value(column, table.rows[row]));
        if (!std::isnormal(size)) continue;
        sizes.push_back(size);
        are_whole &= size == std::floor(size);
    }
    return are_whole ? 0 : static_cast<int>(std::clamp(3 - std::floor(std::log10(median(sizes))), 0.0, 12.0));
}

}  // namespace

QString title_of(const Column& column, const TableUnit& unit) {
    const QString title = QString::fromStdString(std::string(column.title));
    const QString name = unit.name == "um" ? "µm" : QString::fromStdString(std::string(unit.name));
    constexpr std::array powers{"", "", "²", "³"};
    return column.dimension == 0 ? title : title + ", " + name + powers.at(column.dimension);
}

void ParticleRows::display(std::shared_ptr<const Particles> particles, const TableUnit& unit) {
    if (particles == particles_ && unit.name == unit_.name) return;
    const bool is_same_table = particles && particles_ && particles->table == particles_->table;
    beginResetModel();
    particles_ = std::move(particles);
    unit_ = unit;
    decimals_.clear();
    for (const Column& column : particle_columns())
        decimals_.push_back(particles_ ? decimals_for(column, *particles_->table, unit) : 0);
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
    if (!particles_) return;
    if (sorts) {
        const Column& column = particle_columns().at(sorted_column_);
        std::vector<std::pair<double, std::uint32_t>> keys;
        keys.reserve(particles_->is_shown.size());
        for (const Particle& particle : particles_->table->rows) {
            const double value = order_ == Qt::AscendingOrder ? column.of(particle) : -column.of(particle);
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
    if (!particles_) return -1;
    const std::vector<Particle>& rows = particles_->table->rows;
    const auto particle = std::ranges::lower_bound(rows, label, {}, &Particle::label);
    if (particle == rows.end() || particle->label != label) return -1;
    const auto found = std::ranges::find(shown_, particle - rows.begin());
    return found != shown_.end() ? static_cast<int>(found - shown_.begin()) : -1;
}

int ParticleRows::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

int ParticleRows::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(particle_columns().size());
}

QVariant ParticleRows::data(const QModelIndex& index, int role) const {
    if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    const Particle& particle = particle_at(index.row());
    const auto& legend = particles_->labels->legend;
    if (role == Qt::DecorationRole && index.column() == 0 && legend && !legend->is_ramp)
        return swatch(label_colour(particle.label));
    const double value = unit_.value(particle_columns().at(index.column()), particle);
    if (role != Qt::DisplayRole || std::isnan(value)) return {};
    return QString::number(value, 'f', decimals_.at(index.column()));
}

QVariant ParticleRows::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    return title_of(particle_columns().at(section), unit_);
}

}  // namespace voxwright
