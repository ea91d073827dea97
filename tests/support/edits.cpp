#include "tests/support/edits.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/pipeline/runner.hpp"

namespace voxwright::test {

Grid oblique_grid(const Index3& size) {
    return {size, {0.7, 1.1, 1.9}, {-31, 12, 104}, glm::mat3_cast(glm::dquat(Vector3(0.3, -0.5, 0.8))), true, true};
}

Invocation editing_step(const Grid& grid, const std::vector<Edit>& edits) {
    HandEdits work;
    EditList& list = work.frames[0].edits;
    for (Edit edit : edits) {
        edit.grid = grid;
        list = list.with(edit);
    }
    return with_edits(Invocation(retouch_step), work);
}

Volume run_edits(Device& device, const Invocation& step, const Volume& labels, const Volume* values) {
    const Block beside = values != nullptr ? upload(device, *values).block : Block{};
    return download(device, run_step(device, step.plan(labels.header()), upload(device, labels),
                                     values != nullptr ? &beside : nullptr)
                                .volume);
}

std::set<Index3> connected_to(const Index3& seed, const Index3& size, bool only_faces,
                              const std::function<bool(const Index3&)>& is_inside) {
    std::set<Index3> found{seed};
    for (std::vector<Index3> waiting{seed}; !waiting.empty();) {
        const Index3 at = waiting.back();
        waiting.pop_back();
        for_each_offset({1, 1, 1}, [&](const Index3& offset) {
            const Index3 next = nearest_voxel(at, offset, size);
            const bool is_face = glm::length(centre_of(offset)) == 1;
            if ((is_face || !only_faces) && is_inside(next) && found.insert(next).second) waiting.push_back(next);
        });
    }
    return found;
}

std::int64_t count_of(const Volume& volume, double label) {
    std::int64_t count = 0;
    for_each_voxel(volume.size(), [&](const Index3& at) { count += volume.at(at) == label ? 1 : 0; });
    return count;
}

}  // namespace voxwright::test
