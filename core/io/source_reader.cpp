#include "core/io/source_reader.hpp"

#include "core/io/stated_details.hpp"

namespace voxwright {

SourceReader::SourceReader(Path path, std::unique_ptr<Reader> reader, std::vector<Path> files, FileStamps stamps)
    : ForwardingReader(std::move(reader)),
      path_(std::move(path)),
      files_(std::move(files)),
      stamps_(std::move(stamps)) {}

Choices SourceReader::choices() const {
    return with_sound_details(inner().choices());
}

void SourceReader::read(std::int64_t first, std::span<std::byte> slices) {
    read_checked(first + std::ssize(slices) / header().slice_bytes() == header().grid.size[2],
                 [&] { inner().read(first, slices); });
}

void SourceReader::read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) {
    read_checked(z + 1 == subvolume.size()[2], [&] { inner().read_subvolume(subvolume, z, slice); });
}

void SourceReader::read_checked(bool is_last, const std::function<void()>& work) {
    try {
        naming_failure("read", path_, work);
    } catch (const Error&) {
        // A file that is being rewritten looks corrupt, so report the change instead.
        check_unchanged();
        throw;
    }
    // Checking thousands of files after each read would take longer than reading them, so checks are limited to 5% of
    // the time.
    constexpr std::size_t few_files = 8;
    const double start = age_.milliseconds();
    if (!is_last && files_.size() > few_files && start < next_check_milliseconds_) return;
    check_unchanged();
    next_check_milliseconds_ = start + 20 * (age_.milliseconds() - start);
}

}  // namespace voxwright
