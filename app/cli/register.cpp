#include <algorithm>
#include <cmath>
#include <iostream>

#include "app/cli/computation.hpp"
#include "app/engine/alignment.hpp"
#include "app/engine/project/scene_file.hpp"
#include "core/io/transform_file.hpp"
#include "core/rigid_motion.hpp"

namespace voxwright::cli {
namespace {

Input open_scan(const Options& options, const std::string& name, const OpenOptions& opening) {
    if (is_scene_file(name)) throw UsageError("'{}' is a scene, but register takes two volumes.", name);
    return Input::of_volume(name, opening, ProgressLine(options, "Opening").progress());
}

/// Adds the angle of the turn, and how far the middle of the fixed scan moves, to the report, and prints them.
void tell_motion(const Options& options, const Alignment& alignment, const Grid& fixed, Json& report) {
    const glm::dmat4& map = alignment.fixed_to_moving;
    const double degrees = glm::degrees(std::acos(std::clamp((map[0][0] + map[1][1] + map[2][2] - 1) / 2, -1.0, 1.0)));
    const glm::dvec4 middle(middle_of(fixed), 1);
    const double shift = glm::distance(map * middle, middle);
    report["registration"] = {{"ms", alignment.milliseconds}, {"degrees", degrees}, {"shift", shift}};
    if (!options.quiet)
        std::cerr << fmt::format("Turned by {:.2f} degrees, and shifted by {:.4g} {}.\n", degrees, shift,
                                 fixed.physical ? "mm" : "voxels");
}

}  // namespace

void register_command(const Options& options) {
    check_result_name(DataType::volume, options.output);
    if (!options.transform.empty()) check_transform_name(options.transform);
    const Input fixed = open_scan(options, options.fixed, options.open.for_second_file());
    Input moving = open_scan(options, options.input, options.open);
    moving.kind = kind_named(options.kind);

    // What cannot be resampled or written fails before the work. Opening a pipe only to try it would end its reader.
    const auto compiled_for = [&](const glm::dmat4& map) {
        std::unique_ptr<CompiledRun> compiled;
        naming_file(moving.name(), [&] {
            compiled = std::make_unique<CompiledRun>(
                compile_aligned(fixed, moving, map, ProgressLine(options, "Inspecting").progress()));
        });
        return compiled;
    };
    compiled_for(glm::dmat4(1.0));
    if (std::error_code ignored; !options.transform.empty() && !std::filesystem::is_other(options.transform, ignored))
        const AtomicFile trial(options.transform);

    Computation computation(options);
    Warnings warnings;
    pass_on_warnings(fixed.name(), fixed.sources.original->header, warnings);
    computation.warn(warnings);
    const Alignment alignment = align_scans(computation.device(), fixed, moving,
                                            ProgressLine(options, "Registering").progress(), computation.repeats());
    computation.run_to_file(*compiled_for(alignment.fixed_to_moving), {options.output});
    if (!options.transform.empty()) write_itk_transform(options.transform, alignment.fixed_to_moving);
    tell_motion(options, alignment, fixed.sources.original->header.grid, computation.report());
    computation.finish();
}

}  // namespace voxwright::cli
