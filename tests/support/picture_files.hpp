#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <stb/stb_image_write.h>

#include "core/io/formats.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// The fixture of tests that write TIFF files and folders of slices.
class Pictures : public testing::Test {
protected:
    using Marks = std::vector<double>;

    void tiff(const std::string& name, const TiffExample& example) { write_tiff_example(folder_ / name, example); }

    /// Writes `count` flat slices with the values `mark`, `mark` + 1 and so on. The ending selects the format.
    void slices(const std::string& pattern, int count, int mark, int first_number = 0, int step = 1) {
        for (int z = 0; z < count; ++z) {
            const std::string name = fmt::format(fmt::runtime(pattern), first_number + z * step);
            const std::string path = folder_ / name;
            std::filesystem::create_directories(Path(path).parent_path());
            const std::vector<std::uint8_t> values(6, static_cast<std::uint8_t>(mark + z));
            if (name.ends_with(".tif")) tiff(name, {.marks = {mark + z}});
            if (name.ends_with(".png")) stbi_write_png(path.c_str(), 3, 2, 1, values.data(), 3);
            if (name.ends_with(".bmp")) stbi_write_bmp(path.c_str(), 3, 2, 1, values.data());
            if (name.ends_with(".jpg")) stbi_write_jpg(path.c_str(), 3, 2, 1, values.data(), 100);
        }
    }

    /// The first voxel of each slice.
    Marks marks(const std::string& name, const OpenOptions& options = {}) {
        const Volume volume = read_volume(folder_ / name, options);
        Marks found;
        for (std::int64_t z = 0; z < volume.size()[2]; ++z) found.push_back(volume.at({0, 0, z}));
        return found;
    }

    Header header(const std::string& name, const OpenOptions& options = {}) {
        return open_volume(folder_ / name, {}, options)->header();
    }
    std::vector<std::string> warnings(const std::string& name) { return sentences_of(header(name).warnings); }
    std::string refusal(const std::string& name, const OpenOptions& options = {}) {
        return error_of([&] { read_volume(folder_ / name, options); });
    }

    /// Such as "0.5 0.5 2 mm".
    std::string spacing(const std::string& name) {
        const Grid grid = header(name).grid;
        return fmt::format("{:.5g} {:.5g} {:.5g} {}", grid.spacing[0], grid.spacing[1], grid.spacing[2], grid.unit());
    }

    std::vector<std::string> files(const std::string& name) {
        std::vector<std::string> names;
        for (const Path& file : files_of_volume(folder_ / name)) names.push_back(file.filename());
        return names;
    }

    TemporaryFolder folder_;
};

}  // namespace voxwright::test
