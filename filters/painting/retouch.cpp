#include "filters/painting/retouch.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/pipeline/regridding.hpp"
#include "filters/painting/painted_voxels.hpp"
#include "filters/painting/stored_strokes.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat touch_up_format{.noun = "touch-ups", .version = 2};

/// Adds the voxels of a cropped or resampled result whose centres lie within a voxel of the original.
void cover_placed(const Header& result, const Index3& original, std::uint8_t label,
                  std::vector<PaintedVoxel>& covered) {
    const Index3& size = result.grid.size;
    const auto first_beyond = [&](double shift) {
        const Vector3 index = result.placement.from_original(centre_of(original) + shift);
        Index3 voxel{};
        for (int axis = 0; axis < 3; ++axis)
            voxel[axis] = std::clamp<std::int64_t>(std::llround(std::ceil(index[axis])), 0, size[axis]);
        return voxel;
    };
    const Index3 first = first_beyond(-0.5);
    const Index3 end = first_beyond(0.5);
    const Index3 span{end[0] - first[0], end[1] - first[1], end[2] - first[2]};
    for (std::int64_t i = 0; i < voxel_count(span); ++i)
        covered.push_back({offset_of(first, size) + offset_of(voxel_at(i, span), size), label});
}

/// The same for a resliced result, through patient space.
class TurnedCover {
public:
    TurnedCover(const Grid& original, const Grid& result)
        : size_(result.size),
          to_result_(glm::inverse(index_to_patient(result)) * index_to_patient(original)),
          to_original_(glm::inverse(to_result_)) {
        for (int axis = 0; axis < 3; ++axis) reach_ += glm::abs(Vector3(to_result_[axis])) / 2.0;
    }

    void add(const Index3& original, std::uint8_t label, std::vector<PaintedVoxel>& covered) const {
        const Vector3 centre(to_result_ * glm::dvec4(centre_of(original), 1));
        const Vector3 first = glm::max(glm::ceil(centre - reach_), 0.0);
        const Vector3 sides = glm::max(glm::min(glm::floor(centre + reach_) + 1.0, centre_of(size_)) - first, 0.0);
        const Index3 span{std::llround(sides.x), std::llround(sides.y), std::llround(sides.z)};
        for (std::int64_t i = 0; i < voxel_count(span); ++i) {
            const Vector3 index = first + centre_of(voxel_at(i, span));
            if (glm::floor(Vector3(to_original_ * glm::dvec4(index, 1)) + 0.5) == centre_of(original))
                covered.push_back(
                    {offset_of({std::llround(index.x), std::llround(index.y), std::llround(index.z)}, size_), label});
        }
    }

private:
    Index3 size_;
    glm::dmat4 to_result_;
    glm::dmat4 to_original_;
    /// Half the bounding box of an original voxel in the result, with room for rounding.
    Vector3 reach_{1e-6};
};

/// The voxels of a result whose centres lie within painted voxels of the original.
Painted voxels_covered(const TouchUps& touch_ups, const Header& result) {
    std::vector<PaintedVoxel> covered;
    const auto background = std::ranges::find(touch_ups.names, true, &LabelName::is_background);
    // In a mask or among particles, that class's number stands for something else.
    const bool clears = background != touch_ups.names.end() && result.quantity == classes_quantity;
    const TurnedCover turned(result.resliced_from.value_or(result.grid), result.grid);
    for (const PaintedVoxel one : touch_ups.painted) {
        const Index3 voxel = voxel_at(one.offset, touch_ups.size);
        const auto written = static_cast<std::uint8_t>(clears && one.label == background->label ? 0 : one.label);
        if (result.resliced_from.has_value()) {
            turned.add(voxel, written, covered);
        } else {
            cover_placed(result, voxel, written, covered);
        }
    }
    Painted ordered;
    ordered.add_unordered(std::move(covered));
    return ordered;
}

Plan plan_retouch(const Invocation& given, const Header& input) {
    if (input.type == VoxelType::float32) throw UsageError("a float32 volume holds no labels to touch up");
    const TouchUps touch_ups = touch_ups_of(given);
    if (const Index3 size = input.resliced_from.value_or(input.original_grid()).size; touch_ups.size != size) {
        throw Error("the touch-ups were painted on {} voxels, but this scan has {}", describe(touch_ups.size),
                    describe(size));
    }
    const Painted covered = voxels_covered(touch_ups, input);
    Plan plan{.output = input, .halo = Index3{}, .in_place = true};
    plan.expects_segmentation = true;
    plan.output.kind = Kind::labels;
    plan.output.quantity = classes_quantity;
    for (const LabelName& name : touch_ups.names) {
        if (name.is_background) continue;
        const auto known = std::ranges::find(plan.output.names, name.label, &LabelName::label);
        LabelName& own = known != plan.output.names.end() ? *known : plan.output.names.emplace_back();
        own = name.id.empty() && !own.id.empty()
                  ? LabelName{name.label, name.name, name.colour, false, own.id, own.tags}
                  : name;
    }
    plan.scratch_bytes = [bytes = painting_scratch_bytes(covered.size())](const Device&, const Index3&) {
        return bytes;
    };
    plan.run = [covered, size = input.grid.size](Run& run) {
        if (run.input.buffer != run.output.buffer)
            run.device.copy(run.input.buffer, run.output.buffer, run.input.bytes());
        paint_voxels(run.device, covered, size, run.output);
    };
    return plan;
}

}  // namespace

const Step retouch_step{
    .name = "retouch",
    .title = "Touch up",
    .group = "Segmentation",
    .summary = "Replace the labels of some voxels by those that were painted",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::keeps_kind},
    .parameters = {{"edits", "The painted voxels, as a recipe from the window holds them",
                    FileType{"*.json", "Take what is painted"}, "", touch_ups_input}},
    .plan = plan_retouch,
};

bool takes_touch_ups(const Invocation& invocation) {
    return invocation.draws_on(touch_ups_input);
}

bool applies_touch_ups(const Invocation& invocation) {
    return std::ranges::count(invocation.step().parameters, touch_ups_input, &Parameter::supplied_by) > 0;
}

TouchUps touch_ups_of(const Invocation& given) {
    if (const auto supplied = given.object<TouchUps>("edits")) return *supplied;
    const auto* file = given.find<TextFile>("edits");
    if (file == nullptr) throw UsageError("edits=FILE is missing; a recipe from the window holds its touch-ups");
    TouchUps touch_ups;
    touch_up_format.read(file->text, file->name, [&](const Json& stored) {
        const Index3 size = size_from(stored.at("size"));
        touch_ups = {size, painted_from(stored.at("runs"), size, 0), names_from(stored.value("names", Json::array()))};
    });
    return touch_ups;
}

Invocation with_touch_ups(Invocation invocation, const TouchUps& touch_ups) {
    Json stored = touch_up_format.start();
    stored["size"] = touch_ups.size;
    stored["names"] = json_of(touch_ups.names);
    stored["runs"] = runs_of(touch_ups.painted);
    invocation.set("edits",
                   TextFile{"touch-ups.json", stored.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'});
    return invocation;
}

}  // namespace voxwright
