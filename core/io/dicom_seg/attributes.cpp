#include "core/io/dicom_seg/attributes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/dicom_file.hpp"
#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/dicom/dicom_text.hpp"
#include "core/text.hpp"

namespace voxwright::seg {

std::unique_ptr<DcmFileFormat> load_whole(const Path& path) {
    try {
        return load_dicom(path);
    } catch (const Error& cause) {
        std::string message = cause.what();
        const std::string name = " '" + path.filename().string() + "'";
        if (const std::size_t at = message.find(name); at != std::string::npos) message.erase(at, name.size());
        throw Error("{}", message);
    }
}

std::unique_ptr<DcmFileFormat> load_until(const Path& path, const DcmTagKey& end) {
    static std::once_flag silenced;
    std::call_once(silenced, [] { OFLog::configure(OFLogger::OFF_LOG_LEVEL); });
    auto file = std::make_unique<DcmFileFormat>();
    file->loadFileUntilTag(path.c_str(), EXS_Unknown, EGL_noChange, DCM_MaxReadLength, ERM_autoDetect, end);
    drop_impossible_values(*file, path);
    return file;
}

std::vector<DcmItem*> items_of(DcmItem* item, const DcmTagKey& sequence) {
    return item != nullptr ? items_of_sequence(*item, sequence) : std::vector<DcmItem*>();
}

DcmItem* first_item(DcmItem* item, const DcmTagKey& sequence) {
    DcmItem* found = nullptr;
    if (item != nullptr) item->findAndGetSequenceItem(sequence, found);
    return found;
}

std::string text_of(DcmItem* item, const DcmTagKey& tag) {
    DcmElement* element = nullptr;
    if (item == nullptr || item->findAndGetElement(tag, element).bad() || !element->isLeaf()) return "";
    if (element->getLength() == 0 || element->getLength() == DCM_UndefinedLength) return "";
    std::string bytes(element->getLength(), '\0');
    if (element->getPartialValue(bytes.data(), 0, static_cast<Uint32>(bytes.size())).bad()) return "";
    return std::string(without_dicom_padding(bytes));
}

std::vector<double> numbers_of(DcmItem* item, const DcmTagKey& tag) {
    const std::string text = text_of(item, tag);
    std::vector<double> numbers;
    if (text.empty()) return numbers;
    for (const std::string_view part : split(text, '\\')) {
        std::string_view digits = without_dicom_padding(part);
        if (digits.starts_with('+')) digits.remove_prefix(1);
        const auto number = parse_number(digits);
        // The bound keeps all that is computed from positions finite.
        if (!number || std::abs(*number) > 1e10) throw Error("its {} is not a valid number", DcmTag(tag).getTagName());
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<double> number_of(DcmItem* item, const DcmTagKey& tag) {
    const std::vector<double> numbers = numbers_of(item, tag);
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

std::optional<int> word_of(DcmItem* item, const DcmTagKey& tag, int place) {
    DcmElement* element = nullptr;
    std::array<std::uint8_t, 2> bytes{};
    if (item == nullptr || item->findAndGetElement(tag, element).bad() || !element->isLeaf() ||
        element->getLength() < 2U * (place + 1) ||
        element->getPartialValue(bytes.data(), 2 * place, 2, nullptr, EBO_LittleEndian).bad())
        return std::nullopt;
    return bytes[0] | bytes[1] << 8;
}

std::string utf8_of(DcmItem* item, const DcmTagKey& tag, const std::string& character_set) {
    return printable_utf8(text_of(item, tag), character_set);
}

FrameGroups::FrameGroups(DcmItem& dataset)
    : dataset_(&dataset),
      shared_(first_item(&dataset, DCM_SharedFunctionalGroupsSequence)),
      per_frame_(items_of(&dataset, DCM_PerFrameFunctionalGroupsSequence)) {}

DcmItem* FrameGroups::find(std::size_t frame, const DcmTagKey& sequence) const {
    for (DcmItem* groups : {frame < per_frame_.size() ? per_frame_[frame] : nullptr, shared_}) {
        if (DcmItem* found = first_item(groups, sequence)) return found;
    }
    return dataset_;
}

}  // namespace voxwright::seg
