#include "core/pipeline/step.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace voxwright {

namespace {

void require_known_kind(const Header& input) {
    if (input.kind != Kind::intensity || input.appearance != Appearance::labels) return;
    throw Error(
        "the values look like labels, which it would blend, but the file does not say what they are; begin with the "
        "step treat-as (or give --kind labels or --kind intensity)");
}

/// The checks of a step's meaning that need its plan.
void check_meaning(const Step& step, const Header& input, Plan& plan) {
    if (step.gives != DataType::volume) return;
    const Effect effect = step.on_labels.effect;
    if (effect == Effect::adapts || (effect == Effect::refuses && plan.output.kind == Kind::intensity))
        require_known_kind(input);
    const bool takes_values_for_labels = plan.expects_segmentation && plan.output.kind == Kind::labels &&
                                         input.kind == Kind::intensity && input.type != VoxelType::float32;
    if (takes_values_for_labels && input.appearance == Appearance::grey_scan)
        throw Error("each grey value would be taken for a label; segment the scan first (or give --kind labels)");
    if (plan.expects_mask && input.kind == Kind::intensity && input.appearance == Appearance::grey_scan)
        plan.warnings.emplace_back(
            "the volume is a grey scan, so every voxel but 0 counts as foreground; threshold it first");
}

/// Notes what a step does to the padding's values, and to the voxels beside it.
void trace_padding(const Header& input, const Header* other, Plan& plan) {
    SampleLimits& limits = plan.output.sample;
    if (limits.padding && !plan.keeps_values) limits.is_padding_changed = true;
    if (!limits.field_of_view) return;
    FieldOfView& field = *limits.field_of_view;
    const bool are_intensities = input.kind == Kind::intensity && plan.output.kind == Kind::intensity;
    const bool keeps_scale = plan.keeps_values || plan.output.quantity == input.quantity;
    // The range would cut off a thin material that overshoots. The rim takes its place, if it holds the whole ramp.
    if (!are_intensities || !keeps_scale || (plan.overshoots && !field.encloses_padding)) field.values.reset();
    if (!are_intensities) {
        field.rim = {};
    } else if (plan.output.grid == input.grid) {
        const Vector3 overlap =
            static_cast<double>(plan.resources.overlap) * input.grid.spacing[2] / input.grid.spacing;
        if (other != nullptr && other->sample.field_of_view)
            field.rim = glm::max(field.rim, other->sample.field_of_view->rim);
        field.blend(plan.halo ? centre_of(*plan.halo) : overlap);
    }
}

/// What a header tells of its dropped particles lasts only through the steps that say so.
void forget_outdated_drops(Plan& plan) {
    Header& output = plan.output;
    if (!plan.keeps_fraction) {
        output.dropped = {};
    } else if (!plan.keeps_contacts && output.dropped.has_lost_contacts()) {
        output.dropped.lost_contacts.reset();
    }
}

}  // namespace

void name_step_in(const Step& step, Warnings& warnings, const std::function<void()>& work) {
    try {
        work();
    } catch (const OutOfMemory&) {
        // It is about the whole run, which may try again in slabs.
        throw;
    } catch (Error& cause) {
        cause.add_step(step.name);
        throw;
    }
    for (Warning& warning : warnings) {
        if (warning.step.empty()) warning.step = step.name;
    }
}

void pass_on_warnings(const std::string& name, const Header& file, Warnings& warnings) {
    for (const Warning& warning : file.warnings) warnings.emplace_back(warning).file = name;
}

void require_no_labels(const Header& input) {
    require_known_kind(input);
    if (input.kind != Kind::labels) return;
    throw Error(
        "the volume holds labels, whose numbers cannot be computed with; if they are meant as intensities, put the "
        "step treat-as before it (or give --kind intensity)");
}

std::string Treatment::text() const {
    constexpr std::array effects{
        "",        "Refused", "Keeps the kind", "Keeps the kind", "Gives a mask", "Gives labels", "Gives intensities",
        "Accepted"};
    return std::string(effects.at(static_cast<std::size_t>(effect))) + (remark.empty() ? "" : ". " + remark);
}

std::vector<const Parameter*> Step::all_parameters() const {
    static const Parameter from{"from", "Take the input from this named result or file; 'input' is the original",
                                NameType{.or_file = true, .use = VolumeUse::input}, "Input"};
    static const Parameter as{"as", "Keep the result under this name, so that a later step can take it", NameType{},
                              "Output name"};
    std::vector<const Parameter*> all(parameters.size());
    std::ranges::transform(parameters, all.begin(), [](const Parameter& own) { return &own; });
    all.insert(all.end(), {&from, &as});
    return all;
}

const Parameter& Step::parameter(std::string_view key) const {
    std::vector<std::string> known;
    for (const Parameter* candidate : all_parameters()) {
        if (candidate->name == key) return *candidate;
        known.push_back(candidate->name);
    }
    throw UsageError("there is no key '{}'; use {}", key, list_alternatives(known));
}

const Step& find_step(const StepList& steps, std::string_view name) {
    const auto found = std::ranges::find(steps, name, &Step::name);
    if (found == steps.end()) throw UsageError("There is no step '{}'; 'voxwright-cli steps' lists them.", name);
    return **found;
}

Invocation::Invocation(const Step& step) : step_(&step) {
    for (const Parameter* parameter : step.all_parameters()) values_[parameter->name] = parameter->initial();
}

Vector3 checked_voxels(const Length& length, const Grid& grid, const std::string& name, double largest) {
    const Vector3 in_voxels = length.in_voxels(grid);
    if (const double most = glm::compMax(in_voxels); most > largest + 1e-6) {
        throw UsageError("{}={} comes to {:.4g} voxels, and the limit is {}", name, length.text(), most, largest);
    }
    return in_voxels;
}

Vector3 Invocation::voxels(const std::string& name, const Grid& grid) const {
    return checked_voxels(std::get<Length>(value(name)), grid, name,
                          std::get<LengthType>(step_->parameter(name).type).largest);
}

std::optional<double> Invocation::level(const std::string& name) const {
    const auto* number = std::get_if<double>(&value(name));
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

const std::string& Invocation::word(const std::string& name) const {
    return std::get<std::string>(value(name));
}

bool Invocation::draws_on(std::string_view input) const {
    const auto is_supplied = [&](const Parameter& parameter) { return parameter.supplied_by == input; };
    return std::ranges::any_of(step_->parameters, [&](const Parameter& parameter) {
        const bool has_supplied_maker =
            parameter.made_by != nullptr && std::ranges::any_of(parameter.made_by().step().parameters, is_supplied);
        return leaves_out(parameter) && (is_supplied(parameter) || has_supplied_maker);
    });
}

Box Invocation::box(const Index3& size) const {
    Box box{.size = size};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name(1, "xyz"[axis]);
        const auto* interval = find<Interval>(name);
        if (interval == nullptr) continue;
        const auto side = static_cast<double>(size[axis]);
        const double first = interval->low.value_or(0);
        if (first >= side) throw UsageError("{}={} lies beyond the volume's {} voxels", name, text_of(*interval), side);
        box.origin[axis] = std::llround(first);
        box.size[axis] = std::llround(std::min(interval->high.value_or(side), side) - first);
    }
    return box;
}

Plan Invocation::plan(const Header& input, const Header* other) const {
    Plan plan;
    name_step_in(*step_, plan.warnings, [&] {
        if (values_.contains("with") && value("with").index() == 0 &&
            std::get<NameType>(step_->parameter("with").type).use != VolumeUse::mask) {
            throw UsageError("it needs a second volume; choose an earlier result or a file for with=");
        }
        if (input.kind == Kind::labels && step_->on_labels.effect == Effect::refuses) require_no_labels(input);
        plan = step_->plan(*this, input);
        check_meaning(*step_, input, plan);
        if (plan.meet_other && other != nullptr) plan.meet_other(*other, plan.output);
    });
    for (const auto& [name, value] : values_) {
        if (const auto* file = std::get_if<VolumeFile>(&value))
            pass_on_warnings(file->name, file->volume->header(), plan.warnings);
    }
    Header& output = plan.output;
    if (output.quantity == input.quantity && !step_->edits_layers &&
        (output.kind != input.kind || output.type != input.type)) {
        output.quantity = step_->name;
    }
    if (output.kind != Kind::labels) output.names.clear();
    if (output.kind != input.kind) output.appearance = Appearance::unknown;
    const Effect effect = step_->on_labels.effect;
    if (output.kind != input.kind || effect != Effect::keeps_kind) {
        // The values are no longer those of the file.
        output.states_kind = true;
        if (output.appearance == Appearance::labels) output.appearance = Appearance::unknown;
    }
    trace_padding(input, other, plan);
    forget_outdated_drops(plan);
    if (plan.sweep) {
        plan.sweep = [step = step_, own = std::move(plan.sweep)](Sweep& sweep) {
            name_step_in(*step, sweep.warnings, [&] { own(sweep); });
        };
    }
    return plan;
}

}  // namespace voxwright
