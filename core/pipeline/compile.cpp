#include "core/pipeline/compile.hpp"

#include <algorithm>

#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/pipeline/node_builder.hpp"

namespace voxwright {
namespace {

bool begins_with(const Recipe& whole, const Recipe& start) {
    return start.size() <= whole.size() && std::equal(start.begin(), start.end(), whole.begin());
}

/// Names only connect steps, so they are no part of a node's key.
Invocation without_names(Invocation invocation) {
    for (const char* key : {"from", "as"}) invocation.set(key, {});
    return invocation;
}

std::int64_t count_turns(const ResultNodes& result) {
    return std::ranges::count_if(result.grid_steps, [](const Invocation& own) { return own.step().turns_grid; });
}

/// The file whose labels a step gives in the place of its input; null if there is none.
SourceRef labels_taken_by(const Node& step) {
    const std::optional<Invocation>& invocation = step.key.invocation;
    if (!invocation || !step.gives_volume) return nullptr;
    for (const Parameter& parameter : invocation->step().parameters) {
        const auto* type = std::get_if<NameType>(&parameter.type);
        if (type != nullptr && type->use == VolumeUse::labels) return invocation->object<VolumeSource>(parameter.name);
    }
    return nullptr;
}

/// Null if the step takes no further inputs.
const Parameter* list_parameter_of(const Step& step) {
    const auto found = std::ranges::find_if(step.parameters, &Parameter::lists_volumes);
    return found != step.parameters.end() ? &*found : nullptr;
}

/// The name of the volume that says where a step works; null if there is none.
const std::string* mask_named_by(const Invocation& invocation) {
    for (const Parameter& parameter : invocation.step().parameters) {
        const auto* type = std::get_if<NameType>(&parameter.type);
        if (type != nullptr && type->use == VolumeUse::mask) return invocation.find<std::string>(parameter.name);
    }
    return nullptr;
}

/// With what another step has made, or its stand-in, in the place of what is left out.
Invocation with_object(Invocation invocation, const Object& object) {
    for (const Parameter& parameter : invocation.step().parameters) {
        if (object && parameter.made_by != nullptr) invocation.set(parameter.name, object);
    }
    return invocation;
}

}  // namespace

/// Compiles one step, which follows the `earlier` stages.
class Graph::StageCompiler {
public:
    StageCompiler(const Graph& graph, std::size_t count)
        : graph_(graph), earlier_(std::span(graph.stages_).first(count)), builder_(*graph.pool_) {}

    ResultNodes input_of(const Invocation& invocation) {
        const ResultNodes& last = graph_.result(earlier_.size());
        const auto* name = invocation.find<std::string>("from");
        if (name == nullptr) return last;
        if (const ResultNodes* result = kept(*name)) return *result;
        return brought(invocation.step(), *name, VolumeUse::input, last);
    }

    Stage compile(const Invocation& invocation) {
        const Step& step = invocation.step();
        if (text_of(invocation.value("as")) == original_name)
            throw UsageError("In step {}, the name '{}' is taken by the original.", step.name, original_name);
        Stage stage{invocation, input_of(invocation)};
        const Stage* giver = giver_of_object(invocation);
        stage.further_names = further_names(invocation, giver);
        const std::vector<FurtherNodes> further = further_inputs(stage);
        if (giver == nullptr) stage.maker = maker_for(stage, further);
        const NodeRef other = second_input(invocation, stage.input);
        stage.step = step_node(invocation, stage, other, giver != nullptr ? giver->step : stage.maker, further);

        stage.result = stage.input;
        if (const std::int32_t cleared = stage.step->plan.narrows_sample; cleared != 0 && other)
            stage.result.sample = builder_.narrowed(stage.input, other, cleared);
        if (step.gives == DataType::volume)
            stage.result = builder_.result_of(stage.step, with_grids(invocation), stage.result);
        if (const SourceRef labels = labels_taken_by(*stage.step)) stage.result.origin = labels;
        if (stage.step->plan.own_layers.count > 0) stage.result.origin = own_layers_of(stage);
        stage.nodes = std::move(builder_.nodes);
        return stage;
    }

private:
    [[nodiscard]] SourceRef own_layers_of(const Stage& stage) const {
        const OwnLayers& layers = stage.step->plan.own_layers;
        if (layers.begins_with_input && stage.input.origin->may_overlap()) {
            throw Error(
                "In step {}, the segments of '{}' overlap, so the edits cannot follow them; give just one layer, or in "
                "the window untick Follow the steps.",
                stage.invocation.step().name, stage.input.origin->name);
        }
        VolumeSource source = layers.source ? *layers.source : VolumeSource{};
        source.name = "the edited segmentation";
        source.stage = earlier_.size();
        source.layers_of_stage = graph_.inputs_.picked_layers.contains(earlier_.size()) ? 1 : layers.count;
        return std::make_shared<VolumeSource>(std::move(source));
    }

    [[nodiscard]] const ResultNodes* kept(const std::string& name) const {
        const auto found = std::find_if(earlier_.rbegin(), earlier_.rend(), [&](const Stage& stage) {
            return text_of(stage.invocation.value("as")) == name;
        });
        if (found != earlier_.rend()) return &found->result;
        return name == original_name ? &graph_.start_ : nullptr;
    }

    SourceRef open(const Step& step, const std::string& name, VolumeUse use) {
        const Inputs& inputs = graph_.inputs_;
        if (inputs.failures.contains(name)) throw Error("{}", inputs.failures.at(name));
        const auto known = inputs.volumes.find(name);
        std::error_code ignored;
        if (known == inputs.volumes.end() && name.find_first_of("./@") == std::string::npos &&
            !std::filesystem::exists(name, ignored)) {
            if (use == VolumeUse::input)
                throw UsageError("In step {}, no earlier step keeps its result as '{}'.", step.name, name);
            if (use != VolumeUse::labels && use != VolumeUse::strokes)
                throw UsageError("In step {}, '{}' is neither a kept result nor a file.", step.name, name);
            if (kept(name) != nullptr)
                throw UsageError("In step {}, '{}' must be a file, and no kept result.", step.name, name);
        }
        inputs.files->lay_over(inputs.original->header);
        SourceRef source =
            known != inputs.volumes.end() ? known->second : inputs.files->open(name, use, graph_.progress_);
        pass_on_warnings(source->name, source->header, file_warnings_);
        check_frame_of_reference(source->name, source->header, inputs.original->header, file_warnings_);
        return source;
    }

    ResultNodes brought(const Step& step, const std::string& name, VolumeUse use, const ResultNodes& beside) {
        const SourceRef source = open(step, name, use);
        ResultNodes result = builder_.bring(step, source, graph_.inputs_.original->header, beside, use);
        result.origin = source;
        return result;
    }

    /// A named volume on the grid of `input`. Of the two, one that missed some steps which change the grid follows
    /// them.
    ResultNodes on_same_grid(const Step& step, const std::string& name, VolumeUse use, ResultNodes& input) {
        const ResultNodes* known = kept(name);
        ResultNodes other = known != nullptr ? *known : brought(step, name, use, input);
        const auto grid_of = [](const ResultNodes& result) { return result.volume->header().grid; };
        // Without a patient space, a turned grid may look the same.
        if (!is_same_grid(grid_of(other), grid_of(input)) || count_turns(other) != count_turns(input)) {
            if (begins_with(input.grid_steps, other.grid_steps)) {
                other = builder_.follow(other, std::span(input.grid_steps).subspan(other.grid_steps.size()));
            } else if (begins_with(other.grid_steps, input.grid_steps)) {
                input = builder_.follow(input, std::span(other.grid_steps).subspan(input.grid_steps.size()));
            }
        }
        check_same_grid(grid_of(other), grid_of(input), fmt::format("In step {}, the voxels of '{}'", step.name, name));
        return other;
    }

    /// Null if the step has none.
    NodeRef second_input(const Invocation& invocation, ResultNodes& input) {
        const Step& step = invocation.step();
        const auto parameter = std::ranges::find_if(step.parameters, [](const Parameter& own) {
            const auto* type = std::get_if<NameType>(&own.type);
            return type != nullptr && type->use == VolumeUse::second_input;
        });
        if (parameter == step.parameters.end()) return nullptr;
        const auto* name = invocation.find<std::string>(parameter->name);
        const bool wants_scan = parameter->supplied_by == scan_input &&
                                (step.uses_intensities == nullptr || step.uses_intensities(invocation));
        if (name == nullptr) return wants_scan ? input.scan : nullptr;

        const ResultNodes other = on_same_grid(step, *name, VolumeUse::second_input, input);
        return other.volume->header().kind == Kind::intensity ? other.volume : other.shown;
    }

    /// If the step names none, they are those of the stage that gives its model, or those that the model records.
    [[nodiscard]] std::vector<std::string> further_names(const Invocation& invocation, const Stage* giver) const {
        const Step& step = invocation.step();
        const Parameter* parameter = list_parameter_of(step);
        if (parameter == nullptr) return {};
        const std::vector<std::string> given = split_names(invocation.value(parameter->name));
        if (given.empty() && giver != nullptr) return giver->further_names;
        std::vector<std::string> names = given;
        if (const auto arrange = std::get<NameType>(parameter->type).arrange; arrange != nullptr) {
            const Invocation own = with_object(invocation, giver != nullptr ? giver->step->plan.stand_in : Object());
            Warnings none;
            name_step_in(step, none, [&] { names = arrange(own, given); });
        }
        for (const std::string& name : names) {
            if (std::ranges::count(names, name) > 1)
                throw UsageError("In step {}, {} names '{}' twice.", step.name, parameter->name, name);
            // A model never opens a file, which would be that of another scan.
            if (given.empty() && kept(name) == nullptr && !graph_.inputs_.volumes.contains(name)) {
                throw UsageError(
                    "In step {0}, the model needs the volume '{1}'; choose one for {2}= (or give --also {1}=FILE).",
                    step.name, name, parameter->name);
            }
        }
        return names;
    }

    std::vector<FurtherNodes> further_inputs(Stage& stage) {
        const Step& step = stage.invocation.step();
        if (const std::string* name = mask_named_by(stage.invocation))
            return {{on_same_grid(step, *name, VolumeUse::mask, stage.input).shown, nullptr}};
        // Kept results may take the input to another grid, which all others must then have.
        for (const std::string& name : stage.further_names) {
            if (kept(name) != nullptr) on_same_grid(step, name, VolumeUse::further_inputs, stage.input);
        }
        std::vector<FurtherNodes> further;
        further.reserve(stage.further_names.size());
        for (const std::string& name : stage.further_names) {
            const ResultNodes own = on_same_grid(step, name, VolumeUse::further_inputs, stage.input);
            if (const Header& header = own.volume->header();
                header.kind == Kind::labels ||
                (header.kind == Kind::intensity && header.appearance == Appearance::labels)) {
                throw Error(
                    "In step {0}, '{1}' {2} labels, whose numbers cannot be computed with; if they are meant as "
                    "values, pass them through the step treat-as first (give treat-as:from={1},kind=intensity).",
                    step.name, name, header.kind == Kind::labels ? "holds" : "looks like");
            }
            further.push_back(builder_.as_further(own));
        }
        return further;
    }

    /// The last stage that gives what a parameter leaves out, such as a model; null if there is none.
    [[nodiscard]] const Stage* giver_of_object(const Invocation& invocation) const {
        for (const Parameter& parameter : invocation.step().parameters) {
            if (parameter.made_by == nullptr || !invocation.leaves_out(parameter)) continue;
            const DataType wanted = parameter.made_by().step().gives;
            const auto earlier = std::find_if(earlier_.rbegin(), earlier_.rend(),
                                              [&](const Stage& own) { return own.invocation.step().gives == wanted; });
            if (earlier != earlier_.rend()) return &*earlier;
        }
        return nullptr;
    }

    /// A node that makes it from the stage's own inputs; null if there is none.
    NodeRef maker_for(const Stage& stage, const std::vector<FurtherNodes>& further) {
        for (const Parameter& parameter : stage.invocation.step().parameters) {
            if (parameter.made_by == nullptr || !stage.invocation.leaves_out(parameter)) continue;
            const Invocation maker = parameter.made_by();
            const auto is_drawn_on = [&](const auto& entry) { return maker.draws_on(entry.first); };
            if (std::ranges::any_of(graph_.inputs_.objects, is_drawn_on))
                return step_node(maker, stage, nullptr, nullptr, further);
        }
        return nullptr;
    }

    /// Without the names that connect steps, and with a header in the place of each volume whose grid it takes.
    Invocation with_grids(const Invocation& invocation) {
        Invocation own = without_names(invocation);
        for (const Parameter& parameter : invocation.step().parameters) {
            const auto* type = std::get_if<NameType>(&parameter.type);
            const auto* name = invocation.find<std::string>(parameter.name);
            if (type == nullptr || type->use != VolumeUse::grid || name == nullptr) continue;
            // The header is not copied, since its address is a part of the node's key.
            using HeaderRef = std::shared_ptr<const Header>;
            if (const ResultNodes* result = kept(*name)) {
                own.set(parameter.name, Object(HeaderRef(result->volume, &result->volume->header())));
            } else {
                const SourceRef source = open(invocation.step(), *name, VolumeUse::grid);
                own.set(parameter.name,
                        Object(source->motion ? source->moved_header : HeaderRef(source, &source->header)));
            }
        }
        return own;
    }

    /// With its context, and with objects in the place of the files and inputs that it takes whole.
    Invocation bound(const Invocation& invocation, const std::vector<std::string>& further) {
        const Step& step = invocation.step();
        Invocation own = with_grids(invocation);
        for (const Parameter& parameter : step.parameters) {
            const auto* type = std::get_if<NameType>(&parameter.type);
            const auto* name = own.find<std::string>(parameter.name);
            const auto supplied = graph_.inputs_.objects.find(parameter.supplied_by);
            if (parameter.lists_volumes()) {
                own.set(parameter.name, join_names(further));
            } else if (type != nullptr && type->use != VolumeUse::second_input && type->use != VolumeUse::mask &&
                       name != nullptr) {
                own.set(parameter.name, Object(open(step, *name, type->use)));
            } else if (invocation.leaves_out(parameter) && supplied != graph_.inputs_.objects.end()) {
                own.set(parameter.name, supplied->second);
            }
        }
        if (const Inputs& inputs = graph_.inputs_; step.edits_layers) {
            own.context.time = inputs.time;
            own.context.edit_cache = inputs.edit_cache;
            if (inputs.picked_layers.contains(earlier_.size()))
                own.context.layer = inputs.picked_layers.at(earlier_.size());
        }
        if (!step.knows_earlier_steps) return own;
        own.context.original_grid = graph_.inputs_.original->header.grid;
        for (const auto& earlier : graph_.inputs_.earlier_steps) own.context.earlier_steps.push_back(*earlier);
        for (const Stage& stage : earlier_) {
            if (stage.invocation.step().gives == DataType::volume)
                own.context.earlier_steps.push_back(stage.invocation);
        }
        return own;
    }

    /// It works on the stage's input.
    NodeRef step_node(const Invocation& invocation, const Stage& stage, const NodeRef& other, const NodeRef& object,
                      const std::vector<FurtherNodes>& further) {
        const ResultNodes& input = stage.input;
        const Invocation own = bound(invocation, stage.further_names);
        const bool gives_volume = own.step().gives == DataType::volume;
        Node node{.key = {.operands = {input.volume, other, object, input.sample, input.unblended,
                                       input.unblended ? input.unblended_sample : nullptr},
                          .further = further,
                          .invocation = own},
                  .other = other,
                  .object = object,
                  .further = further,
                  .is_step = true,
                  .gives_volume = gives_volume};
        node.planner = [own, warnings = std::exchange(file_warnings_, {})](const Header& header,
                                                                           const PlanInputs& given) {
            Invocation completed = with_object(own, given.object);
            completed.context.unblended = given.unblended;
            Plan plan = completed.plan(header, given.other);
            plan.warnings.insert(plan.warnings.begin(), warnings.begin(), warnings.end());
            return plan;
        };
        const NodeRef known = builder_.find(node.key);
        node.plan = known ? known->plan
                          : node.planner(input.volume->header(), {.other = other ? &other->header() : nullptr,
                                                                  .object = object ? object->plan.stand_in : Object()});

        const Plan& plan = node.plan;
        node.input = plan.stays_in_region || own.step().input_use != InputUse::anything ? input.shown : input.volume;
        if (plan.uses_global_statistics || plan.expects_segmentation || !gives_volume ||
            (plan.sweep && plan.confinement == Confinement::to_sample))
            node.sample = input.sample;

        if (plan.inspect_unblended != nullptr) node.inspection = builder_.inspection(input, plan.inspect_unblended);
        return builder_.add(std::move(node));
    }

    const Graph& graph_;
    std::span<const Stage> earlier_;
    NodeBuilder builder_;
    /// Of the readers of the files that the next step names.
    Warnings file_warnings_;
};

Graph::Graph(Inputs inputs, Progress progress, std::shared_ptr<NodePool> pool)
    : inputs_(std::move(inputs)), progress_{.should_stop = std::move(progress.should_stop)}, pool_(std::move(pool)) {
    NodeBuilder builder(*pool_);
    start_ = builder.start(inputs_.original);
    start_.origin = inputs_.original;
    start_nodes_ = std::move(builder.nodes);
}

void Graph::add(const Invocation& invocation) {
    stages_.push_back(branch(stages_.size(), invocation));
}

Stage Graph::branch(std::size_t count, const Invocation& invocation) const {
    return StageCompiler(*this, count).compile(invocation);
}

ResultNodes Graph::input_of(const Invocation& invocation) const {
    return StageCompiler(*this, stages_.size()).input_of(invocation);
}

std::vector<NodeRef> Graph::nodes() const {
    std::vector<NodeRef> all = start_nodes_;
    for (const Stage& stage : stages_) all.insert(all.end(), stage.nodes.begin(), stage.nodes.end());
    return all;
}

Graph compile(const Recipe& recipe, Inputs inputs, const Progress& progress) {
    Graph graph(std::move(inputs), progress);
    for (const Invocation& invocation : recipe) graph.add(invocation);
    return graph;
}

}  // namespace voxwright
