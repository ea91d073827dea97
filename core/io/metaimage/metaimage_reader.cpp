#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "core/error.hpp"
#include "core/io/raw/array_reader.hpp"
#include "core/io/raw/axis_spacing.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using Class = StoredType::Class;

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r")));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::vector<std::string_view> words_in(std::string_view text) {
    std::vector<std::string_view> words = split(text, ' ');
    std::erase(words, "");
    return words;
}

/// The header's "Key = value" lines, up to ElementDataFile.
class Fields {
public:
    explicit Fields(const Path& path) : start_(read_start(path, 4 << 20)) {
        while (!values_.contains("elementdatafile")) {
            if (end_ >= start_.size()) throw Error("the file is cut off within its header");
            const std::string_view line = next_line();
            if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
                values_[lower_case(trimmed(line.substr(0, equals)))] = trimmed(line.substr(equals + 1));
        }
    }

    std::string_view next_line() {
        const std::string_view rest = std::string_view(start_).substr(std::min(end_, start_.size()));
        const std::string_view line = rest.substr(0, rest.find('\n'));
        end_ += line.size() + 1;
        return trimmed(line);
    }
    [[nodiscard]] std::int64_t end() const { return static_cast<std::int64_t>(end_); }

    /// The value of the first of `keys` that is present.
    [[nodiscard]] std::string text(std::initializer_list<const char*> keys) const {
        for (const char* key : keys) {
            if (values_.contains(key)) return values_.at(key);
        }
        return "";
    }
    [[nodiscard]] bool holds(std::initializer_list<const char*> keys) const {
        return lower_case(text(keys)) == "true" || text(keys) == "1";
    }
    [[nodiscard]] std::vector<double> numbers(std::initializer_list<const char*> keys) const {
        const std::string own = text(keys);
        std::vector<double> found;
        for (const std::string_view word : words_in(own)) found.push_back(parse_number(word).value_or(NAN));
        return found;
    }

private:
    std::string start_;
    std::size_t end_ = 0;
    std::map<std::string, std::string> values_;
};

std::int64_t whole(double number) {
    if (number != std::floor(number) || std::abs(number) > 1e15)
        throw Error("a field of its header must be a whole number, but is not");
    return static_cast<std::int64_t>(number);
}

StoredType stored_type(const std::string& name) {
    static const std::regex pattern("MET_(U?)(CHAR|SHORT|INT|LONG|LONG_LONG|FLOAT|DOUBLE)(_ARRAY)?");
    static const std::map<std::string, std::int64_t> widths{{"CHAR", 1},      {"SHORT", 2}, {"INT", 4},   {"LONG", 4},
                                                            {"LONG_LONG", 8}, {"FLOAT", 4}, {"DOUBLE", 8}};
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern))
        throw Error("its element type '{}' is not supported", name.substr(0, 40));
    const Class integer = parts.length(1) > 0 ? Class::unsigned_integer : Class::signed_integer;
    return {parts[2] == "FLOAT" || parts[2] == "DOUBLE" ? Class::real : integer, widths.at(parts[2])};
}

Grid grid_of(const Fields& fields, const std::vector<double>& sizes, Warnings& warnings) {
    const std::size_t dimensions = sizes.size();
    const auto spacing = fields.numbers({"elementspacing", "elementsize"});
    const auto origin = fields.numbers({"offset", "position", "origin"});
    const auto matrix = fields.numbers({"transformmatrix", "rotation", "orientation"});
    Grid grid{.oriented = matrix.size() == dimensions * dimensions};
    // ITK states no unit, and means mm.
    std::string unit = fields.text({"distanceunits"});
    if (unit.empty() || unit == "?") unit = grid.oriented ? "mm" : "";
    std::vector<StatedSpacing> stated(std::min<std::size_t>(dimensions, 3));
    for (std::size_t axis = 0; axis < stated.size(); ++axis) {
        if (axis < origin.size() && std::isfinite(origin[axis])) grid.origin[axis] = origin[axis];
        Vector3& way = grid.axes[axis];
        for (std::size_t i = 0; i < stated.size() && grid.oriented; ++i) way[i] = matrix[axis * dimensions + i];
        const double amount = axis < spacing.size() ? spacing[axis] : 0;
        way = without_negative_zero(way * ((amount < 0 ? -1 : 1) / glm::length(way)));
        stated[axis] = {std::abs(amount), unit, whole(sizes[axis])};
    }
    const SettledSpacing settled = settle_spacing(stated, warnings);
    grid.spacing = settled.spacing;
    grid.origin *= settled.scale;
    grid.physical = settled.is_physical;
    return grid;
}

/// The data file names: a list, an expanded pattern such as "slice%03d.raw 1 50 1", or a single name.
std::vector<std::string> data_names(Fields& fields) {
    const std::string value = fields.text({"elementdatafile"});
    std::vector<std::string> names;
    if (value.starts_with("LIST")) {
        for (std::string_view line = fields.next_line(); !line.empty(); line = fields.next_line())
            names.emplace_back(line);
        return names;
    }
    static const std::regex pattern("([^%]*)%0?([0-9]?)d([^% ]*) +([0-9]{1,6}) +([0-9]{1,6})(?: +([1-9][0-9]{0,5}))?");
    std::smatch parts;
    if (value.size() > 4096 || !std::regex_match(value, parts, pattern)) return {value};
    for (int number = std::stoi(parts[4]); number <= std::stoi(parts[5]);
         number += parts[6].matched ? std::stoi(parts[6]) : 1) {
        names.push_back(fmt::format("{}{:0{}}{}", parts.str(1), number, std::stoi("0" + parts.str(2)), parts.str(3)));
    }
    return names;
}

std::unique_ptr<Reader> open_metaimage(const Path& path, const OpenOptions& options, const Progress& progress) {
    Fields fields(path);
    const std::vector<double> sizes = fields.numbers({"dimsize"});
    if (sizes.empty() || fields.numbers({"ndims"}) != std::vector{static_cast<double>(sizes.size())})
        throw Error("its NDims and DimSize are missing or do not agree");
    if (lower_case(fields.text({"binarydata"})) == "false") throw Error("its voxels are text, which is not supported");
    ArrayLayout layout{.type = stored_type(fields.text({"elementtype"}).substr(0, 40)),
                       .is_big_endian = fields.holds({"binarydatabyteordermsb", "elementbyteordermsb"})};
    layout.header.grid = grid_of(fields, sizes, layout.header.warnings);
    for (const double channels : fields.numbers({"elementnumberofchannels"}))
        layout.axes.push_back({whole(channels), ArrayLayout::Role::channel});
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        layout.axes.push_back({whole(sizes[axis]), axis < 3 ? ArrayLayout::Role::space : ArrayLayout::Role::time});

    StoredBytes stored{fields.end(), layout.bytes(), fields.holds({"compresseddata"})};
    if (lower_case(fields.text({"elementdatafile"})) == "local")
        return read_array(std::move(layout), bytes_in_file(path, stored), options, progress);
    const std::vector<double> skipped = fields.numbers({"headersize"});
    stored.start = skipped.empty() || (stored.is_packed && skipped.front() < 0) ? 0 : whole(skipped.front());
    const std::vector<std::string> names = data_names(fields);
    if (names.empty() || whole(sizes.back()) % std::ssize(names) != 0)
        throw Error("it lists {} data files for {} slices", names.size(), sizes.back());
    stored.count /= std::ssize(names);
    const auto open_part = [=, folder = path.parent_path()](std::int64_t part) {
        return bytes_in_file(folder / names.at(part), stored);
    };
    for (std::int64_t part = 0; part < std::ssize(names); ++part) {
        check_data_name(names[part], options.allows_outside);
        open_part(part);
    }
    return read_array(std::move(layout), bytes_in_parts(stored.count, open_part), options, progress);
}

std::vector<Path> metaimage_files(const Path& path, const OpenOptions& /*options*/) {
    Fields fields(path);
    std::vector<Path> files{path};
    if (lower_case(fields.text({"elementdatafile"})) == "local") return files;
    for (const std::string& name : data_names(fields)) files.push_back(path.parent_path() / name);
    return files;
}

bool is_metaimage(const Path& /*path*/, std::string_view start) {
    return std::ranges::any_of(
        split(start, '\n'), [](std::string_view line) { return trimmed(line.substr(0, line.find('='))) == "NDims"; });
}

}  // namespace

constinit const Format metaimage_format{.name = "MetaImage",
                                        .recognises = is_metaimage,
                                        .open = open_metaimage,
                                        .files = metaimage_files,
                                        .states_tilt_as_shear = true};

}  // namespace voxwright
