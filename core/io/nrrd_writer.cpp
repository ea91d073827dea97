#include <fmt/format.h>

#include <bit>
#include <optional>

#include "core/io/gzip.hpp"
#include "core/io/nrrd.hpp"

namespace voxwright {

namespace {

std::string describe_geometry(const Grid& grid) {
    if (grid == Grid{.size = grid.size}) return "";
    const auto tuple = [](const Vector3& vector) { return fmt::format("({})", fmt::join(vector, ",")); };
    std::string text = grid.oriented ? "space: left-posterior-superior\n" : "space dimension: 3\n";
    text += "space directions:";
    for (int axis = 0; axis < 3; ++axis) text += " " + tuple(scaled(grid.axes[axis], grid.spacing[axis]));
    text += fmt::format("\nspace origin: {}\n", tuple(grid.origin));
    if (grid.physical) text += "space units: \"mm\" \"mm\" \"mm\"\n";
    return text;
}

class NrrdWriter : public Writer {
public:
    NrrdWriter(const Path& path, const Header& header) : file_(path) {
        // Labels shrink a hundredfold at little cost. Intensities barely shrink, and slowly.
        if (header.kind != Kind::intensity) gzip_.emplace(file_);
        file_.write(fmt::format(
            "NRRD0004\ntype: {}\ndimension: 3\nsizes: {}\n{}kinds: domain domain domain\nendian: {}\nencoding: {}\n"
            "{}:={}\n\n",
            header.type == VoxelType::float32 ? "float" : name_of(header.type), fmt::join(header.grid.size, " "),
            describe_geometry(header.grid), std::endian::native == std::endian::little ? "little" : "big",
            gzip_ ? "gzip" : "raw", nrrd_kind_key, name_of(header.kind)));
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

}  // namespace

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header) {
    return std::make_unique<NrrdWriter>(path, header);
}

}  // namespace voxwright
