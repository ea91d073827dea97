#include "tests/support/series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/atomic_file.hpp"
#include "core/rigid_motion.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

void write_4d_nrrd(const Path& path, const std::vector<Volume>& volumes, const std::string& kind) {
    const Header& header = volumes.front().header();
    const auto vector = [](const Vector3& parts) { return fmt::format("({})", fmt::join(as_array(parts), ",")); };
    const glm::dmat3 steps = header.grid.steps();
    std::string text = fmt::format(
        "NRRD0004\ntype: {}\ndimension: 4\nspace: left-posterior-superior\nsizes: {} {}\nspace directions: {} {} {} "
        "none\n"
        "kinds: domain domain domain {}\nendian: little\nencoding: raw\nspace origin: {}\n\n",
        header.type == VoxelType::float32 ? "float" : "uchar", fmt::join(header.grid.size, " "), volumes.size(),
        vector(steps[0]), vector(steps[1]), vector(steps[2]), kind, vector(header.grid.origin));
    for (const Volume& volume : volumes)
        text.append(reinterpret_cast<const char*>(volume.bytes().data()), volume.bytes().size());
    write_text(path, text);
}

Grid centred_grid(const Index3& size, const Vector3& spacing, double degrees, const Vector3& axis) {
    Grid grid{.size = size, .spacing = spacing, .oriented = true, .physical = true};
    grid.origin = -middle_of(grid);
    return moved(grid, rotation_about({}, glm::normalize(axis), glm::radians(degrees)));
}

Volume field_on(const Grid& grid, const std::function<double(const Vector3&)>& value) {
    return make_volume({.type = VoxelType::float32, .grid = grid},
                       [&](const Index3& voxel) { return value(grid.position_of(centre_of(voxel))); });
}

}  // namespace voxwright::test
