#include <algorithm>
#include <cmath>
#include <limits>

#include "core/pipeline/regridding.hpp"
#include "core/rigid_motion.hpp"

namespace voxwright {

namespace {

std::optional<Vector3> coordinates_of(const Invocation& given, const std::string& name) {
    const auto* numbers = given.find<Numbers>(name);
    if (numbers == nullptr) return std::nullopt;
    const Vector3 vector(numbers->at(0), numbers->at(1), numbers->at(2));
    if (glm::compMax(glm::abs(vector)) > 1e9) throw UsageError("the numbers of {} must be within ±1e9", name);
    return vector;
}

/// The unit vector along the part of `wanted` that is perpendicular to the unit vector `first`, if there is such a
/// part.
std::optional<Vector3> perpendicular_part(const Vector3& wanted, const Vector3& first) {
    const Vector3 part = wanted - first * dot(wanted, first);
    if (glm::length(part) <= 1e-6 * glm::length(wanted)) return std::nullopt;
    return glm::normalize(part);
}

/// An axis that is left out lies as near to the patient's own as it can.
glm::dmat3 wanted_directions(const Invocation& given) {
    const std::optional<Vector3> x = coordinates_of(given, "x");
    const std::optional<Vector3> y = coordinates_of(given, "y");
    for (const auto& direction : {x, y}) {
        if (direction && glm::length(*direction) < 1e-12) throw UsageError("a direction cannot be 0+0+0");
    }
    Vector3 first(1, 0, 0);
    if (x) first = glm::normalize(*x);
    if (!x && y) first = perpendicular_part(first, glm::normalize(*y)).value_or(Vector3(0, y->x > 0 ? -1 : 1, 0));
    const std::optional<Vector3> part = perpendicular_part(y.value_or(Vector3(0, 1, 0)), first);
    if (!part && y) throw UsageError("x and y are parallel, so they span no plane");
    const Vector3 second = part.value_or(Vector3(first.y > 0 ? -1 : 1, 0, 0));
    return {without_negative_zero(first), without_negative_zero(second), without_negative_zero(cross(first, second))};
}

Vector3 wanted_spacing(const Invocation& given, const Grid& grid) {
    // The thickness of a 2D image is no resolution.
    double finest = glm::compMax(grid.spacing);
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.size[axis] > 1) finest = std::min(finest, grid.spacing[axis]);
    }
    Vector3 spacing(finest);
    const auto* length = given.find<Length>("spacing");
    if (length == nullptr) return spacing;
    // This refuses millimetres for a volume that has no spacing.
    static_cast<void>(length->in_voxels(grid));
    for (int axis = 0; axis < 3; ++axis) {
        const double amount = length->amounts[axis];
        if (amount == 0) continue;
        spacing[axis] =
            length->unit == LengthUnit::voxel ? amount * finest : amount / (length->unit == LengthUnit::um ? 1000 : 1);
    }
    if (glm::compMax(spacing) > 1e6 * finest) throw UsageError("a voxel cannot grow more than a million times");
    return spacing;
}

/// The smallest grid of the wanted directions and spacing that covers the input's voxels.
Grid covering_grid(const Invocation& given, const Grid& input) {
    Grid grid = input;
    grid.axes = wanted_directions(given);
    grid.spacing = wanted_spacing(given, input);
    const Vector3 centre = middle_of(input);
    // Half the sides of the input's bounding box, in new voxels. A 2D image stays flat.
    Vector3 reach{};
    for (int axis = 0; axis < 3; ++axis) {
        const double side = input.size[axis] > 1 ? static_cast<double>(input.size[axis]) : 0;
        reach += glm::abs(input.steps()[axis] * grid.axes) * side / 2.0 / grid.spacing;
    }

    // Files round their directions, which must not cost a further slice.
    constexpr double tolerance = 1e-3;
    Vector3 sides = glm::max(glm::ceil(2.0 * reach - tolerance), 1.0);
    Vector3 first = (1.0 - sides) / 2.0;
    grid.origin = centre;
    if (const std::optional<Vector3> through = coordinates_of(given, "through")) {
        grid.origin = *through;
        const Vector3 middle = grid.index_of(centre);
        first = glm::floor(middle - reach + 0.5 + tolerance);
        sides = glm::max(glm::ceil(middle + reach + 0.5 - tolerance) - first, 1.0);
    }
    if (const double most = glm::compMax(sides); most > 1 << 19)
        throw UsageError("the result would have {:.4g} voxels along an axis, which is too many", most);
    grid.origin = without_negative_zero(grid.position_of(first));
    grid.size = {std::llround(sides.x), std::llround(sides.y), std::llround(sides.z)};
    return grid;
}

/// The grid that the volume would have if the whole scan were open.
Grid numbered_grid(const Header& header) {
    if (!header.numbering) return header.grid;
    const Numbering& numbering = *header.numbering;
    Grid grid = header.original_grid();
    grid.origin = grid.position_of(numbering.placement.offset);
    grid.spacing *= numbering.placement.scale;
    grid.size = numbering.size;
    return grid;
}

void check_like(const Invocation& given, const Grid& like, const Grid& input) {
    for (const char* name : {"x", "y", "spacing", "through"}) {
        if (!given.leaves_out(given.step().parameter(name))) throw UsageError("give either like= or {}=", name);
    }
    if (like.oriented != input.oriented || like.physical != input.physical) {
        throw Error("only one of the two volumes states {}, so it is unknown how they lie to each other",
                    like.oriented != input.oriented ? "a patient space" : "a spacing");
    }
}

Plan plan_reslice(const Invocation& given, const Header& input) {
    const auto like = given.object<Header>("like");
    if (like) check_like(given, like->grid, input.grid);
    const Grid grid = like ? like->grid : covering_grid(given, input.grid);
    Plan plan = plan_reslicing(input, grid);
    if (lies_beside(grid, input.grid)) plan.warnings.emplace_back("the new grid lies wholly outside the volume");
    // A DICOM SEG refers to the images that its slices lie on.
    plan.output.dicom_source = like ? like->dicom_source : nullptr;
    if (input.numbering) {
        const Grid whole = like ? numbered_grid(*like) : covering_grid(given, numbered_grid(input));
        plan.output.numbering = {whole.size, {grid.index_of(whole.origin), whole.spacing / grid.spacing}};
    }
    return plan;
}

}  // namespace

extern const Step reslice_step{
    .name = "reslice",
    .title = "Reslice",
    .group = "Volume",
    .summary = "Resample onto an oblique grid that covers the volume, or onto the grid of another volume",
    .on_masks = {Effect::adapts, "It uses nearest-neighbour interpolation"},
    .on_labels = {Effect::adapts, "It uses nearest-neighbour interpolation"},
    .parameters = {{"x", "The patient direction (LPS) of the new x axis; by default, left",
                    NumbersType{.are_coordinates = true}, "X direction"},
                   {"y", "That of the new y axis, which is made perpendicular to x; by default, posterior",
                    NumbersType{.are_coordinates = true}, "Y direction"},
                   {"spacing",
                    "The new size of a voxel; by default the input's finest, which a number without a unit multiplies",
                    LengthType{.initial = {}, .largest = 1e6}},
                   {"through", "A patient point on which the centre of a voxel lies",
                    NumbersType{.are_coordinates = true}},
                   {"like", "A volume whose grid the result takes, in the place of the other keys",
                    NameType{.or_file = true, .use = VolumeUse::grid}, "Reference grid"}},
    .plan = plan_reslice,
    .turns_grid = true,
};

}  // namespace voxwright
