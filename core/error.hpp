#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace voxwright {

/// Carries one sentence for the user: what failed, in which file or step, and what to do. Its class is its kind.
/// Readers and steps throw only the cause, as a clause, and their caller adds the file or the step.
class Error : public std::runtime_error {
public:
    template <typename... Values>
    explicit Error(fmt::format_string<Values...> sentence, Values&&... values)
        : std::runtime_error(fmt::format(sentence, std::forward<Values>(values)...)) {}

    /// Both make a sentence of the cause, unless it has its file or step already. `verb` is "read" or "write".
    void add_file(std::string_view verb, const std::string& path);
    void add_step(std::string_view name);

    /// What the message names; each may be empty.
    std::string file;
    std::string step;
};

/// Such as "Cannot read 'a.nrrd': the file is empty."
Error file_error(std::string_view verb, const std::string& path, std::string_view cause);
/// Records that the sentence of `error` names this file.
Error about_file(const std::string& path, Error error);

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
std::string sentence_for(const std::exception& failure);

/// The same, prefixed with the file's path unless the error is about that file.
std::string sentence_for(const std::exception& failure, const std::string& path);

}  // namespace voxwright
