#include "core/pipeline/parameter.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/io/files.hpp"
#include "core/text.hpp"

namespace voxwright {

Value Parameter::initial() const {
    return std::visit(Overloaded{[](const LengthType& length) -> Value { return Length::uniform(length.initial); },
                                 [](const ChoiceType& choice) -> Value { return choice.initial; },
                                 [](const auto& /*left_out*/) -> Value { return {}; }},
                      type);
}

Value Parameter::parse(std::string_view text) const {
    const Overloaded parsers{
        [&](const LengthType& limits) -> Value {
            const auto length = Length::parse(text);
            if (!length || std::ranges::min(length->amounts) < 0) return {};
            if (length->unit == LengthUnit::voxel && std::ranges::max(length->amounts) > limits.largest) return {};
            return *length;
        },
        [&](const LevelType&) -> Value {
            const auto number = parse_number(text);
            return number ? Value(*number) : Value();
        },
        [&](const ChoiceType& choice) -> Value {
            return std::ranges::count(choice.words, text) > 0 ? Value(std::string(text)) : Value();
        },
        [&](const FileType&) -> Value {
            return text.empty() ? Value() : TextFile{std::string(text), read_text(text)};
        },
    };
    Value value = std::visit(parsers, type);
    if (std::holds_alternative<std::monostate>(value)) {
        throw UsageError("{} must be {}, not '{}'", name, accepts(), text);
    }
    return value;
}

std::string_view Parameter::type_name() const {
    constexpr std::array names{"length", "level", "choice", "file"};
    return names.at(type.index());
}

std::string Parameter::accepts() const {
    return std::visit(
        Overloaded{[](const LengthType& length) { return fmt::format("a length from 0 to {} voxels", length.largest); },
                   [](const LevelType&) { return std::string("a number"); },
                   [](const ChoiceType& choice) { return list_alternatives(choice.words); },
                   [](const FileType&) { return std::string("a file"); }},
        type);
}

std::string text_of(const Value& value) {
    return std::visit(
        Overloaded{[](std::monostate) { return std::string(); },
                   [](double number) { return fmt::format("{}", number); },
                   [](const Length& length) { return length.text(); }, [](const std::string& word) { return word; },
                   [](const TextFile& file) { return file.name; }},
        value);
}

}  // namespace voxwright
