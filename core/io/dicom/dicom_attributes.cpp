#include "core/io/dicom/dicom_attributes.hpp"

#include <algorithm>
#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcsequen.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_text.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

std::string bytes_of_element(DcmElement& element) {
    constexpr Uint32 most_bytes = 16 << 20;
    std::string bytes(std::min(element.getLength(), most_bytes), '\0');
    const auto count = static_cast<Uint32>(bytes.size());
    return element.getPartialValue(bytes.data(), 0, count, nullptr, EBO_LittleEndian).good() ? bytes : "";
}

std::string text_of_element(DcmElement& element) {
    OFString text;
    // DCMTK would spell the bytes of these types in hexadecimal.
    if (std::ranges::count(std::array{EVR_UN, EVR_UNKNOWN, EVR_UNKNOWN2B, EVR_OB, EVR_OW}, element.ident()) > 0) {
        text = bytes_of_element(element);
    } else {
        element.getOFStringArray(text, OFFalse);
    }
    return std::string(without_dicom_padding(text));
}

}  // namespace

std::string_view without_dicom_padding(std::string_view text) {
    constexpr std::string_view padding(" \0", 2);
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::vector<DcmItem*> items_of_sequence(DcmItem& parent, const DcmTagKey& tag) {
    std::vector<DcmItem*> items;
    DcmSequenceOfItems* sequence = nullptr;
    if (parent.findAndGetSequence(tag, sequence).bad() || sequence == nullptr) return items;
    for (DcmObject* item = nullptr; (item = sequence->nextInContainer(item)) != nullptr;)
        items.push_back(dynamic_cast<DcmItem*>(item));
    return items;
}

DicomAttributes::DicomAttributes(DcmItem& dataset, Path file) : file_(std::move(file)) {
    for (DcmObject* object = nullptr; (object = dataset.nextInContainer(object)) != nullptr;) {
        if (object->isLeaf() && object->getLengthField() > 0)
            entries_.emplace_hint(entries_.end(), object->getTag(), Entry{dynamic_cast<DcmElement*>(object)});
    }
}

DicomAttributes::DicomAttributes(DcmItem* groups, const DicomAttributes& outer) : outer_(&outer) {
    std::vector<DcmObject*> items{groups};
    for (std::size_t i = 0; i < items.size(); ++i) {
        for (DcmObject* object = nullptr;
             items[i] != nullptr && (object = items[i]->nextInContainer(object)) != nullptr;) {
            // Philips repeats standard attributes in a private sequence, with other values.
            if (object->getTag().isPrivate()) continue;
            if (!object->isLeaf()) {
                items.push_back(object->nextInContainer(nullptr));
            } else if (object->getLengthField() > 0) {
                entries_.emplace(object->getTag(), Entry{dynamic_cast<DcmElement*>(object)});
            }
        }
    }
}

const DicomAttributes::Entry* DicomAttributes::find(const DcmTagKey& tag) const {
    for (const DicomAttributes* scope = this; scope != nullptr; scope = scope->outer_) {
        if (const auto found = scope->entries_.find(tag); found != scope->entries_.end()) return &found->second;
    }
    return nullptr;
}

const DicomAttributes& DicomAttributes::dataset() const {
    const DicomAttributes* scope = this;
    while (scope->outer_ != nullptr) scope = scope->outer_;
    return *scope;
}

bool DicomAttributes::is_in_groups(const DcmTagKey& tag) const {
    return find(tag) != dataset().find(tag);
}

std::string DicomAttributes::text(const DcmTagKey& tag) const {
    const Entry* entry = find(tag);
    return entry != nullptr ? text_of_element(*entry->element) : "";
}

std::string DicomAttributes::utf8_text(const DcmTagKey& tag) const {
    return printable_utf8(text(tag), text(DCM_SpecificCharacterSet));
}

const std::vector<double>& DicomAttributes::numbers(const DcmTagKey& tag, std::size_t least) const {
    static const std::vector<double> none;
    const Entry* entry = find(tag);
    if (entry == nullptr) return none;
    const auto fault = [&](std::string_view what) {
        return Error("the {} {} of '{}' {}", DcmTag(tag).getTagName(), tag.toString(),
                     dataset().file_.filename().string(), what);
    };
    std::optional<std::vector<double>>& known = entry->numbers;
    if (!known) {
        std::vector<double> values;
        const std::string all = text_of_element(*entry->element);
        if (all.find_first_not_of("\\ ") == std::string::npos) return none;
        for (const std::string_view word :
             split(std::string_view(all).substr(0, all.find_last_not_of('\\') + 1), '\\')) {
            const std::optional<double> value = parse_number(without_dicom_padding(word));
            if (!value) throw fault("is not a number");
            values.push_back(*value);
        }
        known = std::move(values);
    }
    if (known->size() < least) throw fault("has too few numbers");
    return *known;
}

std::optional<double> DicomAttributes::number(const DcmTagKey& tag, std::size_t place) const {
    const std::vector<double>& values = numbers(tag, place + 1);
    return values.empty() ? std::nullopt : std::optional(values[place]);
}

int DicomAttributes::whole(const DcmTagKey& tag, int otherwise) const {
    return static_cast<int>(std::clamp<double>(number(tag).value_or(otherwise), -2e9, 2e9));
}

std::optional<double> DicomAttributes::length(const DcmTagKey& tag, std::size_t place) const {
    if (lower_case(text(tag)).starts_with("nan")) return std::nullopt;
    const double value = std::abs(number(tag, place).value_or(0));
    return value > 0 ? std::optional(value) : std::nullopt;
}

std::string DicomAttributes::private_bytes(Uint16 group, std::string_view creator, Uint16 element) const {
    const std::map<DcmTagKey, Entry>& entries = dataset().entries_;
    const auto end = entries.upper_bound({group, 0xff});
    for (auto block = entries.lower_bound({group, 0x10}); block != end; ++block) {
        if (text_of_element(*block->second.element) != creator) continue;
        const auto found = entries.find({group, static_cast<Uint16>(block->first.getElement() << 8 | element)});
        if (found != entries.end()) return bytes_of_element(*found->second.element);
    }
    return "";
}

}  // namespace voxwright
