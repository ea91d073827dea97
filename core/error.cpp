#include "core/error.hpp"

#include "core/text.hpp"

namespace voxwright {
namespace {

/// Shared code throws whole sentences, which become part of another where a file or a step is added.
std::string as_clause(std::string text) {
    if (!text.ends_with('.')) return text;
    text.pop_back();
    // Names such as OpenCL and DICOM keep their capital.
    const std::string rest_of_word = text.substr(0, text.find(' ')).erase(0, 1);
    if (rest_of_word == lower_case(rest_of_word)) text.replace(0, 1, lower_case(text.substr(0, 1)));
    return text;
}

}  // namespace

void Error::add_file(std::string_view verb, const std::string& path) {
    if (!file.empty() || !step.empty()) return;
    *this = about_file(path, Error("Cannot {} '{}': {}.", verb, path, as_clause(what())));
}

void Error::add_step(std::string_view name) {
    if (!file.empty() || !step.empty()) return;
    *this = Error("In step {}, {}.", name, as_clause(what()));
    step = name;
}

Error file_error(std::string_view verb, const std::string& path, std::string_view cause) {
    Error error("{}", cause);
    error.add_file(verb, path);
    return error;
}

Error about_file(const std::string& path, Error error) {
    error.file = path;
    return error;
}

std::string sentence_for(const std::exception& failure) {
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) return "There is not enough memory for this work.";
    return failure.what();
}

std::string sentence_for(const std::exception& failure, const std::string& path) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && error->file == path) return failure.what();
    return fmt::format("'{}': {}", path, sentence_for(failure));
}

}  // namespace voxwright
