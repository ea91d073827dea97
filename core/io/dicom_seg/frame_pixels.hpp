#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcfcache.h>

#include "core/grid.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {
class DicomDecoder;
}

namespace voxwright::seg {

/// Consecutive pixels of a frame that hold one value, which is not 0.
struct ValueRun {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint16_t value = 0;
};

/// Reads the frames of a SEG one at a time. They are mostly empty, so it gives runs.
class FramePixels {
public:
    /// Throws if the pixel data cannot hold the frames that the file claims.
    FramePixels(Path path, DcmDataset& dataset);
    ~FramePixels();
    FramePixels(const FramePixels&) = delete;
    FramePixels& operator=(const FramePixels&) = delete;

    /// Columns, rows and frames.
    [[nodiscard]] const Index3& size() const { return size_; }
    /// They are valid until the next call.
    const std::vector<ValueRun>& runs_of(std::int64_t frame);

private:
    void add(std::int64_t pixel, int value);
    void read_native(std::int64_t frame);
    void read_compressed(std::int64_t frame);

    Path path_;
    Index3 size_{};
    int bits_ = 0;
    std::int64_t bits_between_frames_ = 0;
    DcmElement* element_ = nullptr;
    DcmFileCache open_file_;
    /// Null unless the frames are compressed.
    std::unique_ptr<DicomDecoder> decoder_;
    std::vector<std::uint64_t> words_;
    std::vector<ValueRun> runs_;
};

}  // namespace voxwright::seg
