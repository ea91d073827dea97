#include "core/io/formats.hpp"

#include <algorithm>

#include "core/io/dicom_seg/dicom_seg_formats.hpp"
#include "core/io/label_reader.hpp"
#include "core/io/part_name.hpp"
#include "core/io/source_reader.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

// DICOM comes last: it accepts any folder that the others do not, and its files are the hardest to recognise.
const std::array formats{&nrrd_format,      &zarr_format,      &nifti_format,    &tiff_format,  &picture_format,
                         &metaimage_format, &dicom_seg_format, &rtstruct_format, &dicom_format, &raw_format};

/// The first bytes of a file; empty for a folder.
std::string start_of(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) ? "" : read_start(path, 1024);
}

/// Returns null if no format recognises the file.
const Format* format_to_read(const Path& path, std::string_view start, const OpenOptions& options) {
    if (options.raw) return &raw_format;
    const auto* found =
        std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(path, start); });
    return found != formats.end() ? *found : nullptr;
}

Error unknown_format() {
    std::vector<std::string> names;
    for (const Format* format : formats) {
        if (format != &raw_format && !format->name.empty()) names.emplace_back(format->name);
    }
    return Error(
        "it is not a {} file; for raw data, give its size and type, as in --raw 512x512x100,uint16, or in the "
        "window with Open raw data",
        list_alternatives(names));
}

std::vector<Path> files_in_format(const Format* format, const Path& path, const OpenOptions& options) {
    return format != nullptr && format->files != nullptr ? format->files(path, options) : std::vector{path};
}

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

std::unique_ptr<Reader> open_volume(const Path& name, const Progress& progress, OpenOptions options) {
    const Path path = split_part_name(name, options);
    const std::string start = start_of(path);
    return naming_failure("read", path, [&]() -> std::unique_ptr<Reader> {
        if (start.empty() && !std::filesystem::is_directory(path)) throw Error("the file is empty");
        const Format* format = format_to_read(path, start, options);
        if (format == nullptr) throw unknown_format();
        std::vector<Path> files = files_in_format(format, path, options);
        FileStamps stamps(files);
        auto reader = with_corrected_labels(format->open(path, options, progress), options,
                                            {.should_stop = progress.should_stop});
        if (!options.series.empty() && reader->choices().series.empty())
            throw Error("it holds no series to choose from");
        return std::make_unique<SourceReader>(path, std::move(reader), std::move(files), std::move(stamps));
    });
}

std::vector<Path> files_of_volume(const Path& name, OpenOptions options) {
    const Path path = split_part_name(name, options);
    // Peeking into a pipe would consume its data.
    if (std::error_code ignored; std::filesystem::is_other(path, ignored)) return {path};
    try {
        return files_in_format(format_to_read(path, start_of(path), options), path, options);
    } catch (const std::runtime_error&) {
        // Opening the volume will report the error.
        return {path};
    }
}

bool is_volume_file(const Path& path) {
    const std::string start = start_of(path);
    const Format* format = start.empty() ? nullptr : format_to_read(path, start, {});
    // Raw data is recognised by its name, which a table of its measurements may share.
    return format != nullptr && format != &raw_format;
}

void check_volume_name(const Path& path) {
    format_to_write(path);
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
