#include "app/engine/alignment.hpp"

#include <algorithm>
#include <cmath>

#include "app/engine/catalogue.hpp"
#include "core/io/forwarding_reader.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/regridding.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/rigid_motion.hpp"
#include "core/stopwatch.hpp"
#include "filters/registration/registration.hpp"

namespace voxwright {

namespace {

/// The same voxels on another grid.
class MovedReader : public ForwardingReader {
public:
    MovedReader(std::shared_ptr<Reader> reader, const Grid& grid)
        : ForwardingReader(std::move(reader)), header_(inner().header()) {
        header_.grid = grid;
    }

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override { inner().read(first, slices); }

private:
    Header header_;
};

DeviceVolume load_for_alignment(Device& device, const VolumeSource& source, const Progress& progress) {
    const MemoryUse memory = device.memory();
    // Each scan comes with a pyramid of floats.
    const auto fits = [&](const Index3& size) {
        const std::int64_t bytes = block_bytes(source.header.type, size);
        const std::int64_t pyramid = std::min<std::int64_t>(5 * block_bytes(VoxelType::uint8, size), 5 << 25);
        return is_countable(size) && std::max(bytes, pyramid) <= memory.largest_buffer &&
               bytes + pyramid <= memory.budget * 2 / 5;
    };
    Subvolume part{.box = {.size = source.header.grid.size}};
    if (fits(part.size())) return load_volume(device, *source.reader, progress);
    // The axis with the finest voxels gives way first. Only in a cell of odd length does the picked voxel lie in the
    // middle.
    while (!fits(part.size()) && std::ranges::max(part.size()) > 16) {
        Vector3 spacing = source.header.grid.spacing * part.placement().scale;
        for (int axis = 0; axis < 3; ++axis) spacing[axis] *= part.size()[axis] > 16 ? 1 : HUGE_VAL;
        const auto lengths = as_array(spacing);
        part.step.at(std::ranges::min_element(lengths) - lengths.begin()) += 2;
    }
    return load_volume(device, *subvolume_of(source.reader, part), progress);
}

}  // namespace

Alignment align_scans(Device& device, const Input& fixed, const Input& moving, const Progress& progress, int repeats) {
    const DeviceVolume fixed_voxels = load_for_alignment(device, *fixed.sources.original, progress.part(0, 0.2));
    const DeviceVolume moving_voxels = load_for_alignment(device, *moving.sources.original, progress.part(0.2, 0.4));
    const Device::Watch watch(device, progress.part(0.4, 1));
    Alignment alignment;
    alignment.milliseconds = median_report(repeats, [&] {
                                 const Stopwatch stopwatch;
                                 alignment.fixed_to_moving = register_rigidly(device, fixed_voxels, moving_voxels);
                                 return StepReport{stopwatch.milliseconds()};
                             }).milliseconds;
    return alignment;
}

CompiledRun compile_aligned(const Input& fixed, Input moving, const glm::dmat4& fixed_to_moving,
                            const Progress& progress) {
    const SourceRef original = moving.sources.original;
    const Grid& target = fixed.sources.original->header.grid;
    // Registration has put the scan in the space of the other, whatever its own file states.
    Grid placed = moved(original->header.grid, glm::inverse(fixed_to_moving));
    placed.oriented = target.oriented;
    placed.physical = target.physical;
    std::shared_ptr<Reader> reader = std::make_shared<MovedReader>(original->reader, placed);
    if (original->layered) {
        std::vector<std::shared_ptr<Reader>> layers = original->layered->layers();
        for (std::shared_ptr<Reader>& layer : layers) layer = std::make_shared<MovedReader>(layer, placed);
        reader = std::make_shared<LayeredReader>(layers, progress);
    }
    moving.sources.original = source_of(reader, original->name);

    // Only its header is used, and its warnings are not those of this run.
    VolumeSource like = *fixed.sources.original;
    like.header.warnings.clear();
    moving.sources.volumes["fixed"] = std::make_shared<const VolumeSource>(std::move(like));
    return {moving, parse_steps(all_steps(), {"reslice:like=fixed"}), progress};
}

}  // namespace voxwright
