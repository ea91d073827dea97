#include "core/io/nifti/nifti_labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <nifti2_io.h>
#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/label_colour.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t most_extension_bytes = 16 << 20;

/// The first extension that holds `mark`, or nothing. Its code is no help: Caret's is 30, and TotalSegmentator's 0.
std::string extension_with(std::string_view mark, ByteSource& file, std::int64_t start, std::int64_t end,
                           bool is_swapped) {
    std::array<std::byte, 4> extender{};
    if (start + std::ssize(extender) >= end) return {};
    file.read(start, extender);
    if (extender[0] == std::byte{}) return {};
    std::array<std::int32_t, 2> size_and_code{};
    constexpr std::int64_t front = sizeof size_and_code;
    end = std::min(end, most_extension_bytes);
    for (start += std::ssize(extender); start + front < end; start += size_and_code[0]) {
        file.read(start, std::as_writable_bytes(std::span(size_and_code)));
        if (is_swapped) nifti_swap_4bytes(2, size_and_code.data());
        if (size_and_code[0] < front || size_and_code[0] > end - start) break;
        std::string text(size_and_code[0] - front, '\0');
        file.read(start + front, std::as_writable_bytes(std::span(text)));
        if (text.find(mark) != std::string::npos) return text.substr(0, text.find('\0'));
    }
    return {};
}

/// pugixml's own conversion of numbers follows the locale.
double caret_number(const pugi::xml_node& label, const char* attribute, double otherwise) {
    return parse_number(label.attribute(attribute).value()).value_or(otherwise);
}

std::vector<LabelName> caret_label_names(const pugi::xml_node& table) {
    std::map<std::uint32_t, LabelName> by_label;
    for (const pugi::xml_node& entry : table.children("Label")) {
        const double key = caret_number(entry, "Key", caret_number(entry, "Index", 0));
        if (key < 1 || key > UINT32_MAX || key != std::floor(key)) continue;
        const auto label = static_cast<std::uint32_t>(key);
        Colour colour = label_colour(label);
        for (std::size_t i = 0; i < colour.size(); ++i) {
            const double share = caret_number(entry, std::array{"Red", "Green", "Blue"}.at(i), colour.at(i));
            colour.at(i) = static_cast<float>(std::clamp(share, 0.0, 1.0));
        }
        by_label[label] = {label, entry.text().get(), colour};
    }
    std::vector<LabelName> names;
    names.reserve(by_label.size());
    for (auto& [label, name] : by_label) names.push_back(std::move(name));
    return names;
}

}  // namespace

void read_nifti_extensions(ByteSource& file, std::int64_t start, std::int64_t end, bool is_swapped, std::int64_t volume,
                           Header& header) {
    std::string text;
    try {
        text = extension_with("<CaretExtension", file, start, end, is_swapped);
        const auto record = [&](std::string_view key) {
            const std::string front = fmt::format("{}=", key);
            const std::string own = extension_with(front, file, start, end, is_swapped);
            return own.starts_with(front) ? own.substr(front.size()) : "";
        };
        state_drops(header, record(dropped_key));
        state_sample(header, record(sample_key));
    } catch (const Error&) {
        // The extensions of a .hdr end with the file. In a .nii, reading the voxels reports the damage.
        return;
    }
    if (text.empty()) return;
    pugi::xml_document document;
    if (!document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata)) {
        header.warnings.emplace_back("The file's label table is damaged, so its labels have no names.");
        return;
    }
    const pugi::xml_node root = document.child("CaretExtension");
    pugi::xml_node own = root.find_child_by_attribute("VolumeInformation", "Index", std::to_string(volume).c_str());
    if (own.empty()) own = root.child("VolumeInformation");
    if (lower_case(own.child("VolumeType").text().as_string("Label")) != "label") return;
    header.names = caret_label_names(own.child("LabelTable"));
    if (!header.names.empty()) state_kind(header, Kind::labels);
}

}  // namespace voxwright
