#include "core/io/open_options.hpp"

#include <regex>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

std::optional<RawLayout> RawLayout::find_in(std::string_view text) {
    static const std::regex size_pattern(
        "(?:^|[^0-9])([1-9][0-9]{0,5})x([1-9][0-9]{0,5})x([1-9][0-9]{0,5})(?:$|[^0-9])");
    static const std::regex type_pattern("u?int(?:8|16|32)|float32");
    static const std::regex order_pattern("(?:^|[^a-z])big(?:$|[^a-z])");
    static const std::regex skip_pattern("skip=([0-9]{1,15})");
    const std::string words = lower_case(text.substr(0, 255));
    std::smatch size;
    std::smatch type;
    std::smatch skip;
    if (!std::regex_search(words, size, size_pattern) || !std::regex_search(words, type, type_pattern))
        return std::nullopt;
    return RawLayout{{std::stoll(size[1]), std::stoll(size[2]), std::stoll(size[3])},
                     voxel_type_named(type.str()).value_or(VoxelType::uint8),
                     std::regex_search(words, order_pattern),
                     std::regex_search(words, skip, skip_pattern) ? std::stoll(skip[1]) : 0};
}

std::string RawLayout::text() const {
    return fmt::format("{},{}{},skip={}", fmt::join(size, "x"), name_of(type), is_big_endian ? ",big" : "",
                       skipped_bytes);
}

void Choices::take(const OpenOptions& options, Warnings& warnings) const {
    const auto choose = [&](std::string_view noun, std::string_view option, std::int64_t count,
                            const std::optional<std::int64_t>& wanted) {
        if (wanted && (*wanted < 0 || *wanted >= count))
            throw Error("it has no {} {}: it holds {}, counted from 0", noun, *wanted, count);
        if (wanted || count == 1) return;
        warnings.emplace_back(
            fmt::format("There are {0} {1}s, counted from 0; {1} 0 was taken, and --{2} picks another.", count, noun,
                        option),
            Warning::Kind::choice);
    };
    choose(has_layers ? "layer" : "channel", "channel", channels, options.channel);
    choose("time point", "time", times, options.time);
}

}  // namespace voxwright
