#include "core/atomic_file.hpp"

#include <cerrno>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"

namespace voxwright {

namespace fs = std::filesystem;

Path partial_path_for(const Path& target) {
    return target.parent_path() / fmt::format(".voxwright-{:08x}.part", std::random_device{}());
}

void check_not_read_only(const Path& path) {
    constexpr fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::exists(status) && (status.permissions() & writing) == fs::perms::none)
        throw file_error("write", path, "it is read-only");
}

AtomicFile::AtomicFile(Path target) : target_(std::move(target)) {
    check_not_read_only(target_);
    std::error_code ignored;
    const fs::file_status old = fs::status(target_, ignored);
    const bool replaces = fs::is_regular_file(old);
    // Renaming onto a symbolic link would replace the link instead of the file that it points to.
    if (replaces && fs::is_symlink(target_, ignored)) target_ = fs::canonical(target_);
    if (replaces || !fs::exists(old)) partial_.emplace(partial_path_for(target_));
    file_.reset(std::fopen(working_path().c_str(), partial_ ? "wbxe" : "wbe"));
    if (!file_) fail();
    if (replaces) fs::permissions(working_path(), old.permissions() | fs::perms::owner_write, ignored);
}

Path AtomicFile::working_path() const {
    return partial_ ? partial_->path() : target_;
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void AtomicFile::write(std::string_view text) {
    write(std::as_bytes(std::span(text)));
}

void AtomicFile::reserve(std::int64_t bytes) {
    if (!partial_) return;
    check_room(scratch_folder_beside(target_), bytes, fmt::format("'{}'", target_.filename().string()));
    if (fallocate(fileno(file_.get()), FALLOC_FL_KEEP_SIZE, 0, bytes) != 0 && (errno == ENOSPC || errno == EDQUOT))
        fail();
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0) fail();
    if (!partial_) return;
    check_not_read_only(target_);
    if (fsync(fileno(file_.get())) != 0 || std::rename(working_path().c_str(), target_.c_str()) != 0) fail();
    partial_.reset();
}

void AtomicFile::append(std::string_view text) {
    // Bypass stdio's buffer, which could flush only part of the text.
    const int descriptor = fileno(file_.get());
    const off_t end = lseek(descriptor, 0, SEEK_END);
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor, text.data(), text.size());
        if (written >= 0) {
            text.remove_prefix(written);
        } else if (const int cause = errno; cause != EINTR) {
            if (end < 0 || ftruncate(descriptor, end) != 0) errno = cause;
            fail();
        }
    }
}

void AtomicFile::fail() const {
    throw file_error("write", target_, last_cause());
}

}  // namespace voxwright
