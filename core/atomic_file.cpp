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
        throw Error("Cannot write '{}': it is read-only.", path.string());
}

AtomicFile::AtomicFile(Path target) : target_(std::move(target)), working_(target_) {
    check_not_read_only(target_);
    std::error_code ignored;
    const fs::file_status old = fs::status(target_, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        file_.reset(std::fopen(target_.c_str(), "wb"));
        if (!file_) fail();
        return;
    }
    // Renaming onto a symbolic link would replace the link instead of the file that it points to.
    if (fs::exists(old) && fs::is_symlink(target_, ignored)) target_ = fs::canonical(target_);
    open_temporary();
    if (fs::exists(old)) fs::permissions(working_, old.permissions() | fs::perms::owner_write, ignored);
}

void AtomicFile::open_temporary() {
    partial_ = partial_path_for(target_);
    // With O_TMPFILE the file gets its hidden name only in `commit`, so Ctrl+C or a kill leaves nothing behind.
    const int descriptor = open((Path(".") / target_.parent_path()).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor >= 0) file_.reset(fdopen(descriptor, "wb"));
    working_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
    if (std::error_code ignored; file_ && fs::exists(working_, ignored)) return;
    // NFS and FAT do not support O_TMPFILE, and /proc may not be mounted.
    working_ = partial_;
    file_.reset(std::fopen(working_.c_str(), "wbxe"));
    if (!file_) fail();
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    if (!partial_.empty()) fs::remove(partial_, ignored);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void AtomicFile::write(std::string_view text) {
    write(std::as_bytes(std::span(text)));
}

void AtomicFile::reserve(std::int64_t bytes) {
    if (partial_.empty()) return;
    check_room(scratch_folder_beside(target_), bytes, fmt::format("'{}'", target_.filename().string()));
    if (fallocate(fileno(file_.get()), FALLOC_FL_KEEP_SIZE, 0, bytes) != 0 && (errno == ENOSPC || errno == EDQUOT))
        fail();
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0) fail();
    if (partial_.empty()) return;
    check_not_read_only(target_);
    if (fsync(fileno(file_.get())) != 0) fail();
    if (working_ != partial_ && linkat(AT_FDCWD, working_.c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        fail();
    if (std::rename(partial_.c_str(), target_.c_str()) != 0) fail();
    partial_.clear();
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
    throw Error("Cannot write '{}': {}.", target_.string(), last_cause());
}

}  // namespace voxwright
