#include "core/pipeline/parameter.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/formats.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

// Each gives no value for text that its type does not accept.

Value parse_as(const LengthType& type, std::string_view text) {
    const auto length = Length::parse(text);
    if (!length || glm::compMin(length->amounts) < 0) return {};
    if (length->unit == LengthUnit::voxel && glm::compMax(length->amounts) > type.largest) return {};
    return *length;
}

Value parse_as(const LengthsType& type, std::string_view text) {
    std::vector<Length> lengths;
    for (const std::string_view part : split(text, '+')) {
        const Value length = parse_as(LengthType{.largest = type.largest}, part);
        if (!std::holds_alternative<Length>(length) || lengths.size() == 255) return {};
        lengths.push_back(std::get<Length>(length));
    }
    return lengths;
}

Value parse_as(const NumberType& type, std::string_view text) {
    const auto number = parse_number(text);
    return number && *number >= type.least && *number <= type.most ? Value(*number) : Value();
}

Value parse_as(const CountType& type, std::string_view text) {
    const auto number = parse_number(text);
    const bool fits = number && *number >= type.least && *number <= type.most && *number == std::floor(*number);
    return fits ? Value(*number) : Value();
}

Value parse_as(const NumbersType& type, std::string_view text) {
    Numbers numbers;
    for (const std::string_view part : split(text, '+')) {
        const Value number = type.are_labels ? parse_as(CountType{.most = UINT32_MAX}, part)
                                             : parse_as(NumberType{.least = -1e300, .most = 1e300}, part);
        if (!std::holds_alternative<double>(number)) return {};
        numbers.push_back(std::get<double>(number));
    }
    return type.are_coordinates && numbers.size() != 3 ? Value() : numbers;
}

Value parse_as(const LevelType& /*type*/, std::string_view text) {
    const auto number = parse_number(text);
    return number ? Value(*number) : Value();
}

Value parse_as(const IntervalType& type, std::string_view text) {
    const auto dots = text.find("..");
    if (dots == std::string_view::npos) return {};
    const std::string_view first = text.substr(0, dots);
    const std::string_view second = text.substr(dots + 2);
    const auto is_valid = [&](std::string_view end) {
        const auto number = parse_number(end);
        if (!type.axis) return number.has_value();
        return end.empty() || (number && *number >= 0 && *number == std::floor(*number));
    };
    const Interval interval{parse_number(first), parse_number(second)};
    const bool rises = !interval.high || interval.low.value_or(0) < *interval.high;
    return is_valid(first) && is_valid(second) && rises ? Value(interval) : Value();
}

Value parse_as(const ChoiceType& type, std::string_view text) {
    return std::ranges::count(type.words, text) > 0 ? Value(std::string(text)) : Value();
}

Value parse_as(const NameType& type, std::string_view text) {
    const Value value = std::string(text);
    const bool has_gap = type.use == VolumeUse::further_inputs && std::ranges::count(split_names(value), "") > 0;
    return text.empty() || has_gap ? Value() : value;
}

Value parse_as(const FileType& type, std::string_view text) {
    if (text.empty()) return {};
    if (!type.is_volume) return TextFile{std::string(text), read_text(text)};
    const auto reader = open_volume(text);
    if (const Index3& size = reader->header().grid.size; std::ranges::max(size) > largest_attached_side) {
        throw Error("'{}' has {} voxels, but a kernel or an element may have at most {} along an axis.", text,
                    describe(size), largest_attached_side);
    }
    return VolumeFile{std::string(text), std::make_shared<Volume>(read_all(*reader))};
}

}  // namespace

bool Parameter::lists_volumes() const {
    const auto* own = std::get_if<NameType>(&type);
    return own != nullptr && own->use == VolumeUse::further_inputs;
}

std::vector<std::string> Parameter::names_in(const Value& value) const {
    if (lists_volumes()) return split_names(value);
    const auto* one = std::get_if<std::string>(&value);
    if (one == nullptr || !std::holds_alternative<NameType>(type)) return {};
    return {*one};
}

Value Parameter::initial() const {
    return std::visit(
        Overloaded{
            [](const LengthType& length) { return length.initial ? Value(Length::uniform(*length.initial)) : Value(); },
            [](const LengthsType& lengths) { return parse_as(lengths, lengths.initial); },
            [](const NumberType& number) { return number.initial ? Value(*number.initial) : Value(); },
            [](const CountType& count) { return count.initial ? Value(*count.initial) : Value(); },
            [](const ChoiceType& choice) { return Value(choice.initial); },
            [](const auto& /*left_out*/) { return Value(); }},
        type);
}

Value Parameter::parse(std::string_view text) const {
    Value value = std::visit([&](const auto& own) { return parse_as(own, text); }, type);
    if (std::holds_alternative<std::monostate>(value)) {
        throw UsageError("{} must be {}, not '{}'", name, accepts(), text);
    }
    return value;
}

std::string_view Parameter::type_name() const {
    constexpr std::array names{"length", "lengths",  "number", "count", "numbers",
                               "level",  "interval", "choice", "name",  "file"};
    return lists_volumes() ? "names" : names.at(type.index());
}

std::string Parameter::accepts() const {
    if (lists_volumes()) return "names or files, joined by +";
    using Text = std::string;
    return std::visit(
        Overloaded{
            [](const LengthType& length) {
                return length.meaning.empty() ? fmt::format("a length from 0 to {} voxels", length.largest)
                                              : length.meaning;
            },
            [](const LengthsType& lengths) {
                return fmt::format("lengths up to {} voxels, joined by +", lengths.largest);
            },
            [](const NumberType& number) { return fmt::format("a number from {} to {}", number.least, number.most); },
            [](const CountType& count) {
                return count.most < CountType{}.most
                           ? fmt::format("a whole number from {} to {}", count.least, count.most)
                           : fmt::format("a whole number from {}", count.least);
            },
            [](const NumbersType& numbers) {
                if (numbers.are_coordinates) return Text("three numbers such as 1+0+-0.5");
                return Text(numbers.are_labels ? "labels such as 2+4" : "numbers such as 40+115");
            },
            [](const LevelType&) { return Text("a number"); },
            [](const IntervalType& interval) {
                return Text(interval.axis ? "rising voxel indices such as 10..200" : "rising values such as -100..300");
            },
            [](const ChoiceType& choice) { return list_alternatives(choice.words); },
            [](const NameType& kept) { return Text(kept.or_file ? "a name or a file" : "a name"); },
            [](const FileType&) { return Text("a file"); }},
        type);
}

std::string text_of(const Value& value) {
    const auto end = [](std::optional<double> number) { return number ? fmt::format("{}", *number) : ""; };
    const auto joined = [](const std::vector<Length>& lengths) {
        std::string text;
        for (const Length& length : lengths) text += (text.empty() ? "" : "+") + length.text();
        return text;
    };
    const auto listed = [](const Numbers& numbers) {
        std::string text;
        for (const double number : numbers) {
            // The plus sign of an exponent would be taken for a separator.
            std::string one = fmt::format("{}", number);
            std::erase(one, '+');
            text += (text.empty() ? "" : "+") + one;
        }
        return text;
    };
    return std::visit(
        Overloaded{[](std::monostate) { return std::string(); }, listed, [&](double number) { return end(number); },
                   [](const Length& length) { return length.text(); }, joined,
                   [&](const Interval& interval) { return end(interval.low) + ".." + end(interval.high); },
                   [](const std::string& word) { return word; }, [](const TextFile& file) { return file.name; },
                   [](const VolumeFile& file) { return file.name; }, [](const Object&) { return std::string(); }},
        value);
}

Value join_names(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        if (!text.empty()) text += '+';
        for (const char letter : name) text += letter == '+' ? "\\+" : std::string(1, letter);
    }
    return text.empty() ? Value() : Value(text);
}

std::vector<std::string> split_names(const Value& list) {
    const std::string text = text_of(list);
    std::vector<std::string> names(text.empty() ? 0 : 1);
    for (const char letter : text) {
        if (letter != '+') {
            names.back() += letter;
        } else if (names.back().ends_with('\\')) {
            names.back().back() = letter;
        } else {
            names.emplace_back();
        }
    }
    return names;
}

}  // namespace voxwright
