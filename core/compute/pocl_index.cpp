#include "core/compute/pocl_index.hpp"

#include <fstream>
#include <map>
#include <sstream>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/compute/cache_file.hpp"

namespace voxwright {

namespace {

struct BinaryRecord {
    std::size_t checksum = 0;
    /// A hash of the file's `stat` fields. As long as it is unchanged, the file is not read again.
    std::size_t stamp = 0;

    bool operator==(const BinaryRecord&) const = default;
};

/// Keyed by the path within the cache.
using BinaryIndex = std::map<std::string, BinaryRecord>;

BinaryIndex parse_binary_index(const std::string& text) {
    BinaryIndex index;
    std::istringstream words(text);
    BinaryRecord record;
    for (std::string name; words >> name >> record.checksum >> record.stamp;) index[name] = record;
    return index;
}

std::string binary_index_text(const BinaryIndex& index) {
    std::string text;
    for (const auto& [name, record] : index) text += fmt::format("{} {} {}\n", name, record.checksum, record.stamp);
    return text;
}

std::optional<std::size_t> checksum_of_binary(const Path& path) {
    std::ostringstream content;
    if (!(content << std::ifstream(path, std::ios::binary).rdbuf())) return std::nullopt;
    return std::hash<std::string_view>{}(content.view());
}

/// PoCL's layout is AB/HASH/program.bc and AB/HASH/kernel/variant/kernel.so, with hashes in the letters A to P.
class BinaryVerifier {
public:
    BinaryVerifier(const BinaryIndex& known, bool may_be_new) : known_(known), may_be_new_(may_be_new) {}

    /// Throws if a folder cannot be read.
    void visit(const Path& folder, const std::string& prefix, int depth) {
        is_usable_ &= access(folder.c_str(), R_OK | W_OK | X_OK) == 0;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::string name = entry.path().filename();
            if (depth == 0 && name.starts_with("tempfile_") && !may_be_new_) unlink(entry.path().c_str());
            if (depth < 2 && name.find_first_not_of("ABCDEFGHIJKLMNOP") != std::string::npos) continue;
            if ((depth == 2 && name == "program.bc") || (depth == 4 && name.ends_with(".so"))) {
                if (!accept(entry.path(), prefix + name))
                    is_usable_ &= unlink(entry.path().c_str()) == 0 || errno == ENOENT;
            } else if (!entry.is_symlink() && entry.is_directory()) {
                visit(entry.path(), prefix + name + "/", depth + 1);
            } else if (depth != 2 && depth < 4) {
                is_usable_ = false;
            }
        }
    }

    [[nodiscard]] bool is_usable() const { return is_usable_; }
    [[nodiscard]] const BinaryIndex& accepted() const { return accepted_; }

private:
    bool accept(const Path& path, const std::string& name) {
        struct stat status {};
        if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
        const std::size_t stamp = std::hash<std::string>{}(fmt::format(
            "{} {} {} {} {}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec, user_));
        const auto known = known_.find(name);
        const bool is_known = known != known_.end();
        if (!is_known && !(may_be_new_ && is_as_pocl_left_it(path))) return false;
        const auto checksum =
            is_known && known->second.stamp == stamp ? known->second.checksum : checksum_of_binary(path);
        if (!checksum || (is_known && *checksum != known->second.checksum)) return false;
        accepted_[name] = {*checksum, stamp};
        return true;
    }

    /// PoCL renames a finished binary into its folder, so a binary that is newer than the folder was modified later.
    static bool is_as_pocl_left_it(const Path& path) {
        std::error_code ignored;
        const auto written = std::filesystem::last_write_time(path, ignored);
        return written <= std::filesystem::last_write_time(path.parent_path(), ignored);
    }

    const BinaryIndex& known_;
    bool may_be_new_;
    uid_t user_ = geteuid();  // another user may not be allowed to read the file
    BinaryIndex accepted_;
    bool is_usable_ = true;
};

}  // namespace

bool verify_pocl_binaries(const Path& folder, bool may_be_new) {
    const auto text = read_cache_file(folder / "index");
    // Without the index, new binaries cannot be distinguished from corrupt ones.
    if (!text && may_be_new) return false;
    const BinaryIndex known = parse_binary_index(text.value_or(""));
    BinaryVerifier verifier(known, may_be_new);
    try {
        verifier.visit(folder, "", 0);
    } catch (const std::filesystem::filesystem_error&) {
        return false;
    }
    const bool is_current = text && verifier.accepted() == known;
    return (is_current || write_cache_file(folder / "index", binary_index_text(verifier.accepted()))) &&
           verifier.is_usable();
}

}  // namespace voxwright
