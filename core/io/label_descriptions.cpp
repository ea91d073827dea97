#include "core/io/label_descriptions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/files/file_names.hpp"
#include "core/io/header_reader.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/value_inspection.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_description_bytes = 8 << 20;
constexpr std::string_view description_blanks = " \t\r";

/// Takes the first line that is neither blank nor a comment off `text`. Empty at the end.
std::string_view next_description_line(std::string_view& text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(description_blanks)));
        if (!line.empty() && line.front() != '#') return line;
    }
    return {};
}

/// Parses `IDX R G B A VIS MSH "LABEL"`.
std::optional<LabelName> parse_description(std::string_view line) {
    std::array<double, 7> numbers{};
    for (double& number : numbers) {
        const std::string_view word = line.substr(0, line.find_first_of(description_blanks));
        number = parse_number(word).value_or(-1);
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(description_blanks, word.size())));
    }
    const auto [label, red, green, blue, opacity, is_visible, has_mesh] = numbers;
    const std::size_t end = line.rfind('"');
    if (std::ranges::min(numbers) < 0 || label > UINT32_MAX || label != std::floor(label) ||
        std::max({red, green, blue}) > 255 || !line.starts_with('"') || end == 0)
        return std::nullopt;
    return LabelName{static_cast<std::uint32_t>(label),
                     std::string(line.substr(1, end - 1)),
                     {static_cast<float>(red / 255), static_cast<float>(green / 255), static_cast<float>(blue / 255)}};
}

bool holds_label_descriptions(const Path& file) {
    try {
        const std::string start = read_start(file, 16384);
        std::string_view rest = start;
        return parse_description(next_description_line(rest)).has_value();
    } catch (const Error&) {
        // Another user's notes must not keep the volume from opening.
        return false;
    }
}

std::vector<LabelName> read_label_descriptions(const Path& file) {
    const std::string text = read_start(file, most_description_bytes + 1);
    if (text.size() > most_description_bytes)
        throw Error("its label descriptions '{}' are larger than {}", name_of_source(file),
                    describe_bytes(most_description_bytes));
    std::map<std::uint32_t, LabelName> by_label;
    std::string_view rest = text;
    for (std::string_view line = next_description_line(rest); !line.empty(); line = next_description_line(rest)) {
        const auto name = parse_description(line);
        if (!name)
            throw Error("line {} of its label descriptions '{}' is not IDX R G B A VIS MSH \"LABEL\"",
                        std::count(text.data(), line.data(), '\n') + 1, name_of_source(file));
        if (name->label != 0) by_label[name->label] = *name;
    }
    std::vector<LabelName> names;
    names.reserve(by_label.size());
    for (auto& [label, name] : by_label) names.push_back(std::move(name));
    return names;
}

bool takes_label_descriptions(Reader& reader, const Progress& progress) {
    const Header& header = reader.header();
    if (header.kind != Kind::intensity) return header.names.empty();
    return !header.states_kind &&
           inspect_values(reader, false, {.should_stop = progress.should_stop}).appearance != Appearance::grey_scan;
}

}  // namespace

Path label_descriptions_beside(const Path& volume) {
    const Path folder = (volume.has_filename() ? volume : volume.parent_path()).parent_path();
    const std::string stem = stem_of_volume(volume);
    for (const char* ending : {".label", ".txt", ".LABEL", ".TXT"}) {
        Path file = folder / (stem + ending);
        if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored) && holds_label_descriptions(file))
            return file;
    }
    return {};
}

std::unique_ptr<Reader> open_with_label_descriptions(
    const Path& descriptions, OpenOptions options, const Progress& progress,
    const std::function<std::unique_ptr<Reader>(const OpenOptions&)>& open) {
    std::unique_ptr<Reader> reader = open(options);
    if (!takes_label_descriptions(*reader, progress)) return reader;
    std::vector<LabelName> names = read_label_descriptions(descriptions);
    if (reader->header().kind == Kind::intensity) {
        // Readers round and interpolate intensities, but not labels.
        options.is_labels = true;
        reader.reset();
        reader = open(options);
    }
    Header header = reader->header();
    state_kind(header, header.kind == Kind::mask ? Kind::mask : Kind::labels);
    header.names = std::move(names);
    return std::make_unique<HeaderReader>(std::move(reader), std::move(header));
}

}  // namespace voxwright
