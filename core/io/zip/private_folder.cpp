#include "core/io/zip/private_folder.hpp"

#include <array>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <linux/magic.h>
#include <spawn.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"

namespace voxwright {

namespace {

bool is_on_disk(const Path& folder) {
    struct statfs status {};
    return statfs(folder.c_str(), &status) != 0 || (status.f_type != TMPFS_MAGIC && status.f_type != RAMFS_MAGIC);
}

Path parent_of_private_folders() {
    const Path usual = std::filesystem::absolute(usual_scratch_folder()).lexically_normal();
    const Path other = "/var/tmp";
    return !is_on_disk(usual) && access(other.c_str(), W_OK) == 0 && is_on_disk(other) ? other : usual;
}

}  // namespace

PrivateFolder::PrivateFolder() : owner_(getpid()) {
    const Path parent = parent_of_private_folders();
    std::string name = parent / "voxwright-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error("Cannot keep temporary files in '{}': {}.", parent.string(), last_cause());
    path_ = name;
    start_watchdog();
}

PrivateFolder::~PrivateFolder() {
    if (getpid() != owner_) return;
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    if (watchdog_ == 0) return;
    // Closing the pipe is not enough to end it, since a forked copy of this process may hold the pipe too.
    kill(watchdog_, SIGKILL);
    while (waitpid(watchdog_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

// Signal handlers belong to the program that uses the library, and none runs on SIGKILL. The end of a pipe is seen
// however the process ends. Without a shell, only the destructor removes the folder.
void PrivateFolder::start_watchdog() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
    const File watched(fdopen(ends[0], "r"));
    lifeline_.reset(fdopen(ends[1], "w"));

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // In a session of its own, Ctrl+C does not reach it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    std::array<std::string, 6> words{"sh", "-c",  R"(trap '' HUP INT TERM; read -r line; exec rm -rf -- "$1")",
                                     "sh", path_, "PATH=/usr/bin:/bin"};
    const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         words[3].data(), words[4].data(), nullptr};
    const std::array<char*, 2> environment{words[5].data(), nullptr};
    if (posix_spawn(&watchdog_, "/bin/sh", &files, &attributes, arguments.data(), environment.data()) != 0)
        watchdog_ = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

}  // namespace voxwright
