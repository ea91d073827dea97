#include "core/io/formats.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace voxwright {

namespace {

// DICOM takes any folder that the others do not, and its files are the least sure to be recognised.
const std::array formats{&nrrd_format,    &zarr_format,      &nifti_format, &tiff_format,
                         &picture_format, &metaimage_format, &dicom_format, &raw_format};

class NamingReader : public Reader {
public:
    NamingReader(Path path, std::unique_ptr<Reader> reader) : path_(std::move(path)), reader_(std::move(reader)) {}

    [[nodiscard]] const Header& header() const override { return reader_->header(); }

    [[nodiscard]] Choices choices() const override { return reader_->choices(); }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        naming_failure("read", path_, [&] { reader_->read(first, slices); });
    }
    void read_excerpt(const Excerpt& excerpt, std::int64_t z, std::span<std::byte> slice) override {
        naming_failure("read", path_, [&] { reader_->read_excerpt(excerpt, z, slice); });
    }

private:
    Path path_;
    std::unique_ptr<Reader> reader_;
};

const Format& format_to_write(const Path& path) {
    std::vector<std::string> extensions;
    for (const Format* format : formats) {
        for (const std::string_view extension : format->extensions) {
            if (extension.empty()) continue;
            if (lower_case(name_of_source(path)).ends_with(extension)) return *format;
            extensions.emplace_back(extension);
        }
    }
    throw UsageError("Cannot write '{}': the name must end in {}.", path.string(), list_alternatives(extensions));
}

}  // namespace

std::unique_ptr<Reader> open_volume(const Path& path, const Progress& progress, const OpenOptions& options) {
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(path, ignored);
    const std::string start = is_folder ? "" : read_start(path, 1024);
    return naming_failure("read", path, [&]() -> std::unique_ptr<Reader> {
        if (!is_folder && start.empty()) throw Error("the file is empty");
        std::vector<std::string> names;
        for (const Format* format : formats) {
            if (options.raw ? format == &raw_format : format->recognises(path, start)) {
                auto reader = format->open(path, options, progress);
                if (!options.series.empty() && reader->choices().series.empty())
                    throw Error("it holds no series to choose from");
                return std::make_unique<NamingReader>(path, std::move(reader));
            }
            if (format != &raw_format && !format->name.empty()) names.emplace_back(format->name);
        }
        throw Error(
            "it is not a {} file; for raw data, give its size and type, as in --raw 512x512x100,uint16, or in the "
            "window with Open raw data",
            list_alternatives(names));
    });
}

bool takes_many_writers(const Path& path) {
    return format_to_write(path).create_together != nullptr;
}

std::unique_ptr<Writer> create_volume(const Path& path, const Header& header, Ranks& ranks) {
    const Format& format = format_to_write(path);
    return format.create_together != nullptr ? format.create_together(path, header, ranks)
                                             : format.create(path, header);
}

void for_each_slab(const Header& header, const Progress& progress,
                   const std::function<void(std::int64_t, std::span<std::byte>)>& visit) {
    constexpr std::int64_t slab_bytes = 1 << 20;
    const std::int64_t slices = header.grid.size[2];
    const std::int64_t depth = std::clamp<std::int64_t>(slab_bytes / header.slice_bytes(), 1, slices);
    std::vector<std::byte> staging(depth * header.slice_bytes());
    for (std::int64_t first = 0; first < slices; first += depth) {
        progress.advance(static_cast<double>(first) / static_cast<double>(slices));
        visit(first, std::span(staging).first(std::min(depth, slices - first) * header.slice_bytes()));
    }
}

Volume read_volume(const Path& path, const OpenOptions& options) {
    const auto reader = open_volume(path, {}, options);
    Volume volume(reader->header());
    reader->read(0, volume.bytes());
    return volume;
}

void write_volume(const Path& path, const Volume& volume) {
    const auto writer = create_volume(path, volume.header());
    writer->write(volume.bytes());
    writer->finish();
}

}  // namespace voxwright
