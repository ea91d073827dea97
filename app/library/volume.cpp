#include <algorithm>
#include <cmath>

#include "app/library/inside.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/label_colour.hpp"

namespace voxwright::api {

namespace {

const Index& checked(const Index& voxel, const Index3& size) {
    for (int axis = 0; axis < 3; ++axis) {
        if (voxel[axis] < 0 || voxel[axis] >= size[axis])
            throw Error(fmt::format("The voxel ({}, {}, {}) lies outside the volume of {}.", voxel[0], voxel[1],
                                    voxel[2], describe(size)));
    }
    return voxel;
}

}  // namespace

Header header_of(VoxelType type, const Geometry& geometry, Kind kind) {
    const auto vector = [](const Vector& given) { return Vector3(given[0], given[1], given[2]); };
    const glm::dmat3 axes(vector(geometry.axes[0]), vector(geometry.axes[1]), vector(geometry.axes[2]));
    const Grid grid{geometry.size, vector(geometry.spacing), vector(geometry.origin),
                    axes,          geometry.is_oriented,     geometry.is_physical};
    if (std::ranges::min(grid.size) < 1 || std::ranges::max(grid.size) > 1 << 20)
        throw UsageError("A volume has from 1 to 1,048,576 voxels along each axis.");
    if (glm::compMin(grid.spacing) <= 0 || !grid.spans_space())
        throw UsageError("A volume's spacing must be positive, and its axes must span three dimensions.");
    return {.type = all_voxel_types.at(static_cast<std::size_t>(type)),
            .kind = static_cast<voxwright::Kind>(kind),
            .grid = grid,
            .states_kind = true};
}

Geometry geometry_of(const Grid& grid) {
    const std::array axes{as_array(grid.axes[0]), as_array(grid.axes[1]), as_array(grid.axes[2])};
    return {grid.size, as_array(grid.spacing), as_array(grid.origin), axes, grid.oriented, grid.physical};
}

Volume::Volume(VoxelType type, const Geometry& geometry, Kind kind)
    : Volume(
          guarded([&] { return std::make_unique<State>(State{voxwright::Volume(header_of(type, geometry, kind))}); })) {
}
Volume::Volume(std::unique_ptr<State> state) : state_(std::move(state)) {}
Volume::Volume(const Volume& other) : Volume(guarded([&] { return std::make_unique<State>(*other.state_); })) {}
Volume::Volume(Volume&& other) noexcept = default;
Volume::~Volume() = default;

Volume& Volume::operator=(Volume other) noexcept {
    state_.swap(other.state_);
    return *this;
}

Volume Volume::read(const std::filesystem::path& path) {
    return Volume(guarded([&] {
        const std::shared_ptr<Reader> reader = open_all_layers(path);
        if (const auto layered = std::dynamic_pointer_cast<LayeredReader>(reader);
            layered && !layered->overlap().empty()) {
            throw Error(fmt::format(
                "The segments {0} in '{1}' overlap, but a volume in memory can hold only one label for each voxel. Let "
                "the engine run from file to file, or pick one layer, as in '{1}@layer=1'.",
                layered->overlap(), path.string()));
        }
        return std::make_unique<State>(State{read_all(*reader)});
    }));
}

void Volume::write(const std::filesystem::path& path) const {
    guarded([&] { write_volume(path, state_->volume); });
}

VoxelType Volume::type() const {
    return static_cast<VoxelType>(state_->volume.header().type);
}

Kind Volume::kind() const {
    return static_cast<Kind>(state_->volume.header().kind);
}

Geometry Volume::geometry() const {
    return geometry_of(state_->volume.header().grid);
}

const std::vector<std::string>& Volume::warnings() const {
    return state_->warnings;
}

std::span<std::byte> Volume::bytes() {
    return state_->volume.bytes();
}

std::span<const std::byte> Volume::bytes() const {
    return state_->volume.bytes();
}

double Volume::at(const Index& voxel) const {
    return state_->volume.at(checked(voxel, state_->volume.size()));
}

void Volume::set(const Index& voxel, double value) {
    const voxwright::VoxelType own = state_->volume.header().type;
    if (own != voxwright::VoxelType::float32)
        value = std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), lowest_value(own), highest_value(own));
    state_->volume.set(checked(voxel, state_->volume.size()), value);
}

VoxelType DeviceVolume::type() const {
    return static_cast<VoxelType>(state_->header().type);
}

Kind DeviceVolume::kind() const {
    return static_cast<Kind>(state_->header().kind);
}

Geometry DeviceVolume::geometry() const {
    return geometry_of(state_->header().grid);
}

bool DeviceVolume::has_limited_sample() const {
    const Header& header = state_->header();
    return header.region || header.sample != SampleLimits() || state_->stored.source->sample;
}

std::vector<Segment> DeviceVolume::segments() const {
    std::vector<Segment> all;
    for (const LabelName& own : state_->header().names) all.push_back({own.label, own.name, own.colour});
    return all;
}

std::array<float, 3> label_colour(std::uint32_t label) {
    return voxwright::label_colour(label);
}

}  // namespace voxwright::api
