#include "app/engine/project/project_layer.hpp"

#include <algorithm>
#include <cctype>

#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

namespace {

constexpr std::size_t longest_layer_name = 64;

/// With those that its model needs, if it names none.
std::vector<std::string> names_taken(const Invocation& step, const Parameter& parameter, const NameType& type) {
    std::vector<std::string> names = parameter.names_in(step.value(parameter.name));
    try {
        if (names.empty() && type.arrange != nullptr) return type.arrange(step, {});
    } catch (const Error&) {
        // The step itself tells of it.
    }
    return names;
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
    if (name.empty() || std::isalpha(name.front()) == 0 || name == original_name)
        name = name.empty() ? "layer" : "layer_" + name;
    return name.substr(0, longest_layer_name);
}

std::vector<std::string> volumes_named_by(const Invocation& step) {
    std::vector<std::string> names;
    for (const Parameter* parameter : step.step().all_parameters()) {
        const auto* type = std::get_if<NameType>(&parameter->type);
        if (type != nullptr && parameter->name != "as")
            std::ranges::move(names_taken(step, *parameter, *type), std::back_inserter(names));
    }
    return names;
}

void rename_volume(Invocation& step, const std::string& from, const std::string& to) {
    for (const Parameter* parameter : step.step().all_parameters()) {
        if (!std::holds_alternative<NameType>(parameter->type)) continue;
        std::vector<std::string> names = parameter->names_in(step.value(parameter->name));
        if (std::ranges::count(names, from) == 0) continue;
        std::ranges::replace(names, from, to);
        step.set(parameter->name, parameter->lists_volumes() ? join_names(names) : to);
    }
}

}  // namespace voxwright
