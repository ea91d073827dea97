#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/dicom/dicom_decoder.hpp"
#include "core/io/dicom/dicom_folder.hpp"
#include "core/io/dicom/dicom_padding.hpp"
#include "core/io/dicom/dicom_series.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/files/folder_walk.hpp"
#include "core/io/files/shared_while_open.hpp"
#include "core/io/formats.hpp"
#include "core/io/regrid.hpp"

namespace voxwright {

namespace {

std::vector<Path> dicom_files(const Path& path, const OpenOptions& /*options*/) {
    const Path folder = dicom_folder_of(path);
    return folder.empty() ? std::vector{path} : dicom_files_under(folder);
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

/// The headers of all images in a file or folder. Reading and sorting them is most of the work of opening.
struct DicomInventory {
    DicomFolder found;
    std::vector<FrameStack> stacks;
};

std::shared_ptr<const DicomInventory> shared_dicom_inventory(const Path& path, const Progress& progress) {
    static SharedWhileOpen<const DicomInventory> open;
    const Path folder = dicom_folder_of(path);
    const std::vector<Path> files = folder.empty() ? std::vector{path} : files_under(folder, progress);
    std::string key = folder.string() + '\n';
    for (const Path& file : files) key.append(file.native()).append(1, '\n').append(identity_of(file));
    return open.find_or_make(key, [&] {
        DicomFolder found = folder.empty() ? DicomFolder{.frames = read_dicom_frames(path)}
                                           : DicomFolder::read(folder, files, progress);
        if (folder.empty() && found.frames.empty())
            throw Error("it is a DICOM file with no pixels, such as a report or a set of contours");
        std::vector<FrameStack> stacks = stacks_of(found.frames);
        return std::make_shared<const DicomInventory>(DicomInventory{std::move(found), std::move(stacks)});
    });
}

class DicomReader : public Reader {
public:
    DicomReader(std::shared_ptr<const DicomInventory> inventory, DicomSeries series, const OpenOptions& options,
                const Progress& progress)
        : inventory_(std::move(inventory)),
          frames_(std::move(series.frames)),
          choices_(std::move(series.choices)),
          decoder_(series.sample) {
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
                   .states_kind = true,
                   .is_inverted = frames_.front().is_inverted};
        if (options.is_labels) header_.kind = Kind::labels;
        if (std::ranges::count(frames_, frames_.front().value_unit, &DicomFrame::value_unit) == std::ssize(frames_))
            header_.value_unit = frames_.front().value_unit;
        header_.dicom_source = dicom_source_of(frames_);
        find_padding(frames_, decoder_, header_);
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    [[nodiscard]] Choices choices() const override { return choices_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        try {
            decode_slices(first, slices);
        } catch (const Error& cause) {
            throw Error("{}", without_patients(cause.what(), frames_));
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

    /// Held for the next channel or time point that is opened.
    std::shared_ptr<const DicomInventory> inventory_;
    std::vector<DicomFrame> frames_;
    Choices choices_;
    DicomDecoder decoder_;
    Header header_;
};

std::unique_ptr<Reader> open_dicom_images(const std::shared_ptr<const DicomInventory>& inventory,
                                          const OpenOptions& options, const Progress& progress) {
    const DicomFolder& found = inventory->found;
    if (found.frames.empty() && !found.damaged.empty()) throw Error("{}", found.damaged.front().cause);
    if (found.frames.empty() && !found.segmentations.empty())
        throw Error("the folder holds {} DICOM segmentations and no images; open one of them",
                    found.segmentations.size());
    if (found.frames.empty()) throw Error("the folder holds no DICOM images, and no TIFF, PNG, BMP or JPEG slices");
    DicomSeries series = choose_series(inventory->stacks, options.series);
    const Warnings of_files = found.checked_warnings(series.frames.front().series, !options.series.empty());
    series.warnings.insert(series.warnings.begin(), of_files.begin(), of_files.end());
    assemble_volume(series, options);
    const std::vector<Vector3> positions = series.positions;
    std::vector<double> thicknesses;
    thicknesses.reserve(series.frames.size());
    for (const DicomFrame& frame : series.frames)
        thicknesses.push_back(frame.thickness.value_or(frame.step().value_or(0)));
    auto stored = std::make_unique<DicomReader>(inventory, std::move(series), options, progress.part(0.5, 0.7));
    return on_even_grid(with_field_of_view(std::move(stored), progress.part(0.7, 0.85)), positions, options.regrids,
                        progress.part(0.85, 1), thicknesses);
}

std::unique_ptr<Reader> open_dicom(const Path& path, const OpenOptions& options, const Progress& progress) {
    const std::shared_ptr<const DicomInventory> inventory = shared_dicom_inventory(path, progress.part(0, 0.5));
    const DicomFolder& found = inventory->found;
    if (found.frames.empty() && found.damaged.empty() && found.segmentations.size() == 1)
        return open_volume(found.segmentations.front(), progress.part(0.5, 1), options);
    try {
        return open_dicom_images(inventory, options, progress);
    } catch (const Error& cause) {
        throw Error("{}", found.anonymous(cause.what()));
    }
}

bool is_dicom(const Path& path, std::string_view start) {
    if (std::filesystem::is_directory(path) || has_dicom_preamble(start)) return true;
    if (!looks_like_dicom(start)) return false;
    // Voxels may begin like attributes, so a name that explains the file's whole size counts for more.
    const std::optional<RawLayout> raw = RawLayout::find_in(path.filename().string());
    return !raw || std::cmp_not_equal(raw->skipped_bytes + voxel_count(raw->size) * bytes_per_voxel(raw->type),
                                      std::filesystem::file_size(path));
}

}  // namespace

constinit const Format dicom_format{.name = "DICOM", .recognises = is_dicom, .open = open_dicom, .files = dicom_files};

}  // namespace voxwright
