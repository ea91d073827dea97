#include "core/io/part_name.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

Path split_part_name(const Path& name, OpenOptions& options) {
    std::string rest = name;
    for (std::error_code ignored; !std::filesystem::exists(rest, ignored);) {
        const std::size_t at = rest.rfind('@');
        const std::size_t equals = rest.find('=', at);
        if (equals == std::string::npos || at == 0) break;
        const std::string key = rest.substr(at + 1, equals - at - 1);
        const std::string value = rest.substr(equals + 1);
        if (key == "series") {
            options.series = value;
        } else if (key == "channel" || key == "layer" || key == "time") {
            const double number = parse_number(value).value_or(-1);
            if (number < 0 || number > 1e9 || number != std::floor(number))
                throw UsageError("In '{}', {} must be a whole number from 0, not '{}'.", name.string(), key, value);
            (key == "time" ? options.time : options.channel) = std::llround(number);
        } else {
            break;
        }
        rest.resize(at);
    }
    return rest;
}

Path file_of_part(const Path& name) {
    OpenOptions unused;
    return split_part_name(name, unused);
}

}  // namespace voxwright
