#include "core/io/files/numbered_files.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/text.hpp"

namespace voxwright {

namespace {

/// What a number in a name counts. A `companion` changes along with the slice, as a time stamp does.
enum class Counted { nothing, slice, channel, time, series, companion };

struct NumberedName {
    Path path;
    /// The text before each number, and after the last.
    std::vector<std::string> texts;
    std::vector<std::string> digits;
    std::vector<double> numbers;
};

using NumberedNames = std::vector<NumberedName>;

/// Goes by the word before a number, as in "_z04" or "channel_1".
Counted counted_after(std::string_view text) {
    static const std::map<std::string, Counted> words{
        {"z", Counted::slice},       {"zs", Counted::slice},        {"slice", Counted::slice},
        {"plane", Counted::slice},   {"section", Counted::slice},   {"c", Counted::channel},
        {"ch", Counted::channel},    {"chn", Counted::channel},     {"chan", Counted::channel},
        {"w", Counted::channel},     {"channel", Counted::channel}, {"t", Counted::time},
        {"tp", Counted::time},       {"tm", Counted::time},         {"time", Counted::time},
        {"timepoint", Counted::time}};
    std::string word = lower_case(text);
    const bool is_apart = word.ends_with('_') || word.ends_with('-') || word.ends_with(' ');
    word.erase(word.find_last_not_of("_-= ") + 1);
    word.erase(0, word.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
    // A letter that stands apart may as well name a sample, as in "core_c_001".
    if (is_apart && word.size() == 1 && word != "z") return Counted::nothing;
    const auto found = words.find(word);
    return found != words.end() ? found->second : Counted::nothing;
}

NumberedName split_at_numbers(const Path& path) {
    constexpr const char* digits = "0123456789";
    constexpr std::size_t exact_digits = 15;
    const std::string name = path.filename();
    const auto end_of_digits = [&](std::size_t from) {
        return std::min(name.find_first_not_of(digits, from), name.size());
    };
    NumberedName parts{path};
    std::size_t done = 0;
    for (std::size_t first = name.find_first_of(digits); first != std::string::npos;
         first = name.find_first_of(digits, done)) {
        std::size_t end = end_of_digits(first);
        if (end - first > exact_digits) first = end - exact_digits;
        parts.texts.push_back(name.substr(done, first - done));
        // A point is a decimal one only in a position, as in "z1.5" or "1.5mm".
        if (end + 1 < name.size() && name[end] == '.' && end_of_digits(end + 1) > end + 1) {
            const std::string unit = name.substr(end_of_digits(end + 1), 2);
            if (unit == "mm" || unit == "um" || counted_after(parts.texts.back()) == Counted::slice)
                end = end_of_digits(end + 1);
        }
        parts.digits.push_back(name.substr(first, end - first));
        parts.numbers.push_back(parse_number(parts.digits.back()).value_or(0));
        done = end;
    }
    parts.texts.push_back(name.substr(done));
    return parts;
}

/// The numbers of a name that count one thing.
std::vector<double> numbers_counting(Counted counted, const NumberedName& name, const std::vector<Counted>& roles) {
    std::vector<double> numbers;
    for (std::size_t place = 0; place < roles.size(); ++place) {
        if (roles[place] == counted) numbers.push_back(name.numbers[place]);
    }
    return numbers;
}

/// Picks the number that counts slices: one that is marked so, else the unmarked one with the most values, and of
/// those the one with the smallest steps, or the last.
std::optional<std::size_t> slice_place(const std::vector<Counted>& marks, const std::vector<std::set<double>>& values) {
    constexpr std::size_t most_channels = 8;
    const bool is_alone = std::ranges::count_if(values, [](const auto& own) { return own.size() > 1; }) == 1 &&
                          std::ranges::count(marks, Counted::slice) == 0;
    const auto rank = [&](std::size_t place) {
        return std::tuple(marks[place] == Counted::slice, values[place].size(),
                          *values[place].begin() - *values[place].rbegin());
    };
    std::optional<std::size_t> best;
    for (std::size_t place = 0; place < marks.size(); ++place) {
        const bool is_other = marks[place] == Counted::time || marks[place] == Counted::channel;
        const bool is_few_channels = marks[place] == Counted::channel && values[place].size() <= most_channels;
        if (values[place].size() < 2 || (is_other && (!is_alone || is_few_channels))) continue;
        if (!best || rank(place) >= rank(*best)) best = place;
    }
    return best;
}

std::vector<Counted> roles_of_numbers(const NumberedNames& names) {
    const std::size_t places = names.front().numbers.size();
    std::vector<std::set<double>> values(places);
    std::vector<Counted> marks(places);
    std::vector<Counted> roles(places, Counted::nothing);
    for (std::size_t place = 0; place < places; ++place) {
        for (const NumberedName& name : names) values[place].insert(name.numbers[place]);
        marks[place] = counted_after(names.front().texts[place]);
        const bool is_other = marks[place] == Counted::time || marks[place] == Counted::channel;
        if (values[place].size() > 1) roles[place] = is_other ? marks[place] : Counted::series;
    }
    const auto slice = slice_place(marks, values);
    if (!slice) return roles;
    roles[*slice] = Counted::slice;
    std::set<std::pair<double, std::vector<double>>> planes;
    for (const NumberedName& name : names)
        planes.emplace(name.numbers[*slice], numbers_counting(Counted::channel, name, roles));
    if (planes.size() < names.size()) return roles;
    // Numbers that would leave hardly two files together do not tell series or time points apart.
    for (const Counted role : {Counted::series, Counted::time}) {
        std::set<std::vector<double>> groups;
        for (const NumberedName& name : names) groups.insert(numbers_counting(role, name, roles));
        if (2 * groups.size() > values[*slice].size()) std::ranges::replace(roles, role, Counted::companion);
    }
    return roles;
}

std::string pattern_of(const NumberedName& name, const std::vector<Counted>& roles) {
    std::string pattern;
    for (std::size_t place = 0; place < roles.size(); ++place) {
        const bool is_fixed = roles[place] == Counted::nothing || roles[place] == Counted::series;
        pattern += name.texts[place] + (is_fixed ? name.digits[place] : "#");
    }
    return pattern + name.texts.back();
}

NumberedFiles lone_file(const Path& path) {
    NumberedFiles lone{path.filename()};
    lone.stacks[{0, 0}][0] = path;
    return lone;
}

void add_sequence(const NumberedNames& names, const std::vector<Counted>& roles, std::vector<NumberedFiles>& found) {
    if (names.size() == 1) return found.push_back(lone_file(names.front().path));
    const auto indices_of = [&](Counted counted) {
        std::map<std::vector<double>, std::int64_t> indices;
        for (const NumberedName& name : names) indices[numbers_counting(counted, name, roles)] = 0;
        std::int64_t next = 0;
        for (auto& entry : indices) entry.second = next++;
        return indices;
    };
    const auto channels = indices_of(Counted::channel);
    const auto times = indices_of(Counted::time);
    NumberedFiles sequence{pattern_of(names.front(), roles), {}, std::ssize(channels), std::ssize(times)};
    const std::size_t slice = std::ranges::find(roles, Counted::slice) - roles.begin();
    sequence.may_be_time = slice < roles.size() && counted_after(names.front().texts[slice]) == Counted::time;
    for (const NumberedName& name : names) {
        auto& stack = sequence.stacks[{channels.at(numbers_counting(Counted::channel, name, roles)),
                                       times.at(numbers_counting(Counted::time, name, roles))}];
        // "1" and "01" are the same number.
        if (!stack.emplace(slice < roles.size() ? name.numbers[slice] : 0, name.path).second)
            found.push_back(lone_file(name.path));
    }
    found.push_back(std::move(sequence));
}

}  // namespace

std::vector<Path> NumberedFiles::paths() const {
    std::vector<Path> paths;
    for (const auto& [place, stack] : stacks) {
        for (const auto& [number, path] : stack) paths.push_back(path);
    }
    return paths;
}

std::string NumberedFiles::prefix() const {
    const bool is_lone = pattern == first().filename();
    return lower_case(is_lone ? first().stem().string() : pattern.substr(0, pattern.rfind('#')));
}

std::vector<NumberedFiles> find_sequences(std::vector<Path> files) {
    std::ranges::sort(files, {}, [](const Path& file) -> const std::string& { return file.native(); });
    std::map<std::string, NumberedNames> alike;
    for (const Path& file : files) {
        NumberedName name = split_at_numbers(file);
        std::string key;
        for (const std::string& text : name.texts) key += lower_case(text) + '/';
        alike[key].push_back(std::move(name));
    }
    std::vector<NumberedFiles> found;
    for (auto& [key, names] : alike) {
        const std::vector<Counted> roles = roles_of_numbers(names);
        std::map<std::vector<double>, NumberedNames> series;
        for (NumberedName& name : names)
            series[numbers_counting(Counted::series, name, roles)].push_back(std::move(name));
        for (const auto& [numbers, members] : series) add_sequence(members, roles, found);
    }
    return found;
}

double number_step(const NumberedFiles::Stack& stack) {
    if (stack.size() < 2) return 1;
    double step = std::numeric_limits<double>::max();
    for (auto next = std::next(stack.begin()); next != stack.end(); ++next)
        step = std::min(step, next->first - std::prev(next)->first);
    return step;
}

}  // namespace voxwright
