#include "core/io/dicom_seg/attributes.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_frames.hpp"
#include "core/text.hpp"

namespace voxwright::seg {

namespace {

std::string_view without_padding(std::string_view text) {
    constexpr std::string_view padding(" \0", 2);
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

}  // namespace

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
    return file;
}

std::vector<DcmItem*> items_of(DcmItem* item, const DcmTagKey& sequence) {
    DcmSequenceOfItems* found = nullptr;
    if (item == nullptr || item->findAndGetSequence(sequence, found).bad() || found == nullptr) return {};
    // A sequence is a linked list, so access by index would take quadratic time.
    std::vector<DcmItem*> items;
    for (DcmObject* next = found->nextInContainer(nullptr); next != nullptr; next = found->nextInContainer(next))
        items.push_back(dynamic_cast<DcmItem*>(next));
    return items;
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
    return std::string(without_padding(bytes));
}

std::vector<double> numbers_of(DcmItem* item, const DcmTagKey& tag) {
    const std::string text = text_of(item, tag);
    std::vector<double> numbers;
    if (text.empty()) return numbers;
    for (const std::string_view part : split(text, '\\')) {
        std::string_view digits = without_padding(part);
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
    std::string stored = text_of(item, tag);
    if (std::ranges::all_of(stored, [](unsigned char letter) { return letter >= ' ' && letter < 128; })) return stored;
    OFString text;
    if (DcmSpecificCharacterSet declared; !character_set.empty() && declared.selectCharacterSet(character_set).good() &&
                                          declared.convertString(stored, text).good())
        return text;
    // DCMTK cannot convert Japanese with glibc's iconv, and some writers declare no character set.
    for (const char* encoding : {"ISO-2022-JP-2", "UTF-8", "ISO-8859-1"}) {
        OFCharacterEncoding likely;
        if (likely.selectEncoding(encoding, "UTF-8").good() && likely.convertString(stored, text).good()) return text;
    }
    return "";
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
