#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <dcmtk/dcmdata/dcitem.h>

#include "core/io/files/files.hpp"

namespace voxwright {

/// The attributes of a dataset, or of one of its frames. An empty attribute counts as missing, but a number that does
/// not parse is an `Error`.
class DicomAttributes {
public:
    DicomAttributes(DcmItem& dataset, Path file);
    /// Adds what functional groups hold, which goes before `outer`. `groups` may be null.
    DicomAttributes(DcmItem* groups, const DicomAttributes& outer);

    /// Whether the attribute is in functional groups, and not only in the dataset.
    [[nodiscard]] bool is_in_groups(const DcmTagKey& tag) const;
    /// Without its padding of spaces or NUL.
    [[nodiscard]] std::string text(const DcmTagKey& tag) const;
    /// The same, converted from the file's character set.
    [[nodiscard]] std::string utf8_text(const DcmTagKey& tag) const;

    /// Either none, or at least `least`.
    [[nodiscard]] const std::vector<double>& numbers(const DcmTagKey& tag, std::size_t least = 1) const;
    [[nodiscard]] std::optional<double> number(const DcmTagKey& tag, std::size_t place = 0) const;
    [[nodiscard]] int whole(const DcmTagKey& tag, int otherwise) const;
    /// Positive. Zero and NaN count as missing.
    [[nodiscard]] std::optional<double> length(const DcmTagKey& tag, std::size_t place = 0) const;

    /// The little-endian bytes of a private attribute, whose type an implicit VR file does not state.
    [[nodiscard]] std::string private_bytes(Uint16 group, std::string_view creator, Uint16 element) const;

private:
    struct Entry {
        DcmElement* element = nullptr;
        /// Parsed once, since some attributes hold a number for each frame.
        mutable std::optional<std::vector<double>> numbers;
    };

    [[nodiscard]] const Entry* find(const DcmTagKey& tag) const;
    [[nodiscard]] const DicomAttributes& dataset() const;

    std::map<DcmTagKey, Entry> entries_;
    const DicomAttributes* outer_ = nullptr;
    Path file_;
};

/// The items of a sequence, which DCMTK would count through again for each index.
std::vector<DcmItem*> items_of_sequence(DcmItem& parent, const DcmTagKey& tag);

/// Without spaces or NUL at either end.
std::string_view without_dicom_padding(std::string_view text);

/// Returns 0 if `bytes` are too few.
template <typename T>
T little_endian_at(std::string_view bytes, std::size_t offset) {
    T value{};
    if (offset + sizeof(T) <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof(T));
    return value;
}

}  // namespace voxwright
