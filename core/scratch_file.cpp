#include "core/scratch_file.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t most_bytes_in_memory = 64 << 20;

int open_nameless(const Path& folder) {
    std::string name = folder / ".voxwright-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor >= 0) unlink(name.c_str());
    return descriptor;
}

}  // namespace

ScratchFile::ScratchFile(const Path& folder) : ScratchFile(folder, open_nameless(folder)) {}

ScratchFile::ScratchFile(Path folder, int descriptor)
    : folder_(std::move(folder)), file_(descriptor >= 0 ? fdopen(descriptor, "r+") : nullptr) {
    if (!file_) fail();
}

ScratchFile ScratchFile::for_bytes(const Path& folder, std::int64_t bytes) {
    if (bytes <= most_bytes_in_memory) return {folder, memfd_create("voxwright", MFD_CLOEXEC)};
    check_room(folder, bytes, "temporary files");
    return ScratchFile(folder);
}

ScratchFile ScratchFile::beside(const Path& output, std::int64_t bytes) {
    return for_bytes(scratch_folder_beside(output), bytes);
}

void ScratchFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
    for (ssize_t done = 0; !bytes.empty(); bytes = bytes.subspan(done), offset += done) {
        done = pwrite(fileno(file_.get()), bytes.data(), bytes.size(), offset);
        if (done <= 0) fail();
    }
}

void ScratchFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
    for (ssize_t done = 0; !bytes.empty(); bytes = bytes.subspan(done), offset += done) {
        done = pread(fileno(file_.get()), bytes.data(), bytes.size(), offset);
        if (done <= 0) fail();
    }
}

void ScratchFile::fail() const {
    throw Error("Cannot keep temporary files in '{}': {}.", folder_.string(), last_cause());
}

Path usual_scratch_folder() {
    const char* chosen = secure_getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

Path scratch_folder_beside(const Path& output) {
    std::error_code ignored;
    const Path whole = std::filesystem::absolute(output.has_filename() ? output : output.parent_path(), ignored);
    return output.empty() || std::filesystem::is_other(whole, ignored) ? usual_scratch_folder() : whole.parent_path();
}

void check_room(const Path& folder, std::int64_t bytes, const std::string& purpose) {
    std::error_code unknown;
    const auto available = static_cast<std::int64_t>(std::filesystem::space(folder, unknown).available);
    if (unknown || available >= bytes) return;
    throw Error("There is too little disk space in '{}': {} would take {}, and {} are free.", folder.string(), purpose,
                describe_bytes(bytes), describe_bytes(available));
}

std::string last_cause() {
    return lower_case(std::generic_category().message(errno));
}

}  // namespace voxwright
