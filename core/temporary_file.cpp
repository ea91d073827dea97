#include "core/temporary_file.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include <unistd.h>

namespace voxwright {
namespace {

/// A signal handler may take no lock. Far fewer files than this are ever open at once.
std::array<std::atomic<const char*>, 64> temporary_names;

void replace_temporary_name(const char* old_name, const char* new_name) {
    for (std::atomic<const char*>& slot : temporary_names) {
        if (const char* expected = old_name; slot.compare_exchange_strong(expected, new_name)) return;
    }
}

void remove_files_and_end(int signal) {
    for (const char* name : temporary_names) {
        if (name != nullptr) unlink(name);
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

}  // namespace

TemporaryFile::TemporaryFile(Path path) : path_(std::move(path)) {
    replace_temporary_name(nullptr, path_.c_str());
}

TemporaryFile::~TemporaryFile() {
    unlink(path_.c_str());
    replace_temporary_name(path_.c_str(), nullptr);
}

void remove_temporary_files_on_signals() {
    for (const int signal : {SIGINT, SIGHUP, SIGPIPE, SIGTERM}) {
        // Under nohup, or in the background of a script, a signal is meant to stay ignored.
        if (std::signal(signal, remove_files_and_end) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
    }
}

}  // namespace voxwright
