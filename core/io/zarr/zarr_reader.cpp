#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/raw/axis_spacing.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/io/zarr/zarr_metadata.hpp"
#include "core/io/zarr/zarr_writer.hpp"
#include "core/label_colour.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

/// The role of each array axis, by index.
struct Axes {
    std::array<int, 3> space{-1, -1, -1};
    int channel = -1;
    int time = -1;
    std::array<std::string, 3> units;
    std::string time_unit;

    /// Without a list of axes, they are the last `count` of time, channel, z, y and x.
    Axes(const Json& listed, int count) {
        if (!listed.empty() && std::ssize(listed) != count)
            throw Error("it lists {} axes, but its array has {}", listed.size(), count);
        std::string letters;
        for (int i = count - 1; i >= 0; --i) {
            const Json axis = listed.empty() ? Json(std::string(1, "tczyx"[5 - count + i])) : listed.at(i);
            add(i, axis.is_string() ? Json{{"name", axis}} : axis, letters);
        }
        if (!std::ranges::is_permutation(letters, std::string_view("xyz"))) return;
        const Axes stored = *this;
        for (int i = 0; i < 3; ++i) {
            space.at(letters[i] - 'x') = stored.space.at(i);
            units.at(letters[i] - 'x') = stored.units.at(i);
        }
    }

    /// Appends one letter to `letters` for each spatial axis.
    void add(int number, const Json& axis, std::string& letters) {
        const std::string name = lower_case(axis.at("name").get<std::string>());
        const std::string type = axis.value("type", "");
        const bool is_space = type == "space" || name == "x" || name == "y" || name == "z";
        int& other = type == "time" || name == "t" || name == "time" ? time : channel;
        if (is_space ? letters.size() == 3 : other >= 0) throw Error("it has too many axes of one kind");
        if (!is_space) {
            other = number;
            if (const Json unit = axis.value("unit", Json()); number == time && unit.is_string()) time_unit = unit;
            return;
        }
        if (const Json unit = axis.value("unit", Json()); unit.is_string()) units.at(letters.size()) = unit;
        space.at(letters.size()) = number;
        letters += name.size() == 1 ? name.front() : '?';
    }
};

/// The axes of a plain array, if their names tell their roles.
Json axes_named(const std::vector<std::string>& names) {
    constexpr auto known = std::to_array<std::string_view>({"x", "y", "z", "c", "channel", "t", "time"});
    const auto is_known = [&](const std::string& name) { return std::ranges::count(known, lower_case(name)) > 0; };
    return std::ranges::all_of(names, is_known) ? Json(names) : Json::array();
}

/// Applies the scales and translations that an object lists.
void transform(const Json& holder, const Axes& axes, Grid& grid) {
    for (const Json& entry : holder.value("coordinateTransformations", Json::array())) {
        for (int axis = 0; axis < 3 && axes.space[axis] >= 0; ++axis) {
            const Json listed = entry.contains("scale") ? entry["scale"].at(axes.space[axis]) : Json(1);
            const double scale = listed.is_null() ? 0 : listed.get<double>();
            const double shift =
                entry.contains("translation") ? entry["translation"].at(axes.space[axis]).get<double>() : 0;
            grid.spacing[axis] *= scale;
            grid.origin[axis] = grid.origin[axis] * scale + shift;
        }
    }
}

/// In the units of the file.
Grid stated_grid_of(const Json& scales, const Json& dataset, const Axes& axes) {
    Grid grid;
    transform(dataset, axes, grid);
    transform(scales, axes, grid);
    return grid;
}

SettledSpacing zarr_spacing(const Grid& stated, const Axes& axes, const ZarrArray& array, Warnings& warnings) {
    std::array<StatedSpacing, 3> own;
    for (int axis = 0; axis < 3 && axes.space[axis] >= 0; ++axis)
        own.at(axis) = {stated.spacing[axis], axes.units.at(axis), array.shape[axes.space[axis]]};
    const SettledSpacing settled = settle_spacing(own, warnings);
    if (settled.is_physical && !settled.has_unit)
        warnings.emplace_back("The file states no unit, so its spacing was taken to be in mm.");
    return settled;
}

/// Converts the grid of a pyramid level as that of the finest level was converted.
Grid in_settled_units(Grid level, const Grid& finest, const SettledSpacing& settled) {
    for (int axis = 0; axis < 3; ++axis) {
        const double ratio = level.spacing[axis] / finest.spacing[axis];
        level.spacing[axis] = settled.spacing[axis] * (std::isnormal(ratio) && ratio > 0 ? ratio : 1);
        level.origin[axis] *= settled.scale[axis];
    }
    level.physical = settled.is_physical;
    return level;
}

std::uint32_t label_from(double number) {
    return static_cast<std::uint32_t>(std::clamp<double>(number, 0, UINT32_MAX));
}

/// OME-Zarr leaves the key of a label's name open. These are in use.
std::vector<LabelName> ome_label_names(const Json& label) {
    std::map<std::uint32_t, Colour> colours;
    for (const Json& entry : label.value("colors", Json())) {
        const Json rgba = entry.value("rgba", Json());
        for (std::size_t i = 0; i < 3 && rgba.size() >= 3; ++i)
            colours[label_from(entry.at("label-value"))].at(i) = std::clamp(rgba.at(i).get<float>() / 255, 0.0F, 1.0F);
    }
    std::vector<LabelName> names;
    for (const Json& entry : label.value("properties", Json())) {
        const Json name = entry.value("name", entry.value("label-name", entry.value("class", Json())));
        const std::uint32_t value = name.is_string() ? label_from(entry.value("label-value", 0.0)) : 0;
        if (value != 0) names.push_back({value, name, colours.contains(value) ? colours[value] : label_colour(value)});
    }
    return names;
}

/// The member of an object if it is a string, and else empty.
std::string zarr_text(const Json& holder, const char* key) {
    return holder.contains(key) && holder[key].is_string() ? holder[key].get<std::string>() : "";
}

std::vector<Choices::Channel> omero_channels(const Json& attributes) {
    const Json omero = attributes.value("omero", Json());
    std::vector<Choices::Channel> channels;
    for (const Json& entry : omero.contains("channels") ? omero["channels"] : Json()) {
        Choices::Channel& channel = channels.emplace_back(Choices::Channel{zarr_text(entry, "label")});
        std::string digits = zarr_text(entry, "color");
        std::erase(digits, '#');
        std::uint32_t rgb = 0;
        const char* end = digits.data() + digits.size();
        if (digits.size() == 6 && std::from_chars(digits.data(), end, rgb, 16).ptr == end)
            channel.colour = colour_of_rgb(rgb);
    }
    return channels;
}

std::optional<double> zarr_time_step(const Json& scales, const Json& dataset, const Axes& axes) {
    if (axes.time < 0) return std::nullopt;
    double step = 1;
    for (const Json* holder : {&dataset, &scales}) {
        for (const Json& entry : holder->value("coordinateTransformations", Json::array())) {
            if (!entry.contains("scale")) continue;
            const Json& listed = entry["scale"];
            step *= axes.time < std::ssize(listed) && listed.at(axes.time).is_number()
                        ? listed.at(axes.time).get<double>()
                        : 0;
        }
    }
    return stated_seconds(step, axes.time_unit);
}

void take_own(const Json& own, Header& header) {
    state_kind(header, kind_named(own.value("kind", "")));
    header.grid.axes = own.value("axes_lps", header.grid.axes);
    header.grid.oriented = own.value("oriented", false);
    header.grid.physical &= own.value("physical", true);
    if (own.contains("names")) header.names.clear();
    for (const Json& name : own.value("names", Json::array()))
        header.names.push_back(
            {label_from(name.at("label")), name.at("name"), name.at("colour"), name.value("role", "") == "background"});
}

/// They describe only the finest level.
void take_records(const Json& own, Header& header) {
    if (own.contains("dropped")) state_drops(header, own["dropped"].dump());
    if (own.contains("sample")) state_sample(header, own["sample"].dump());
}

class ZarrReader : public Reader {
public:
    ZarrReader(const Path& folder, const OpenOptions& options, const Progress& progress) {
        const Json attributes = zarr_attributes(folder);
        const Json scales = is_zarr_array(folder) ? Json{{"datasets", {{{"path", "."}}}}}
                                                  : attributes.value("multiscales", Json::array({{}})).at(0);
        if (!scales.contains("datasets") || scales["datasets"].empty())
            throw Error("it holds no image; open one of the folders in it (or give --series with its name)");
        const Json own = attributes.value("voxwright", Json::object());
        former_background_ = label_from(own.value("background", 0.0));
        Grid finest;
        SettledSpacing settled;
        for (const Json& dataset : scales["datasets"]) {
            const std::string name = dataset.at("path");
            check_data_name(name, options.allows_outside);
            // 64-bit levels are read in full to choose their voxel type, and might not agree on it.
            if (!levels_.empty() && (is_wide_ || levels_.size() > 20 || !is_zarr_array(folder / name))) break;
            ZarrArray array = read_zarr_array(folder / name);
            const Axes axes(scales.value("axes", axes_named(array.axis_names)), static_cast<int>(array.shape.size()));
            const Grid stated = stated_grid_of(scales, dataset, axes);
            Header header;
            if (levels_.empty()) {
                finest = stated;
                note_time_step(scales, dataset, axes);
                settled = zarr_spacing(stated, axes, array, header.warnings);
                // Voxwright leaves the unit out where lengths are in voxels.
                if (!own.value("physical", true)) header.warnings.clear();
            }
            header.grid = in_settled_units(stated, finest, settled);
            if (attributes.contains("image-label")) {
                state_kind(header, Kind::labels);
                header.names = ome_label_names(attributes["image-label"]);
            }
            take_own(own, header);
            for (int axis = 0; axis < 3; ++axis)
                header.grid.size[axis] = axes.space[axis] >= 0 ? array.shape[axes.space[axis]] : 1;
            if (levels_.empty()) take_records(own, header);
            levels_.push_back(open_level(std::move(array), axes, std::move(header), options, progress));
        }
        choices_.channel_details = omero_channels(attributes);
        if (!options.series.empty()) choices_.series.push_back({options.series, options.series});
    }

    [[nodiscard]] const Header& header() const override { return levels_.front()->header(); }
    [[nodiscard]] Choices choices() const override { return choices_; }
    [[nodiscard]] std::uint32_t former_background() const override { return former_background_; }
    void read(std::int64_t first, std::span<std::byte> slices) override { levels_.front()->read(first, slices); }

    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override {
        for (std::size_t level = levels_.size(); level-- > 0;) {
            if (const auto own = on_level(subvolume, levels_[level]->header()))
                return levels_[level]->read_subvolume(*own, z, slice);
        }
    }

private:
    void note_time_step(const Json& scales, const Json& dataset, const Axes& axes) {
        choices_.seconds_between_times = zarr_time_step(scales, dataset, axes);
    }

    std::unique_ptr<Reader> open_level(ZarrArray array, const Axes& axes, Header header, const OpenOptions& options,
                                       const Progress& progress) {
        const auto length = [&](int axis) { return axis >= 0 ? array.shape[axis] : 1; };
        choices_.channels = length(axes.channel);
        choices_.times = length(axes.time);
        choices_.take(options, header.warnings);
        std::vector<std::int64_t> fixed(array.shape.size());
        if (axes.channel >= 0) fixed[axes.channel] = options.channel.value_or(0);
        if (axes.time >= 0) fixed[axes.time] = options.time.value_or(0);
        is_wide_ = array.type.bytes == 8;
        const auto [width, height, depth] = header.grid.size;
        ArrayLayout layout{std::move(header), array.type, array.is_big_endian, {{width}, {height}, {depth}}};
        static_cast<void>(layout.bytes());
        return read_array(std::move(layout),
                          bytes_in_zarr(std::move(array), axes.space, std::move(fixed), usual_scratch_folder()),
                          {.is_labels = options.is_labels}, progress);
    }

    /// The equivalent subvolume on a pyramid level, if its cells consist of whole voxels of that level.
    [[nodiscard]] std::optional<Subvolume> on_level(const Subvolume& subvolume, const Header& level) const {
        Subvolume own;
        for (int axis = 0; axis < 3; ++axis) {
            const double ratio = level.grid.spacing[axis] / header().grid.spacing[axis];
            const std::int64_t factor = std::llround(std::clamp(ratio, 1.0, 1e6));
            if (std::abs(ratio / static_cast<double>(factor) - 1) > 0.02 || subvolume.step[axis] % factor != 0 ||
                subvolume.box.origin[axis] % factor != 0)
                return std::nullopt;
            own.step[axis] = subvolume.step[axis] / factor;
            own.box.origin[axis] = subvolume.box.origin[axis] / factor;
            own.box.size[axis] = subvolume.size()[axis] * own.step[axis];
            if (own.box.origin[axis] + own.box.size[axis] > level.grid.size[axis] ||
                (factor == 1 && level.grid.size[axis] != header().grid.size[axis]))
                return std::nullopt;
        }
        return level.type == header().type ? std::optional(own) : std::nullopt;
    }

    /// The pyramid levels, finest first.
    std::vector<std::unique_ptr<Reader>> levels_;
    Choices choices_;
    std::uint32_t former_background_ = 0;
    bool is_wide_ = false;
};

/// A file dialog can only pick a file inside the folder, not the folder itself.
Path folder_of(const Path& path) {
    const bool is_inside = path.filename() == ".zattrs" || path.filename() == ".zgroup" ||
                           path.filename() == ".zarray" || path.filename() == "zarr.json";
    return is_inside ? Path(".") / path.parent_path() : path;
}

bool recognises_zarr(const Path& path, std::string_view /*start*/) {
    return is_zarr_node(folder_of(path));
}

std::vector<Path> zarr_files(const Path& path, const OpenOptions& /*options*/) {
    std::vector<Path> files{folder_of(path)};
    constexpr auto walk =
        fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    for (fs::recursive_directory_iterator entry(files.front(), walk); entry != end(entry); ++entry) {
        // A level may be a symbolic link. Deeper links are not followed, since they could form a cycle.
        if (entry.depth() > 0 && entry->is_symlink()) entry.disable_recursion_pending();
        files.push_back(entry->path());
    }
    return files;
}

/// The folder of the image that a group stands for.
Path zarr_image_in(const Path& group, const OpenOptions& options) {
    const auto child = [&](const std::string& name) {
        check_data_name(name, false);
        if (!is_zarr_node(group / name)) throw Error("it holds no image '{}'", name);
        return group / name;
    };
    if (!options.series.empty()) return child(options.series);
    const Json attributes = zarr_attributes(group);
    if (attributes.contains("bioformats2raw.layout")) {
        if (fs::exists(group / "1"))
            throw Error(
                "it holds several images; open one of the numbered folders in it (or give --series with its number)");
        return child("0");
    }
    const Json labels = attributes.value("labels", Json());
    if (attributes.contains("multiscales") || !labels.is_array() || labels.empty() || is_zarr_array(group))
        return group;
    if (labels.size() > 1)
        throw Error("it holds several label images; open its folder {}",
                    list_alternatives(labels.get<std::vector<std::string>>()));
    return child(labels.at(0));
}

std::unique_ptr<Reader> open_zarr(const Path& path, const OpenOptions& options, const Progress& progress) {
    try {
        return std::make_unique<ZarrReader>(zarr_image_in(folder_of(path), options), options, progress);
    } catch (const Json::exception&) {
        throw Error("its description is not that of Zarr 2 or 3, or of OME-Zarr up to 0.5");
    }
}

}  // namespace

constinit const Format zarr_format{.recognises = recognises_zarr,
                                   .open = open_zarr,
                                   .extensions = {".zarr"},
                                   .create_together = create_zarr,
                                   .files = zarr_files};

}  // namespace voxwright
