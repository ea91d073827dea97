#include "core/io/transform_file.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

void check_transform_name(const std::filesystem::path& path) {
    std::error_code ignored;
    if (path.extension() != ".tfm" && path.extension() != ".txt" && !std::filesystem::is_other(path, ignored))
        throw UsageError("Cannot write a transform to '{}': the name should end in .tfm.", path.string());
}

void write_itk_transform(const std::filesystem::path& path, const glm::dmat4& fixed_to_moving) {
    check_transform_name(path);
    // The matrix row by row, and then the translation. GLM's first index is the column.
    std::string parameters;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) parameters += fmt::format(" {}", fixed_to_moving[column][row] + 0.0);
    }
    for (int row = 0; row < 3; ++row) parameters += fmt::format(" {}", fixed_to_moving[3][row] + 0.0);
    write_text(path, fmt::format("#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\n"
                                 "Parameters:{}\nFixedParameters: 0 0 0\n",
                                 parameters));
}

}  // namespace voxwright
