#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/event.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// A message for the user that does not interrupt them.
struct Notice {
    enum class Level { information, warning, error };

    Level level = Level::information;
    std::string text;
};

/// The one notice that is on display. A new one replaces it.
class Notices {
public:
    [[nodiscard]] const std::optional<Notice>& current() const { return current_; }

    void show(Notice notice);
    void inform(std::string text) { show({Notice::Level::information, std::move(text)}); }
    void warn(std::string text) { show({Notice::Level::warning, std::move(text)}); }
    void report_error(std::string text) { show({Notice::Level::error, std::move(text)}); }
    /// If a warning is on display, these are appended to it.
    void add_warnings(const Warnings& warnings);
    void clear();

    Event<> changed;

private:
    std::optional<Notice> current_;
};

}  // namespace voxwright
