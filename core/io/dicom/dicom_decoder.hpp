#pragma once

#include <span>

#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// Keeps the last file open, since one file may hold many frames.
class DicomDecoder {
public:
    /// `channel` is the sample to take from colour pixels, which are converted to red, green and blue.
    explicit DicomDecoder(int channel);
    ~DicomDecoder();
    DicomDecoder(const DicomDecoder&) = delete;
    DicomDecoder& operator=(const DicomDecoder&) = delete;

    /// The frame's values after rescaling. They are valid until the next call.
    const std::vector<double>& decode(const DicomFrame& frame);

    /// A fast path for the common case: 16-bit pixels with at most an integer intercept, whose values are known to fit
    /// 16 bits. Returns false for any other frame.
    bool decode_words(const DicomFrame& frame, std::span<std::uint16_t> words);

    /// The frame's padding, rescaled as its values are.
    std::optional<ValueRange> padding_of(const DicomFrame& frame);

private:
    void rescale_values(const DicomFrame& frame);
    /// Reads pixel bytes as little-endian words. For uncompressed data, only these bytes are read from disk.
    void read_stored(const DicomFrame& frame, std::int64_t offset, std::span<std::byte> bytes);
    void open(const Path& path);
    /// Each of these leaves stored values of the whole image in `values_`.
    void read_channel(const DicomFrame& frame);
    void read_sample(const DicomFrame& frame, int sample);
    void read_plain(const DicomFrame& frame, int sample);
    void read_subsampled(const DicomFrame& frame, int sample);
    void read_jpeg2000(const DicomFrame& frame, int sample);
    void cut_tile(const DicomFrame& frame, const MosaicTile& tile);
    void apply_lut(const DicomFrame& frame);

    int channel_;
    Path path_;
    std::unique_ptr<DcmFileFormat> file_;
    /// The codestream of each frame, if the file is JPEG 2000.
    std::vector<std::vector<std::uint8_t>> codestreams_;
    /// The photometric interpretation after decompression, which may itself convert the colours.
    std::string colours_;
    bool is_subsampled_ = false;
    /// The stored values of the open file, if it is a mosaic.
    std::vector<double> mosaic_;
    std::vector<std::byte> stored_;
    std::vector<double> values_;
};

}  // namespace voxwright
