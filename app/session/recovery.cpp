#include "app/session/recovery.hpp"

#include <random>

#include <fmt/format.h>
#include <sys/file.h>

namespace voxwright {

namespace {

namespace fs = std::filesystem;

/// Null if another process holds it.
File lock_of(const Path& copy) {
    File lock(std::fopen(beside(copy, ".lock").c_str(), "we"));
    return lock && flock(fileno(lock.get()), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : nullptr;
}

}  // namespace

Recovery::Recovery(const Path& folder)
    : path_(folder / fmt::format("{:08x}{}", std::random_device{}(), scene_extension)) {
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    fs::permissions(folder, fs::perms::owner_all, ignored);
    lock_ = lock_of(path_);
}

Recovery::~Recovery() {
    discard();
    remove(path_);
}

bool Recovery::is_busy() {
    if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) writing_.get();
    return writing_.valid();
}

void Recovery::keep(SavedScene scene) {
    writing_ = std::async(std::launch::async,
                          [path = path_, scene = std::move(scene)] { write_text(path, scene_to_text(scene, path)); });
}

void Recovery::discard() {
    writing_ = {};
    std::error_code ignored;
    fs::remove(path_, ignored);
}

std::optional<Path> Recovery::find_abandoned() const {
    std::optional<Path> newest;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(path_.parent_path(), ignored)) {
        if (entry.path().extension() != scene_extension || !lock_of(entry.path())) continue;
        if (!newest || entry.last_write_time(ignored) > fs::last_write_time(*newest, ignored)) newest = entry.path();
    }
    return newest;
}

void Recovery::adopt(const Path& abandoned) {
    discard();
    std::error_code ignored;
    fs::remove(beside(path_, ".lock"), ignored);
    lock_ = lock_of(abandoned);
    path_ = abandoned;
}

void Recovery::remove(const Path& copy) {
    std::error_code ignored;
    fs::remove(copy, ignored);
    fs::remove(beside(copy, ".lock"), ignored);
}

}  // namespace voxwright
