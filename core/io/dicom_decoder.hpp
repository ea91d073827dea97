#pragma once

#include <span>
#include "core/io/dicom_frames.hpp"

namespace voxwright {

/// Keeps the last file open, since one file may hold many frames.
class DicomDecoder {
public:
    explicit DicomDecoder(int channel);
    ~DicomDecoder();
    DicomDecoder(const DicomDecoder&) = delete;
    DicomDecoder& operator=(const DicomDecoder&) = delete;

    /// The frame's values, after rescaling. They last until the next call.
    const std::vector<double>& decode(const DicomFrame& frame);

private:
    void open(const Path& path);
    void read_plain(const DicomFrame& frame);
    void read_jpeg2000(const DicomFrame& frame);
    void apply_lut(const DicomFrame& frame);

    int channel_;
    Path path_;
    std::unique_ptr<DcmFileFormat> file_;
    /// Of each frame, if the file is JPEG 2000.
    std::vector<std::vector<std::uint8_t>> codestreams_;
    std::vector<double> values_;
};

}  // namespace voxwright
