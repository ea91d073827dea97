#include "tests/support/slicer_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

LabelName BoxSegment::label_name() const {
    return {.label = label,
            .name = name,
            .colour = {0.25F, static_cast<float>(name.front()) / 128, 1},
            .id = "2.25." + name,
            .tags = fmt::format("Note:{}|TerminologyEntry:List~SCT^1^Structure~SCT^2^{}~^^~~^^~^^|",
                                std::string(700, 'n'), name)};
}

bool BoxSegment::holds(const Index3& voxel) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        return voxel[axis] >= box.origin[axis] && voxel[axis] < box.origin[axis] + box.size[axis];
    });
}

void write_slicer_file(const Path& path, const Grid& grid, const std::vector<BoxSegment>& segments) {
    const int layers = std::ranges::max(segments, {}, &BoxSegment::layer).layer + 1;
    const auto tuple = [](const Vector3& vector) { return fmt::format("({})", fmt::join(as_array(vector), ",")); };
    std::string text = fmt::format(
        "NRRD0004\ntype: unsigned char\ndimension: 4\nspace: left-posterior-superior\nsizes: {} {}\nspace directions: "
        "none {} {} {}\nkinds: list domain domain domain\nencoding: raw\nspace origin: {}\n",
        layers, fmt::join(grid.size, " "), tuple(grid.steps()[0]), tuple(grid.steps()[1]), tuple(grid.steps()[2]),
        tuple(grid.origin));
    std::string voxels(voxel_count(grid.size) * layers, '\0');
    for (std::size_t i = 0; i < segments.size(); ++i) {
        const BoxSegment& segment = segments[i];
        const LabelName name = segment.label_name();
        text += fmt::format(
            "Segment{0}_Color:={1}\nSegment{0}_ID:={2}\nSegment{0}_LabelValue:={3}\nSegment{0}_Layer:={4}\n"
            "Segment{0}_Name:={5}\nSegment{0}_Tags:={6}\n",
            i, fmt::join(name.colour, " "), name.id, name.label, segment.layer, name.name, name.tags);
        for_each_voxel(grid.size, [&](const Index3& at) {
            if (segment.holds(at))
                voxels[offset_of(at, grid.size) * layers + segment.layer] = static_cast<char>(segment.label);
        });
    }
    write_text(path, text + '\n' + voxels);
}

std::vector<BoxSegment> liver_kidney_and_tumour(bool overlaps) {
    return {{0, 1, "Liver", {{1, 1, 1}, {8, 8, 8}}},
            {0, 2, "Kidney", {{11, 1, 1}, {4, 4, 4}}},
            {1, 1, "Tumour", {{overlaps ? 3 : 12, overlaps ? 3 : 7, 3}, {3, 3, 3}}}};
}

void expect_segments(const Path& path, const std::vector<BoxSegment>& segments) {
    const int layers = std::ranges::max(segments, {}, &BoxSegment::layer).layer + 1;
    ASSERT_EQ(open_volume(path)->choices().channels, layers);
    for (int layer = 0; layer < layers; ++layer) {
        std::vector<BoxSegment> own = segments;
        std::erase_if(own, [&](const BoxSegment& segment) { return segment.layer != layer; });
        std::vector<LabelName> names(own.size());
        std::ranges::transform(own, names.begin(), &BoxSegment::label_name);
        const Volume volume = read_volume(path, {.channel = layer});
        EXPECT_EQ(volume.header().names, names) << "layer " << layer;
        const auto label_at = [&](const Index3& at) {
            const auto last =
                std::find_if(own.rbegin(), own.rend(), [&](const BoxSegment& one) { return one.holds(at); });
            return last != own.rend() ? last->label : 0;
        };
        EXPECT_TRUE(close_to(volume, label_at, 0)) << "layer " << layer;
    }
}

}  // namespace voxwright::test
