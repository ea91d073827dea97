#include "app/engine/layer_results.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/nrrd/segments.hpp"
#include "core/io/spooled_volume.hpp"
#include "core/mesh.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/table.hpp"

namespace voxwright {
namespace {

/// Back to the labels of the source's file, for the segments of one layer that the steps have left their names.
Renumbering stored_labels(const LayeredReader& source, const LayeredReader& result, std::size_t layer) {
    Renumbering numbers;
    for (const LabelName& name : result.layers()[layer]->header().names) {
        const auto segment = source.segments().find(name.label);
        if (segment == source.segments().end() || segment->second.layer != layer) continue;
        const auto rival = result.segments().find(segment->second.stored_label);
        if (rival == result.segments().end() || rival->second.layer != layer)
            numbers[name.label] = segment->second.stored_label;
    }
    return numbers;
}

std::uint32_t new_label(const Renumbering& numbers, std::uint32_t label) {
    const auto found = numbers.find(label);
    return found != numbers.end() ? found->second : label;
}

Table joined_rows(const std::vector<Object>& objects) {
    std::vector<std::shared_ptr<const Table>> tables;
    std::vector<std::set<std::uint32_t>> labels;
    for (const Object& object : objects) {
        const Table& table = *tables.emplace_back(object.as<Table>());
        auto& own = labels.emplace_back();
        for (std::size_t row = 0; row < table.rows(); ++row) own.insert(table.label_at(row));
    }
    const std::vector<Renumbering> numbers = distinct_labels(labels);
    // The layer and the row of each label.
    std::multimap<std::uint32_t, std::pair<std::size_t, std::size_t>> rows;
    for (std::size_t layer = 0; layer < tables.size(); ++layer) {
        for (std::size_t row = 0; row < tables[layer]->rows(); ++row)
            rows.insert({new_label(numbers[layer], tables[layer]->label_at(row)), {layer, row}});
    }
    Table joined = *tables.front();
    for (Column& column : joined.columns) {
        column.values.clear();
        for (const auto& [label, place] : rows) {
            const bool is_label = column.name == Table::label_column;
            column.values.push_back(is_label ? label : tables[place.first]->values(column.name)[place.second]);
        }
    }
    return joined;
}

Table heaviest_rows(const std::vector<Object>& objects) {
    std::map<std::uint32_t, std::pair<const Table*, std::size_t>> rows;
    for (const Object& object : objects) {
        const Table& table = *object.as<Table>();
        for (std::size_t row = 0; row < table.rows(); ++row) {
            auto& best = rows.try_emplace(table.label_at(row), &table, row).first->second;
            if (table.row_weights[row] > best.first->row_weights[best.second]) best = {&table, row};
        }
    }
    Table joined = *objects.front().as<Table>();
    joined.row_weights.clear();
    for (Column& column : joined.columns) {
        column.values.clear();
        for (const auto& [label, place] : rows) column.values.push_back(place.first->values(column.name)[place.second]);
    }
    return joined;
}

/// A voxel that lies in several layers counts once.
double fraction_of_union(const std::vector<Object>& tables, const LayeredReader& volumes, bool source_overlaps) {
    double sum = 0;
    for (const Object& table : tables) {
        const VolumeFraction own = table.as<Table>()->fraction.value_or(VolumeFraction{});
        // How far the dropped particles overlapped is no longer known.
        if (own.is_before_dropping && source_overlaps) return NAN;
        sum += own.value;
    }
    std::int64_t voxels = 0;
    for (const auto& entry : volumes.segments()) voxels += entry.second.voxels;
    return voxels > 0 ? sum * static_cast<double>(volumes.covered_voxels()) / static_cast<double>(voxels) : sum;
}

std::vector<Mesh> joined_meshes(const std::vector<Object>& objects) {
    std::vector<std::set<std::uint32_t>> labels;
    for (const Object& object : objects) {
        auto& own = labels.emplace_back();
        for (const Mesh& mesh : *object.as<std::vector<Mesh>>()) own.insert(mesh.name.label);
    }
    const std::vector<Renumbering> numbers = distinct_labels(labels);
    std::vector<Mesh> joined;
    for (std::size_t layer = 0; layer < objects.size(); ++layer) {
        for (const Mesh& mesh : *objects[layer].as<std::vector<Mesh>>()) {
            LabelName& name = joined.emplace_back(mesh).name;
            // Named segments are distinct already, so this is a label that a step has made.
            if (numbers[layer].contains(name.label)) name = name_of_label({}, numbers[layer].at(name.label));
        }
    }
    std::ranges::sort(joined, {}, [](const Mesh& mesh) { return mesh.name.label; });
    return joined;
}

}  // namespace

Inputs inputs_of_layer(Inputs inputs, const SourceRef& layered, std::size_t layer) {
    if (const std::optional<std::size_t> stage = layered->stage) {
        inputs.picked_layers[*stage] = layer;
        return inputs;
    }
    const SourceRef own = source_of(layered->layered->layers().at(layer), layered->name);
    if (inputs.original == layered) inputs.original = own;
    for (auto& [id, source] : inputs.volumes) {
        if (source == layered) source = own;
    }
    inputs.volumes.emplace(layered->name, own);

    return inputs;
}

void check_joinable(const Header& result, const std::string& source_name) {
    if (result.kind != Kind::intensity) return;
    throw Error(
        "The result is intensities, of which each layer of the segmentation gives its own; pick one layer, as in "
        "'{}@layer=0'.",
        source_name);
}

void LayerResults::add(const Slabs& volume, const Progress& progress) {
    std::shared_ptr<SpooledVolume> spool;
    if (volume.ranks().own() == 0)
        layers_.push_back(spool = std::make_shared<SpooledVolume>(volume.header, scratch_folder_));
    if (volume.is_whole()) {
        save_volume(volume.device(), {volume.header, volume.whole()}, *spool, progress);
    } else {
        hand_to_first(volume, spool.get(), progress);
    }
}

std::shared_ptr<LayeredReader> LayerResults::volumes(const Progress& progress) const {
    return naming_failure("join the layers of", source_->name,
                          [&] { return std::make_shared<LayeredReader>(layers_, progress); });
}

void LayerResults::check_merges(const LayeredReader& volumes, const std::string& target) const {
    if (volumes.overlap().empty()) return;
    if (source_->stage)
        throw Error("The segments {} overlap, but {} can hold only one label for each voxel. Write a .seg.nrrd file.",
                    volumes.overlap(), target);
    throw Error(
        "The segments {} overlap, but {} can hold only one label for each voxel. Write a .seg.nrrd file, or pick one "
        "layer, as in '{}@layer=1'.",
        volumes.overlap(), target, source_->name);
}

std::vector<std::shared_ptr<Reader>> LayerResults::stored_layers(const LayeredReader& volumes) const {
    std::vector<std::shared_ptr<Reader>> layers = volumes.layers();
    for (std::size_t i = 0; i < layers.size() && source_->layered; ++i)
        layers[i] = renumbered(layers[i], stored_labels(*source_->layered, volumes, i), volumes.header().type);
    return layers;
}

void LayerResults::write(const Path& path, const Progress& progress) const {
    const std::shared_ptr<LayeredReader> result = volumes(progress.part(0, 0.3));
    const Header& header = result->header();
    if (header.kind == Kind::labels && holds_layers(path)) {
        const std::vector<std::shared_ptr<Reader>> owners = stored_layers(*result);
        std::vector<Reader*> layers(owners.size());
        std::ranges::transform(owners, layers.begin(), [](const auto& owner) { return owner.get(); });
        return write_layers(path, layers, progress.part(0.3, 1));
    }
    check_merges(*result, fmt::format("'{}'", path.string()));
    const auto writer = create_volume(path, header);
    for_each_slab(header, progress.part(0.3, 1), [&](std::int64_t first, std::span<std::byte> slices) {
        result->read(first, slices);
        writer->write(slices);
    });
    writer->progress = {.should_stop = progress.should_stop};
    writer->finish();
}

Object LayerResults::joined(const std::vector<Object>& objects, const Progress& progress) const {
    if (objects.front().as<std::vector<Mesh>>()) return Object::of(joined_meshes(objects));
    if (!objects.front().as<Table>()) return objects.front();
    if (!objects.front().as<Table>()->details.empty()) {
        throw Error(
            "The segments lie in several layers, so they are no phases of one sample; pick one layer, as in "
            "'{}@layer=0'.",
            source_->name);
    }
    if (std::ranges::any_of(objects, [](const Object& own) { return !own.as<Table>()->row_weights.empty(); }))
        return Object::of(heaviest_rows(objects));
    Table table = joined_rows(objects);
    if (table.fraction) table.fraction->value = fraction_of_union(objects, *volumes(progress), source_->may_overlap());
    return Object::of(std::move(table));
}

}  // namespace voxwright
