#include "core/io/raw/byte_source.hpp"

#include <algorithm>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/io/raw/seekable_gzip.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

class FileBytes : public ByteSource {
public:
    FileBytes(File file, const StoredBytes& stored) : file_(std::move(file)), stored_(stored) {}

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        if (fseeko(file_.get(), stored_.start + stored_.skipped + offset, SEEK_SET) != 0 ||
            std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
            throw Error("the file is cut off before its last voxel");
        }
    }

private:
    File file_;
    StoredBytes stored_;
};

class MemoryBytes : public ByteSource {
public:
    explicit MemoryBytes(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        std::copy_n(bytes_.begin() + offset, bytes.size(), bytes.begin());
    }

private:
    std::vector<std::byte> bytes_;
};

class PartBytes : public ByteSource {
public:
    PartBytes(std::int64_t bytes_per_part, std::function<std::unique_ptr<ByteSource>(std::int64_t)> open_part)
        : bytes_per_part_(bytes_per_part), open_part_(std::move(open_part)) {}

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            const auto [index, within] = std::div(offset, bytes_per_part_);
            if (index != index_) part_ = open_part_(index);
            index_ = index;
            const std::int64_t count = std::min(bytes_per_part_ - within, std::ssize(bytes));
            part_->read(within, bytes.first(count));
            bytes = bytes.subspan(count);
            offset += count;
        }
    }

private:
    std::int64_t bytes_per_part_;
    std::function<std::unique_ptr<ByteSource>(std::int64_t)> open_part_;
    std::unique_ptr<ByteSource> part_;
    std::int64_t index_ = -1;
};

}  // namespace

std::unique_ptr<ByteSource> bytes_in_file(File file, const StoredBytes& stored) {
    struct stat status {};
    fstat(fileno(file.get()), &status);
    StoredBytes placed = stored;
    if (placed.start < 0) placed.start = std::max<std::int64_t>(status.st_size - placed.count, 0);
    const std::int64_t there = std::max<std::int64_t>(status.st_size - placed.start, 0);
    constexpr std::int64_t best_gzip_ratio = 1032;
    if (placed.count + placed.skipped > there * (placed.is_packed ? best_gzip_ratio : 1))
        throw Error("the file is cut off: it has {} bytes of data, but the voxels need {}", there, placed.count);
    if (placed.is_packed) return bytes_in_gzip(std::move(file), placed);
    return std::make_unique<FileBytes>(std::move(file), placed);
}

std::unique_ptr<ByteSource> bytes_in_file(const Path& path, const StoredBytes& stored) {
    std::error_code ignored;
    File file(std::filesystem::is_regular_file(path, ignored) ? std::fopen(path.c_str(), "rb") : nullptr);
    if (!file) throw Error("its data file '{}' is missing or cannot be read", path.filename().string());
    return bytes_in_file(std::move(file), stored);
}

std::unique_ptr<ByteSource> bytes_in_memory(std::vector<std::byte> bytes) {
    return std::make_unique<MemoryBytes>(std::move(bytes));
}

std::unique_ptr<ByteSource> bytes_in_parts(std::int64_t bytes_per_part,
                                           std::function<std::unique_ptr<ByteSource>(std::int64_t)> open_part) {
    return std::make_unique<PartBytes>(bytes_per_part, std::move(open_part));
}

void check_data_name(std::string_view name, bool allows_outside) {
    const Path path = Path(name).lexically_normal();
    if (name == "-" || (!allows_outside && (path.is_absolute() || (!path.empty() && *path.begin() == "..")))) {
        throw Error(
            "its data file '{}' lies outside the header's folder; put the two together (or give --allow-outside, if "
            "you trust it)",
            name);
    }
}

void check_unpacked_size(double bytes, const Path& file) {
    constexpr double always_plausible = 1 << 27;
    const auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
    if (bytes > memory / 2 ||
        bytes > std::max(always_plausible, 2000 * static_cast<double>(std::filesystem::file_size(file)))) {
        throw Error("'{}' would decompress to {}, which is implausible for its size or does not fit in memory",
                    file.filename().string(), describe_bytes(static_cast<std::int64_t>(std::min(bytes, 9e18))));
    }
}

}  // namespace voxwright
