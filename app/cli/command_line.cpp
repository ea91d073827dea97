#include "app/cli/command_line.hpp"

#include <cmath>
#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/cli/dispatch.hpp"
#include "app/cli/reference.hpp"
#include "app/engine/catalogue.hpp"
#include "app/engine/preview/animation.hpp"
#include "core/text.hpp"
#include "filters/measure/measure.hpp"
#include "filters/morphometry/morphometry.hpp"
#include "render/camera.hpp"

namespace voxwright::cli {

namespace {

std::uint32_t background_in(const std::string& text) {
    if (text == "none") return 0;
    const double label = parse_number(text).value_or(0);
    if (label < 1 || label > 255 || label != std::floor(label))
        throw UsageError("--background must be a class from 1 to 255, or none, not '{}'.", text);
    return static_cast<std::uint32_t>(label);
}

/// Adds a subcommand, and then the groups of options that it takes.
class Command {
public:
    Command(CLI::App& app, Options& options, const std::string& name, const std::string& summary,
            void (*function)(const Options&))
        : command_(*app.add_subcommand(name, summary)), options_(options) {
        command_.callback([function, &options] { run_on_ranks(function, options); });
        command_.add_flag("--quiet", options.quiet, "Print no warnings and no progress");
    }

    CLI::App* operator->() { return &command_; }

    Command& input() {
        command_
            .add_option("IN", options_.input,
                        "NRRD, NIfTI, TIFF, MetaImage, DICOM, OME-Zarr or raw data, a folder of slices, or a scene")
            ->required();
        return kind();
    }

    Command& kind() {
        command_.add_option("--kind", options_.kind, "What the voxels are, for files that do not say")
            ->check(CLI::IsMember({"intensity", "labels"}));
        OpenOptions& open = options_.open;
        command_.add_option("--series", open.series,
                            "A DICOM series' number, description or UID, or one of several images by name");
        command_.add_option("--channel", open.channel, "Counted from 0")->check(CLI::NonNegativeNumber);
        command_.add_option("--time", open.time, "The time point, counted from 0")->check(CLI::NonNegativeNumber);
        command_.add_flag_callback(
            "--no-regrid", [&open] { open.regrids = false; },
            "Keep tilted, sheared or unevenly spaced slices as stored");
        command_.add_flag("--allow-outside", open.allows_outside, "Follow a header to data outside its own folder");
        const auto read_layout = [&open](const std::string& text) {
            open.raw = RawLayout::find_in(text);
            if (!open.raw)
                throw UsageError("--raw takes a size and a type, such as 512x512x100,uint16, not '{}'.", text);
        };
        command_.add_option_function<std::string>("--raw", read_layout,
                                                  "For a file with no header: XxYxZ,TYPE[,big][,skip=BYTES]");
        return *this;
    }

    Command& steps() {
        command_.add_option("STEP", options_.steps, "name or name:key=value,key=value; see 'steps'");
        return recipe();
    }

    Command& also() {
        command_
            .add_option("--also", options_.also,
                        "NAME=FILE: another volume, for from=NAME and with=NAME; may be repeated")
            ->allow_extra_args(false);
        return *this;
    }

    Command& recipe() {
        command_.add_option("--recipe", options_.recipe_name,
                            "A file of steps, as the window saves it, or 'particles'");
        return *this;
    }

    Command& output(const std::string& help) {
        command_.add_option("-o,--output", options_.output, help)->required();
        command_.add_flag("--overwrite", options_.overwrites, "Let an output replace an input");
        return *this;
    }

    Command& unit() {
        command_.add_option("--unit", options_.unit, "The table's unit of length")->check(CLI::IsMember({"mm", "um"}));
        return *this;
    }

    Command& measuring() {
        unit();
        command_.add_option("--summary", options_.summary,
                            "A CSV file for the count, volume fraction, D10, D50 and D90");
        return *this;
    }

    Command& json() {
        command_.add_flag("--json", options_.json, "Print JSON");
        return *this;
    }

    Command& device() {
        command_.add_option("--device", options_.device, "A number from 'devices', gpu or cpu");
        return *this;
    }

    Command& computing() {
        device();
        command_.add_option_function<std::string>(
            "--memory", [&options = options_](const std::string& text) { options.memory = parse_memory(text); },
            "The most device memory to use, such as 512M; what does not fit is done in slabs");
        command_
            .add_option("--scratch", options_.scratch, "A folder for temporary files; by default, that of the output")
            ->check(CLI::ExistingDirectory);
        command_.add_option("--report", options_.report, "Write times and memory to this JSON file");
        command_.add_option("--repeat", options_.repeat, "Time this many runs of each step, after a warm-up")
            ->check(CLI::Range(1, 100000));
        return *this;
    }

    Command& training() {
        command_
            .add_option_function<std::string>(
                "--features",
                [&training = options_.training](const std::string& set) { training.follows_paper = set == "paper"; },
                "Trees on features of several scales, or the paper's stumps")
            ->check(CLI::IsMember({"default", "paper"}));
        command_.add_option_function<std::string>(
            "--background",
            [&training = options_.training](const std::string& text) { training.background = background_in(text); },
            "The class that yields 0, or none; by default the one named Background, or without names the lowest");
        command_.add_option("--rounds", options_.training.rounds, "Trees for each class (60), or stumps (30)")
            ->check(CLI::Range(1, Model::most_rounds));
        command_.add_option("--depth", options_.training.depth, "Of the trees; the paper's stumps always have 1")
            ->check(CLI::Range(1, Model::deepest))
            ->capture_default_str();
        command_.add_option("--folds", options_.folds, "Print the accuracy of stratified cross-validation")
            ->check(CLI::Range(2, 100));
        return *this;
    }

private:
    CLI::App& command_;
    Options& options_;
};

void add_render(CLI::App& app, Options& options) {
    Command render(app, options, "render", "Draw a picture, with no display", render_command);
    render.input().steps().also().output("The PNG file to write, or for a movie MP4").computing();
    RenderOptions& own = options.render;
    const auto within = [](ValueRange limits) { return CLI::Range(limits.low, limits.high); };
    const auto one_of = [](const auto& names) {
        return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
    };
    render->add_option("--volume", own.volume, "For a scene: its volume, if that has moved or changed");
    render->add_option("--preset", own.preset, "A preset's name or file; by default, one that suits the volume");
    render->add_option("--size", own.size, "WIDTHxHEIGHT in pixels; by default, that of a scene, or 1024x1024");
    render->add_option("--view", own.view, "Where the camera stands; by default, anterior")->check(one_of(side_names));
    render->add_option("--orbit", own.orbit, "RIGHT,UP: degrees by which the camera moves from there");
    render->add_option("--zoom", own.zoom, "How many times larger the volume shows")
        ->check(within(RenderOptions::zoom_limits));
    render->add_flag("--parallel", own.is_parallel, "Parallel projection");
    render->add_option("--mode", own.mode, "How the volume is drawn; by default, auto")->check(one_of(mode_names));
    render->add_option("--iso", own.iso, "The value of the iso-surface")->check(within(RenderOptions::iso_limits));
    render->add_option("--range", own.range, "LOW,HIGH: the values that are black and white, in a slice or with mip");
    render->add_flag("--shadows", own.has_shadows, "For auto and slicing");
    render->add_flag("--occlusion", own.has_occlusion, "Ambient occlusion, for auto, raycast and iso");
    render->add_option("--light", own.light, "RIGHT,UP: degrees from the camera, each up to 80");
    render->add_option("--background", own.background, "black, white, or a colour such as '#203040'");
    render->add_flag("--transparent", own.is_transparent, "No background");
    render->add_option("--crop", own.crop, "X0,X1,Y0,Y1,Z0,Z1: the box to draw, in shares of each side");
    render
        ->add_option("--clip", own.clip,
                     "X,Y,Z,NX,NY,NZ: a point in patient space, and the side to remove; may be repeated")
        ->allow_extra_args(false);
    render->add_option("--labels", options.labels, "A label volume to draw over the scan");
    render->add_option("--hide", own.hide, "A label to leave out; may be repeated")
        ->check(CLI::Range(0, RenderOptions::last_hidden_label))
        ->allow_extra_args(false);
    render->add_option("--scan-opacity", own.scan_opacity, "How much of the scan shows around labels")
        ->check(within(RenderOptions::opacity_limits));
    render->add_option("--slice", own.slice, "Draw one slice instead, such as z=40");
    render->add_flag("--outline", own.outlines_labels, "In a slice, only the edges of labels");
    render->add_flag("--marker", own.has_marker, "Show the orientation");
    render->add_flag("--scale-bar", own.has_scale_bar, "Show a scale bar");
    render->add_flag("--colour-bar", own.has_colour_bar, "Show a colour bar");
    render->add_flag("--legend", own.has_legend, "Show the names and colours of the classes");
    render->add_option("--text", own.text, "A title to write at the top");
    render->add_option("--colour-map", own.colour_map, "By default, grey")->check(one_of(colour_map_names));
    render->add_option("--fusion", own.fusion, "How slices show further layers; by default, blend")
        ->check(one_of(fusion_names));
    render->add_option("--layout", own.layout, "Draw all four views, with this one large")
        ->check(one_of(arrangement_names))
        ->excludes("--slice");
    render->add_option("--dpi", own.dots_per_inch, "The resolution that the PNG file records; by default, 300")
        ->check(CLI::Range(1, FigureOptions::most_dots_per_inch));
    render->add_flag("--play", own.plays_time, "A movie through the time points");
    render->add_option("--turntable", own.turntable, "A movie of one turn in so many frames")
        ->check(CLI::Range(1, Animation::most_frames));
    render->add_flag("--keyframes", own.follows_keyframes, "A movie of the scene's keyframes");
    render->add_option("--fps", own.frames_per_second, "Frames a second")
        ->check(CLI::Range(1, AnimationSettings::most_frames_per_second))
        ->capture_default_str();
    render->add_option("--passes", own.passes, "For antialiasing; 4, or with occlusion 16")->check(CLI::Range(1, 1024));
    render->add_option("--sampling", own.sampling, "Multiplies the samples along a ray")->check(CLI::Range(0.25, 16.0));
    render->add_flag("--no-skipping", own.draws_empty_space, "Sample empty space too, to compare the time");
}

void add_morphometry(CLI::App& app, Options& options) {
    Command command(app, options, "morphometry", "Apply steps, and write a table of the structure of each phase",
                    morphometry_command);
    command.input().steps().also().output("The CSV file to write").unit().computing();
    command->add_option(
        "--measures", options.measures,
        fmt::format("Further columns, with commas between them: {}", fmt::join(optional_measures, ",")));
    for (const auto& [detail, help] : {std::pair(profile_detail, "A CSV file for each phase's fraction in each slice"),
                                       {distribution_detail, "A CSV file for the distribution of thickness"},
                                       {branches_detail, "A CSV file for the length and diameter of each branch"}}) {
        command
            ->add_option_function<std::string>(
                std::string("--") + detail,
                [&options, name = detail](const std::string& file) { options.details[name] = file; }, help)
            ->check(CLI::Validator(
                [](const std::string& file) { return file.empty() ? "a file's name is missing" : ""; }, ""));
    }
    command->add_option("--axis", options.profile_axis, "The axis of the profile; by default, z")
        ->check(CLI::IsMember({"x", "y", "z"}));
}

void add_commands(CLI::App& app, Options& options) {
    Command(app, options, "info", "Describe a volume", info_command).input().json();
    Command(app, options, "run", "Apply steps to a volume, or with none convert it", run_command)
        .input()
        .steps()
        .also()
        .output("The NRRD, NIfTI, TIFF or OME-Zarr to write, or the table, surfaces or model of the last step")
        .computing();

    const std::string strokes_help = "Strokes: a label volume on the scan's grid, with 0 for unpainted";
    Command train(app, options, "train", "Train a model on strokes, for the classify step", train_command);
    train->add_option("IN", options.scans, "Scans, each with its own --labels")->required();
    train->add_option("--labels", options.training_strokes, strokes_help)->required()->allow_extra_args(false);
    train.output("The model to write, as JSON").kind().recipe().also().training().computing();

    Command segment(app, options, "segment", "Apply steps, train on strokes and classify", segment_command);
    segment.input().steps().also()->add_option("--labels", options.labels, strokes_help)->required();
    segment.output("The file of labels to write").training().computing();
    segment->add_option("--probabilities", options.probabilities, "A NRRD file for each class's probability");

    Command mesh(app, options, "mesh", "Apply steps, and write the surface of each label", mesh_command);
    for (const char* name : {"smooth", "triangles", "iso"}) {
        mesh->add_option(std::string("--") + name, options.mesh[name], mesh_step.parameter(name).help);
    }
    mesh.input()
        .steps()
        .also()
        .output("The STL or PLY file; with {label} or {name} in its name, one for each label")
        .computing();

    Command measure(app, options, "measure", "Apply steps, and write a table with a row for each label",
                    measure_command);
    measure.input().steps().also().output("The CSV file to write").measuring().computing();
    measure->add_option(
        "--intensity", options.intensity,
        "The values to average: a file, or the name of a kept result; by default, the scan as it was read");

    add_morphometry(app, options);

    Command compare(app, options, "compare", "Print each label's Dice and surface distances between two segmentations",
                    compare_command);
    compare->add_option("A", options.input, "A label volume, or a scene")->required();
    compare->add_option("B", options.compared, "A second label volume, which is put on the grid of the first")
        ->required();
    compare.kind().json().computing();

    Command batch(app, options, "batch", "Apply a recipe to many scans, and measure them", batch_command);
    batch->add_option("IN", options.scans, "The scans")->required();
    batch->add_option("-o,--output", options.output, "A folder for each scan's result");
    batch->add_option("--table", options.table, "One CSV file for the particles or phases of all scans");
    batch->add_flag("--overwrite", options.overwrites, "Let a table replace an input, or a result another scan");
    batch->add_flag("--resume", options.resumes, "Keep the scans that an earlier run finished, and do the rest");
    batch->add_option("--step", options.steps, "A step that runs before those of the recipe; may be repeated")
        ->allow_extra_args(false);
    batch.kind().recipe().also().measuring().computing();
    batch
        ->add_option("--morphometry", options.measures,
                     "Make the table one of phases, with these measures of 'morphometry', or none")
        ->excludes("--summary");

    Command align(app, options, "register", "Align a scan with another rigidly, by mutual information",
                  register_command);
    align->add_option("MOVING", options.input, "The scan to move")->required();
    align->add_option("--to", options.fixed, "The fixed scan, whose grid the result gets")->required();
    align.output("The NRRD, NIfTI, TIFF or OME-Zarr to write").kind().computing();
    align->add_option("--transform", options.transform,
                      "A .tfm file for ITK's transform, from points of the fixed scan to the moving one");

    add_render(app, options);

    Command recipe(app, options, "recipe", "Write a recipe, or print the steps of one", recipe_command);
    recipe->add_option("STEP", options.steps, "Steps, or a recipe's file or name, or steps and then that")->required();
    recipe->add_option("-o,--output", options.output, "The JSON file to write");
    recipe->add_flag("--overwrite", options.overwrites, "Let the output replace an input");

    Command steps(app, options, "steps", "List the steps, or describe one", steps_command);
    steps.json()->add_option("NAME", options.step_name, "The step to describe");
    steps->add_flag("--markdown", options.markdown, "Print the reference page")->excludes("--json");

    Command(app, options, "devices", "List the OpenCL devices, and how results reach OpenGL", devices_command)
        .json()
        .device();
}

std::vector<CommandHelp> help_of(const CLI::App& app) {
    std::vector<CommandHelp> commands;
    for (const CLI::App* command : app.get_subcommands([](const CLI::App* own) { return !own->get_group().empty(); })) {
        CommandHelp& help = commands.emplace_back(CommandHelp{command->get_name(), command->get_description()});
        for (const CLI::Option* option : command->get_options()) {
            CommandHelp::Option& own =
                help.options.emplace_back(CommandHelp::Option{.help = option->get_description()});
            for (const std::string& name : option->get_snames()) own.flags.push_back("-" + name);
            for (const std::string& name : option->get_lnames()) own.flags.push_back("--" + name);
            // Such as "TEXT:{mm,um}".
            const std::string type = option->get_type_name();
            if (option->get_expected_max() > 0)
                own.value = own.flags.empty() ? option->get_name() : type.substr(0, type.find(':'));
            if (const std::size_t brace = type.find('{'); brace != std::string::npos)
                own.choices = CLI::detail::split(type.substr(brace + 1, type.size() - brace - 2), ',');
        }
    }
    return commands;
}

/// For the installer, for shells and for the window, so no help lists them.
void add_hidden_commands(CLI::App& app, Options& options) {
    app.add_subcommand("manual")->group("")->callback([&app] { std::cout << manual_page(help_of(app)); });
    CLI::App* precompile = app.add_subcommand("precompile")->group("");
    precompile->add_option("TYPE", options.input)->required();
    precompile->add_option("--device", options.device);
    precompile->callback([&options] { precompile_command(options); });
    CLI::App* complete = app.add_subcommand("complete")->group("");
    complete->add_option("WORD", options.steps);
    complete->callback([&] {
        for (const std::string& offer : completions(help_of(app), options.steps)) std::cout << offer << '\n';
    });
}

}  // namespace

void parse_and_run(int argc, char** argv, Cluster* cluster) {
    CLI::App app("Filter, segment and draw CT, MR and micro-CT scans.", "voxwright-cli");
    app.set_version_flag("--version", "Voxwright " VOXWRIGHT_VERSION);
    app.require_subcommand(0, 1);
    Options options{.cluster = cluster};
    add_commands(app, options);
    add_hidden_commands(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& problem) {
        if (problem.get_exit_code() != 0) throw UsageError("{}; see --help.", problem.what());
        if (options.ranks().own() == 0) app.exit(problem);
        return;
    }
    if (app.get_subcommands().empty()) throw UsageError("Give a command.\n\n{}", app.help());
    if (!std::cout.flush()) throw Error("Cannot write to standard output.");
}

}  // namespace voxwright::cli
