#include "core/compute/pocl_cache.hpp"

#include <array>
#include <cstdlib>
#include <optional>

#include <sys/file.h>
#include <sys/statvfs.h>

#include "core/compute/cache_file.hpp"
#include "core/compute/pocl_index.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr const char* pocl_cache_variable = "POCL_CACHE_DIR";

/// Voxwright uses its own subfolder, so that it never verifies or removes another program's binaries.
Path lasting_pocl_folder(const std::string& chosen) {
    if (chosen.empty() && user_cache_folder().empty()) return {};
    std::error_code ignored;
    const Path usual = chosen.empty() ? user_cache_folder() / "pocl" : Path(chosen);
    return std::filesystem::absolute(usual / "voxwright-kernels", ignored);
}

bool can_hold_kernels(const Path& folder) {
    constexpr std::uint64_t least_free_bytes = 32 << 20;
    constexpr std::uint64_t least_free_inodes = 1024;
    // PoCL limits paths to 1,024 bytes, and appends hashes and kernel names.
    constexpr std::size_t longest_path = 700;
    struct statvfs disk {};
    if (folder.native().size() > longest_path || statvfs(folder.c_str(), &disk) != 0) return false;
    if ((disk.f_flag & ST_NOEXEC) != 0 || disk.f_bavail * disk.f_frsize < least_free_bytes) return false;
    if (disk.f_files > 0 && disk.f_favail < least_free_inodes) return false;
    try {
        // An exhausted disk quota shows only when writing.
        ScratchFile(folder).write(0, std::array<std::byte, 4096>{});
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// PoCL reads its cache folder only from the environment. This runs once per process, before the drivers start their
/// threads.
void set_pocl_cache_variable(const char* value) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    value != nullptr ? setenv(pocl_cache_variable, value, 1) : unsetenv(pocl_cache_variable);
}

}  // namespace

PoclCache::PoclCache(const std::function<void()>& start_drivers) {
    const char* value = secure_getenv(pocl_cache_variable);
    const auto chosen = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
    if (!use_lasting(lasting_pocl_folder(chosen.value_or("")))) {
        for (const Path& parent : {usual_scratch_folder(), Path("/tmp"), Path("/var/tmp"), Path("/dev/shm")}) {
            if (use_temporary(parent)) break;
        }
    }
    if (!folder_.empty()) set_pocl_cache_variable(folder_.c_str());
    start_drivers();
    set_pocl_cache_variable(chosen ? chosen->c_str() : nullptr);
}

PoclCache::~PoclCache() {
    if (lock_) verify_pocl_binaries(folder_, true);
}

bool PoclCache::use_lasting(const Path& folder) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    if (!can_hold_kernels(folder)) return false;
    File lock(std::fopen((folder / "lock").c_str(), "a+e"));
    if (!lock) return false;
    // The first process repairs the folder, and processes that start at the same time wait for it.
    const bool is_alone = flock(fileno(lock.get()), LOCK_EX | LOCK_NB) == 0;
    const bool has_locks = is_alone || errno == EWOULDBLOCK;
    if (!is_alone) flock(fileno(lock.get()), LOCK_SH);
    // On a file system without locks no process gets exclusive access, so a missing index is created here.
    if (!verify_pocl_binaries(folder, !is_alone) && (has_locks || !verify_pocl_binaries(folder, false))) return false;
    flock(fileno(lock.get()), LOCK_SH);
    folder_ = folder;
    lock_ = std::move(lock);
    return true;
}

bool PoclCache::use_temporary(const Path& parent) {
    std::error_code ignored;
    std::string folder = std::filesystem::absolute(parent / "voxwright-kernels-XXXXXX", ignored);
    if (!can_hold_kernels(parent) || mkdtemp(folder.data()) == nullptr) return false;
    remover_.reset(popen(R"sh(trap '' HUP INT QUIT TERM; PATH=/usr/bin:/bin:$PATH; rm -rf -- "$(cat)")sh", "we"));
    if (remover_) {
        std::fputs(folder.c_str(), remover_.get());
        std::fflush(remover_.get());
    }
    folder_ = folder;
    return true;
}

}  // namespace voxwright
