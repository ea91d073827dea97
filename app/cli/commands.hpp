#pragma once

// Each subcommand is a function in a file of its own. command_line.cpp fills in their options.

#include <optional>
#include <string>
#include <vector>

#include "app/cli/cluster.hpp"
#include "app/engine/render_options.hpp"
#include "classify/training/training.hpp"
#include "core/io/open_options.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright::cli {

/// The options of all subcommands. Each takes only those that apply to it.
struct Options {
    std::string input;
    std::string output;
    std::vector<std::string> steps;
    std::string recipe_name;
    /// What those two give.
    Recipe recipe;
    /// Each is NAME=FILE.
    std::vector<std::string> also;
    std::string labels;
    bool json = false;

    std::string device;
    std::optional<std::int64_t> memory;
    std::string scratch;
    /// Null unless the ranks of a cluster share this command.
    Cluster* cluster = nullptr;
    std::string kind;
    OpenOptions open;
    bool overwrites = false;
    bool quiet = false;
    std::string report;
    std::optional<int> repeat;

    std::vector<std::string> scans;
    std::vector<std::string> training_strokes;
    Training training;
    std::optional<int> folds;
    std::string probabilities;

    std::string intensity;
    std::string unit;
    std::string table;
    std::string summary;
    bool resumes = false;

    /// The optional measures of morphometry, with commas between them. For `batch`, giving any asks for that table.
    std::optional<std::string> measures;
    /// The files for the details of that table, by their names.
    std::map<std::string, std::string> details;
    std::string profile_axis;

    /// The parameters of the step `mesh` that its options give.
    std::map<std::string, std::string> mesh;
    /// The second segmentation of `compare`.
    std::string compared;

    std::string fixed;
    std::string transform;

    RenderOptions render;

    std::string step_name;
    bool markdown = false;

    [[nodiscard]] Ranks& ranks() const { return cluster != nullptr ? *cluster : Ranks::alone(); }
};

void info_command(const Options& options);
void run_command(const Options& options);
void train_command(const Options& options);
void segment_command(const Options& options);
void mesh_command(const Options& options);
void measure_command(const Options& options);
void morphometry_command(const Options& options);
void compare_command(const Options& options);
void batch_command(const Options& options);
void register_command(const Options& options);
void render_command(const Options& options);
/// How `render` would draw. Computing works without OpenGL, so its absence is no failure here.
Json describe_drawing(const Options& options);
/// For the window. Its input is the name of a voxel type.
void precompile_command(const Options& options);
void recipe_command(const Options& options);
void steps_command(const Options& options);
void devices_command(const Options& options);

}  // namespace voxwright::cli
