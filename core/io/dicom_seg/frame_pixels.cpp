#include "core/io/dicom_seg/frame_pixels.hpp"

#include <algorithm>
#include <bit>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_decoder.hpp"
#include "core/io/dicom/transfer_syntax.hpp"
#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/raw/byte_source.hpp"

namespace voxwright::seg {

namespace {

constexpr double most_frames_read = 1 << 20;

Error missing_pixels() {
    return Error("it is cut off before its last pixel");
}

}  // namespace

FramePixels::FramePixels(Path path, DcmDataset& dataset)
    : path_(std::move(path)), bits_(word_of(&dataset, DCM_BitsAllocated).value_or(0)) {
    if (dataset.findAndGetElement(DCM_PixelData, element_).bad()) throw missing_pixels();
    const double count = number_of(&dataset, DCM_NumberOfFrames).value_or(1);
    size_ = {word_of(&dataset, DCM_Columns).value_or(0), word_of(&dataset, DCM_Rows).value_or(0),
             static_cast<std::int64_t>(count)};
    if (std::ranges::min(size_) < 1 || (bits_ != 1 && bits_ != 8 && bits_ != 16) ||
        word_of(&dataset, DCM_SamplesPerPixel).value_or(1) != 1)
        throw Error("its description of the pixels is damaged");
    if (count > most_frames_read) throw Error("it has more than {} frames", most_frames_read);

    bits_between_frames_ = size_[0] * size_[1] * bits_;
    const std::int64_t bytes = divide_up(bits_between_frames_ * size_[2], 8);
    if (is_encapsulated(dataset.getOriginalXfer())) {
        check_unpacked_size(static_cast<double>(bytes), path_);
        // The decoder gives a frame as doubles.
        check_unpacked_size(8.0 * static_cast<double>(size_[0] * size_[1]), path_);
        decoder_ = std::make_unique<DicomDecoder>(0);
        return;
    }
    const std::int64_t stored = element_->getLength();
    if (stored < bytes) throw missing_pixels();
    // The standard packs frames without a gap, but some writers begin each one on a byte.
    const std::int64_t padded = round_up(bits_between_frames_, 8);
    if (stored > round_up(bytes, 2) && stored == round_up(padded / 8 * size_[2], 2)) bits_between_frames_ = padded;
}

FramePixels::~FramePixels() = default;

const std::vector<ValueRun>& FramePixels::runs_of(std::int64_t frame) {
    runs_.clear();
    decoder_ ? read_compressed(frame) : read_native(frame);
    return runs_;
}

void FramePixels::add(std::int64_t pixel, int value) {
    if (value == 0) return;
    const auto offset = static_cast<std::uint32_t>(pixel);
    if (runs_.empty() || runs_.back().end != offset || runs_.back().value != value) {
        constexpr std::size_t most_runs_in_frame = 1 << 25;
        if (runs_.size() == most_runs_in_frame) throw Error("its segments are too fragmented");
        runs_.push_back({offset, offset, static_cast<std::uint16_t>(value)});
    }
    ++runs_.back().end;
}

void FramePixels::read_native(std::int64_t frame) {
    static_assert(std::endian::native == std::endian::little);
    const std::int64_t pixels = size_[0] * size_[1];
    const std::int64_t skipped = bits_between_frames_ * frame % 8;
    const std::int64_t bytes = divide_up(skipped + pixels * bits_, 8);
    words_.assign(divide_up(bytes, 8), 0);
    if (element_
            ->getPartialValue(words_.data(), static_cast<Uint32>(bits_between_frames_ * frame / 8),
                              static_cast<Uint32>(bytes), &open_file_, EBO_LittleEndian)
            .bad())
        throw missing_pixels();
    const int per_word = 64 / bits_;
    const std::uint64_t mask = (1U << bits_) - 1;
    for (std::int64_t i = 0; i < std::ssize(words_); ++i) {
        std::int64_t pixel = i * per_word - skipped;
        for (std::uint64_t word = words_[i]; word != 0 && pixel < pixels; word >>= bits_, ++pixel) {
            if (pixel >= 0) add(pixel, static_cast<int>(word & mask));
        }
    }
}

void FramePixels::read_compressed(std::int64_t frame) {
    DicomFrame wanted;
    wanted.file = path_;
    wanted.index = static_cast<int>(frame);
    wanted.pixels.columns = static_cast<int>(size_[0]);
    wanted.pixels.rows = static_cast<int>(size_[1]);
    wanted.pixels.bits_allocated = wanted.pixels.bits_stored = bits_;
    wanted.pixels.high_bit = bits_ - 1;
    std::int64_t pixel = 0;
    for (const double value : decoder_->decode(wanted)) add(pixel++, static_cast<int>(value));
}

}  // namespace voxwright::seg
