#include "core/io/files/files.hpp"

#include <cerrno>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace fs = std::filesystem;

std::string name_of_source(const Path& path) {
    return (path.has_filename() ? path : path.parent_path()).filename();
}

Path beside(const Path& source, const std::string& ending) {
    return Path(source.has_filename() ? source : source.parent_path()).replace_extension() += ending;
}

std::string read_start(const Path& path, std::size_t most_bytes) {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string start;
    while (file && start.size() < most_bytes && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        const std::size_t had = start.size();
        start.resize(std::min(most_bytes, had + 65536));
        start.resize(had + std::fread(&start[had], 1, start.size() - had, file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) throw Error("Cannot read '{}': {}.", path.string(), last_cause());
    return start;
}

std::string read_text(const Path& path) {
    std::string text = read_start(path, most_text_bytes + 1);
    if (text.size() > most_text_bytes) {
        throw Error("Cannot read '{}': it is larger than {}.", path.string(), describe_bytes(most_text_bytes));
    }
    return text;
}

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

AtomicFile::AtomicFile(Path target) : target_(std::move(target)) {
    check_not_read_only(target_);
    std::error_code ignored;
    if (fs::exists(target_, ignored) && !fs::is_regular_file(target_, ignored)) {
        file_.reset(std::fopen(target_.c_str(), "wb"));
    } else {
        // Renaming onto a link would replace the link, and leave the file behind it as it was.
        if (fs::is_symlink(target_, ignored) && fs::exists(target_, ignored)) target_ = fs::canonical(target_);
        partial_ = partial_path_for(target_);
        const int nameless = open((Path(".") / target_.parent_path()).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        if (nameless >= 0) file_.reset(fdopen(nameless, "wb"));
        is_nameless_ = file_ != nullptr;
        if (is_nameless_) is_nameless_ = fs::exists(working_path(), ignored);
        if (!is_nameless_) file_.reset(std::fopen(partial_.c_str(), "wbxe"));
        if (const auto old = fs::status(target_, ignored); file_ && fs::exists(old))
            fs::permissions(working_path(), old.permissions() | fs::perms::owner_write, ignored);
    }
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
    check_room(scratch_folder_beside(target_), bytes, fmt::format("'{}'", name_of_source(target_)));
    if (fallocate(fileno(file_.get()), FALLOC_FL_KEEP_SIZE, 0, bytes) != 0 && (errno == ENOSPC || errno == EDQUOT))
        fail();
}

Path AtomicFile::working_path() const {
    if (is_nameless_) return fmt::format("/proc/{}/fd/{}", getpid(), fileno(file_.get()));
    return partial_.empty() ? target_ : partial_;
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0) fail();
    if (partial_.empty()) return;
    check_not_read_only(target_);
    if (fsync(fileno(file_.get())) != 0) fail();
    if (is_nameless_ && linkat(AT_FDCWD, working_path().c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        fail();
    if (std::rename(partial_.c_str(), target_.c_str()) != 0) fail();
    partial_.clear();
}

void AtomicFile::append(std::string_view text) {
    // Past the stream's buffer, which would leave the file ending within the text for a while.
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

void write_text(const Path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace voxwright
