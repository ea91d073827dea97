#include "app/engine/project/segmentation.hpp"

#include <nlohmann/json.hpp>

#include "core/io/packed_volume.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/regridding.hpp"
#include "filters/painting/stored_strokes.hpp"

namespace voxwright {
namespace {

Json json_of_layer(const VolumeSource& layer) {
    const Header& header = layer.header;
    const Grid& grid = header.grid;
    Json names = Json::array();
    for (const LabelName& own : header.names)
        names.push_back({{"label", own.label}, {"name", own.name}, {"colour", own.colour}});
    return {{"type", name_of(header.type)},
            {"kind", name_of(header.kind)},
            {"size", grid.size},
            {"spacing", grid.spacing},
            {"origin", grid.origin},
            {"axes", grid.axes},
            {"oriented", grid.oriented},
            {"physical", grid.physical},
            {"names", names},
            {"slices", dynamic_cast<const PackedVolume&>(*layer.reader).slices_as_json()}};
}

Header header_of_layer(const Json& stored) {
    const auto type = voxel_type_named(stored.at("type").get<std::string>());

    const Grid grid{size_from(stored.at("size")),       stored.at("spacing").get<Vector3>(),
                    stored.at("origin").get<Vector3>(), stored.at("axes").get<glm::dmat3>(),
                    stored.at("oriented").get<bool>(),  stored.at("physical").get<bool>()};
    if (!type || !grid.spans_space()) throw Error("its labels have a wrong type or grid");
    Header header{
        .type = *type, .kind = stored.at("kind") == name_of(Kind::mask) ? Kind::mask : Kind::labels, .grid = grid};
    for (const Json& own : stored.at("names")) {
        header.names.push_back({static_cast<std::uint32_t>(number_within(own.at("label"), 0, UINT32_MAX, "a label")),
                                own.at("name").get<std::string>(), own.at("colour").get<std::array<float, 3>>()});
    }
    return header;
}

}  // namespace

Segmentation Segmentation::read(const std::string& name, const OpenOptions& options, const Progress& progress) {
    Segmentation segmentation;
    OpenOptions own{
        .regrids = options.regrids, .allows_outside = options.allows_outside, .scan_grid = options.scan_grid};
    for (std::int64_t layer = 0, count = 1; layer < count; ++layer) {
        own.channel = layer;
        const SourceRef file = open_source(name, VolumeUse::labels, own, {.should_stop = progress.should_stop});
        if (is_interpolated(file->header)) throw Error("'{}' is a grey scan, and holds no labels.", name);
        if (file_of_part(name) == name) count = file->reader->choices().channels;
        const auto packed = std::make_shared<PackedVolume>(file->header, *file->reader, progress.share(layer, count));
        segmentation.layers_.push_back(source_of(packed, name));
    }
    return segmentation;
}

Segmentation Segmentation::from_json(const std::string& name, const Json& stored) {
    Segmentation segmentation;
    for (const Json& layer : stored)
        segmentation.layers_.push_back(
            source_of(std::make_shared<PackedVolume>(header_of_layer(layer), layer.at("slices")), name));
    if (segmentation.layers_.empty()) throw Error("a segmentation has no layer");
    return segmentation;
}

Json Segmentation::json() const {
    Json stored = Json::array();
    for (const SourceRef& layer : layers_) stored.push_back(json_of_layer(*layer));
    return stored;
}

}  // namespace voxwright
