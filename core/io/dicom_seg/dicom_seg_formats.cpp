#include "core/io/dicom_seg/dicom_seg_formats.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcuid.h>

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/dicom_seg_reader.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/dicom_seg/rtstruct_reader.hpp"
#include "core/io/files/folder_walk.hpp"

namespace voxwright {

namespace seg {
namespace {

enum class Content { no_dicom, segments, contours, other };

/// DCMTK 3.6.7 does not know this class yet.
constexpr std::string_view label_map_storage = "1.2.840.10008.5.1.4.1.1.66.7";

Content content_of(const Path& file, std::string_view start) {
    if (!looks_like_dicom(start)) return Content::no_dicom;
    const auto loaded = load_until(file, DCM_SOPInstanceUID);
    std::string sop_class = text_of(loaded->getDataset(), DCM_SOPClassUID);
    if (sop_class.empty()) sop_class = text_of(loaded->getMetaInfo(), DCM_MediaStorageSOPClassUID);
    if (sop_class == UID_SegmentationStorage || sop_class == label_map_storage) return Content::segments;
    if (sop_class == UID_RTStructureSetStorage) return Content::contours;
    // Without the preamble and a class, the file may merely begin like DICOM.
    if (sop_class.empty() && loaded->getMetaInfo()->card() == 0) return Content::no_dicom;
    return sop_class == UID_MediaStorageDirectoryStorage ? Content::no_dicom : Content::other;
}

/// The SEG and RTSTRUCT files in a folder; none if it holds any other DICOM file too. So for a scan, one file is read.
std::vector<std::pair<Path, Content>> segmentations_under(const Path& folder) {
    namespace fs = std::filesystem;
    std::vector<std::pair<Path, Content>> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        if (std::error_code ignored; !entry.is_regular_file(ignored)) continue;
        const Content content = content_of(entry.path(), read_start(entry.path(), 1024));
        if (content == Content::other) return {};
        if (content != Content::no_dicom) found.emplace_back(entry.path(), content);
    }
    return found;
}

template <Content Wanted>
bool holds(const Path& path, std::string_view start) {
    if (!std::filesystem::is_directory(path)) return content_of(path, start) == Wanted;
    return std::ranges::any_of(segmentations_under(path), [](const auto& file) { return file.second == Wanted; });
}

std::vector<Path> segmentation_files(const Path& path, const OpenOptions& /*options*/) {
    if (!std::filesystem::is_directory(path)) return {path};
    std::vector<Path> files;
    for (const auto& [file, content] : segmentations_under(path)) files.push_back(file);
    return files;
}

template <auto Read>
std::unique_ptr<Reader> open_only_file(const Path& path, const OpenOptions& options, const Progress& progress) {
    const std::vector<Path> files = segmentation_files(path, options);
    if (files.size() != 1)
        throw Error("the folder holds {} DICOM segmentations and no scan; name one of the files", files.size());
    return Read(files.front(), options, progress);
}

}  // namespace
}  // namespace seg

Path segmentation_to_open(const Path& folder, const OpenOptions& options) {
    if (!options.wants_labels && options.series.empty()) return {};
    std::vector<Path> found;
    for (const Path& file : files_under(folder)) {
        if (!options.series.empty() && !file.string().ends_with('/' + options.series)) continue;
        const seg::Content content = seg::content_of(file, read_start(file, 1024));
        if (content == seg::Content::segments || content == seg::Content::contours) found.push_back(file);
    }
    if (found.size() < 2) return found.empty() ? Path() : found.front();
    std::vector<std::string> names;
    for (const Path& file : std::span(found).first(std::min<std::size_t>(found.size(), 8))) {
        // Folders are often named after the patient, so one is given only where it is needed.
        const bool is_unique =
            std::ranges::count(found, file.filename(), [](const Path& own) { return own.filename(); }) == 1;
        names.push_back(
            fmt::format("'{}'", ((is_unique ? Path() : file.parent_path().filename()) / file.filename()).string()));
    }
    throw Error("it holds {} DICOM segmentations; put @series= after its name, with {}", found.size(),
                list_alternatives(names));
}

// They have no names, since the list of formats in messages has DICOM already.
constinit const Format dicom_seg_format{.recognises = seg::holds<seg::Content::segments>,
                                        .open = seg::open_only_file<seg::read_seg>,
                                        .extensions = {".dcm"},
                                        .create = create_dicom_seg,
                                        .files = seg::segmentation_files,
                                        .write_layers = write_dicom_seg,
                                        .layered_extension = ".dcm"};

constinit const Format rtstruct_format{.recognises = seg::holds<seg::Content::contours>,
                                       .open = seg::open_only_file<seg::read_rtstruct>,
                                       .files = seg::segmentation_files};

}  // namespace voxwright
