#pragma once

#include "app/engine/input.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// A recipe on an input, checked and ready to run. Making it needs no device.
struct CompiledRun {
    Graph graph;
    std::shared_ptr<const WholeScan> whole;
    /// Of the input and its reader.
    Warnings warnings;
    /// Set if the result comes from a segmentation of several layers. `graph` has those merged, so it only plans the
    /// result, and `layers` has a graph to run for each.
    SourceRef layered;
    std::vector<Graph> layers;

    /// It settles the kind of the input's voxels. The input's own steps are not added.
    CompiledRun(const Input& input, const Recipe& recipe, const Progress& progress = {});

    /// Of the last volume.
    [[nodiscard]] const Header& header() const { return graph.result().shown->header(); }
};

struct RunSettings {
    /// Without a scratch folder, temporary files go beside the output.
    Spread spread;
    /// How many timed runs of each step follow a warm-up.
    int repeats = 0;
    /// As in `Task`.
    bool allows_slabs = true;
};

/// What becomes of the last volume. Each may be empty.
struct VolumeOutput {
    Path file;
    /// It gets the intensities under a mask or labels, if there are any and it `wants_reference_image`.
    std::function<void(const Slabs& volume, const Slabs* reference_image)> use;
    bool wants_reference_image = false;
    /// A file for the probabilities of the last classifier.
    Path probabilities;
    /// Whether `use` may get the smallest of overlapping segments, with a warning. Otherwise an overlap is an error.
    bool is_for_display = false;
    /// Further results of a graph without layers, which `use_nodes` gets.
    std::vector<NodeRef> nodes;
    std::function<void(const Executor& results)> use_nodes;
};

struct RunReport {
    struct Entry {
        const Step* step = nullptr;
        StepReport report;
    };

    /// For a segmentation of several layers, those of each layer in turn.
    std::vector<Entry> steps;
    /// What the last step gives, unless that is a volume.
    Object result;
    /// Of the last volume.
    Grid grid;
    bool is_in_slabs = false;
    /// Of bringing the original to the device, if it came in one piece.
    double reading_milliseconds = 0;
    /// What a display leaves out of overlapping segments.
    Warnings display_warnings;

    /// Those, and the steps' own.
    [[nodiscard]] Warnings warnings() const;
    /// What the steps chose for their own parameters, such as "otsu:threshold=151".
    [[nodiscard]] std::vector<std::string> chosen_values() const;
    /// Lines for people to read: those values, and how many particles were dropped.
    [[nodiscard]] std::string decisions() const;
};

/// The one way in which the command line, the library and the window's long runs run a recipe.
RunReport run(Device& device, const CompiledRun& compiled, const VolumeOutput& output, RunSettings settings = {});

/// What the last of some stages gives, unless that is a volume. Tables of several steps in a row are joined.
Object result_of(std::span<const Stage> stages, const Reports& reports);

}  // namespace voxwright
