#include "core/io/zip/zip_content.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/io/format_detection.hpp"
#include "core/io/formats.hpp"
#include "core/io/zip/zip_reader.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

/// The deepest folder that holds all of them, or the only one.
Path common_ancestor(const std::set<Path>& paths) {
    Path common;
    const Path& first = *paths.begin();
    const auto end = std::mismatch(first.begin(), first.end(), paths.rbegin()->begin(), paths.rbegin()->end()).first;
    std::for_each(first.begin(), end, [&](const Path& part) { common /= part; });
    return common;
}

bool is_slice_format(const Format* format) {
    return format == &tiff_format || format == &picture_format;
}

/// What lies in an unpacked zip, by kind.
struct ZipInventory {
    /// Files and Zarr folders that each are a volume.
    std::set<Path> volumes;
    /// Folders of slices, and TIFF files that are not among slices.
    std::set<Path> pictures;
    std::set<Path> dicom_files;
    /// The data files of detached headers, which may look like volumes themselves.
    std::set<Path> parts;
    bool has_zip = false;

    void add_file(const Path& file, const OpenOptions& options, std::vector<Path>& tiffs) {
        if (parts.contains(file)) return;
        const Format* format = format_of(file);
        has_zip |= format == &zip_format;
        if (format == nullptr || format == &zip_format || format == &picture_format) return;
        if (format == &tiff_format) return tiffs.push_back(file);
        // Segmentations and contours count with the images that they belong to.
        if (dicom_format.recognises(file, read_start(file, 1024))) return static_cast<void>(dicom_files.insert(file));
        volumes.insert(file);
        for (const Path& part : files_of_volume(file, options)) {
            if (part != file) parts.insert(part.lexically_normal());
        }
    }

    /// Appends the folders that are still to be visited to `pending`.
    void add_folder(const Path& folder, const OpenOptions& options, const Progress& progress,
                    std::vector<Path>& pending) {
        const Format* format = format_of(folder);
        if (format == &zarr_format) return static_cast<void>(volumes.insert(folder));
        std::vector<Path> tiffs;
        const std::size_t known = volumes.size();
        bool has_files = false;
        for (const Path& path : std::set<Path>(fs::directory_iterator(folder), {})) {
            progress.check();
            const bool is_file = !fs::is_directory(path);
            has_files |= is_file;
            is_file ? add_file(path, options, tiffs) : pending.push_back(path);
        }
        // Pictures beside a volume are its previews, or its data.
        if (is_slice_format(format) && has_files && volumes.size() == known && files_of_volume(folder).size() > 1)
            return static_cast<void>(pictures.insert(folder));
        pictures.insert(tiffs.begin(), tiffs.end());
    }

    /// Pictures in several places, or beside DICOM files, mean what the folder that holds them all would mean.
    void weigh_pictures() {
        std::set<Path> all = pictures;
        all.insert(dicom_files.begin(), dicom_files.end());
        if (pictures.empty() || all.size() == 1) return;
        const Path whole = common_ancestor(all);
        if (is_slice_format(format_of(whole))) {
            pictures = {whole};
            dicom_files.clear();
        } else if (!dicom_files.empty()) {
            pictures.clear();
        }
    }
};

ZipInventory zip_inventory(const Path& root, const OpenOptions& options, const Progress& progress) {
    ZipInventory found;
    for (std::vector<Path> pending{root}; !pending.empty();) {
        const Path folder = pending.back();
        pending.pop_back();
        found.add_folder(folder, options, progress, pending);
    }
    for (const Path& part : found.parts) {
        for (std::set<Path>* kind : {&found.volumes, &found.pictures, &found.dicom_files}) kind->erase(part);
    }
    found.weigh_pictures();
    return found;
}

Path largest_file_under(const Path& root) {
    std::pair<std::uintmax_t, Path> largest;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        if (entry.is_regular_file()) largest = std::max(largest, {entry.file_size(), entry.path()});
    }
    return largest.second;
}

Error several_volumes_in_zip(const std::map<std::string, Path>& by_name) {
    constexpr std::size_t most_listed = 8;
    std::vector<std::string> names;
    for (const auto& [name, path] : by_name) {
        if (names.size() < most_listed) names.push_back(fmt::format("'{}'", name));
    }
    if (by_name.size() > most_listed) names.emplace_back("another");
    return Error("the zip holds {} volumes; unpack it (or give --series with {})", by_name.size(),
                 list_alternatives(names));
}

}  // namespace

ZipContent find_zip_content(const Path& root, const OpenOptions& options, const Progress& progress) {
    if (options.raw) return {largest_file_under(root)};
    ZipInventory found = zip_inventory(root, options, progress);
    found.volumes.merge(found.pictures);
    // Names leave out the folders that all share, and those of DICOM files, which are often named after the patient.
    std::map<std::string, Path> by_name;
    for (const Path& volume : found.volumes) {
        const Path shared = common_ancestor(found.volumes);
        by_name[volume == shared ? volume.filename() : volume.lexically_relative(shared)] = volume;
    }
    const Path dicom = found.dicom_files.empty() ? Path() : common_ancestor(found.dicom_files);
    if (!dicom.empty()) by_name["DICOM"] = dicom;

    if (by_name.empty() && found.has_zip) throw Error("the zip holds only other zips; unpack it first");
    if (by_name.empty()) throw Error("the zip holds no volume in a format that can be read");
    if (by_name.contains(options.series) && (by_name.size() > 1 || dicom.empty()))
        return {by_name.at(options.series), true};
    if (by_name.size() == 1) return {by_name.begin()->second};
    if (!options.series.empty() && !dicom.empty()) return {dicom};
    throw several_volumes_in_zip(by_name);
}

}  // namespace voxwright
