#include "render/volume/shader_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::size_t units_per_layer = 12;

/// Every global name of the files that are included for each layer. One that is missing is defined twice, which no
/// driver compiles.
constexpr std::string_view names_of_a_layer =
    "to_texture "
    // scene.glsl
    "intensities labels solid_coverage glass_coverage cut_coverage intensity_mapping selected_texels intensity_at "
    "is_selected colour_of_label "
    // bricks.glsl
    "clearances bricks_per_unit brick_at clearance_of brick_of_segment segment_beyond may_show shown_slices "
    // classification.glsl
    "transfer_table below_table above_table visible_span scan_opacity iso gradient_scale region_bounds region_matter "
    "region_count gradient_points gradient_point_count sample_at share_of_scan probe slope_of mean_between "
    "tent_integral with_gradients is_visible_between matter_between scan_along scan_between opacity_around "
    "visible_middle surfaces_entered "
    // lighting.glsl
    "iso_colours steep lit lit_scan label_around selection_slope lit_surface "
    // maximum.glsl
    "brick_ranges projection_colours strength_of strongest_in trace "
    // fused_layer.glsl
    "from_main kept_low kept_high label_opacity march in_layer add_shown_slices start_march seek jump_to start_group "
    "classify absorb add_scan add_surface attenuate add_projection";

std::string definitions_of(const ShaderSource::Switches& switches) {
    std::string lines;
    for (const auto& [name, holds] : switches) lines += fmt::format("#define {} {:d}\n", name, holds);
    return lines;
}

/// Such as "#define labels labels_2", followed by the declaration that the files expect from ray.glsl.
std::string renaming_for(std::size_t layer) {
    std::string lines = fmt::format("#define LAYER_INDEX {}\n#define FIRST_UNIT {}\n", layer, layer * units_per_layer);
    for (const std::string_view name : split(names_of_a_layer, ' '))
        lines += fmt::format("#define {0} {0}_{1}\n", name, layer);
    return lines + "uniform mat3 to_texture;\n";
}

std::string end_of_renaming() {
    std::string lines = "#undef LAYER_INDEX\n#undef FIRST_UNIT\n";
    for (const std::string_view name : split(names_of_a_layer, ' ')) lines += fmt::format("#undef {}\n", name);
    return lines;
}

}  // namespace

ShaderSource::ShaderSource(const Switches& shared, const std::vector<Switches>& layers, bool is_projection,
                           gl::Program::Files own)
    : definitions_(definitions_of(shared) +
                   definitions_of({{"IS_FUSED", layers.size() > 1}, {"IS_PROJECTION", is_projection}})),
      is_projection_(is_projection),
      own_(std::move(own)) {
    layers_.reserve(layers.size());
    for (const Switches& switches : layers) layers_.push_back(definitions_of(switches));
    for (const auto& entry : layers.front()) undefinitions_ += fmt::format("#undef {}\n", entry.first);
}

std::string ShaderSource::key() const {
    return fmt::format("{}{}{}", definitions_, fmt::join(layers_, ""), fmt::join(own_, " "));
}

gl::Program ShaderSource::build() const {
    gl::Program::Files of_layer{"scene.glsl", "bricks.glsl", "classification.glsl", "lighting.glsl"};
    if (is_projection_) of_layer.emplace_back("maximum.glsl");
    std::vector<std::string> parts{"ray.glsl", "samples.glsl"};
    if (layers_.size() == 1) {
        parts.push_back(layers_.front());
        parts.insert(parts.end(), of_layer.begin(), of_layer.end());
        if (!is_projection_) parts.emplace_back("trace.glsl");
    } else {
        parts.emplace_back("fused_types.glsl");
        std::string calls = "#define EACH_LAYER(function, arguments) ";
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            parts.push_back(layers_[layer] + renaming_for(layer));
            parts.insert(parts.end(), of_layer.begin(), of_layer.end());
            parts.insert(parts.end(), {"fused_layer.glsl", undefinitions_ + end_of_renaming()});
            calls += fmt::format("{}function##_{} arguments", layer > 0 ? "; " : "", layer);
        }
        parts.insert(parts.end(), {calls + "\n", "fused.glsl"});
    }
    gl::Program::Files files(parts.begin(), parts.end());
    files.insert(files.end(), own_.begin(), own_.end());
    return own_.back().ends_with(".frag") ? gl::Program({"slicing.vert"}, files, definitions_)
                                          : gl::Program(files, definitions_);
}

gl::Instance ShaderSource::instance(const gl::Program& program, std::size_t layer, std::size_t count) {
    return gl::Instance(program, count > 1 ? fmt::format("_{}", layer) : "",
                        static_cast<GLuint>(layer * units_per_layer));
}

}  // namespace voxwright
