#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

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

/// Without a byte-order mark, and with a bound on nesting. Errors are clauses that give the line.
Json parse_json(std::string_view text);

/// Runs `take`, and turns any failure into one clause that names the file.
void reading_json(std::string_view noun, const std::string& name, const std::function<void()>& take);

/// The index of a word, in any letter case.
std::size_t choice_from(const Json& stored, std::span<const std::string_view> words);

/// A whole number is written without a fraction, and one that is not finite as null.
Json json_number(double value);

/// Indented, with a final newline. Bytes that are not UTF-8, as file names may hold, are replaced.
std::string json_text(const Json& json);

}  // namespace voxwright
