#include "core/io/files/empty_files.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace voxwright {

void warn_of_empty_files(std::vector<Path> empty, const Path& folder, Warnings& warnings) {
    constexpr std::size_t most_named = 20;
    std::erase_if(empty, [](const Path& file) { return file.filename().string().starts_with('.'); });
    if (empty.empty()) return;
    std::ranges::sort(empty);
    std::vector<std::string> names;
    names.reserve(most_named + 1);
    for (std::size_t i = 0; i < std::min(empty.size(), most_named); ++i)
        names.push_back(fmt::format("'{}'", empty[i].lexically_proximate(folder).string()));
    if (empty.size() > most_named) names.push_back(fmt::format("and {} more", empty.size() - most_named));
    warnings.emplace_back(fmt::format("{} empty, so slices may be missing: {}.",
                                      empty.size() == 1 ? "One file is" : fmt::format("{} files are", empty.size()),
                                      fmt::join(names, ", ")));
}

}  // namespace voxwright
