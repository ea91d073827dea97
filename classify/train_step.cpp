#include "classify/train_step.hpp"

#include <algorithm>

#include "classify/features/further_volumes.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {
namespace {

Training training_of(const Invocation& given, const TrainingSet& set) {
    Training training{.follows_paper = given.word("features") == "paper",
                      .depth = static_cast<int>(given.number("depth")),
                      .is_transferable = given.word("position") == "false",
                      .background = set.background,
                      .also = split_names(given.value("also"))};
    if (const auto rounds = given.level("rounds")) training.rounds = static_cast<int>(*rounds);
    if (const auto background = given.level("background"))
        training.background = static_cast<std::uint32_t>(*background);
    return training;
}

std::shared_ptr<const TrainingSet> training_set_of(const Invocation& given, const Header& input) {
    if (auto supplied = given.object<TrainingSet>("labels")) return supplied;
    const SourceRef file = given.object<VolumeSource>("labels");
    if (!file) throw UsageError("it needs strokes; choose a label volume for labels=");
    if (file->motion) throw Error("the strokes of '{}' have been moved, and must lie on the scan's grid", file->name);
    const Grid grid = given.context.original_grid.value_or(input.grid);
    return std::make_shared<TrainingSet>(training_set(read_strokes(*file->reader, grid, file->name)));
}

void train(Sweep& sweep, const Invocation& given, const TrainingSet& set) {
    Trainer trainer = set.earlier_scans.value_or(Trainer(training_of(given, set)));
    Slabs scan = sweep.input;
    if (set.lies_on_input) {
        scan.header.original_size.reset();
        scan.header.resliced_from.reset();
    }
    trainer.add_scan(scan, *set.strokes(), sweep.further);
    sweep.findings["samples"] = {static_cast<double>(trainer.sample_count())};
    Model model;
    if (!set.has_later_scans) {
        const double background = given.level("background").value_or(0);
        if (background != 0 && std::ranges::count(trainer.samples().labels, background) == 0)
            throw UsageError("The background is to be class {}, but the strokes hold no such class.", background);
        const Recipe& before = given.context.earlier_steps;
        const bool keeps_model = set.kept_model && set.steps_before_kept_model == before &&
                                 (set.is_kept_from_other_time || trainer.has_further_volumes_of(*set.kept_model));
        model = keeps_model ? *set.kept_model : trainer.train({.should_stop = sweep.device.progress().should_stop});
        model.steps_before = steps_to_record(before);
        model.names = trainer.names_of(model);
        // A kept model is known to be of this scan, though another device may round its values otherwise.
        model.strokes.checksum = trainer.strokes().checksum;
        model.strokes.are_from_other_time = set.is_kept_from_other_time;
        if (const auto warning = trainer.background_warning()) sweep.warnings.emplace_back(*warning);
        if (const auto warning = trainer.coverage_warning()) sweep.warnings.emplace_back(*warning);
    }
    sweep.result = Object::of(TrainedModel{std::move(model), std::move(trainer)});
}

/// The least rule that takes the same volumes as the one that is to be trained.
std::variant<StumpModel, TreeModel> stand_in_rule(const Training& training, const Grid& grid) {
    if (training.also.empty()) return StumpModel{{{.label = 1}, {.label = 2}}};
    const Tree tree{{Split{}}, {0, 0}};
    TreeModel model{.features = FeatureSet::for_grid(grid), .classes = {{1, {tree}}, {2, {tree}}}};
    model.fallback = model.classes;
    for (const std::string& name : names_to_record(training.also)) model.features.further.push_back({name});
    return model;
}

Plan plan_train(const Invocation& given, const Header& input) {
    const auto set = training_set_of(given, input);
    const Training training = training_of(given, *set);
    if (training.follows_paper && !training.also.empty())
        throw UsageError("the paper's stumps learn from one volume; leave out also, or take the default features");
    if (training.also.size() > FeatureSet::most_further)
        throw UsageError("also names {} volumes, and the limit is {}", training.also.size(), FeatureSet::most_further);
    return {.output = input,
            .sweep = [given, set](Sweep& sweep) { train(sweep, given, *set); },
            .uses_global_statistics = training.is_transferable,
            .stand_in = Object::of(TrainedModel{{.rule = stand_in_rule(training, input.grid),
                                                 .steps_before = steps_to_record(given.context.earlier_steps)}})};
}

}  // namespace

const Step train_step{
    .name = "train",
    .title = "Train a classifier",
    .group = "Results",
    .summary = "Train a model on strokes, for a later classify step or for a file",
    .on_masks = {Effect::accepts},
    .on_labels = {Effect::refuses},
    .parameters = {{.name = "labels",
                    .help = "The strokes: a label volume on the scan's grid, with 0 for unpainted",
                    .type = NameType{.or_file = true, .use = VolumeUse::strokes},
                    .title = "Strokes",
                    .supplied_by = strokes_input},
                   {"features", "Trees on features of several scales, or the paper's stumps",
                    ChoiceType{{"default", "paper"}, "default"}},
                   {"rounds", "Trees for each class (60), or stumps (30)",
                    CountType{.least = 1, .most = Model::most_rounds}},
                   {"depth", "The depth of each tree", CountType{.initial = 3, .least = 1, .most = Model::deepest}},
                   {"background", "The class that yields 0, or 0 for none; by default, the one named Background",
                    CountType{.most = 255}},
                   {"position", "Whether the model uses position, and so holds only for this scan",
                    ChoiceType{{"true", "false"}, "false"}, "Use position"},
                   {"also", "Other volumes, whose features join those of the input",
                    NameType{.or_file = true, .use = VolumeUse::further_inputs}, "Also learn from"}},
    .plan = plan_train,
    .gives = DataType::model,
    .knows_earlier_steps = true,
};

TrainingSet training_set(NamedStrokes strokes) {
    return {[shared = std::make_shared<const NamedStrokes>(std::move(strokes))] { return shared; }};
}

Invocation training_step(const Training& training) {
    Invocation step(train_step);
    step.set("features", training.follows_paper ? "paper" : "default");
    step.set("depth", static_cast<double>(training.depth));
    step.set("position", training.is_transferable ? "false" : "true");
    step.set("also", join_names(training.also));
    if (training.rounds) step.set("rounds", static_cast<double>(*training.rounds));
    if (training.background) step.set("background", static_cast<double>(*training.background));
    return step;
}

}  // namespace voxwright
