#include "core/io/files/numbered_files.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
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

/// Makes one number of a date and a time of day, as in "2024-01-31_12-00-40".
void join_time_stamp(NumberedName& name) {
    std::string widths;
    for (const std::string& digits : name.digits)
        widths += static_cast<char>('0' + std::min<std::size_t>(digits.size(), 9));
    for (const std::string_view stamp : {"422222", "8222"}) {
        const std::size_t first = widths.find(stamp);
        if (first == std::string::npos || !name.digits[first].starts_with("20")) continue;
        const auto next = static_cast<std::ptrdiff_t>(first + 1);
        const auto is_word = [](const std::string& text) { return text.size() > 1 && text != " at "; };
        if (std::any_of(name.texts.begin() + next, name.texts.begin() + next + std::ssize(stamp) - 1, is_word))
            continue;
        for (std::size_t part = 1; part < stamp.size(); ++part) {
            name.digits[first] += name.texts[next] + name.digits[next];
            name.numbers[first] = 100 * name.numbers[first] + name.numbers[next];
            name.texts.erase(name.texts.begin() + next);
            name.digits.erase(name.digits.begin() + next);
            name.numbers.erase(name.numbers.begin() + next);
        }
        return;
    }
}

/// Without `takes_decimals`, a point is a decimal one only in a marked position, as in "z1.5" or "1.5mm".
NumberedName split_at_numbers(const Path& path, bool takes_decimals) {
    constexpr const char* digits = "0123456789";
    constexpr std::size_t exact_digits = 15;
    const std::string name = path.filename();
    const auto end_of_digits = [&](std::size_t from) {
        return std::min(name.find_first_not_of(digits, from), name.size());
    };
    const auto has_fraction = [&](std::size_t end) {
        return end + 1 < name.size() && name[end] == '.' && end_of_digits(end + 1) > end + 1;
    };
    NumberedName parts{path};
    std::size_t done = 0;
    for (std::size_t first = name.find_first_of(digits); first != std::string::npos;
         first = name.find_first_of(digits, done)) {
        std::size_t end = end_of_digits(first);
        if (end - first > exact_digits) first = end - exact_digits;
        parts.texts.push_back(name.substr(done, first - done));
        if (has_fraction(end)) {
            const std::string unit = name.substr(end_of_digits(end + 1), 2);
            const bool is_dotted = parts.texts.back() == "." || has_fraction(end_of_digits(end + 1));
            if ((takes_decimals && !is_dotted) || unit == "mm" || unit == "um" ||
                counted_after(parts.texts.back()) == Counted::slice)
                end = end_of_digits(end + 1);
        }
        parts.digits.push_back(name.substr(first, end - first));
        parts.numbers.push_back(parse_number(parts.digits.back()).value_or(0));
        done = end;
    }
    parts.texts.push_back(name.substr(done));
    join_time_stamp(parts);
    return parts;
}

std::set<double> values_at(const NumberedNames& names, std::size_t place) {
    std::set<double> values;
    for (const NumberedName& name : names) values.insert(name.numbers[place]);
    return values;
}

/// The differences between neighbouring values.
struct NumberSteps {
    double least = 1;
    double median = 1;
    double most = 1;

    explicit NumberSteps(const std::set<double>& values) {
        if (values.size() < 2) return;
        std::vector<double> steps;
        for (auto next = std::next(values.begin()); next != values.end(); ++next)
            steps.push_back(*next - *std::prev(next));
        std::ranges::sort(steps);
        least = steps.front();
        median = steps[(steps.size() - 1) / 2];
        most = steps.back();
    }
};

/// A hyphen that all the names have is a separator, and a further one is a minus. Returns whether there was one.
bool take_minus_signs(NumberedNames& names, std::size_t place) {
    std::size_t shortest = std::string::npos;
    for (const NumberedName& name : names)
        shortest = std::min(shortest, name.texts[place].size() - (name.texts[place].ends_with('+') ? 1 : 0));
    bool has_minus = false;
    for (NumberedName& name : names) {
        name.digits[place].insert(0, name.texts[place].substr(shortest));
        name.texts[place].resize(shortest);
        if (!name.digits[place].starts_with('-')) continue;
        name.numbers[place] = -name.numbers[place];
        has_minus = true;
    }
    return has_minus;
}

/// Whether the numbers would come apart or out of order unless their point is a decimal one.
bool needs_decimal_point(const NumberedNames& names, std::size_t place) {
    const auto shape = [&](const NumberedName& name) {
        return std::pair(std::trunc(name.numbers[place]), name.digits[place].size());
    };
    return std::ranges::any_of(
               names, [&](const NumberedName& own) { return own.digits[place].find('.') != std::string::npos; }) &&
           std::ranges::any_of(names, [&](const NumberedName& own) { return shape(own) != shape(names.front()); });
}

/// Takes the signs, and returns whether they or the decimals make one even sequence of the names.
bool read_as_positions(NumberedNames& names) {
    bool has_positions = false;
    for (std::size_t place = 0; place < names.front().numbers.size(); ++place) {
        const bool has_minus = take_minus_signs(names, place);
        if (!has_minus && !needs_decimal_point(names, place)) continue;
        const std::set<double> values = values_at(names, place);
        std::set<std::string> spellings;
        for (const NumberedName& name : names) spellings.insert(name.digits[place]);
        if (values.size() < 3 || values.size() < spellings.size()) return false;
        const NumberSteps steps(values);
        // "a-1, a-2" and "a1, a2" leave a gap at zero. Elsewhere a slice may be missing.
        const auto above = values.lower_bound(0);
        const bool is_even = has_minus ? above != values.begin() && above != values.end() &&
                                             *above - *std::prev(above) < 1.6 * steps.median
                                       : steps.least > 0.6 * steps.median && steps.most < 2.5 * steps.median;
        if (!is_even) return false;
        has_positions = true;
    }
    return has_positions;
}

/// Groups the names that have the same text around their numbers.
std::vector<NumberedNames> group_alike_names(const std::vector<Path>& files) {
    std::map<std::string, NumberedNames> loosely;
    for (const Path& file : files) {
        NumberedName name = split_at_numbers(file, true);
        std::string key;
        for (const std::string& text : name.texts)
            key += lower_case(text.substr(0, text.find_last_not_of("+-") + 1)) + '/';
        loosely[key].push_back(std::move(name));
    }
    std::vector<NumberedNames> groups;
    std::map<std::string, NumberedNames> strictly;
    for (auto& entry : loosely) {
        if (read_as_positions(entry.second)) {
            groups.push_back(std::move(entry.second));
            continue;
        }
        for (const NumberedName& loose : entry.second) {
            NumberedName name = split_at_numbers(loose.path, false);
            std::string key;
            for (const std::string& text : name.texts) key += lower_case(text) + '/';
            strictly[key].push_back(std::move(name));
        }
    }
    for (auto& entry : strictly) groups.push_back(std::move(entry.second));
    return groups;
}

/// Whether a number tells when its picture was taken, as HHMMSS or as a long count of seconds or less.
bool is_time_stamp(const NumberedNames& names, std::size_t place) {
    const std::string& last = names.back().digits[place];
    const std::set<double> values = values_at(names, place);
    if (last.starts_with("00") || counted_after(names.back().texts[place]) == Counted::slice ||
        std::ranges::any_of(values, [](double value) { return value < 0 || value != std::floor(value); }))
        return false;
    const bool has_long_steps = NumberSteps(values).median > 1;
    const auto digits = std::ranges::count_if(last, [](char letter) { return letter >= '0' && letter <= '9'; });
    if (digits != 6 && digits != 14) return digits >= 9 && has_long_steps;
    const auto is_clock = [](double value) { return std::fmod(value, 100) < 60 && std::fmod(value, 10000) < 6000; };
    return std::ranges::all_of(values, is_clock) &&
           (has_long_steps || std::floor(*values.begin() / 100) != std::floor(*values.rbegin() / 100));
}

void number_by_order(NumberedFiles::Stack& stack) {
    NumberedFiles::Stack ordered;
    for (auto& entry : stack) ordered.emplace(static_cast<double>(ordered.size()), std::move(entry.second));
    stack = std::move(ordered);
}

/// The numbers of a name that count one thing.
std::vector<double> numbers_counting(Counted counted, const NumberedName& name, const std::vector<Counted>& roles) {
    std::vector<double> numbers;
    for (std::size_t place = 0; place < roles.size(); ++place) {
        if (roles[place] == counted) numbers.push_back(name.numbers[place]);
    }
    return numbers;
}

/// Picks the number that counts slices: one that is marked so, else on a grid of numbers the last that is more than a
/// pair, else the unmarked one with the most values, and of those the one with the smallest steps, or the last.
std::optional<std::size_t> slice_place(const std::vector<Counted>& marks, const std::vector<std::set<double>>& values,
                                       std::size_t files) {
    constexpr std::size_t most_channels = 8;
    const bool is_alone = std::ranges::count_if(values, [](const auto& own) { return own.size() > 1; }) == 1 &&
                          std::ranges::count(marks, Counted::slice) == 0;
    double combinations = 1;
    for (const auto& own : values) combinations *= static_cast<double>(own.size());
    // An acquisition may have been stopped before its grid was full.
    const bool is_grid = static_cast<double>(files) >= 0.75 * combinations;
    const auto rank = [&](std::size_t place) {
        return std::tuple(marks[place] == Counted::slice, is_grid && values[place].size() > 2 ? place + 1 : 0,
                          values[place].size(), *values[place].begin() - *values[place].rbegin());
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
        values[place] = values_at(names, place);
        marks[place] = counted_after(names.front().texts[place]);
        const bool is_other = marks[place] == Counted::time || marks[place] == Counted::channel;
        if (values[place].size() > 1) roles[place] = is_other ? marks[place] : Counted::series;
    }
    const auto slice = slice_place(marks, values, names.size());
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
    if (slice < roles.size() && is_time_stamp(names, slice)) {
        for (auto& entry : sequence.stacks) number_by_order(entry.second);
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
    std::vector<NumberedFiles> found;
    for (NumberedNames& names : group_alike_names(files)) {
        const std::vector<Counted> roles = roles_of_numbers(names);
        std::map<std::vector<double>, NumberedNames> series;
        for (NumberedName& name : names)
            series[numbers_counting(Counted::series, name, roles)].push_back(std::move(name));
        for (const auto& [numbers, members] : series) add_sequence(members, roles, found);
    }
    return found;
}

double number_step(const NumberedFiles::Stack& stack) {
    std::set<double> numbers;
    for (const auto& entry : stack) numbers.insert(numbers.end(), entry.first);
    return NumberSteps(numbers).median;
}

}  // namespace voxwright
