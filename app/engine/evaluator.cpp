#include "app/engine/evaluator.hpp"

#include <algorithm>

#include "app/engine/project/edited_step.hpp"
#include "classify/steps.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {
namespace {

Targets targets_for(const ResultNodes& result) {
    return {{result.shown, result.sample, result.reference_image}};
}

/// Ends an evaluation before a stage.
void fail_at(Evaluation& evaluation, std::size_t index, const Error& failure) {
    evaluation.count = index;
    evaluation.steps.resize(index + 1);
    evaluation.steps.back().failed = true;
    evaluation.steps.back().notes = {failure.what()};
}

}  // namespace

void Evaluation::check() const {
    if (has_failed()) throw Error("{}", steps.back().notes.back());
}

void Evaluator::reset(const OpenOptions& options) {
    executor_.keep_only({});
    inputs_ = ProjectInputs(options);
    original_.reset();
    source_.reset();
    branches_.clear();
    with_global_statistics_.clear();
    stored_model_ = {};
    objects_of_layers_.clear();
    volumes_.clear();
    painted_model_.reset();
    whole_frame_.reset();
}

Evaluation Evaluator::compile(const OpenProject& open, const Progress& progress) {
    if (std::exchange(original_, open.original) != open.original) source_ = source_of(*original_);
    const Project& project = open.project;
    Evaluation evaluation{.graph = Graph(inputs_.of(project, source_, open.source), progress, pool_),
                          .whole = open.whole,
                          .scan = open.original};
    Graph& graph = evaluation.graph;
    // The steps after the shown one are compiled too, so that their results stay in the cache.
    for (std::size_t i = 0; i < project.stack.size(); ++i) {
        const auto& [id, invocation, enabled] = project.stack[i];
        if (!enabled) continue;
        if (i < project.shown) evaluation.steps.push_back({id, invocation.step().name});
        try {
            if (i < project.shown) evaluation.steps.back().input = graph.input_of(invocation).volume->header();
            graph.add(invocation);
            evaluation.count = evaluation.steps.size();
        } catch (const Error& failure) {
            if (i < project.shown) fail_at(evaluation, evaluation.count, failure);
            break;
        }
    }

    std::vector<NodeRef> nodes = graph.nodes();
    std::erase_if(branches_, [&](const Stage& branch) { return std::ranges::count(nodes, branch.input.volume) == 0; });
    for (const Stage& branch : branches_) nodes.insert(nodes.end(), branch.nodes.begin(), branch.nodes.end());
    executor_.keep_only(nodes);
    return evaluation;
}

void Evaluator::run(const Evaluation& evaluation, const Targets& targets, const Progress& progress,
                    const BeforeLast& before_last) {
    const auto before = [&](const NodeRef& node, const Plan& plan, Operands& operands) {
        if (evaluation.whole)
            operands.global_statistics = evaluation.whole->statistics_for(device_, evaluation.graph, *node);
        if (operands.global_statistics != nullptr) with_global_statistics_.insert(node->order);
        if (!before_last || evaluation.count == 0) return;
        const Stage& last = evaluation.graph.stages()[evaluation.count - 1];
        if (node == last.step)
            before_last(evaluation.steps[evaluation.count - 1].id, last, plan, held_input(node->input, last));
    };
    executor_.run(targets, progress, {before});
}

OpenProject Evaluator::at_its_time(OpenProject open, const Progress& progress) {
    volumes_.begin_round();
    const Source frame = open.source.at_time(open.project.time);
    if (frame.time() == open.source.time()) return open;
    open.original = volumes_.load_frame(frame, open.original->header, progress);
    if (!open.whole) return open;
    if (!whole_frame_ || whole_frame_->options != frame.options)
        whole_frame_ = WholeScan::of(frame, open.whole->header);
    open.whole = whole_frame_;
    return open;
}

void Evaluator::keep_painted_model(OpenProject& open, const Progress& progress) {
    Project& project = open.project;
    if (project.kept_model() == nullptr) project.kept = painted_model_;
    if (project.kept_model() != nullptr || project.first_learner() == project.stack.size()) return;
    OpenProject painted = open;
    painted.project.time = project.painted_time;
    painted.project.shown = project.first_learner() + 1;
    const Evaluation evaluation = evaluate_frame(painted, progress, nullptr);
    if (evaluation.has_failed()) return project.strokes.clear();
    project.keep_model(model_of(evaluation.graph.stages()[evaluation.count - 1])->model);
    painted_model_ = project.kept;
}

Evaluation Evaluator::evaluate(const OpenProject& open, const Progress& progress, const BeforeLast& before_last) {
    Evaluation evaluation = evaluate_all(open, progress, before_last);
    if (!evaluation.has_failed()) return evaluation;
    OpenProject shorter = open;
    Project& project = shorter.project;
    do {
        const std::size_t failing =
            std::ranges::find(project.stack, evaluation.steps.back().id, &StackEntry::id) - project.stack.begin();
        if (!bypass_to_fixed_labels(project, failing, project.edited_time(open.source.times))) break;
        evaluation = evaluate_all(shorter, progress, before_last);
    } while (evaluation.has_failed());
    return evaluation;
}

Evaluation Evaluator::evaluate_all(const OpenProject& open, const Progress& progress, const BeforeLast& before_last) {
    if (open.project.time == open.project.painted_time || open.project.strokes.empty())
        return evaluate_frame(open, progress, before_last);
    OpenProject with_model = open;
    keep_painted_model(with_model, {.should_stop = progress.should_stop});
    return evaluate_frame(with_model, progress, before_last);
}

Evaluation Evaluator::evaluate_frame(const OpenProject& open, const Progress& progress, const BeforeLast& before_last) {
    Evaluation evaluation = compile(at_its_time(open, {.should_stop = progress.should_stop}), progress);
    const std::vector<Stage>& stages = evaluation.graph.stages();
    for (bool is_done = false; !is_done;) {
        Targets targets = targets_for(evaluation.graph.result(evaluation.count));
        for (const Stage& stage : std::span(stages).first(evaluation.count)) targets.reports.push_back(stage.step);
        try {
            run(evaluation, targets, progress, evaluation.has_failed() ? nullptr : before_last);
            is_done = true;
        } catch (const Error& failure) {
            const std::size_t index =
                std::ranges::find_if(
                    stages,
                    [&](const Stage& stage) { return std::ranges::count(stage.nodes, executor_.failed()) > 0; }) -
                stages.begin();
            if (index >= evaluation.count) throw;
            fail_at(evaluation, index, failure);
        }
    }
    for (std::size_t i = 0; i < evaluation.count; ++i)
        evaluation.steps[i] = status_of(evaluation, stages[i], evaluation.steps[i].id);
    return evaluation;
}

StepStatus Evaluator::status_of(const Evaluation& evaluation, const Stage& stage, StepId id) const {
    StepReport report = report_of(stage, executor_.reports()).value_or(StepReport{});
    StepStatus status{.id = id,
                      .name = stage.invocation.step().name,
                      .milliseconds = report.milliseconds,
                      .findings = std::move(report.findings),
                      .notes = sentences_of(report.warnings),
                      .input = stage.input.volume->header()};
    if (const auto made = executor_.reports().find(stage.maker); made != executor_.reports().end())
        status.training_milliseconds = made->second.milliseconds;
    if (evaluation.whole && stage.step->plan.uses_global_statistics &&
        !with_global_statistics_.contains(stage.step->order))
        status.notes.emplace_back("Its automatic values come from just the part that is open.");
    return status;
}

ShownVolume Evaluator::held(const NodeRef& volume, const ResultNodes& result) const {
    const auto with_sample = [&](const NodeRef& node) {
        const Slabs voxels = executor_.voxels(node);
        DeviceVolume own{voxels.header, voxels.whole()};
        if (executor_.holds(result.sample)) own.sample = executor_.voxels(result.sample).whole();
        return own;
    };
    ShownVolume shown{with_sample(volume)};
    if (executor_.holds(result.reference_image)) shown.reference_image = with_sample(result.reference_image);
    return shown;
}

ShownVolume Evaluator::held_input(const NodeRef& volume, const Stage& stage) const {
    ShownVolume input = held(volume, stage.input);
    for (const Slabs& own : executor_.further_of(*stage.step)) {
        input.further.push_back({own.header, own.whole()});
        if (const std::optional<Slabs> sample = own.sample()) input.further.back().sample = sample->whole();
    }
    return input;
}

ShownVolume Evaluator::volume_of(const Evaluation& evaluation, const ResultNodes& result, const Progress& progress) {
    run(evaluation, targets_for(result), progress);
    return held(result.shown, result);
}

Evaluation Evaluator::evaluate_layer(const Evaluation& evaluation, std::size_t layer, const Progress& progress) {
    Evaluation own{
        .graph = Graph(inputs_of_layer(evaluation.graph.inputs(), evaluation.origin(), layer), progress, pool_),
        .count = evaluation.count,
        .whole = evaluation.whole};
    for (const Stage& stage : std::span(evaluation.graph.stages()).first(evaluation.count))
        own.graph.add(stage.invocation);
    Targets targets{.results = {own.graph.result().shown}};
    for (const Stage& stage : own.graph.stages()) targets.reports.push_back(stage.step);
    run(own, targets, progress);
    return own;
}

LayerResults Evaluator::volumes_of_layers(const Evaluation& evaluation, const Path& scratch_folder,
                                          const Progress& progress) {
    LayerResults results(evaluation.origin(), scratch_folder);
    const std::size_t count = evaluation.origin()->layer_count();
    for (std::size_t layer = 0; layer < count; ++layer) {
        const Evaluation own = evaluate_layer(evaluation, layer, progress.share(layer, count));
        results.add(executor_.voxels(own.graph.result().shown), {.should_stop = progress.should_stop});
    }
    return results;
}

Object Evaluator::object_of_layers(const Evaluation& evaluation, const Invocation& step, const Progress& progress) {
    if (evaluation.origin()->layer_count() == 1 || step.step().gives == DataType::model)
        return object_of_graph(evaluation, step, progress);
    const Progress checks{.should_stop = progress.should_stop};
    LayerResults results(evaluation.origin(), usual_scratch_folder());
    std::vector<Object> objects;
    for (const std::size_t count = evaluation.origin()->layer_count(); objects.size() < count;) {
        const Evaluation own = evaluate_layer(evaluation, objects.size(), checks);
        if (step.step().gives == DataType::table) results.add(executor_.voxels(own.graph.result().shown), checks);
        objects.push_back(object_of_graph(own, step, progress.share(objects.size(), count)));
    }
    return results.joined(objects, checks);
}

Object Evaluator::object_of(const Evaluation& evaluation, const Invocation& step, const Progress& progress) {
    Object merged = object_of_graph(evaluation, step, progress);
    if (evaluation.origin()->layer_count() == 1 ||
        evaluation.graph.result(evaluation.count).shown->header().names.empty())
        return merged;
    const auto known = std::ranges::find(objects_of_layers_, merged, &std::pair<Object, Object>::first);
    if (known != objects_of_layers_.end()) return known->second;
    if (objects_of_layers_.size() > 3) objects_of_layers_.pop_front();
    return objects_of_layers_.emplace_back(merged, object_of_layers(evaluation, step, progress)).second;
}

Object Evaluator::object_of_graph(const Evaluation& evaluation, const Invocation& step, const Progress& progress) {
    if (evaluation.gives() == step.step().gives)
        return result_of(std::span(evaluation.graph.stages()).first(evaluation.count), executor_.reports());
    const Stage branch = evaluation.graph.branch(evaluation.count, step);
    if (std::ranges::count(branches_, branch.step, &Stage::step) == 0) branches_.push_back(branch);
    run(evaluation, {.results = {branch.step}}, progress);
    return executor_.object(branch.step);
}

double Evaluator::milliseconds_of(const Object& object) const {
    const auto found =
        std::ranges::find(executor_.reports(), object, [](const auto& entry) { return entry.second.result; });
    return found != executor_.reports().end() ? found->second.milliseconds : 0;
}

std::shared_ptr<const TrainedModel> Evaluator::model_of(const Stage& stage) {
    if (stage.invocation.step().gives == DataType::model) return executor_.object(stage.step).as<TrainedModel>();
    if (!is_classifier(stage.invocation)) return nullptr;
    if (stage.step->object) return executor_.object(stage.step->object).as<TrainedModel>();
    if (stored_model_.first != stage.step)
        stored_model_ = {stage.step,
                         std::make_shared<TrainedModel>(TrainedModel{voxwright::model_of(stage.invocation)})};
    return stored_model_.second;
}

std::optional<Classifier> Evaluator::classifier_of(const Evaluation& evaluation, const Progress& progress) {
    for (std::size_t i = evaluation.count; i-- > 0;) {
        const Stage& stage = evaluation.graph.stages()[i];
        if (!is_classifier(stage.invocation)) continue;
        Targets targets;
        targets.add_inputs_of(stage);
        run(evaluation, targets, progress);
        const ShownVolume input = held_input(stage.input.volume, stage);
        return Classifier{model_of(stage), input.volume, input.further};
    }
    return std::nullopt;
}

std::shared_ptr<const TrainedModel> Evaluator::transferable_model(const Evaluation& evaluation,
                                                                  const Progress& progress) {
    for (std::size_t i = evaluation.count; i-- > 0;) {
        const Stage& stage = evaluation.graph.stages()[i];
        auto trained = model_of(stage);
        if (!trained) continue;
        const Model& model = trained->model;
        if (!model.belongs_to_one_scan()) return trained;
        const std::optional<Trainer>& trainer = trained->trainer;
        TrainingSet set = training_set({(trainer ? trainer->strokes() : model.strokes).painted, model.names});
        set.lies_on_input = true;
        set.background = model.background;
        Invocation step = training_step({.is_transferable = true, .also = stage.further_names});
        step.set("labels", Object::of(std::move(set)));
        step.set("from", stage.invocation.value("from"));
        const Stage branch = evaluation.graph.branch(i, step);
        run(evaluation, {.results = {branch.step}}, progress);
        TrainedModel anew = *executor_.object(branch.step).as<TrainedModel>();
        anew.model.steps_before = model.steps_before;
        return std::make_shared<TrainedModel>(std::move(anew));
    }
    return nullptr;
}

}  // namespace voxwright
