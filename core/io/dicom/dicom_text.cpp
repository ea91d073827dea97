#include "core/io/dicom/dicom_text.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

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

/// Recodes the Japanese sets, between which escape sequences switch, as EUC-JP, which marks each character instead.
std::string as_euc_jp(std::string_view text) {
    std::string result;
    std::string_view escape;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.front() == '\x1b') {
            length = text.starts_with("\x1b$(") ? 4 : 3;
            // Katakana have the upper half of the bytes to themselves, so their escape changes nothing.
            if (!text.starts_with("\x1b)")) escape = text.substr(0, length);
        } else if (static_cast<unsigned char>(text.front()) >= 0x80) {
            result += {'\x8e', text.front()};
        } else if (escape.starts_with("\x1b$") && text.front() > ' ') {
            length = 2;
            if (escape.ends_with('D')) result += '\x8f';
            for (const char half : text.substr(0, length)) result += static_cast<char>(half | 0x80);
        } else {
            result += text.front();
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return result;
}

std::optional<std::string> from_character_set(const std::string& text, const std::string& character_set) {
    DcmSpecificCharacterSet converter;
    OFString converted;
    if (converter.selectCharacterSet(character_set).good() && converter.convertString(text, converted).good())
        return converted;
    // With glibc's iconv DCMTK cannot select the Japanese sets.
    const auto names = [&](const char* set) { return (character_set + '\\').find(set) != std::string::npos; };
    if (names("IR 13\\") || names("IR 87") || names("IR 159")) return transcoded(as_euc_jp(text), "EUC-JP");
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
