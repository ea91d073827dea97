#include "core/io/files/numbered_files.hpp"

#include <algorithm>

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/files/empty_files.hpp"
#include "core/io/regrid.hpp"

namespace voxwright {

NumberedFiles::NumberedFiles(const Path& folder, bool (*is_of_kind)(std::string_view)) : folder_(folder) {
    std::map<std::string, std::map<std::int64_t, Path>> groups;
    std::size_t rivals = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (!entry.is_regular_file()) {
            rivals += entry.is_directory() ? 1 : 0;
            continue;
        }
        const std::string start = read_start(entry.path(), 132);
        if (start.empty()) empty_.push_back(entry.path());
        rivals += looks_like_dicom(start) ? 1 : 0;
        if (!is_of_kind(start)) continue;
        ++others_;
        const std::string name = entry.path().filename();
        const std::size_t end = name.find_last_of("0123456789") + 1;
        const std::size_t first =
            std::max(end > 0 ? name.find_last_not_of("0123456789", end - 1) + 1 : 0, std::max<std::size_t>(end, 9) - 9);
        groups[name.substr(0, first) + '/' + name.substr(end)].emplace(
            std::stoll('0' + name.substr(first, end - first)), entry.path());
    }
    for (const auto& [pattern, files] : groups) {
        if (files.size() > by_number_.size()) by_number_ = files;
    }
    others_ -= by_number_.size();
    prevail_ = by_number_.size() > rivals && !std::filesystem::exists(folder / "DICOMDIR");
}

std::vector<Path> NumberedFiles::paths() const {
    std::vector<Path> paths;
    paths.reserve(by_number_.size());
    for (const auto& [number, path] : by_number_) paths.push_back(path);
    return paths;
}

void NumberedFiles::warn(Warnings& warnings) const {
    warn_of_empty_files(empty_, folder_, warnings);
    if (others_ == 0) return;
    warnings.push_back(fmt::format("{} pictures with names unlike '{}' were skipped.", others_,
                                   by_number_.begin()->second.filename().string()));
}

std::unique_ptr<Reader> NumberedFiles::placed(std::unique_ptr<Reader> stored, bool regrids,
                                              const Progress& progress) const {
    std::int64_t step = INT64_MAX;
    std::int64_t last = -INT32_MAX;
    for (const auto& [number, path] : by_number_) step = std::min(step, number - std::exchange(last, number));
    std::vector<Vector3> positions;
    positions.reserve(by_number_.size());
    for (const auto& [number, path] : by_number_)
        positions.emplace_back(
            0.0, 0.0, stored->header().grid.spacing[2] * static_cast<double>(number) / static_cast<double>(step));
    return on_even_grid(std::move(stored), positions, regrids, progress);
}

}  // namespace voxwright
