#pragma once

#include <algorithm>

#include "core/io/formats.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

// What `as`, `from` and `with` mean, whatever a result is kept as.

inline constexpr const char* original_name = "input";

template <typename T>
const T& source_of(const Invocation& invocation, const std::map<std::string, T>& kept, const T& last) {
    const auto* name = invocation.find<std::string>("from");
    if (name == nullptr) return last;
    const auto found = kept.find(*name);
    if (found == kept.end()) {
        throw UsageError("In step {}, no earlier step keeps its result as '{}'.", invocation.step().name, *name);
    }
    return found->second;
}

template <typename T>
void keep_result(const Invocation& invocation, std::map<std::string, T>& kept, const T& result) {
    const auto* name = invocation.find<std::string>("as");
    if (name == nullptr) return;
    if (*name == original_name)
        throw UsageError("In step {}, the name '{}' is taken by the original.", invocation.step().name, *name);
    kept.insert_or_assign(*name, result);
}

template <typename T>
void drop_unused(std::map<std::string, T>& kept, std::span<const Invocation> remaining) {
    std::erase_if(kept, [&](const auto& entry) {
        return std::ranges::none_of(remaining, [&](const Invocation& later) {
            const auto* from = later.find<std::string>("from");
            const auto* with = later.find<std::string>("with");
            return (from != nullptr && *from == entry.first) || (with != nullptr && *with == entry.first);
        });
    });
}

/// Adds the warnings of a second file's reader, each with the file's name.
void pass_on_warnings(const std::string& name, const Header& file, std::vector<std::string>& warnings);

std::unique_ptr<Reader> open_other(const Invocation& invocation, const std::string& name);
void check_other(const Invocation& invocation, const std::string& name, const Header& other, const Header& input);

/// What `with` names: one of these, or neither if the step has no such key.
template <typename T>
struct Other {
    const T* kept = nullptr;
    std::shared_ptr<Reader> file;
};

/// Throws unless it lies on the grid of `input`. `header_of` gives the header of a kept result.
template <typename T, typename HeaderOf>
Other<T> other_of(const Invocation& invocation, const std::map<std::string, T>& kept, const Header& input,
                  HeaderOf header_of) {
    const auto* name = invocation.find<std::string>("with");
    if (name == nullptr) return {};
    const auto found = kept.find(*name);
    if (found != kept.end()) {
        check_other(invocation, *name, header_of(found->second), input);
        return {.kept = &found->second};
    }
    std::shared_ptr<Reader> file = open_other(invocation, *name);
    check_other(invocation, *name, file->header(), input);
    return {.file = std::move(file)};
}

}  // namespace voxwright
