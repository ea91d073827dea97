#include "core/io/files/atomic_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"

namespace voxwright {

namespace fs = std::filesystem;

AtomicFolder::AtomicFolder(Path target, Ranks& ranks) : target_(std::move(target)), ranks_(ranks) {
    if (ranks.own() == 0) check_target();
    const std::string name = ranks.own() == 0 ? partial_path_for(target_).string() : "";
    const std::vector<char> shared = ranks.share(std::vector(name.begin(), name.end()));
    path_ = std::string(shared.begin(), shared.end());
    fs::create_directory(path_);
}

AtomicFolder::~AtomicFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void AtomicFolder::commit() {
    // After a crash, a chunk that never reached the disk would be read as zeros.
    if (const File folder(std::fopen(path_.c_str(), "re")); !folder || syncfs(fileno(folder.get())) != 0)
        throw Error("{}", last_cause());
    ranks_.meet();
    if (ranks_.own() == 0) replace_target();
    ranks_.meet();
}

void AtomicFolder::check_target() const {
    check_not_read_only(target_);
    if (!fs::is_directory(target_)) return;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(target_))
        check_not_read_only(entry.path());
}

void AtomicFolder::replace_target() const {
    check_target();
    if (!fs::exists(target_)) return fs::rename(path_, target_);
    if (renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
    // Network file systems do not support RENAME_EXCHANGE.
    const Path old = partial_path_for(target_);
    fs::rename(target_, old);
    try {
        fs::rename(path_, target_);
    } catch (const fs::filesystem_error&) {
        fs::rename(old, target_);
        throw;
    }
    fs::rename(old, path_);
}

}  // namespace voxwright
