#include "app/engine/preview/new_layers.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "app/engine/layer_volumes.hpp"
#include "core/hounsfield.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/files/files.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/regridding.hpp"
#include "core/text.hpp"
#include "render/camera.hpp"

namespace voxwright {

namespace {

Choices::Channel details_of(const Choices& choices, std::int64_t channel) {
    return channel < std::ssize(choices.channel_details) ? choices.channel_details[channel] : Choices::Channel{};
}

ColourMap map_of_channel(const Choices& choices, std::int64_t channel) {
    // In ImageJ's order.
    constexpr std::array usual{ColourMap::red,  ColourMap::green,   ColourMap::blue,  ColourMap::grey,
                               ColourMap::cyan, ColourMap::magenta, ColourMap::yellow};
    const auto unit = [](const Colour& colour) {
        return glm::normalize(Vector3(colour[0], colour[1], colour[2]) + 1e-6);
    };
    const auto nearest_to = [&](const Colour& colour) {
        return std::ranges::max(usual, {},
                                [&](ColourMap map) { return dot(unit(mapped_colour(map, 1)), unit(colour)); });
    };
    // Some programs write white for every channel.
    const bool has_colours = std::ranges::any_of(choices.channel_details, [&](const Choices::Channel& own) {
        return own.colour && nearest_to(*own.colour) != ColourMap::grey;
    });
    const std::optional<Colour> own = details_of(choices, channel).colour;
    return own && has_colours ? nearest_to(*own) : usual.at(channel % usual.size());
}

std::string name_of_channel(const Choices& choices, std::int64_t channel, const std::string& prefix) {
    const std::string name = details_of(choices, channel).name;
    return name.empty() ? fmt::format("{}channel_{}", prefix, channel) : name;
}

/// CT and MR fill much of the picture and are read in grey, whereas uptake and dose are a few bright spots.
bool shows_anatomy(const Histogram& histogram, const Look& look) {
    return looks_like_hounsfield(histogram) || histogram.bulk(0.15).high > look.window.at(0.25);
}

/// Without any endings.
std::string stem_of(const Path& path) {
    const std::string name = name_of_source(path);
    return name.substr(0, name.find('.', 1));
}

}  // namespace

std::string too_many_layers() {
    return fmt::format("There may be {} layers beside the scan at most.", ProjectLayer::most);
}

Look look_of_channel(const Layers& layers, const Choices& choices, std::int64_t channel) {
    Look look = automatic_look(layers);
    // Stretching the channels of a colour picture one by one would change its colours.
    if (choices.channels >= 3 && lower_case(details_of(choices, 0).name) == "red" &&
        layers.header().type == VoxelType::uint8)
        look.window = {0, 255};
    return look.coloured(map_of_channel(choices, channel));
}

LayerStyle style_of_new_layer(const Layers& layers, const Project& project) {
    if (!layers.intensity) return {};
    const Look look = automatic_look(layers);
    if (shows_anatomy(layers.intensity->histogram, look) && layers.header().quantity.empty()) return {look, 0.5};
    constexpr std::array maps{ColourMap::hot,     ColourMap::viridis, ColourMap::cyan,
                              ColourMap::magenta, ColourMap::green,   ColourMap::yellow};
    const ColourMap least_used = std::ranges::min(maps, {}, [&](ColourMap map) {
        return std::ranges::count(project.layers, map,
                                  [](const ProjectLayer& own) { return own.style.look.colour_map; });
    });
    return {look.coloured(least_used), 0.5};
}

NewLayers::NewLayers(VolumeCache& volumes, const Staging& staging, OpenProject open, std::int64_t times)
    : volumes_(volumes), staging_(staging), open_(std::move(open)), times_(times) {}

void NewLayers::add_file(const std::string& file, const std::string& name, const Progress& progress) {
    if (is_full()) throw Error("{}", too_many_layers());
    ProjectLayer layer{.name = name.empty() ? stem_of(file_of_part(file)) : name,
                       .file = std::filesystem::absolute(file).lexically_normal()};
    const Source source = layer.source(open_.source, open_.original->header, 0);
    const SourceRef opened = open_source(source.path, VolumeUse::input, source.options, progress.part(0, 0.3));
    Choices choices = opened->reader->choices();
    layer.is_labels = !is_interpolated(opened->header);
    if (!source.options.time && (times_ == 1 || times_ == choices.times)) {
        layer.times = choices.times;
    } else if (!source.options.time && choices.times > 1) {
        warnings_.emplace_back(fmt::format("'{}' has {} time points and the scan has {}, so only its first is shown.",
                                           file, choices.times, times_));
    }
    Warnings own;
    pass_on_warnings(file, opened->header, own);
    check_frame_of_reference(file, opened->header, open_.original->header, own);
    std::ranges::copy_if(own, std::back_inserter(warnings_), [&](const Warning& warning) {
        return warning.kind != Warning::Kind::choice ||
               (!name.empty() && (choices.channels > 1 || choices.series.size() > 1));
    });
    if (name.empty() && source.options.series.empty() && choices.series.size() > 1) {
        warnings_.emplace_back(fmt::format("'{}' holds {} series, and the layer is series {}.", file,
                                           choices.series.size(), choices.series.front().title));
    }
    check_placement(layer, opened->header);

    if (source.options.channel || choices.has_layers || choices.channels == 1 || !name.empty())
        return add(layer, {}, 0, progress.part(0.3, 1));
    std::int64_t channel = 0;
    for (; channel < choices.channels && !is_full(); ++channel) {
        ProjectLayer part = layer;
        part.name = name_of_channel(choices, channel, layer.name + "_");
        part.file += fmt::format("@channel={}", channel);
        add(part, choices, channel, progress.part(0.3, 1).share(channel, choices.channels));
    }
    if (channel < choices.channels) warnings_.emplace_back("Some channels were left out. " + too_many_layers());
}

void NewLayers::check_placement(const ProjectLayer& layer, const Header& header) {
    const Grid& scan = open_.original->header.grid;
    if (is_same_grid(header.grid, scan)) return;
    if (lies_beside(header.grid, scan)) {
        warnings_.emplace_back(fmt::format("'{}' lies wholly outside the scan.", layer.name));
    } else if (!header.grid.oriented || !scan.oriented) {
        warnings_.emplace_back(
            fmt::format("'{}' and the scan do not both state a patient space, so their relative position is not known.",
                        layer.name));
    }
}

void NewLayers::add_channel(const Choices& choices, std::int64_t channel, const Progress& progress) {
    if (is_full()) throw Error("{}", too_many_layers());
    add({.name = name_of_channel(choices, channel, ""), .channel = channel}, choices, channel, progress);
}

void NewLayers::add_other_channels(const Choices& choices, const Progress& progress) {
    const std::int64_t room = volumes_.device().memory().budget / 4 / device_bytes(open_.original->header);
    std::int64_t channel = 1;
    for (; channel < choices.channels && channel <= room && !is_full(); ++channel)
        add_channel(choices, channel, progress.share(channel, choices.channels));
    if (channel < choices.channels)
        warnings_.emplace_back(fmt::format("There is room for {} of the {} channels; Add layer offers the others.",
                                           channel, choices.channels));
}

void NewLayers::add(ProjectLayer layer, const Choices& choices, std::int64_t channel, const Progress& progress) {
    layer.name = open_.project.unused_name(layer.name);
    const auto volume = volumes_.load(layer.source(open_.source, open_.original->header, open_.project.time), progress);
    if (volume->header.kind == Kind::intensity) {
        const Layers staged{.intensity = staging_.intensity(volumes_.device(), *volume)};
        layer.style = style_of_new_layer(staged, open_.project);
        if (choices.channels > 1) {
            layer.style.look = look_of_channel(staged, choices, channel);
            if (is_single_colour(layer.style.look.colour_map)) layer.style.opacity = 1;
        }
    }
    if (volume->header.numbering && !layer.channel)
        warnings_.emplace_back(fmt::format("'{}' is too large for the device, and is shown reduced to {} voxels.",
                                           layer.name, describe(volume->header.grid.size)));
    open_.project.layers.push_back(layer);
    layers_.push_back(std::move(layer));
}

}  // namespace voxwright
