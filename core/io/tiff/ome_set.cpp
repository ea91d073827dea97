#include "core/io/tiff/ome_set.hpp"

#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/io/tiff/tiff_reader.hpp"

namespace voxwright {

namespace {

bool is_plain_file(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

}  // namespace

std::string ome_text_of(const Path& path) {
    const std::string start = read_start(path, 4096);
    if (!is_tiff(start)) return is_ome_xml(start) ? read_text(path) : "";
    std::string text = TiffFile(path, "rm").description();
    return is_ome_xml(text) ? text : "";
}

OmeSet::OmeSet(const Path& path, OmeXml xml, bool allows_outside)
    : opened_(path), metadata_file_(path), xml_(std::move(xml)), allows_outside_(allows_outside) {
    if (!xml_.uuid.empty()) by_uuid_[xml_.uuid] = path;
    if (xml_.images.empty() && xml_.metadata_file != OmeFileName{}) {
        metadata_file_ = locate(xml_.metadata_file);
        const std::string text = is_plain_file(metadata_file_) ? ome_text_of(metadata_file_) : "";
        if (text.empty()) return;
        xml_ = parse_ome_xml(text);
        if (!xml_.uuid.empty()) by_uuid_.emplace(xml_.uuid, metadata_file_);
    }
    paths_[{}] = metadata_file_;
    std::set<Path> distinct;
    for (const OmeImage& image : xml_.images) {
        for (const OmeTiffData& data : image.data) {
            if (!paths_.contains(data.file)) paths_[data.file] = locate(data.file);
            distinct.insert(paths_[data.file]);
        }
    }
    // A data set of one file, which has been renamed and has no UUID to tell so.
    if (distinct.size() == 1 && !is_plain_file(*distinct.begin()) && is_tiff(read_start(path, 132))) {
        for (auto& entry : paths_) entry.second = path;
    }
}

Path OmeSet::locate(const OmeFileName& file) {
    if (const auto known = by_uuid_.find(file.uuid); known != by_uuid_.end()) return known->second;
    const Path folder = metadata_file_.parent_path();
    const Path relative = Path(file.name).lexically_normal();
    const bool leaves = relative.is_absolute() || (!relative.empty() && *relative.begin() == "..");
    if ((allows_outside_ || !leaves) && is_plain_file(folder / relative)) return folder / relative;
    // The name is optional, and files get renamed or moved.
    if (!file.uuid.empty() && neighbours().contains(file.uuid)) return by_uuid_.at(file.uuid);
    check_data_name(file.name, allows_outside_);
    return folder / (file.name.empty() ? Path(file.uuid).filename() : relative);
}

const std::map<std::string, Path>& OmeSet::neighbours() {
    if (std::exchange(has_searched_, true)) return by_uuid_;
    const Path folder = metadata_file_.parent_path();
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (!is_plain_file(entry.path())) continue;
        try {
            const std::string text = ome_text_of(entry.path());
            const std::string uuid = text.empty() ? "" : parse_ome_xml(text).uuid;
            if (!uuid.empty()) by_uuid_.emplace(uuid, folder / entry.path().filename());
        } catch (const Error&) {
            // It need not belong to this set.
            continue;
        }
    }
    return by_uuid_;
}

std::vector<Path> OmeSet::files() const {
    std::set<Path> others{metadata_file_};
    for (const auto& [name, path] : paths_) others.insert(path);
    std::vector<Path> files{opened_};
    for (const Path& path : others) {
        if (path != opened_ && is_plain_file(path)) files.push_back(path);
    }
    return files;
}

}  // namespace voxwright
