#include "core/io/dicom/dicom_folder.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcuid.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_text.hpp"
#include "core/io/files/empty_files.hpp"
#include "core/io/files/folder_walk.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// Whether a file is empty, or ends within a blank preamble.
bool ends_before_dicom_prefix(const std::string& start) {
    return start.size() < dicom_prefix_bytes && (std::string(dicom_preamble_bytes, '\0') + "DICM").starts_with(start);
}

void remove_patient_id(std::string& message, const std::string& id) {
    // A shorter ID could not be distinguished from a slice number.
    constexpr std::size_t shortest_id = 4;
    if (id.size() < shortest_id) return;
    for (std::size_t at = message.find(id); at != std::string::npos; at = message.find(id))
        message.replace(at, id.size(), "*");
}

}  // namespace

Path dicom_folder_of(const Path& path) {
    if (std::filesystem::is_directory(path)) return path;
    // Discs are mounted with all sorts of spellings, such as "dicomdir" and "DICOMDIR.;1".
    const bool is_index =
        lower_case(path.filename().string()) == "dicomdir" ||
        read_start(path, 256).find(UID_MediaStorageDirectoryStorage, dicom_prefix_bytes) != std::string::npos;
    return is_index ? std::filesystem::absolute(path).parent_path() : Path();
}

std::vector<Path> dicom_files_under(const Path& folder) {
    std::vector<Path> files = files_under(folder);
    std::erase_if(files, [](const Path& file) { return !looks_like_dicom(read_start(file, dicom_prefix_bytes)); });
    return files;
}

DicomFolder DicomFolder::read(const Path& folder, const std::vector<Path>& files, const Progress& progress) {
    DicomFolder found;
    std::vector<Path> empty;
    for (std::size_t i = 0; i < files.size(); ++i) {
        progress.advance(static_cast<double>(i) / static_cast<double>(files.size()));
        const std::string start = read_start(files[i], dicom_prefix_bytes);
        if (ends_before_dicom_prefix(start)) empty.push_back(files[i]);
        if (!looks_like_dicom(start)) continue;
        try {
            const auto loaded = load_dicom(files[i]);
            if (holds_segments(*loaded)) {
                found.segmentations.push_back(files[i]);
            } else {
                std::ranges::move(frames_of_dicom(*loaded, files[i]), std::back_inserter(found.frames));
            }
        } catch (const Error& cause) {
            // Whether it matters is known only once a series is chosen.
            found.damaged.push_back({cause.what(), remains_of_dicom(files[i])});
        }
    }
    warn_of_empty_files(std::move(empty), folder, found.warnings);
    for (Warning& warning : found.warnings) warning.text = found.anonymous(warning.text);
    return found;
}

Warnings DicomFolder::checked_warnings(const std::string& series, bool is_named) const {
    for (const Damaged& file : damaged) {
        const DicomRemains& remains = file.remains;
        const bool is_elsewhere =
            !remains.series.empty() && remains.series != series && (is_named || !remains.is_multi_frame);
        if (remains.may_be_image && !is_elsewhere) throw Error("{}", file.cause);
    }
    Warnings all = warnings;
    if (damaged.empty()) return all;
    all.emplace_back(anonymous(fmt::format(
        "{} passed over: {}{}.", damaged.size() == 1 ? "One file was" : fmt::format("{} files were", damaged.size()),
        damaged.front().cause, damaged.size() == 1 ? "" : ", and so on")));
    return all;
}

std::string DicomFolder::anonymous(const std::string& message) const {
    std::string text = without_patients(message, frames);
    for (const Damaged& file : damaged) remove_patient_id(text, file.remains.patient);
    return text;
}

std::string without_patients(const std::string& message, const std::vector<DicomFrame>& frames) {
    std::string text = printable_utf8(message);
    for (const DicomFrame& frame : frames) remove_patient_id(text, frame.context.front());
    return text;
}

}  // namespace voxwright
