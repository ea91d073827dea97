#include "filters/editing/segmentation.hpp"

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
Json json_of_layer(const Header& header, bool is_layer, std::int64_t time) {
    std::vector<LabelName> names = header.names;
    // Some files name their background.
    std::erase_if(names, [](const LabelName& name) { return name.label == 0; });
    Json stored{{"type", name_of(header.type)}, {"kind", name_of(header.kind)}};
    stored.update(json_of(header.grid));
    stored.update({{"names", json_of(names)}, {"layer", is_layer}, {"time", time}});
    return stored;
}

Header header_of_layer(const Json& stored) {
    const auto type = voxel_type_named(stored.at("type").get<std::string>());

    if (!type) throw Error("its labels have a wrong type");
    return {.type = *type,
            .kind = stored.at("kind") == name_of(Kind::mask) ? Kind::mask : Kind::labels,
            .grid = grid_from(stored),
            .names = names_from(stored.at("names"), UINT32_MAX)};
}

}  // namespace

Segmentation::Frame::Frame(std::vector<SourceRef> own, bool are_layers, const Progress& progress)
    : layers(std::move(own)), whole(layers.front()) {
    if (!are_layers || layers.size() == 1) return;
    std::vector<std::shared_ptr<Reader>> readers(layers.size());
    std::ranges::transform(layers, readers.begin(), &VolumeSource::reader);
    whole = source_of(std::make_shared<LayeredReader>(readers, progress), whole->name);
}

Segmentation Segmentation::read(const std::string& name, const OpenOptions& options, const Progress& progress) {
    const Progress checks{.should_stop = progress.should_stop};
    OpenOptions picked;
    split_part_name(name, picked);
    Segmentation segmentation;
    OpenOptions own = options.for_second_file();
    Choices choices;
    for (own.time = 0; segmentation.times() < choices.times; own.time = segmentation.times()) {
        std::vector<SourceRef> layers;
        for (own.channel = 0; std::ssize(layers) < choices.channels; own.channel = std::ssize(layers)) {
            const SourceRef file = open_source(name, VolumeUse::labels, own, checks);
            if (is_interpolated(file->header)) throw Error("'{}' is a grey scan, and holds no labels.", name);
            choices = file->reader->choices();
            if (picked.channel) choices.channels = 1;
            if (picked.time) choices.times = 1;
            const Progress part =
                progress.share(segmentation.times(), choices.times).share(layers.size(), choices.channels);
            layers.push_back(source_of(std::make_shared<PackedVolume>(file->header, *file->reader, part), name));
        }
        segmentation.frames_.push_back(
            naming_failure("read", name, [&] { return Frame(layers, choices.has_layers, checks); }));
    }
    return segmentation;
}

Segmentation Segmentation::of(const std::vector<std::shared_ptr<Reader>>& layers, const std::string& name,
                              const Progress& progress) {
    std::vector<SourceRef> packed;
    packed.reserve(layers.size());
    for (const std::shared_ptr<Reader>& layer : layers) {
        const Header& own = layer->header();
        const Header header{.type = own.type, .kind = Kind::labels, .grid = own.grid, .names = own.names};
        packed.push_back(source_of(
            std::make_shared<PackedVolume>(header, *layer, progress.share(packed.size(), layers.size())), name));
    }
    Segmentation segmentation;
    segmentation.frames_.emplace_back(std::move(packed), true, Progress{.should_stop = progress.should_stop});
    return segmentation;
}

Segmentation Segmentation::from_json(const std::string& name, const Json& stored) {
    std::vector<std::vector<SourceRef>> frames;
    for (const Json& layer : stored) {
        if (frames.empty() || layer.value("time", Json(0)) != frames.size() - 1) frames.emplace_back();
        frames.back().push_back(
            source_of(std::make_shared<PackedVolume>(header_of_layer(layer), layer.at("slices")), name));
    }
    if (frames.empty()) throw Error("a segmentation has no layer");
    Segmentation segmentation;
    segmentation.frames_.reserve(frames.size());
    for (std::vector<SourceRef>& layers : frames)
        segmentation.frames_.emplace_back(std::move(layers), stored.front().value("layer", false), Progress{});
    return segmentation;
}

Json Segmentation::json() const {
    Json stored = Json::array();
    for (std::int64_t time = 0; time < times(); ++time) {
        for (const SourceRef& layer : layers(time)) {
            stored.push_back(json_of_layer(layer->header, whole()->layered != nullptr, time));
            stored.back()["slices"] = voxels_of_layer(*layer).slices_as_json();
        }
    }
    return stored;
}

std::size_t Segmentation::json_bytes() const {
    constexpr std::string_view around_slices = R"(,"slices":,)";
    std::size_t bytes = 1;
    for (std::int64_t time = 0; time < times(); ++time) {
        for (const SourceRef& layer : layers(time)) {
            const Json described = json_of_layer(layer->header, whole()->layered != nullptr, time);
            bytes += described.dump(-1, ' ', false, Json::error_handler_t::replace).size() + around_slices.size() +
                     voxels_of_layer(*layer).json_bytes();
        }
    }
    return bytes;
}

}  // namespace voxwright
