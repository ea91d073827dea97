#include "tests/support/cli_folder.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace voxwright::test {

Finished CliFolder::cli(const std::string& arguments) const {
    Finished done = run_shell("voxwright-cli " + arguments, folder_.path());
    EXPECT_EQ(done.status, 0) << arguments << ": " << done.error;
    return done;
}

std::string CliFolder::measurements(const std::string& arguments, Words lines, Words columns,
                                    std::size_t most_digits) const {
    std::string text;
    const std::string out = cli("measure -o t.csv " + arguments).out;
    for (const std::string_view line : split(out, '\n')) {
        if (std::ranges::any_of(lines, [&](std::string_view start) { return line.starts_with(start); }))
            text += fmt::format("{}\n", line);
    }
    const std::string table = read_text(folder_ / "t.csv");
    const auto rows = split(table, '\n');
    const auto names = split(rows.front(), ',');
    for (const std::string_view name : columns) {
        const std::size_t column = std::ranges::find(names, name) - names.begin();
        for (const std::string_view row : rows) {
            if (!row.empty()) text += fmt::format(" {}", split(row, ',').at(column).substr(0, most_digits));
        }
    }
    return text;
}

}  // namespace voxwright::test
