#include "core/io/picture/skyscan_log.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace voxwright {

namespace {

std::string trimmed_log_text(std::string_view text) {
    constexpr const char* blanks = " \t\r";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

/// Logs that were saved on Windows may be UTF-16, with a byte-order mark or a micro sign in either encoding.
std::string plain_log_text(const Path& path) {
    std::string text = lower_case(read_start(path, 1 << 20));
    std::ranges::replace(text, '\xB5', 'u');
    std::erase_if(text, [](char letter) { return letter == '\0' || static_cast<unsigned char>(letter) > 127; });
    return text;
}

}  // namespace

std::optional<SkyScanLog> SkyScanLog::read(const Path& path) {
    SkyScanLog log;
    log.path_ = path;
    const std::string whole = plain_log_text(path);
    std::string section;
    for (const std::string_view part : split(whole, '\n')) {
        const std::string line = trimmed_log_text(part);
        if (line.starts_with('[')) {
            section = line.substr(0, 40);
        } else if (const std::size_t equals = line.find('='); equals != std::string::npos) {
            log.values_[section + trimmed_log_text(line.substr(0, equals))] = trimmed_log_text(line.substr(equals + 1));
        }
    }
    return log.pixel_size() > 0 ? std::optional(log) : std::nullopt;
}

std::string SkyScanLog::text(const std::string& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : "";
}

double SkyScanLog::number(const std::string& key) const {
    std::string digits = text(key);
    std::ranges::replace(digits, ',', '.');
    const double value = parse_number(digits).value_or(0);
    return value > 1e-9 && value < 1e9 ? value : 0;
}

double SkyScanLog::reconstructed_pixel_size() const {
    const double size = number("[reconstruction]pixel size (um)");
    return (size > 0 ? size : number("[reconstruction]image pixel size (um)")) / 1000;
}

double SkyScanLog::pixel_size() const {
    const double size = reconstructed_pixel_size();
    return size > 0 ? size : number("[acquisition]image pixel size (um)") / 1000;
}

bool SkyScanLog::names_projections(const std::string& prefix) const {
    if (prefix.empty() || prefix == text("[file name convention]filename prefix")) return false;
    return prefix == text("[acquisition]filename prefix") || prefix == text("[reconstruction]dataset prefix") ||
           (reconstructed_pixel_size() == 0 && prefix == lower_case(path_.stem().string()));
}

std::tuple<bool, std::size_t> SkyScanLog::fit(const std::string& prefix) const {
    std::size_t shared = 0;
    for (const std::string& own : {lower_case(path_.stem().string()), text("[file name convention]filename prefix")}) {
        if (prefix.starts_with(own)) shared = std::max(shared, own.size());
    }
    return {reconstructed_pixel_size() > 0, shared};
}

void SkyScanLog::calibrate(Planes& planes, double number_step) const {
    const std::string name = path_.filename();
    Warnings& warnings = planes.header.warnings;
    const auto differs = [&](const char* key, int axis) {
        return number(key) > 0 && number(key) != static_cast<double>(planes.size.at(axis));
    };
    if (differs("[reconstruction]result image width (pixels)", 0) ||
        differs("[reconstruction]result image height (pixels)", 1)) {
        warnings.emplace_back(
            fmt::format("'{}' describes slices of another size, so its voxel size was not used.", name));
        return;
    }
    if (reconstructed_pixel_size() == 0) {
        if (planes.spacing[0]) return;
        warnings.emplace_back(
            fmt::format("'{}' describes no reconstruction, so the pixel size of its projections was used.", name));
    }
    // Slices are numbered by their row of the detector.
    const double step = std::max(number_step, number("[reconstruction]section to section step"));
    planes.spacing = {pixel_size(), pixel_size(), pixel_size() * step};
    if (step != 1)
        warnings.emplace_back(
            fmt::format("Only one section in {0} is there, so the slices were placed {0} pixels apart.", step));
}

const SkyScanLog* log_of_slices(const std::vector<SkyScanLog>& logs, const Path& folder, const std::string& prefix) {
    const SkyScanLog* best = nullptr;
    bool is_disputed = false;
    for (const SkyScanLog& log : logs) {
        if (log.path().parent_path() != folder) continue;
        if (best == nullptr || log.fit(prefix) > best->fit(prefix)) {
            best = &log;
            is_disputed = false;
        } else if (log.fit(prefix) == best->fit(prefix)) {
            is_disputed |= log.pixel_size() != best->pixel_size();
        }
    }
    return is_disputed ? nullptr : best;
}

}  // namespace voxwright
