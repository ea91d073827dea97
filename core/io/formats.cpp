#include "core/io/formats.hpp"

#include <algorithm>

#include "core/io/dicom/dicom_file.hpp"
#include "core/io/dicom_seg/dicom_seg_formats.hpp"
#include "core/io/format_detection.hpp"
#include "core/io/label_descriptions.hpp"
#include "core/io/label_reader.hpp"
#include "core/io/part_name.hpp"
#include "core/io/regrid.hpp"
#include "core/io/shear.hpp"
#include "core/io/source_reader.hpp"
#include "core/io/zip/zip_reader.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

// A zip comes first, since an entry that it stores as it is may look like a header.
// DICOM comes last: it accepts any folder that the others do not, and its files are the hardest to recognise.
const std::array formats{&zip_format,      &nrrd_format,    &zarr_format,      &nifti_format,
                         &tiff_format,     &picture_format, &metaimage_format, &dicom_seg_format,
                         &rtstruct_format, &dicom_format,   &raw_format};

/// The first bytes of a file; empty for a folder.
std::string start_of(const Path& path) {
    std::error_code ignored;
    std::string start = std::filesystem::is_directory(path, ignored) ? "" : read_start(path, 1024);
    // A DICOM preamble may hold anything, even the header of another format.
    if (has_dicom_preamble(start)) std::fill_n(start.begin(), dicom_preamble_bytes, '\0');
    return start;
}

/// Returns null if no format recognises the file.
const Format* format_to_read(const Path& path, std::string_view start, const OpenOptions& options) {
    if (options.raw) {
        const bool is_zipped = lower_case(path.extension().string()) == ".zip" && zip_format.recognises(path, start);
        return is_zipped ? &zip_format : &raw_format;
    }
    const auto* found =
        std::ranges::find_if(formats, [&](const Format* format) { return format->recognises(path, start); });
    return found != formats.end() ? *found : nullptr;
}

Error unknown_format() {
    std::vector<std::string> names;
    for (const Format* format : formats) {
        if (!format->name.empty()) names.emplace_back(format->name);
    }
    return Error(
        "it is not a {} file; for raw data, state its size and type under Open raw data in the window (or give --raw "
        "512x512x100,uint16)",
        list_alternatives(names));
}

std::vector<Path> files_in_format(const Format* format, const Path& path, const OpenOptions& options) {
    std::vector<Path> files =
        format != nullptr && format->files != nullptr ? format->files(path, options) : std::vector{path};
    if (Path descriptions = label_descriptions_beside(path); !descriptions.empty())
        files.push_back(std::move(descriptions));
    return files;
}

std::unique_ptr<Reader> open_in_format(const Format& format, const Path& path, const OpenOptions& options,
                                       const Progress& progress) {
    const auto open = [&](const OpenOptions& own) {
        std::unique_ptr<Reader> reader = format.open(path, own, progress);
        return format.states_tilt_as_shear ? without_shear(std::move(reader), own, progress) : std::move(reader);
    };
    const Path descriptions = label_descriptions_beside(path);
    return descriptions.empty() ? open(options) : open_with_label_descriptions(descriptions, options, progress, open);
}

/// It clears the series if that has picked a file.
Path path_to_open(const Path& path, OpenOptions& options) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored) || zarr_format.recognises(path, "")) return path;
    Path segmentation = segmentation_to_open(path, options);
    if (segmentation.empty()) return path;
    options.series.clear();
    return segmentation;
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
    const Path named = split_part_name(name, options);
    return naming_failure("read", named, [&]() -> std::unique_ptr<Reader> {
        const Path path = path_to_open(named, options);
        const std::string start = start_of(path);
        if (start.empty() && !std::filesystem::is_directory(path)) throw Error("the file is empty");
        const Format* format = format_to_read(path, start, options);
        if (format == nullptr) throw unknown_format();
        std::vector<Path> files = files_in_format(format, path, options);
        FileStamps stamps(files);
        auto reader = with_corrected_labels(open_in_format(*format, path, options, progress), options,
                                            {.should_stop = progress.should_stop});
        if (options.slices) reader = with_slices(std::move(reader), *options.slices, progress);
        if (!options.series.empty() && reader->choices().series.empty())
            throw Error("it holds no series to choose from");
        return std::make_unique<SourceReader>(path, std::move(reader), std::move(files), std::move(stamps));
    });
}

std::vector<Path> files_of_volume(const Path& name, OpenOptions options) {
    const Path named = split_part_name(name, options);
    // Peeking into a pipe would consume its data.
    if (std::error_code ignored; std::filesystem::is_other(named, ignored)) return {named};
    try {
        const Path path = path_to_open(named, options);
        return files_in_format(format_to_read(path, start_of(path), options), path, options);
    } catch (const std::runtime_error&) {
        // Opening the volume will report the error.
        return {named};
    }
}

const Format* format_of(const Path& path) {
    const std::string start = start_of(path);
    return start.empty() && !std::filesystem::is_directory(path) ? nullptr : format_to_read(path, start, {});
}

bool loses_shear(const Path& path, const OpenOptions& options) {
    try {
        const Format* format = format_to_read(path, start_of(path), options);
        return format != nullptr && format->states_tilt_as_shear &&
               is_sheared(format->open(path, options, {})->header().grid);
    } catch (const std::runtime_error&) {
        // Opening the volume will report the error.
        return false;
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

bool holds_layers(const Path& path) {
    const Format& format = format_to_write(path);
    return format.write_layers != nullptr && lower_case(name_of_source(path)).ends_with(format.layered_extension);
}

void write_layers(const Path& path, std::span<Reader* const> layers, const Progress& progress) {
    naming_failure("write", path, [&] { format_to_write(path).write_layers(path, layers, progress); });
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

Volume read_all(Reader& reader) {
    Volume volume(reader.header());
    reader.read(0, volume.bytes());
    return volume;
}

void write_volume(const Path& path, const Volume& volume) {
    const auto writer = create_volume(path, volume.header());
    writer->write(volume.bytes());
    writer->finish();
}

}  // namespace voxwright
