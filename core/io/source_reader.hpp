#pragma once

#include "core/io/files/file_stamps.hpp"
#include "core/io/forwarding_reader.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

/// The reader that `open_volume` returns. It wraps a format's reader, names its files in errors, and fails if they
/// change.
class SourceReader final : public ForwardingReader {
public:
    /// `stamps` must be taken from `files` before `reader` is opened.
    SourceReader(Path path, std::unique_ptr<Reader> reader, std::vector<Path> files, FileStamps stamps);

    [[nodiscard]] Choices choices() const override;
    [[nodiscard]] std::vector<Path> files() const override { return files_; }
    void check_unchanged() const override { stamps_.check_unchanged(); }
    void read(std::int64_t first, std::span<std::byte> slices) override;
    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override;

private:
    void read_checked(bool is_last, const std::function<void()>& work);

    Path path_;
    std::vector<Path> files_;
    FileStamps stamps_;
    Stopwatch age_;
    double next_check_milliseconds_ = 0;
};

}  // namespace voxwright
