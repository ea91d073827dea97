#include "app/engine/project/segmentation.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/io/layered_reader.hpp"
#include "core/io/packed_volume.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/regridding.hpp"
#include "filters/painting/stored_strokes.hpp"

namespace voxwright {
namespace {

const PackedVolume& voxels_of_layer(const VolumeSource& layer) {
    return dynamic_cast<const PackedVolume&>(*layer.reader);
}

/// All but the slices.
Json json_of_layer(const Header& header, bool is_layer) {
    const Grid& grid = header.grid;
    std::vector<LabelName> names = header.names;
    // Some files name their background.
    std::erase_if(names, [](const LabelName& name) { return name.label == 0; });
    return {{"type", name_of(header.type)},
            {"kind", name_of(header.kind)},
            {"size", grid.size},
            {"spacing", grid.spacing},
            {"origin", grid.origin},
            {"axes", grid.axes},
            {"oriented", grid.oriented},
            {"physical", grid.physical},
            {"names", json_of(names)},
            {"layer", is_layer}};
}

Header header_of_layer(const Json& stored) {
    const auto type = voxel_type_named(stored.at("type").get<std::string>());

    const Grid grid{size_from(stored.at("size")),       stored.at("spacing").get<Vector3>(),
                    stored.at("origin").get<Vector3>(), stored.at("axes").get<glm::dmat3>(),
                    stored.at("oriented").get<bool>(),  stored.at("physical").get<bool>()};
    if (!type || !grid.spans_space()) throw Error("its labels have a wrong type or grid");
    return {.type = *type,
            .kind = stored.at("kind") == name_of(Kind::mask) ? Kind::mask : Kind::labels,
            .grid = grid,
            .names = names_from(stored.at("names"), UINT32_MAX)};
}

}  // namespace

Segmentation::Segmentation(std::vector<SourceRef> layers, bool are_layers, const Progress& progress)
    : layers_(std::move(layers)), whole_(layers_.front()) {
    if (!are_layers || layers_.size() == 1) return;
    std::vector<std::shared_ptr<Reader>> readers(layers_.size());
    std::ranges::transform(layers_, readers.begin(), &VolumeSource::reader);
    whole_ = source_of(std::make_shared<LayeredReader>(readers, progress), whole_->name);
}

Segmentation Segmentation::read(const std::string& name, const OpenOptions& options, const Progress& progress) {
    std::vector<SourceRef> layers;
    bool are_layers = false;
    OpenOptions own = options.for_second_file();
    for (std::int64_t layer = 0, count = 1; layer < count; ++layer) {
        own.channel = layer;
        const SourceRef file = open_source(name, VolumeUse::labels, own, {.should_stop = progress.should_stop});
        if (is_interpolated(file->header)) throw Error("'{}' is a grey scan, and holds no labels.", name);
        if (file_of_part(name) == name) count = file->reader->choices().channels;
        are_layers = file->reader->choices().has_layers;
        const auto packed = std::make_shared<PackedVolume>(file->header, *file->reader, progress.share(layer, count));
        layers.push_back(source_of(packed, name));
    }
    return naming_failure("read", name,
                          [&] { return Segmentation(layers, are_layers, {.should_stop = progress.should_stop}); });
}

Segmentation Segmentation::from_json(const std::string& name, const Json& stored) {
    std::vector<SourceRef> layers;
    for (const Json& layer : stored)
        layers.push_back(source_of(std::make_shared<PackedVolume>(header_of_layer(layer), layer.at("slices")), name));
    if (layers.empty()) throw Error("a segmentation has no layer");
    return {std::move(layers), stored.front().value("layer", false), {}};
}

Json Segmentation::json() const {
    Json stored = Json::array();
    for (const SourceRef& layer : layers_) {
        stored.push_back(json_of_layer(layer->header, whole_->layered != nullptr));
        stored.back()["slices"] = voxels_of_layer(*layer).slices_as_json();
    }
    return stored;
}

std::size_t Segmentation::json_bytes() const {
    constexpr std::string_view around_slices = R"(,"slices":,)";
    std::size_t bytes = 1;
    for (const SourceRef& layer : layers_) {
        const Json described = json_of_layer(layer->header, whole_->layered != nullptr);
        bytes += described.dump(-1, ' ', false, Json::error_handler_t::replace).size() + around_slices.size() +
                 voxels_of_layer(*layer).json_bytes();
    }
    return bytes;
}

}  // namespace voxwright
