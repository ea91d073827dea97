#include <algorithm>
#include <bit>
#include <optional>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/label_slices.hpp"
#include "core/io/nrrd/nrrd.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/raw/gzip.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/scratch_file.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// What a file contains in addition to a plain volume.
struct Extras {
    std::size_t channels = 0;
    /// Whether the header must declare an anatomical space, as 3D Slicer requires.
    bool needs_space = false;
    std::string keys;
};

std::string describe_geometry(const Grid& grid, const Extras& extras) {
    if (grid == Grid{.size = grid.size} && !extras.needs_space) return "";
    const auto tuple = [](const Vector3& vector) { return fmt::format("({})", fmt::join(as_array(vector), ",")); };
    std::string text =
        grid.oriented || extras.needs_space ? "space: left-posterior-superior\n" : "space dimension: 3\n";
    text += extras.channels > 0 ? "space directions: none" : "space directions:";
    for (int axis = 0; axis < 3; ++axis)
        text += " " + tuple(without_negative_zero(grid.axes[axis] * grid.spacing[axis]));
    text += fmt::format("\nspace origin: {}\n", tuple(grid.origin));
    if (grid.physical) text += "space units: \"mm\" \"mm\" \"mm\"\n";
    return text;
}

void begin_nrrd(ByteWriter& writer, const Header& header, const Extras& extras) {
    // Labels compress a hundredfold at little cost. Intensities barely compress.
    const bool packs = header.kind != Kind::intensity;
    const bool has_channels = extras.channels > 0;
    AtomicFile& file = writer.file();
    if (!packs) file.reserve(header.bytes() * static_cast<std::int64_t>(has_channels ? extras.channels : 1));
    file.write(fmt::format("NRRD0004\ntype: {}\ndimension: {}\nsizes: {}{}\n{}kinds: {}domain domain domain\n",
                           header.type == VoxelType::float32 ? "float" : name_of(header.type), has_channels ? 4 : 3,
                           has_channels ? fmt::format("{} ", extras.channels) : "", fmt::join(header.grid.size, " "),
                           describe_geometry(header.grid, extras), has_channels ? "list " : ""));
    file.write(fmt::format("endian: {}\nencoding: {}\n", std::endian::native == std::endian::little ? "little" : "big",
                           packs ? "gzip" : "raw"));
    if (const std::string unit = stated_value_unit(header.value_unit);
        !unit.empty() && header.kind == Kind::intensity && header.quantity.empty())
        file.write(fmt::format("sample units: {}\n", unit));
    if (const auto kind = stated_kind(header)) file.write(fmt::format("{}:={}\n", kind_key, name_of(*kind)));
    if (const auto drops = stated_drops(header); drops && !has_channels)
        file.write(fmt::format("{}:={}\n", dropped_key, *drops));
    if (const auto sample = stated_sample(header)) file.write(fmt::format("{}:={}\n", sample_key, *sample));
    if (!header.grid.physical && header.grid.spacing != Grid().spacing)
        file.write(fmt::format("{}:=voxel\n", nrrd_unit_key));
    file.write(extras.keys + '\n');
    if (packs) writer.start_packing();
}

/// The header lists the labels and their extents, so the voxels are buffered until the end.
class SegmentationWriter : public Writer {
public:
    SegmentationWriter(const Path& path, Header header)
        : writer_(path), header_(std::move(header)), voxels_(ScratchFile::beside(path, header_.bytes())) {}

    void write(std::span<const std::byte> slices) override {
        add_extents(header_, written_ / header_.slice_bytes(), slices, extents_);
        voxels_.write(written_, slices);
        written_ += std::ssize(slices);
    }

    void finish() override {
        begin_nrrd(writer_, header_, {.needs_space = true, .keys = segment_keys({{header_, extents_}})});
        for_each_slab(header_, {}, [&](std::int64_t first, std::span<std::byte> slices) {
            voxels_.read(first * header_.slice_bytes(), slices);
            writer_.write(slices);
        });
        writer_.finish();
    }

private:
    ByteWriter writer_;
    Header header_;
    ScratchFile voxels_;
    LabelExtents extents_;
    std::int64_t written_ = 0;
};

}  // namespace

bool is_seg_nrrd_name(const Path& path) {
    return lower_case(path.string()).ends_with(".seg.nrrd");
}

void write_seg_nrrd(const Path& path, std::span<Reader* const> layers, const Progress& progress) {
    ByteWriter writer(path);
    Header header = layers.front()->header();
    header.kind = Kind::labels;
    std::vector<SegmentLayer> described;
    for (Reader* layer : layers) {
        const Progress scanning = progress.part(0, 0.5).share(described.size(), layers.size());
        SegmentLayer& own = described.emplace_back(SegmentLayer{layer->header()});
        if (own.header.type == VoxelType::float32) throw Error("a segmentation holds integers, not float32");
        if (highest_value(own.header.type) > highest_value(header.type)) header.type = own.header.type;
        for_each_slab(own.header, scanning, [&](std::int64_t first, std::span<std::byte> slices) {
            layer->read(first, slices);
            add_extents(own.header, first, slices, own.extents);
        });
    }
    begin_nrrd(
        writer, header,
        {.channels = layers.size() > 1 ? layers.size() : 0, .needs_space = true, .keys = segment_keys(described)});

    LabelSlice slice;
    std::vector<std::byte> interleaved(header.slice_bytes() * layers.size());
    for (std::int64_t z = 0; z < header.grid.size[2]; ++z) {
        progress.part(0.5, 1).advance(static_cast<double>(z) / static_cast<double>(header.grid.size[2]));
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            slice.read(*layers[layer], z);
            store_labels(slice.labels, header.type,
                         std::span(interleaved).subspan(layer * bytes_per_voxel(header.type)), layers.size());
        }
        writer.write(interleaved);
    }
    writer.finish();
}

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header) {
    if (is_seg_nrrd_name(path)) {
        if (header.type == VoxelType::float32)
            throw file_error("write", path, "a segmentation holds integers, not float32");
        Header labels = header;
        if (labels.kind == Kind::intensity) labels.kind = Kind::labels;
        return std::make_unique<SegmentationWriter>(path, labels);
    }
    auto writer = std::make_unique<ByteWriter>(path);
    begin_nrrd(*writer, header, {});
    return writer;
}

std::unique_ptr<Writer> create_nrrd_of_channels(const Path& path, const Grid& grid,
                                                const std::vector<std::uint8_t>& channels) {
    auto writer = std::make_unique<ByteWriter>(path);
    begin_nrrd(*writer, {.type = VoxelType::float32, .grid = grid, .states_kind = true},
               {.channels = channels.size(), .keys = fmt::format("voxwright_classes:={}\n", fmt::join(channels, " "))});
    return writer;
}

}  // namespace voxwright
