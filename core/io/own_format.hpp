#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "core/grid.hpp"

/// A vector is stored as an array of three numbers.
template <>
struct nlohmann::adl_serializer<glm::dvec3> {
    template <typename Stored>
    static void to_json(Stored& stored, const glm::dvec3& vector) {
        stored = voxwright::as_array(vector);
    }
    template <typename Stored>
    static void from_json(const Stored& stored, glm::dvec3& vector) {
        const auto [x, y, z] = stored.template get<std::array<double, 3>>();
        vector = {x, y, z};
    }
};

/// A matrix is stored as an array of its three columns.
template <>
struct nlohmann::adl_serializer<glm::dmat3> {
    template <typename Stored>
    static void to_json(Stored& stored, const glm::dmat3& matrix) {
        stored = std::array{matrix[0], matrix[1], matrix[2]};
    }
    template <typename Stored>
    static void from_json(const Stored& stored, glm::dmat3& matrix) {
        const auto [x, y, z] = stored.template get<std::array<glm::dvec3, 3>>();
        matrix = {x, y, z};
    }
};

namespace voxwright {

using Json = nlohmann::ordered_json;

/// One of Voxwright's JSON formats. Each file begins with its format's name and version.
struct OwnFormat {
    std::string_view noun;
    int version = 1;

    /// A JSON object with the format's name and version, to which the caller adds the content.
    [[nodiscard]] Json start() const;
    /// Validates `text` and passes it to `take`. Any failure, including one in `take`, becomes a clause that mentions
    /// `name`.
    void read(const std::string& text, const std::string& name, const std::function<void(const Json&)>& take) const;
};

/// Parses JSON, skipping a byte-order mark and limiting the nesting depth. Errors are clauses that give the line.
Json parse_json(std::string_view text);

/// Runs `take`, and turns any failure into one clause that names the file.
void reading_json(std::string_view noun, const std::string& name, const std::function<void()>& take);

/// The index of the stored string in `words`, ignoring case.
std::size_t choice_from(const Json& stored, std::span<const std::string_view> words);

/// An integer is written without a fraction, and a non-finite number as null.
Json json_number(double value);

/// Formats JSON with indentation and a final newline. Invalid UTF-8, which file names may contain, is replaced.
std::string json_text(const Json& json);

}  // namespace voxwright
