#include "app/engine/project/project_layer.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include "core/io/part_name.hpp"
#include "core/pipeline/source.hpp"
#include "core/text.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"

namespace voxwright {

namespace {

constexpr std::size_t longest_layer_name = 64;

std::vector<std::string> names_in(const Invocation& step, const Parameter& parameter) {
    const auto* text = std::holds_alternative<NameType>(parameter.type) ? step.find<std::string>(parameter.name) : nullptr;
    if (text == nullptr) return {};
    const auto parts = split(*text, '+');
    return {parts.begin(), parts.end()};
}

}  // namespace

Source ProjectLayer::source(const Source& scan, const Header& header, std::int64_t time) const {
    if (channel) {
        Source own = scan.at_time(time);
        own.options.channel = channel;
        return own;
    }
    Source own{.options = scan.options.for_second_file(), .times = times};
    own.path = split_part_name(file, own.options);
    own.options.is_labels = own.options.wants_labels = is_labels;
    own.options.scan_grid = whole_scan_grid(header);
    return own.at_time(time);
}

bool is_layer_name(const std::string& name) {
    return name == layer_name_from(name);
}

std::string layer_name_from(const std::string& text) {
    std::string name;
    for (const unsigned char letter : text) {
        if (letter < 128 && (std::isalnum(letter) != 0 || letter == '-' || letter == '_')) {
            name += static_cast<char>(letter);
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.empty() || std::isalpha(name.front()) == 0 || name == original_name) name = name.empty() ? "layer" : "layer_" + name;
    return name.substr(0, longest_layer_name);
}

std::vector<std::string> volumes_named_by(const Invocation& step) {
    std::vector<std::string> names;
    for (const Parameter* parameter : step.step().all_parameters()) {
        if (parameter->name != "as") std::ranges::move(names_in(step, *parameter), std::back_inserter(names));
    }
    return names;
}

void rename_volume(Invocation& step, const std::string& from, const std::string& to) {
    for (const Parameter* parameter : step.step().all_parameters()) {
        std::vector<std::string> names = names_in(step, *parameter);
        if (std::ranges::count(names, from) == 0) continue;
        std::ranges::replace(names, from, to);
        step.set(parameter->name, fmt::format("{}", fmt::join(names, "+")));
    }
}

}  // namespace voxwright
