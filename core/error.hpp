#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace voxwright {

/// Carries one sentence for the user: what failed, in which file or step, and what to do.
class Error : public std::runtime_error {
public:
    template <typename... Values>
    explicit Error(fmt::format_string<Values...> sentence, Values&&... values)
        : std::runtime_error(fmt::format(sentence, std::forward<Values>(values)...)) {}
};

/// The request itself is wrong, such as an unknown step. The command line exits with 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The work does not fit in device memory. It may fit when split into slabs.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Thrown to unwind cancelled work. Cancelling is not a failure, so this is not an `Error`.
class Cancelled : public std::exception {};

/// The sentence to show for any exception.
inline std::string sentence_for(const std::exception& failure) {
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) return "There is not enough memory for this work.";
    return failure.what();
}

/// The same, prefixed with the file's path unless the message already names it.
inline std::string sentence_for(const std::exception& failure, const std::string& path) {
    const std::string sentence = sentence_for(failure);
    const std::string quoted = "'" + path + "'";
    return sentence.find(quoted) != std::string::npos ? sentence : quoted + ": " + sentence;
}

}  // namespace voxwright
