#include "filters/plans.hpp"

namespace voxwright {

extern const Step crop_step{
    .name = "crop",
    .title = "Crop",
    .group = "Volume",
    .summary = "Keep a box of the volume, in its place",
    .parameters = box_parameters(),
    .plan =
        [](const Invocation& given, const Header& input) {
            const Box box = given.box(input.grid.size);
            return Plan{.output = input.regridded(box.size, {.offset = centre_of(box.origin)}),
                        .run = [box](Run& run) { copy_part(run.device, run.input, box.origin, run.output); }};
        },
};

}  // namespace voxwright
