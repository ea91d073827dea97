#include "core/io/dicom/dicom_text.hpp"

#include <algorithm>
#include <optional>

#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/ofstd/ofchrenc.h>

namespace voxwright {

namespace {

std::optional<std::string> transcoded(const std::string& text, const char* from, const char* to = "UTF-8") {
    OFCharacterEncoding encoding;
    OFString converted;
    if (encoding.selectEncoding(from, to).bad() || encoding.convertString(text, converted).bad()) return std::nullopt;
    return converted;
}

std::optional<std::string> from_character_set(const std::string& text, const std::string& character_set) {
    DcmSpecificCharacterSet converter;
    OFString converted;
    if (converter.selectCharacterSet(character_set).good() && converter.convertString(text, converted).good())
        return converted;
    // With glibc's iconv DCMTK cannot select the Japanese sets, whose escape sequences iconv follows by itself.
    return text.find('\x1b') != std::string::npos ? transcoded(text, "ISO-2022-JP-2") : std::nullopt;
}

bool is_control_character(char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
}

}  // namespace

std::string printable_utf8(const std::string& text, const std::string& character_set) {
    if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) return text;
    std::string result = character_set.empty() ? text : from_character_set(text, character_set).value_or(text);
    // Only valid UTF-8 can become UTF-16.
    if (!transcoded(result, "UTF-8", "UTF-16LE")) result = transcoded(text, "ISO-8859-1").value_or("?");
    std::ranges::replace_if(result, is_control_character, ' ');
    return result;
}

}  // namespace voxwright
