#include <algorithm>
#include <cmath>

#include "core/io/dicom/dicom_decoder.hpp"
#include "core/io/dicom/dicom_padding.hpp"
#include "core/io/dicom/dicom_series.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/files/empty_files.hpp"
#include "core/io/format.hpp"
#include "core/io/regrid.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

std::vector<Path> files_under(const Path& folder, const Progress& progress) {
    std::vector<Path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        progress.check();
        if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

/// Removes patient IDs from a message. Scanners put them in file names, which errors quote, and errors end up in
/// reports.
Error without_patients(std::string message, const std::vector<DicomFrame>& frames) {
    // A shorter ID could not be distinguished from a slice number.
    constexpr std::size_t shortest_id = 4;
    for (const DicomFrame& frame : frames) {
        const std::string& id = frame.context.front();
        if (id.size() < shortest_id) continue;
        for (std::size_t at = message.find(id); at != std::string::npos; at = message.find(id))
            message.replace(at, id.size(), "*");
    }
    return Error("{}", message);
}

/// The folder to read instead of `path`; empty for a single image.
Path series_folder(const Path& path) {
    if (fs::is_directory(path)) return path;
    return path.filename() == "DICOMDIR" ? fs::absolute(path).parent_path() : Path();
}

std::vector<Path> dicom_files(const Path& path, const OpenOptions& /*options*/) {
    const Path folder = series_folder(path);
    if (folder.empty()) return {path};
    std::vector<Path> files = files_under(folder, {});
    std::erase_if(files, [](const Path& file) { return !looks_like_dicom(read_start(file, 132)); });
    return files;
}

std::vector<DicomFrame> frames_under(const Path& folder, Warnings& warnings, const Progress& progress) {
    const std::vector<Path> files = files_under(folder, progress);
    std::vector<DicomFrame> frames;
    std::vector<Path> empty;
    std::string failure;
    for (std::size_t i = 0; i < files.size(); ++i) {
        progress.advance(static_cast<double>(i) / static_cast<double>(files.size()));
        const std::string start = read_start(files[i], 132);
        if (start.empty()) empty.push_back(files[i]);
        if (!looks_like_dicom(start)) continue;
        try {
            std::ranges::move(read_dicom_frames(files[i]), std::back_inserter(frames));
        } catch (const Error& cause) {
            // The error is deferred, because the IDs to remove from it are known only from the other files.
            if (failure.empty()) failure = cause.what();
        }
    }
    if (!failure.empty()) throw without_patients(failure, frames);
    if (frames.empty()) throw Error("the folder holds no DICOM images, and no TIFF, PNG or BMP slices");
    warn_of_empty_files(std::move(empty), folder, warnings);
    return frames;
}

VoxelType stored_type(const DicomPixels& pixels) {
    if (pixels.is_float) return VoxelType::float32;
    if (pixels.bits_allocated <= 8) return pixels.is_signed ? VoxelType::int8 : VoxelType::uint8;
    if (pixels.bits_allocated == 16) return pixels.is_signed ? VoxelType::int16 : VoxelType::uint16;
    return pixels.is_signed ? VoxelType::int32 : VoxelType::uint32;
}

bool fits_int16(double value) {
    return value >= -32768 && value <= 32767 && value == std::floor(value);
}

/// Whether every value that the frame's bits allow rescales into int16.
bool always_fits_int16(const DicomFrame& frame) {
    if (frame.has_lut || frame.pixels.is_float) return false;
    const double values = std::ldexp(1, frame.pixels.bits_stored);
    const double lowest = frame.pixels.is_signed ? -values / 2 : 0;
    return std::ranges::all_of(std::array{lowest, lowest + 1, lowest + values - 1},
                               [&](double stored) { return fits_int16(stored * frame.slope + frame.intercept); });
}

class DicomReader : public Reader {
public:
    DicomReader(DicomSeries series, const OpenOptions& options, const Progress& progress)
        : frames_(std::move(series.frames)),
          choices_(std::move(series.choices)),
          decoder_(static_cast<int>(options.channel.value_or(0))) {
        for (const DicomFrame& frame : frames_) {
            if (!frame.obstacle.empty()) throw Error("{}", frame.obstacle);
        }
        // Decode one frame first, so that a size which the pixel data contradicts fails before memory is allocated for
        // it.
        decoder_.decode(frames_.back());
        header_ = {.type = exact_type(progress),
                   .kind = frames_.front().pixels.bits_allocated == 1 ? Kind::mask : Kind::intensity,
                   .grid = series.grid,
                   .warnings = std::move(series.warnings),
                   .states_kind = true};
        if (options.is_labels) header_.kind = Kind::labels;
        header_.dicom_source = dicom_source_of(frames_);
        find_padding(frames_, decoder_, header_);
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    [[nodiscard]] Choices choices() const override { return choices_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        try {
            decode_slices(first, slices);
        } catch (const Error& cause) {
            throw without_patients(cause.what(), frames_);
        }
    }

private:
    void decode_slices(std::int64_t first, std::span<std::byte> slices) {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            const DicomFrame& frame = frames_.at(first++);
            const std::span<std::byte> slice = slices.first(header_.slice_bytes());
            if (bytes_per_voxel(header_.type) == 2 &&
                decoder_.decode_words(frame, writable_voxels_in<std::uint16_t>(slice)))
                continue;
            with_type(header_.type, [&]<typename T>(T) {
                std::ranges::transform(decoder_.decode(frame), writable_voxels_in<T>(slice).begin(),
                                       [](double value) { return static_cast<T>(value); });
            });
        }
    }

    VoxelType exact_type(const Progress& progress) {
        const VoxelType stored = stored_type(frames_.front().pixels);
        const auto is_as_stored = [&](const DicomFrame& frame) {
            return !frame.has_lut && frame.slope == 1 && frame.intercept == 0 && stored_type(frame.pixels) == stored;
        };
        if (std::ranges::all_of(frames_, is_as_stored)) return stored;
        for (std::size_t i = 0; i < frames_.size(); ++i) {
            progress.advance(static_cast<double>(i) / static_cast<double>(frames_.size()));
            if (!always_fits_int16(frames_[i]) && !std::ranges::all_of(decoder_.decode(frames_[i]), fits_int16)) {
                return VoxelType::float32;
            }
        }
        return VoxelType::int16;
    }

    std::vector<DicomFrame> frames_;
    Choices choices_;
    DicomDecoder decoder_;
    Header header_;
};

std::unique_ptr<Reader> open_dicom(const Path& path, const OpenOptions& options, const Progress& progress) {
    std::vector<DicomFrame> frames;
    Warnings warnings;
    if (const Path folder = series_folder(path); !folder.empty()) {
        frames = frames_under(folder, warnings, progress.part(0, 0.5));
    } else {
        frames = read_dicom_frames(path);
        if (frames.empty()) throw Error("it is a DICOM file with no pixels, such as a report or a set of contours");
    }
    DicomSeries series = assemble_series(frames, options);
    series.warnings.insert(series.warnings.begin(), warnings.begin(), warnings.end());
    try {
        return on_even_grid(std::make_unique<DicomReader>(series, options, progress.part(0.5, 0.8)), series.positions,
                            options.regrids, progress.part(0.8, 1));
    } catch (const Error& cause) {
        throw without_patients(cause.what(), frames);
    }
}

bool is_dicom(const Path& path, std::string_view start) {
    return fs::is_directory(path) || looks_like_dicom(start);
}

}  // namespace

constinit const Format dicom_format{.name = "DICOM", .recognises = is_dicom, .open = open_dicom, .files = dicom_files};

}  // namespace voxwright
