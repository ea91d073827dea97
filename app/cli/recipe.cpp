#include <iostream>

#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/files/file_names.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::cli {

void recipe_command(const Options& options) {
    if (options.output.empty()) {
        std::vector<std::string> words;
        for (const Invocation& invocation : options.recipe) words.push_back(shell_word(step_text(invocation)));
        std::cout << fmt::format("{}\n", fmt::join(words, " "));
        return;
    }
    check_text_name(options.output, TextFormat::json);
    std::vector<RecipeEntry> entries;
    for (const Invocation& invocation : options.recipe) entries.push_back({invocation});
    write_text(options.output, recipe_to_text(entries, options.output));
}

}  // namespace voxwright::cli
