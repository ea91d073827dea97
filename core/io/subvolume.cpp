#include "core/io/subvolume.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/io/forwarding_reader.hpp"

namespace voxwright {

namespace {

class SubvolumeReader : public ForwardingReader {
public:
    SubvolumeReader(std::shared_ptr<Reader> reader, const Subvolume& subvolume)
        : ForwardingReader(std::move(reader)),
          subvolume_(subvolume),
          header_(inner().header().regridded(subvolume.size(), subvolume.placement())) {
        const Placement within = subvolume.placement();
        header_.numbering = {
            inner().header().grid.size,
            {within.from_original({}), {1 / within.scale[0], 1 / within.scale[1], 1 / within.scale[2]}}};
        header_.placement = {};
        header_.original_size.reset();
        header_.region.reset();
    }

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes()))
            inner().read_subvolume(subvolume_, first++, slices.first(header_.slice_bytes()));
    }

private:
    Subvolume subvolume_;
    Header header_;
};

}  // namespace

Subvolume Subvolume::of(const Grid& grid, const Box& box, std::int64_t most_voxels) {
    Subvolume subvolume{box};
    const auto cell = [&](int axis) {
        return subvolume.size()[axis] > 1 ? grid.spacing[axis] * static_cast<double>(subvolume.step[axis]) : HUGE_VAL;
    };
    while (voxel_count(subvolume.size()) > std::max<std::int64_t>(most_voxels, 1)) {
        // Cells stay close to cubes, and their sides are powers of two, as in an image pyramid.
        const double finest = std::min({cell(0), cell(1), cell(2)});
        for (int axis = 0; axis < 3; ++axis) subvolume.step[axis] *= cell(axis) < 1.5 * finest ? 2 : 1;
    }
    return subvolume;
}

Placement Subvolume::placement() const {
    return {centre_of(box.origin) - (1.0 - centre_of(step)) * 0.5, centre_of(step)};
}

void Reader::pick_from_row(const Subvolume& subvolume, const std::byte* row, std::byte* picked) const {
    const std::int64_t width = subvolume.size()[0];
    with_type(header().type, [&]<typename T>(T) {
        for (std::int64_t x = 0; x < width; ++x)
            std::memcpy(picked + x * sizeof(T), row + (subvolume.source(0, x) - subvolume.box.origin[0]) * sizeof(T),
                        sizeof(T));
    });
}

void Reader::read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) {
    std::vector<std::byte> whole(header().slice_bytes());
    read(subvolume.source(2, z), whole);
    const std::int64_t width = bytes_per_voxel(header().type);
    const Index3 size = subvolume.size();
    for (std::int64_t y = 0; y < size[1]; ++y) {
        const std::int64_t start = offset_of({subvolume.box.origin[0], subvolume.source(1, y), 0}, header().grid.size);
        pick_from_row(subvolume, &whole[start * width], &slice[y * size[0] * width]);
    }
}

std::unique_ptr<Reader> subvolume_of(std::shared_ptr<Reader> reader, const Subvolume& subvolume) {
    const Index3& size = reader->header().grid.size;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t origin = subvolume.box.origin[axis];
        if (origin < 0 || subvolume.step[axis] < 1 || subvolume.box.size[axis] < subvolume.step[axis] ||
            subvolume.box.size[axis] > size[axis] - origin)
            throw Error("The requested subvolume does not lie within the volume's {} voxels.", describe(size));
    }
    return std::make_unique<SubvolumeReader>(std::move(reader), subvolume);
}

}  // namespace voxwright
