#include "core/io/nrrd/nrrd_header.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/io/nrrd/nrrd.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/raw/axis_spacing.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using Class = StoredType::Class;
using Role = ArrayLayout::Role;

StoredType stored_type_of(const Nrrd& nrrd) {
    if (nrrd.type == nrrdTypeBlock) throw Error("it holds blocks of bytes, not numbers");
    const Class whole = nrrdTypeIsUnsigned[nrrd.type] != 0 ? Class::unsigned_integer : Class::signed_integer;
    return {nrrdTypeIsIntegral[nrrd.type] != 0 ? whole : Class::real,
            static_cast<std::int64_t>(nrrdElementSize(&nrrd))};
}

bool has_direction(const NrrdAxisInfo& axis) {
    return std::isfinite(axis.spaceDirection[0]);
}

std::vector<unsigned> spatial_axes(const Nrrd& nrrd) {
    const bool any_direction = std::any_of(nrrd.axis, nrrd.axis + nrrd.dim, has_direction);
    std::vector<unsigned> axes;
    for (unsigned index = 0; index < nrrd.dim && axes.size() < 3; ++index) {
        const NrrdAxisInfo& axis = nrrd.axis[index];
        const bool may_be_space =
            axis.kind == nrrdKindUnknown || axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace;
        if (may_be_space && (!any_direction || has_direction(axis))) axes.push_back(index);
    }
    if (axes.empty()) throw Error("it has no spatial axis");
    return axes;
}

/// The signs that convert the file's space to LPS, if it is an anatomical space.
std::optional<Vector3> signs_to_lps(int space) {
    switch (space) {
        case nrrdSpaceRightAnteriorSuperior:
        case nrrdSpaceRightAnteriorSuperiorTime: return Vector3{-1, -1, 1};
        case nrrdSpaceLeftAnteriorSuperior:
        case nrrdSpaceLeftAnteriorSuperiorTime: return Vector3{1, -1, 1};
        case nrrdSpaceLeftPosteriorSuperior:
        case nrrdSpaceLeftPosteriorSuperiorTime: return Vector3{1, 1, 1};
        default: return std::nullopt;
    }
}

class GeometryReader {
public:
    GeometryReader(const Nrrd& nrrd, Header& header)
        : nrrd_(nrrd), header_(header), signs_(signs_to_lps(nrrd.space).value_or(Vector3{1, 1, 1})) {}

    void read(const std::vector<unsigned>& axes) {
        Grid& grid = header_.grid;
        for (std::size_t i = 0; i < axes.size(); ++i) read_axis(nrrd_.axis[axes[i]], i);
        complete_spacing();
        if (nrrd_.spaceDim > 0 && std::isfinite(nrrd_.spaceOrigin[0])) grid.origin = in_lps(nrrd_.spaceOrigin);
        if (axes.size() == 2) grid.axes[2] = cross(grid.axes[0], grid.axes[1]);
        if (!grid.spans_space()) throw Error("its space directions do not span three dimensions");
        grid.oriented = signs_to_lps(nrrd_.space).has_value();
        grid.physical = has_spacing_ && (has_unit_ || grid.oriented || grid.spacing != Vector3{1, 1, 1});
    }

private:
    /// For a header that gives only some axes a spacing or a unit.
    void complete_spacing() {
        Warnings warnings;
        const SettledSpacing settled = settle_spacing(stated_, warnings);
        if (!settled.is_physical) return;
        header_.grid.spacing = settled.spacing;
        if (!warnings.empty()) header_.warnings = warnings;
    }

    void read_axis(const NrrdAxisInfo& axis, std::size_t index) {
        Grid& grid = header_.grid;
        Vector3 step{};
        if (has_direction(axis)) {
            step = in_lps(axis.spaceDirection);
            stated_.push_back({glm::length(step), "mm", static_cast<std::int64_t>(axis.size)});
        } else {
            const char* unit = axis.units != nullptr ? axis.units : nrrd_.spaceUnits[index];
            const double millimetres = in_millimetres(unit);
            const double cells = static_cast<double>(axis.size) - (axis.center == nrrdCenterNode ? 1 : 0);
            const double spacing = std::isfinite(axis.spacing) ? axis.spacing : (axis.max - axis.min) / cells;
            stated_.push_back({std::abs(spacing), unit != nullptr ? unit : "", static_cast<std::int64_t>(axis.size)});
            step[index] = spacing * millimetres * signs_[index];
            if (std::isfinite(axis.min + spacing)) {
                const double first = axis.min + (axis.center == nrrdCenterNode ? 0 : spacing / 2);
                grid.origin[index] = first * millimetres * signs_[index];
            }
        }
        const double spacing = glm::length(step);
        if (!std::isnormal(spacing)) return;
        has_spacing_ = true;
        grid.spacing[index] = spacing;
        for (int i = 0; i < 3; ++i) grid.axes[index][i] = step[i] / spacing + 0.0;
    }

    Vector3 in_lps(const double* coordinates) {
        Vector3 vector{};
        for (unsigned i = 0; i < std::min(nrrd_.spaceDim, 3U); ++i) {
            vector[i] = coordinates[i] * signs_[i] * in_millimetres(nrrd_.spaceUnits[i]) + 0.0;
        }
        return vector;
    }

    double in_millimetres(const char* unit) {
        if (unit == nullptr || *unit == '\0') return 1;
        if (const auto known = millimetres_in(unit)) {
            has_unit_ = true;
            return *known;
        }
        const std::string warning = fmt::format("The unit '{}' is unknown, so lengths were not converted.", unit);
        if (std::ranges::count(header_.warnings, Warning(warning)) == 0) header_.warnings.emplace_back(warning);
        return 1;
    }

    const Nrrd& nrrd_;
    Header& header_;
    Vector3 signs_;
    std::vector<StatedSpacing> stated_;
    bool has_spacing_ = false;
    bool has_unit_ = false;
};

KeyValues keys_of(const Nrrd& nrrd) {
    KeyValues keys;
    for (std::size_t pair = 0; pair < nrrdKeyValueSize(&nrrd); ++pair)
        keys[nrrd.kvp[2 * pair]] = nrrd.kvp[2 * pair + 1];
    return keys;
}

void read_keys(KeyValues keys, std::int64_t layer, ArrayLayout& layout) {
    Header& header = layout.header;
    header.names = segment_names(keys, layer, layout.has_layers);
    std::optional<Kind> kind = kind_named(keys[kind_key]);
    // Segment editors preserve the Voxwright key without understanding it, so it may be out of date.
    if (keys.contains("Segment0_ID") && (kind != Kind::mask || keys.contains("Segment1_ID"))) kind = Kind::labels;
    state_kind(header, kind);
    state_drops(header, keys[dropped_key]);
    state_sample(header, keys[sample_key]);
    header.grid.physical &= keys[nrrd_unit_key] != "voxel";
    const double background = parse_number(keys[std::string(nrrd_background_key)]).value_or(0);
    layout.former_background = static_cast<std::uint32_t>(std::clamp<double>(background, 0, UINT32_MAX));
}

void read_details(const Nrrd& nrrd, ArrayLayout& layout) {
    if (nrrd.sampleUnits != nullptr) layout.header.value_unit = stated_value_unit(nrrd.sampleUnits);
    for (unsigned index = 0; index < nrrd.dim; ++index) {
        const NrrdAxisInfo& axis = nrrd.axis[index];
        if (axis.kind == nrrdKindRGBColor || axis.kind == nrrdKindRGBAColor)
            layout.channel_details = rgb_channels(layout.axes[index].size);
        if (layout.axes[index].role == Role::time && axis.units != nullptr)
            layout.seconds_between_times = stated_seconds(axis.spacing, axis.units);
    }
}

}  // namespace

ArrayLayout interpret_nrrd_header(const Nrrd& nrrd, std::int64_t channel) {
    ArrayLayout layout{.type = stored_type_of(nrrd)};
    const std::vector<unsigned> axes = spatial_axes(nrrd);
    const KeyValues keys = keys_of(nrrd);
    const bool has_segments = keys.contains("Segment0_ID");
    for (unsigned index = 0; index < nrrd.dim; ++index) {
        const int kind = nrrd.axis[index].kind;
        // An axis of unspecified kind is time if it comes last, and otherwise a channel. Segments need their layers
        // first.
        const bool is_vague = kind == nrrdKindUnknown || kind == nrrdKindDomain || kind == nrrdKindList;
        const bool may_be_time = is_vague && index > axes.back() && (!has_segments || layout.has_layers);
        // 3D Slicer puts the frames of a sequence first, and marks their axis. Asking for a channel picks among them
        // too.
        const bool is_sequence =
            !has_segments && channel == 0 && keys.contains(fmt::format("axis {} index type", index));
        const Role other = kind == nrrdKindTime || may_be_time || is_sequence ? Role::time : Role::channel;
        layout.axes.push_back({static_cast<std::int64_t>(nrrd.axis[index].size),
                               std::ranges::count(axes, index) > 0 ? Role::space : other});
        layout.has_layers |= has_segments && layout.axes.back().role == Role::channel;
    }
    for (std::size_t i = 0; i < axes.size(); ++i) layout.header.grid.size.at(i) = layout.axes[axes[i]].size;
    read_details(nrrd, layout);
    GeometryReader(nrrd, layout.header).read(axes);
    read_keys(keys, channel, layout);
    return layout;
}

}  // namespace voxwright
