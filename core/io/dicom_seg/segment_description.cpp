#include "core/io/dicom_seg/segment_description.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmiod/cielabutil.h>
#include <fmt/format.h>

#include "core/io/dicom_seg/attributes.hpp"
#include "core/label_colour.hpp"
#include "core/text.hpp"

namespace voxwright::seg {

namespace {

constexpr std::string_view terminology_key = "TerminologyEntry:";
constexpr std::size_t short_string_bytes = 16;
constexpr std::size_t long_string_bytes = 64;

constexpr Uint16 private_group = 0x0063;
constexpr const char* private_creator = "Voxwright";
/// The elements of the private block. They hold UTF-8 as bytes, so the file's character set does not matter.
enum class Private : Uint16 { creator = 0x0010, label = 0x1001, name = 0x1002, id = 0x1003, written_name = 0x1004 };

DcmTagKey tag_of(Private element) {
    return {private_group, static_cast<Uint16>(element)};
}

std::string private_text(DcmItem* segment, Private element) {
    return text_of(segment, tag_of(Private::creator)) == private_creator
               ? utf8_of(segment, tag_of(element), "ISO_IR 192")
               : "";
}

void put_private(DcmItem& segment, Private element, std::string text) {
    text.resize(text.size() + text.size() % 2);
    segment.putAndInsertString({tag_of(Private::creator), EVR_LO}, private_creator);
    segment.putAndInsertUint8Array({tag_of(element), EVR_OB}, reinterpret_cast<const Uint8*>(text.data()), text.size());
}

/// A DICOM string has a limited length, and holds no control character and no backslash, which separates values.
std::string as_dicom_string(std::string_view text, std::size_t most_bytes, bool allows_utf8) {
    const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
    std::size_t length = std::min(text.size(), most_bytes);
    while (length < text.size() && length > 0 && continues(text[length])) --length;
    std::string value;
    for (const char byte : text.substr(0, length)) {
        const auto code = static_cast<unsigned char>(byte);
        if (code >= 128 && !allows_utf8) {
            if (!continues(byte)) value += '?';
        } else if (code < ' ' || code == 127) {
            value += ' ';
        } else {
            value += byte == '\\' ? '/' : byte;
        }
    }
    value.erase(value.find_last_not_of(' ') + 1);
    return value.erase(0, value.find_first_not_of(' '));
}

/// As "scheme^value^meaning".
std::string code_text(DcmItem* code, const std::string& character_set) {
    std::array parts{utf8_of(code, DCM_CodingSchemeDesignator, character_set), std::string(),
                     utf8_of(code, DCM_CodeMeaning, character_set)};
    for (const DcmTagKey& tag : {DCM_CodeValue, DCM_LongCodeValue, DCM_URNCodeValue}) {
        if (parts[1].empty()) parts[1] = utf8_of(code, tag, character_set);
    }
    for (std::string& part : parts)
        std::ranges::replace_if(
            part, [](char letter) { return letter == '^' || letter == '~' || letter == '|'; }, ' ');
    return fmt::format("{}", fmt::join(parts, "^"));
}

/// Replaces a sequence by the code "scheme^value^meaning". Returns its item, or null if the code is incomplete.
DcmItem* put_code(DcmItem* parent, const DcmTagKey& sequence, std::string_view text, bool allows_utf8) {
    const auto parts = split(text, '^');
    if (parent == nullptr || parts.size() != 3) return nullptr;
    const std::string scheme = as_dicom_string(parts[0], short_string_bytes, allows_utf8);
    const std::string value = as_dicom_string(parts[1], parts[1].size(), allows_utf8);
    const std::string meaning = as_dicom_string(parts[2], long_string_bytes, allows_utf8);
    if (scheme.empty() || value.empty() || meaning.empty()) return nullptr;
    DcmItem* code = nullptr;
    parent->findAndDeleteElement(sequence);
    if (parent->findOrCreateSequenceItem(sequence, code).bad()) return nullptr;
    code->putAndInsertOFStringArray(DCM_CodingSchemeDesignator, scheme);
    code->putAndInsertOFStringArray(value.size() > short_string_bytes ? DCM_LongCodeValue : DCM_CodeValue, value);
    code->putAndInsertOFStringArray(DCM_CodeMeaning, meaning);
    return code;
}

/// The entry is "context~category~type~modifier~context~region~modifier".
void put_terminology(DcmItem& segment, std::string_view tags, bool allows_utf8) {
    for (const std::string_view tag : split(tags, '|')) {
        if (!tag.starts_with(terminology_key)) continue;
        auto parts = split(tag, '~');
        parts.resize(7);
        put_code(&segment, DCM_SegmentedPropertyCategoryCodeSequence, parts[1], allows_utf8);
        DcmItem* type = put_code(&segment, DCM_SegmentedPropertyTypeCodeSequence, parts[2], allows_utf8);
        put_code(type, DCM_SegmentedPropertyTypeModifierCodeSequence, parts[3], allows_utf8);
        DcmItem* region = put_code(&segment, DCM_AnatomicRegionSequence, parts[5], allows_utf8);
        put_code(region, DCM_AnatomicRegionModifierSequence, parts[6], allows_utf8);
    }
}

std::optional<Colour> recommended_colour(DcmItem* segment) {
    const auto lightness = word_of(segment, DCM_RecommendedDisplayCIELabValue, 0);
    const auto a = word_of(segment, DCM_RecommendedDisplayCIELabValue, 1);
    const auto b = word_of(segment, DCM_RecommendedDisplayCIELabValue, 2);
    if (!lightness || !a || !b) return std::nullopt;
    std::array<double, 3> rgb{};
    IODCIELabUtil::dicomLab2RGB(rgb[0], rgb[1], rgb[2], *lightness, *a, *b);
    Colour colour{};
    std::ranges::transform(rgb, colour.begin(),
                           [](double part) { return part > 0 ? static_cast<float>(std::min(part, 1.0)) : 0.0F; });
    return colour;
}

}  // namespace

LabelName read_description(DcmItem* segment, const std::string& character_set) {
    const double recorded = parse_number(private_text(segment, Private::label)).value_or(0);
    LabelName name{.label = static_cast<std::uint32_t>(recorded >= 1 && recorded <= UINT32_MAX
                                                           ? recorded
                                                           : word_of(segment, DCM_SegmentNumber).value_or(0)),
                   .name = utf8_of(segment, DCM_SegmentLabel, character_set),
                   .id = private_text(segment, Private::id)};
    // Another program may have renamed the segment since.
    if (name.name == private_text(segment, Private::written_name)) name.name = private_text(segment, Private::name);
    DcmItem* type = first_item(segment, DCM_SegmentedPropertyTypeCodeSequence);
    if (name.name.empty()) name.name = utf8_of(type, DCM_CodeMeaning, character_set);
    if (name.name.empty()) name.name = fmt::format("Segment {}", name.label);
    name.colour = recommended_colour(segment).value_or(label_colour(std::max(name.label, 1U)));
    name.tags = terminology_tag(segment, type, character_set);
    return name;
}

std::string terminology_tag(DcmItem* item, DcmItem* type, const std::string& character_set) {
    if (type == nullptr) return "";
    DcmItem* modifier = first_item(type, DCM_SegmentedPropertyTypeModifierCodeSequence);
    // Early files have the modifier beside the type.
    if (modifier == nullptr) modifier = first_item(item, DCM_SegmentedPropertyTypeModifierCodeSequence);
    DcmItem* region = first_item(item, DCM_AnatomicRegionSequence);
    const auto text = [&](DcmItem* code) { return code_text(code, character_set); };
    return fmt::format(
        "{}Segmentation category and type - DICOM master list~{}~{}~{}~Anatomic codes - DICOM master list~{}~{}|",
        terminology_key, text(first_item(item, DCM_SegmentedPropertyCategoryCodeSequence)), text(type), text(modifier),
        text(region), text(first_item(region, DCM_AnatomicRegionModifierSequence)));
}

void describe_segment(DcmItem& segment, const LabelName& name, bool allows_utf8) {
    std::string written = as_dicom_string(name.name, long_string_bytes, allows_utf8);
    if (written.empty()) written = fmt::format("Label {}", name.label);
    segment.putAndInsertOFStringArray(DCM_SegmentLabel, written);
    put_terminology(segment, name.tags, allows_utf8);
    if (written != name.name && !name.name.empty()) {
        put_private(segment, Private::name, name.name);
        put_private(segment, Private::written_name, written);
    }
    if (static_cast<std::uint32_t>(word_of(&segment, DCM_SegmentNumber).value_or(0)) != name.label)
        put_private(segment, Private::label, std::to_string(name.label));
    if (!name.id.empty()) put_private(segment, Private::id, name.id);
}

}  // namespace voxwright::seg
