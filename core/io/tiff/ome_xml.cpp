#include "core/io/tiff/ome_xml.hpp"

#include <algorithm>
#include <cmath>

#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/io/stated_details.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t most_ome_planes = std::int64_t{1} << 40;

/// pugixml keeps the prefix of a namespace as part of a name.
std::vector<pugi::xml_node> ome_children(const pugi::xml_node& parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node& child : parent.children()) {
        const std::string_view own = child.name();
        if (own.substr(own.find(':') + 1) == name) found.push_back(child);
    }
    return found;
}

pugi::xml_node ome_child(const pugi::xml_node& parent, std::string_view name) {
    const auto found = ome_children(parent, name);
    return found.empty() ? pugi::xml_node() : found.front();
}

Error damaged_ome(std::string_view attribute) {
    return Error("its OME description is damaged: {} is missing or invalid", attribute);
}

/// `otherwise` is below `least` for an attribute that is required.
std::int64_t ome_count(const pugi::xml_node& node, const std::string& name, std::int64_t least,
                       std::int64_t otherwise) {
    const pugi::xml_attribute attribute = node.attribute(name.c_str());
    const double value =
        attribute.empty() ? static_cast<double>(otherwise) : parse_number(attribute.value()).value_or(-1);
    if (value < static_cast<double>(least) || value > static_cast<double>(most_ome_planes) ||
        value != std::floor(value))
        throw damaged_ome(name);
    return std::llround(value);
}

OmeTiffData read_tiff_data(const pugi::xml_node& node) {
    const pugi::xml_node uuid = ome_child(node, "UUID");
    // Before 2009 the count was called NumPlanes. Some programs write 0 for all.
    const std::int64_t count = ome_count(node, "PlaneCount", 0, ome_count(node, "NumPlanes", 0, 0));
    const std::int64_t by_default = node.attribute("IFD").empty() ? most_ome_planes : 1;
    return {{uuid.attribute("FileName").value(), uuid.child_value()},
            ome_count(node, "IFD", 0, 0),
            count > 0 ? count : by_default,
            {ome_count(node, "FirstZ", 0, 0), ome_count(node, "FirstC", 0, 0), ome_count(node, "FirstT", 0, 0)}};
}

Choices::Channel read_ome_channel(const pugi::xml_node& node) {
    Choices::Channel channel{node.attribute("Name").value()};
    if (channel.name.empty()) channel.name = node.attribute("Fluor").value();
    // RGBA as a signed number, though some programs write it unsigned.
    if (const auto rgba = parse_number(node.attribute("Color").value()); rgba && std::abs(*rgba) <= UINT32_MAX)
        channel.colour = colour_of_rgb(static_cast<std::uint32_t>(std::llround(*rgba)) >> 8);
    return channel;
}

void read_physical_size(const pugi::xml_node& pixels, int axis, OmeImage& image) {
    const std::string key = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    const pugi::xml_attribute size = pixels.attribute(key.c_str());
    if (size.empty()) return;
    const auto amount = parse_number(size.value());
    if (!amount) image.warnings.emplace_back(fmt::format("{} is not a number, so it was left out.", key));
    const std::string_view unit = pixels.attribute((key + "Unit").c_str()).value();
    image.spacing.at(axis) = stated_length(amount.value_or(0), unit.empty() ? "um" : unit, image.warnings);
}

void read_time_increment(const pugi::xml_node& pixels, OmeImage& image) {
    image.seconds_between_times = stated_seconds(parse_number(pixels.attribute("TimeIncrement").value()).value_or(0),
                                                 pixels.attribute("TimeIncrementUnit").as_string("s"));
}

OmeImage read_ome_image(const pugi::xml_node& node, const pugi::xml_node& pixels) {
    using Role = ArrayLayout::Role;
    OmeImage image{.name = std::string(node.attribute("Name").value()).substr(0, 200)};
    const std::string_view order = pixels.attribute("DimensionOrder").value();
    if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT")))
        throw damaged_ome("DimensionOrder");
    for (const char letter : order.substr(2)) {
        const Role other = letter == 'T' ? Role::time : Role::channel;
        image.order.axes.push_back(
            {ome_count(pixels, fmt::format("Size{}", letter), 1, 1), letter == 'Z' ? Role::space : other});
    }
    image.size = {ome_count(pixels, "SizeX", 1, 0), ome_count(pixels, "SizeY", 1, 0), image.order.count(Role::space)};
    for (const int axis : {0, 1, 2}) read_physical_size(pixels, axis, image);
    for (const pugi::xml_node& data : ome_children(pixels, "TiffData")) image.data.push_back(read_tiff_data(data));
    for (const pugi::xml_node& channel : ome_children(pixels, "Channel"))
        image.channels.push_back(read_ome_channel(channel));
    read_time_increment(pixels, image);
    return image;
}

}  // namespace

bool is_ome_xml(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (first == std::string_view::npos || text[first] != '<') return false;
    // The root is the first element that is no declaration or comment.
    for (std::size_t at = first; at != std::string_view::npos;) {
        const std::string_view rest = text.substr(at + 1);
        if (!rest.starts_with('?') && !rest.starts_with('!')) {
            const std::string_view name = rest.substr(0, rest.find_first_of(" \t\r\n/>"));
            return name == "OME" || name.ends_with(":OME");
        }
        at = text.find('<', rest.starts_with("!--") ? text.find("-->", at) : at + 1);
    }
    return false;
}

OmeXml parse_ome_xml(std::string_view text) {
    if (text.size() > most_text_bytes)
        throw Error("its OME description is larger than {}", describe_bytes(most_text_bytes));
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata | pugi::parse_wnorm_attribute);
    if (result.status != pugi::status_ok)
        throw Error("its OME description is cut off or damaged ({})", lower_case(result.description()));
    const pugi::xml_node root = ome_child(document, "OME");
    const pugi::xml_node binary_only = ome_child(root, "BinaryOnly");
    OmeXml xml{root.attribute("UUID").value(),
               {binary_only.attribute("MetadataFile").value(), binary_only.attribute("UUID").value()}};
    for (const pugi::xml_node& image : ome_children(root, "Image")) {
        if (const pugi::xml_node pixels = ome_child(image, "Pixels"); !pixels.empty())
            xml.images.push_back(read_ome_image(image, pixels));
    }
    return xml;
}

}  // namespace voxwright
