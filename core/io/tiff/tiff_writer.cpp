#include "core/io/tiff/tiff_writer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <tiffio.h>

#include "core/error.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/io/tiff/tiff_file.hpp"

namespace voxwright {

namespace {

class TiffWriter : public Writer {
public:
    TiffWriter(const Path& path, Header header) : path_(path), header_(std::move(header)), file_(path) {
        constexpr std::int64_t most_for_classic = 3800LL << 20;
        naming([&] {
            tiff_ = std::make_unique<TiffFile>(
                file_.working_path(), header_.bytes() * (is_widened() ? 2 : 1) > most_for_classic ? "w8" : "w");
        });
    }

    void write(std::span<const std::byte> slices) override {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            describe_page();
            std::vector<std::byte> page = page_of(slices.first(header_.slice_bytes()));
            naming([&] {
                tiff_->check(TIFFWriteEncodedStrip(tiff_->handle(), 0, page.data(), std::ssize(page)) >= 0 &&
                             TIFFWriteDirectory(tiff_->handle()) != 0);
            });
        }
    }

    void finish() override {
        tiff_.reset();
        file_.commit();
    }

private:
    /// ImageJ reads all 8-bit values as unsigned. A calibration would correct that, but only for ImageJ.
    [[nodiscard]] bool is_widened() const { return header_.type == VoxelType::int8; }

    [[nodiscard]] std::vector<std::byte> page_of(std::span<const std::byte> slice) const {
        if (!is_widened()) return {slice.begin(), slice.end()};
        std::vector<std::byte> page(2 * slice.size());
        std::ranges::copy(voxels_in<std::int8_t>(slice), writable_voxels_in<std::int16_t>(page).begin());
        return page;
    }

    void naming(const std::function<void()>& work) const {
        try {
            work();
        } catch (const Error&) {
            throw file_error("write", path_, "the disk is full, or does not allow it");
        }
    }

    void describe_page() {
        constexpr std::array formats{SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP};
        const Grid& grid = header_.grid;
        const auto set = [&](ttag_t tag, auto value) { TIFFSetField(tiff_->handle(), tag, value); };
        set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(grid.size[0]));
        set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(grid.size[1]));
        set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(grid.size[1]));
        set(TIFFTAG_BITSPERSAMPLE, is_widened() ? 16 : static_cast<int>(8 * bytes_per_voxel(header_.type)));
        set(TIFFTAG_SAMPLEFORMAT, formats.at(static_cast<std::size_t>(StoredType::of(header_.type).number_class)));
        set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        // ImageJ assumes that uncompressed pages are contiguous, and libtiff does not write them that way.
        set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        set(TIFFTAG_ZIPQUALITY, 1);
        // Centimetres are the one metric unit that both TIFF and ImageJ know.
        if (grid.physical) {
            set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
            set(TIFFTAG_XRESOLUTION, 10 / grid.spacing[0]);
            set(TIFFTAG_YRESOLUTION, 10 / grid.spacing[1]);
        }
        if (std::exchange(is_first_, false)) set(TIFFTAG_IMAGEDESCRIPTION, imagej_description().c_str());
    }

    [[nodiscard]] std::string imagej_description() const {
        const Grid& grid = header_.grid;
        std::string description = fmt::format("ImageJ=1.11a\nimages={0}\nslices={0}\n", grid.size[2]);
        if (grid.physical) description += fmt::format("unit=cm\nspacing={}\n", grid.spacing[2] / 10);
        if (grid.oriented) {
            const auto text = [](const Vector3& own) { return fmt::format("{} {} {}", own.x, own.y, own.z); };
            description += fmt::format("{}={}\n{}={} {} {}\n", origin_key, text(grid.origin), axes_key,
                                       text(grid.axes[0]), text(grid.axes[1]), text(grid.axes[2]));
        }
        if (const auto kind = stated_kind(header_)) description += fmt::format("{}={}\n", kind_key, name_of(*kind));
        if (is_widened()) description += fmt::format("{}=int8\n", narrow_type_key);
        if (const auto drops = stated_drops(header_)) description += fmt::format("{}={}\n", dropped_key, *drops);
        if (const auto sample = stated_sample(header_)) description += fmt::format("{}={}\n", sample_key, *sample);
        return description;
    }

    Path path_;
    Header header_;
    AtomicFile file_;
    std::unique_ptr<TiffFile> tiff_;
    bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header) {
    return std::make_unique<TiffWriter>(path, header);
}

}  // namespace voxwright
