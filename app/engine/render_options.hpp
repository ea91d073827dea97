#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/histogram.hpp"

namespace voxwright {

/// How a user asks for a picture. What is left out stays as the view has it.
struct RenderOptions {
    static constexpr ValueRange iso_limits{-1e38, 1e38}, opacity_limits{0, 1}, zoom_limits{0.05, 1000};
    static constexpr int last_hidden_label = 255;

    std::string volume;
    std::string preset;
    std::string size;
    std::string view;
    std::string mode;
    std::string slice;
    std::vector<int> hide;
    std::optional<double> iso;
    std::optional<double> scan_opacity;
    std::optional<double> zoom;
    std::optional<double> sampling;
    std::optional<int> passes;
    std::string range;
    std::string orbit;
    std::string light;
    std::string background;
    std::string crop;
    std::vector<std::string> clip;
    bool is_parallel = false;
    bool has_shadows = false;
    bool has_occlusion = false;
    bool draws_empty_space = false;
    bool is_transparent = false;
    bool has_marker = false;
    bool has_scale_bar = false;
    bool has_colour_bar = false;
    bool outlines_labels = false;
    int turntable = 0;
    bool follows_keyframes = false;
    bool plays_time = false;
    bool has_legend = false;
    std::string text;
    std::string layout;
    std::string fusion;
    std::string colour_map;
    std::optional<int> dots_per_inch;
    int frames_per_second = 30;
};

}  // namespace voxwright
