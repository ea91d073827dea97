#include <algorithm>
#include <bit>

#include <tiffio.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/files/numbered_files.hpp"
#include "core/io/forwarding_reader.hpp"
#include "core/io/tiff/tiff_stack.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
using Role = ArrayLayout::Role;

std::unique_ptr<ByteSource> bytes_of_page(const TiffFile& file, const TiffPixels& expected, std::int64_t sample) {
    if (file.pixels() != expected) throw Error("its pictures differ in size or type");
    return bytes_in_memory(file.read_sample(sample));
}

/// The channel and time point are already selected, so this reader reports the other choices itself.
class PickedReader : public ForwardingReader {
public:
    PickedReader(std::unique_ptr<Reader> reader, Choices choices)
        : ForwardingReader(std::move(reader)), choices_(std::move(choices)) {}

    [[nodiscard]] Choices choices() const override { return choices_; }
    void read(std::int64_t first, std::span<std::byte> slices) override { inner().read(first, slices); }

private:
    Choices choices_;
};

std::unique_ptr<Reader> read_pages(const TiffStack& stack, const TiffPixels& pixels, std::int64_t slices,
                                   const OpenOptions& options, const Progress& progress,
                                   const std::function<std::unique_ptr<ByteSource>(std::int64_t slice)>& open_slice) {
    ArrayLayout layout{stack.header(),
                       pixels.type,
                       std::endian::native == std::endian::big,
                       {{pixels.width}, {pixels.height}, {slices}}};
    const Choices choices{.channels = stack.count(Role::channel) * pixels.samples, .times = stack.count(Role::time)};
    choices.take(options, layout.header.warnings);
    // Open a slice first, so that a size which the pixel data contradicts fails before memory is allocated for it.
    open_slice(slices - 1);
    auto source = bytes_in_parts(layout.bytes() / slices, open_slice);
    return std::make_unique<PickedReader>(
        read_array(std::move(layout), std::move(source), {.is_labels = options.is_labels}, progress), choices);
}

/// ImageJ writes a stack of over 4 GiB as a single page, followed by all planes uncompressed.
std::unique_ptr<Reader> open_contiguous(const Path& path, const TiffFile& file, const TiffStack& stack,
                                        const OpenOptions& options, const Progress& progress) {
    const TiffPixels pixels = file.pixels();
    ArrayLayout layout{stack.header(),
                       pixels.type,
                       TIFFIsBigEndian(file.handle()) != 0,
                       {{pixels.samples, Role::channel}, {pixels.width}, {pixels.height}}};
    layout.axes.insert(layout.axes.end(), stack.axes.begin(), stack.axes.end());
    auto source = bytes_in_file(
        path, {static_cast<std::int64_t>(TIFFGetStrileOffset(file.handle(), 0) & INT64_MAX), layout.bytes()});
    return read_array(std::move(layout), std::move(source), options, progress);
}

std::unique_ptr<Reader> open_file(const Path& path, const OpenOptions& options, const Progress& progress) {
    const auto file = std::make_shared<TiffFile>(path, "rm");
    const std::vector<std::uint64_t> pages = file->pages();
    const TiffPixels pixels = file->pixels();
    const TiffStack stack(*file, std::ssize(pages));
    std::uint16_t compression = 0;
    TIFFGetFieldDefaulted(file->handle(), TIFFTAG_COMPRESSION, &compression);
    if (stack.planes() > std::ssize(pages)) {
        const bool is_contiguous = pages.size() == 1 && compression == COMPRESSION_NONE &&
                                   pixels.bits == 8 * pixels.type.bytes && file->description().starts_with("ImageJ=");
        if (is_contiguous) return open_contiguous(path, *file, stack, options, progress);
        throw Error("it describes {} pictures but holds {}; it is cut off, or one of several files", stack.planes(),
                    pages.size());
    }
    return read_pages(stack, pixels, stack.count(Role::space), options, progress, [=](std::int64_t slice) {
        file->turn_to(
            pages.at(stack.plane_of(slice, options.channel.value_or(0) / pixels.samples, options.time.value_or(0))));
        return bytes_of_page(*file, pixels, options.channel.value_or(0) % pixels.samples);
    });
}

bool is_tiff(std::string_view start) {
    using namespace std::string_view_literals;
    // A DICOM file may carry a TIFF header in its preamble.
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4)) > 0 &&
           !looks_like_dicom(start);
}

std::unique_ptr<Reader> open_folder(const Path& folder, const OpenOptions& options, const Progress& progress) {
    const NumberedFiles found(folder, is_tiff);
    const std::vector<Path> files = found.paths();
    if (files.size() == 1 && !found.has_others()) return open_file(files.front(), options, progress);
    const TiffFile first(files.front(), "rm");
    const TiffPixels pixels = first.pixels();
    TiffStack stack(first, 1);
    stack.axes.clear();
    found.warn(stack.warnings);
    if (stack.grid.physical) {
        stack.grid.spacing[2] = stack.grid.spacing[0];
        stack.warnings.emplace_back("Single pictures state no distance between slices, so the pixel spacing was used.");
    }
    auto reader = read_pages(stack, pixels, std::ssize(files), options, progress, [=](std::int64_t slice) {
        TiffFile file(files.at(slice), "rm");
        if (file.pages().size() > 1)
            throw Error("'{}' holds a stack of its own; open that file instead", files.at(slice).filename().string());
        return bytes_of_page(file, pixels, options.channel.value_or(0));
    });
    return found.placed(std::move(reader), options.regrids, progress);
}

std::unique_ptr<Reader> open_tiff(const Path& path, const OpenOptions& options, const Progress& progress) {
    return fs::is_directory(path) ? open_folder(path, options, progress) : open_file(path, options, progress);
}

std::vector<Path> tiff_files(const Path& path, const OpenOptions& /*options*/) {
    return fs::is_directory(path) ? NumberedFiles(path, is_tiff).paths() : std::vector{path};
}

bool recognises_tiff(const Path& path, std::string_view start) {
    return fs::is_directory(path) ? NumberedFiles(path, is_tiff).prevail() : is_tiff(start);
}

}  // namespace

constinit const Format tiff_format{.name = "TIFF",
                                   .recognises = recognises_tiff,
                                   .open = open_tiff,
                                   .extensions = {".tif", ".tiff"},
                                   .create = create_tiff,
                                   .files = tiff_files};

}  // namespace voxwright
