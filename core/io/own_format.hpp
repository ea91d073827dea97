#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace voxwright {

using Json = nlohmann::ordered_json;

/// One of our own JSON formats. Each file begins with its format's name and version.
struct OwnFormat {
    std::string_view noun;
    int version = 1;

    /// An object that holds the name and version, for the rest to be added to.
    [[nodiscard]] Json start() const;
    /// Checks `text` and hands it to `take`. Any failure, also of `take`, becomes one clause that mentions `name`.
    void read(const std::string& text, const std::string& name, const std::function<void(const Json&)>& take) const;
};

/// A whole number is written without a fraction, and one that is not finite as null.
Json json_number(double value);

/// Indented, with a final newline. Bytes that are not UTF-8, as file names may hold, are replaced.
std::string json_text(const Json& json);

}  // namespace voxwright
