#include "core/compute/host_memory.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>

#include <sys/resource.h>

namespace voxwright {

namespace {

constexpr std::int64_t no_memory_limit = std::int64_t{1} << 60;

/// Reads the number after `key` in a file, or the file's first word if `key` is empty.
std::optional<std::int64_t> kernel_figure(const Path& path, const std::string& key = "") {
    std::ifstream file(path);
    std::string word;
    while (word != key && file) file >> word;
    std::int64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

std::int64_t left_under_rlimit(int resource, const std::string& usage) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= rlim_t{no_memory_limit}) return no_memory_limit;
    const std::int64_t used = 1024 * kernel_figure("/proc/self/status", usage).value_or(0);
    return std::max<std::int64_t>(static_cast<std::int64_t>(limit.rlim_cur) - used, 0);
}

bool lists_memory(const std::string& controllers) {
    return ("," + controllers + ",").find(",memory,") != std::string::npos;
}

/// Parses lines such as "4:memory:/job" for cgroups v1, and "0::/job" for v2.
Path own_cgroup(const Path& root, bool is_v2) {
    std::ifstream file(root / "proc/self/cgroup");
    for (std::string id, controllers, path;
         std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
        if (is_v2 ? controllers.empty() : lists_memory(controllers)) return path;
    }
    return {};
}

std::int64_t left_in_cgroup(const Path& folder) {
    std::int64_t limit = no_memory_limit;
    // Beyond memory.high a process is not killed, but throttled nearly to a halt.
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        limit = std::min(limit, kernel_figure(folder / name).value_or(no_memory_limit));
    if (limit == no_memory_limit) return limit;
    const auto v1_usage = kernel_figure(folder / "memory.usage_in_bytes");
    std::int64_t used = v1_usage ? *v1_usage : kernel_figure(folder / "memory.current").value_or(0);
    for (const std::string cache : {"active_file", "inactive_file"})
        used -= kernel_figure(folder / "memory.stat", v1_usage ? "total_" + cache : cache).value_or(0);
    return std::clamp<std::int64_t>(limit - used, 0, limit);
}

}  // namespace

std::int64_t address_space_left() {
    return left_under_rlimit(RLIMIT_AS, "VmSize:");
}

std::int64_t data_segment_left() {
    return left_under_rlimit(RLIMIT_DATA, "VmData:");
}

std::int64_t system_memory_available() {
    const auto kibibytes = kernel_figure("/proc/meminfo", "MemAvailable:");
    return kibibytes ? 1024 * *kibibytes : no_memory_limit;
}

std::vector<Path> memory_cgroups(const Path& root) {
    std::vector<Path> folders;
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        // A line looks like "40 36 0:36 /top /mount/point rw - cgroup cgroup rw,memory".
        std::istringstream words(line);
        const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
        if (fields.size() < 10) continue;
        const std::string& type = fields[fields.size() - 3];
        if (type != "cgroup2" && (type != "cgroup" || !lists_memory(fields.back()))) continue;
        folders.push_back(root / Path(fields[4]).relative_path());
        // A container mounts only its own part of the tree.
        for (const Path& name : own_cgroup(root, type == "cgroup2").lexically_relative(fields[3])) {
            if (name == "." || name == "..") break;
            folders.push_back(folders.back() / name);
        }
    }
    return folders;
}

std::int64_t cgroup_memory_left(const std::vector<Path>& cgroups) {
    std::int64_t left = no_memory_limit;
    for (const Path& folder : cgroups) left = std::min(left, left_in_cgroup(folder));
    return left;
}

}  // namespace voxwright
