#include "core/io/files/shared_while_open.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

namespace voxwright {

namespace {

std::string identity_in(const struct stat& status) {
    // Unlike the time of modification, that of the last change cannot be set back.
    return fmt::format("{} {} {} {}.{} {}.{};", status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

std::string identity_of(const Path& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    return identity_in(status);
}

std::string identity_of(std::FILE* file) {
    struct stat status {};
    fstat(fileno(file), &status);
    return identity_in(status);
}

}  // namespace voxwright
