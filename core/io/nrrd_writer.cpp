#include <fmt/format.h>

#include <bit>
#include <optional>

#include <algorithm>
#include "core/error.hpp"
#include "core/io/gzip.hpp"
#include "core/io/nrrd.hpp"
#include "core/io/segments.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// What a file holds beside a plain volume.
struct Extras {
    std::size_t channels = 0;
    /// Whether it must state a patient space, as 3D Slicer wants.
    bool needs_space = false;
    std::string keys;
};

std::string describe_geometry(const Grid& grid, const Extras& extras) {
    if (grid == Grid{.size = grid.size} && !extras.needs_space) return "";
    const auto tuple = [](const Vector3& vector) { return fmt::format("({})", fmt::join(vector, ",")); };
    std::string text =
        grid.oriented || extras.needs_space ? "space: left-posterior-superior\n" : "space dimension: 3\n";
    text += extras.channels > 0 ? "space directions: none" : "space directions:";
    for (int axis = 0; axis < 3; ++axis) text += " " + tuple(scaled(grid.axes[axis], grid.spacing[axis]));
    text += fmt::format("\nspace origin: {}\n", tuple(grid.origin));
    if (grid.physical) text += "space units: \"mm\" \"mm\" \"mm\"\n";
    return text;
}

class NrrdWriter : public Writer {
public:
    explicit NrrdWriter(const Path& path) : file_(path) {}

    void begin(const Header& header, const Extras& extras) {
        // Labels shrink a hundredfold at little cost. Intensities barely shrink, and slowly.
        if (header.kind != Kind::intensity) gzip_.emplace(file_);
        const bool has_channels = extras.channels > 0;
        file_.write(fmt::format("NRRD0004\ntype: {}\ndimension: {}\nsizes: {}{}\n{}kinds: {}domain domain domain\n",
                                header.type == VoxelType::float32 ? "float" : name_of(header.type),
                                has_channels ? 4 : 3, has_channels ? fmt::format("{} ", extras.channels) : "",
                                fmt::join(header.grid.size, " "), describe_geometry(header.grid, extras),
                                has_channels ? "list " : ""));
        file_.write(fmt::format("endian: {}\nencoding: {}\n{}:={}\n",
                                std::endian::native == std::endian::little ? "little" : "big", gzip_ ? "gzip" : "raw",
                                nrrd_kind_key, name_of(header.kind)));
        if (header.background != 0) file_.write(fmt::format("{}:={}\n", nrrd_background_key, header.background));
        file_.write(extras.keys + '\n');
    }

    void write(std::span<const std::byte> slices) override {
        if (gzip_) {
            gzip_->write(slices);
        } else {
            file_.write(slices);
        }
    }

    void finish() override {
        if (gzip_) gzip_->finish();
        file_.commit();
    }

private:
    AtomicFile file_;
    std::optional<GzipWriter> gzip_;
};

/// Its header lists the labels and where they lie, so the volume is held until the end.
class SegmentationWriter : public Writer {
public:
    SegmentationWriter(const Path& path, const Header& header) : file_(path), labels_(header) {}

    void write(std::span<const std::byte> slices) override {
        std::ranges::copy(slices, labels_.bytes().subspan(written_).begin());
        written_ += slices.size();
    }

    void finish() override {
        file_.begin(labels_.header(), {.needs_space = true, .keys = segment_keys(labels_)});
        file_.write(labels_.bytes());
        file_.finish();
    }

private:
    NrrdWriter file_;
    Volume labels_;
    std::size_t written_ = 0;
};

}  // namespace

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header) {
    if (lower_case(path.string()).ends_with(".seg.nrrd")) {
        if (header.type == VoxelType::float32)
            throw Error("Cannot write '{}': a segmentation holds integers, not float32.", path.string());
        Header labels = header;
        labels.kind = Kind::labels;
        return std::make_unique<SegmentationWriter>(path, labels);
    }
    auto writer = std::make_unique<NrrdWriter>(path);
    writer->begin(header, {});
    return writer;
}

std::unique_ptr<Writer> create_nrrd_of_channels(const Path& path, const Grid& grid,
                                                const std::vector<std::uint8_t>& channels) {
    auto writer = std::make_unique<NrrdWriter>(path);
    writer->begin(
        {.type = VoxelType::float32, .grid = grid},
        {.channels = channels.size(), .keys = fmt::format("voxwright_classes:={}\n", fmt::join(channels, " "))});
    return writer;
}

}  // namespace voxwright
