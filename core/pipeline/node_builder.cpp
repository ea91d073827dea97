#include "core/pipeline/node_builder.hpp"

#include "core/pipeline/coverage.hpp"
#include "core/pipeline/regridding.hpp"
#include "core/pipeline/sample.hpp"

namespace voxwright {

namespace {

bool has_lost_range(const std::optional<FieldOfView>& field) {
    return field && !field->values;
}

}  // namespace

NodeRef NodeBuilder::add(Node node) {
    const NodeRef known = find(node.key);
    return nodes.emplace_back(known ? known : pool_.add(std::move(node)));
}

NodeRef NodeBuilder::read(const SourceRef& source, const Header& like) {
    Header header = source->header;
    header.grid = like.grid;
    header.placement = like.placement;
    header.original_size = like.original_size;
    header.numbering = like.numbering;
    header.resliced_from = like.resliced_from;
    if (like.dicom_source) header.dicom_source = like.dicom_source;
    return add({.key = {.source = source, .header = header}, .plan = {.output = header}});
}

NodeRef NodeBuilder::derive(Node::Key key, Node::Planner planner) {
    if (const NodeRef known = find(key)) return nodes.emplace_back(known);
    const NodeRef input = key.operands[0];
    const NodeRef other = key.operands[1];
    Plan plan = planner(input->header(), {.other = other ? &other->header() : nullptr});
    return add({.key = std::move(key),
                .input = input,
                .other = other,
                .planner = std::move(planner),
                .plan = std::move(plan)});
}

NodeRef NodeBuilder::filled(const NodeRef& volume) {
    if (!volume->header().region) return volume;
    return derive({.operands = {volume}, .operation = "fill outside the region"},
                  [](const Header& input, const PlanInputs&) { return plan_region_fill(input); });
}

NodeRef NodeBuilder::flags_of(const NodeRef& volume, bool leaves_out_padding) {
    return derive({.operands = {volume}, .operation = leaves_out_padding ? "sample without padding" : "sample"},
                  [leaves_out_padding](const Header& input, const PlanInputs&) {
                      return plan_sample(input, leaves_out_padding ? input.sample : SampleLimits{});
                  });
}

NodeRef NodeBuilder::narrowed(const ResultNodes& result, const NodeRef& mask, std::int32_t cleared) {
    const NodeRef flags = result.sample ? result.sample : flags_of(result.volume, false);
    return derive({.operands = {flags, mask}, .operation = fmt::format("clear the flags {}", cleared)},
                  [cleared](const Header& input, const PlanInputs&) { return plan_narrowing(input, cleared); });
}

NodeRef NodeBuilder::flags_with_region(const ResultNodes& result) {
    NodeRef flags = result.sample ? result.sample : flags_of(result.volume, false);
    const std::optional<Region>& region = result.volume->header().region;
    if (!region) return flags;
    return derive(
        {.operands = {flags}, .operation = "clear the flags outside the region", .header = Header{.region = region}},
        [region](Header input, const PlanInputs&) {
            input.region = region;
            Plan plan = plan_region_fill(input);
            plan.output.region.reset();
            return plan;
        });
}

NodeRef NodeBuilder::inspection(const ResultNodes& result, Plan (*planner)(const Header&)) {
    const NodeRef volume = result.unblended ? result.unblended : result.volume;
    const NodeRef sample = result.unblended ? result.unblended_sample : result.sample;
    if (!result.unblended && !volume->header().sample.has_blended_rim()) return nullptr;
    return add({.key = {.operands = {volume, sample}, .operation = "inspect"},
                .input = volume,
                .sample = sample,
                .planner = [planner](const Header& input, const PlanInputs&) { return planner(input); },
                .plan = planner(volume->header()),
                .gives_volume = false,
                // Right after its input, whose buffer the next filter may then overwrite.
                .order = std::max(volume->order, sample ? sample->order : 0)});
}

NodeRef NodeBuilder::repeat(const Invocation& invocation, const NodeRef& volume) {
    if (!volume) return nullptr;
    return derive({.operands = {volume}, .operation = "repeat", .invocation = invocation},
                  [invocation](Header input, const PlanInputs&) {
                      input.appearance = Appearance::unknown;
                      Plan plan = invocation.plan(input);
                      // The step itself has told of these.
                      plan.warnings.clear();
                      return plan;
                  });
}

void NodeBuilder::set_volume(ResultNodes& result, const NodeRef& volume) {
    result.volume = volume;
    result.shown = filled(volume);
    if (volume->header().kind == Kind::intensity) result.reference_image = result.shown;
}

ResultNodes NodeBuilder::start(const NodeRef& volume) {
    ResultNodes result;
    const Header& header = volume->header();
    if (header.kind == Kind::intensity) result.scan = volume;
    const SampleLimits& limits = header.sample;
    if (!limits.bounds.empty() || limits.field_of_view || (header.kind == Kind::intensity && limits.padding))
        result.sample = flags_of(volume, true);
    set_volume(result, volume);
    return result;
}

ResultNodes NodeBuilder::start(const SourceRef& source, const Header& like) {
    ResultNodes result = start(read(source, like));
    if (source->sample) result.sample = read(source->sample, like);
    if (source->scan) result.scan = read(source->scan, like);
    if (!result.reference_image) result.reference_image = result.scan;
    if (const SourceRef& own = source->unblended) result.unblended = read(own, own->header);
    if (const SourceRef& own = source->unblended_sample) result.unblended_sample = read(own, own->header);
    return result;
}

NodeRef NodeBuilder::regridded(const Step& step, const SourceRef& source, const NodeRef& like, bool lies_on_original,
                               VolumeUse use) {
    const bool is_further = use == VolumeUse::further_inputs;
    const auto planner = [&step, source, lies_on_original, is_further](const Header& input, const PlanInputs&) {
        Plan plan;
        name_step_in(step, plan.warnings, [&] { plan = plan_regridding(source, input, lies_on_original); });
        // Nothing counts as 0 in a further input; its coverage tells what happens instead.
        if (is_further) plan.warnings.clear();
        Header& output = plan.output;
        output.region.reset();
        output.dropped = {};
        output.sample = source->header.sample;
        output.sample.bounds.clear();
        output.sample.field_of_view.reset();
        output.quantity = source->header.quantity;
        output.is_signed = source->header.is_signed;
        output.is_inverted = source->header.is_inverted;
        plan.sweep = [&step, own = plan.sweep](Sweep& sweep) {
            name_step_in(step, sweep.warnings, [&] { own(sweep); });
        };
        return plan;
    };
    return derive({.operands = {like}, .source = source, .operation = is_further ? "regrid a further input" : "regrid"},
                  planner);
}

NodeRef NodeBuilder::coverage_of(const Step& step, const SourceRef& source, const NodeRef& like,
                                 bool lies_on_original) {
    if (covers_input(*source, like->header(), lies_on_original)) return nullptr;
    return derive({.operands = {like}, .source = source, .operation = "coverage"},
                  [&step, source, lies_on_original](const Header& input, const PlanInputs&) {
                      Plan plan;
                      name_step_in(step, plan.warnings,
                                   [&] { plan = plan_coverage(*source, input, lies_on_original); });
                      return plan;
                  });
}

NodeRef NodeBuilder::confined(const NodeRef& volume, const NodeRef& sample, Confinement confinement) {
    return derive({.operands = {volume, sample},
                   .operation = fmt::format("confine to the sample {}", static_cast<int>(confinement))},
                  [confinement](const Header& own, const PlanInputs&) { return plan_confinement(own, confinement); });
}

FurtherNodes NodeBuilder::as_further(const ResultNodes& result) {
    const NodeRef volume = result.volume->header().kind == Kind::intensity ? result.volume : result.shown;
    NodeRef sample = result.coverage;
    if (result.sample)
        sample = confined(sample ? sample : flags_of(volume, false), result.sample, Confinement::to_sample);
    return {sample ? confined(volume, sample, Confinement::to_sample) : volume, sample};
}

ResultNodes NodeBuilder::bring(const Step& step, const SourceRef& source, const Header& original,
                               const ResultNodes& beside, VolumeUse use) {
    const Header& file = source->header;
    const bool lies_on_original = is_same_grid(file.grid, original.grid);
    const Header& own = beside.volume->header();
    // Without a patient space only sizes are compared, and a turned grid may have the size of the original.
    const bool may_be_turned = lies_on_original && own.resliced_from && !(file.grid.oriented && own.grid.oriented);
    ResultNodes result;
    if (is_same_grid(file.grid, own.grid) && !may_be_turned && !source->motion) {
        result = start(source, own);
    } else if (lies_on_original && !source->motion && (is_interpolated(file) || file.kind != Kind::intensity)) {
        result = follow(start(source, original), beside.grid_steps);
    } else {
        result = start(regridded(step, source, beside.volume, lies_on_original, use));
        result.coverage = coverage_of(step, source, beside.volume, lies_on_original);
    }
    result.scan = beside.scan;
    result.grid_steps = beside.grid_steps;
    if (!result.reference_image) result.reference_image = beside.reference_image;
    // Whatever it holds, it says nothing about the original.
    result.is_segmented = true;
    return result;
}

void NodeBuilder::follow_companions(ResultNodes& result, const Invocation& grid_step) {
    if (grid_step.step().turns_grid) result.sample = flags_with_region(result);
    for (NodeRef* companion : {&result.sample, &result.coverage, &result.reference_image, &result.scan})
        *companion = repeat(grid_step, *companion);
    result.grid_steps.push_back(grid_step);
}

ResultNodes NodeBuilder::follow(ResultNodes result, std::span<const Invocation> grid_steps) {
    for (const Invocation& grid_step : grid_steps) {
        follow_companions(result, grid_step);
        set_volume(result, repeat(grid_step, grid_step.step().turns_grid ? result.shown : result.volume));
    }
    return result;
}

void NodeBuilder::trace_unblended(ResultNodes& result, const Node& step, const Invocation& invocation) {
    const Header& before = result.volume->header();
    const Plan& plan = step.plan;
    const bool are_intensities = before.kind == Kind::intensity && plan.output.kind == Kind::intensity;
    const bool blends = plan.halo.value_or(Index3{}) != Index3{} || plan.resources.overlap > 0 ||
                        plan.output.placement.scale != before.placement.scale || invocation.step().turns_grid;
    if (!are_intensities || plan.output.quantity != before.quantity) {
        // A step that only maps values, as invert does, maps the unblended ones alike.
        const bool maps_values = are_intensities && !blends && plan.in_place && !step.other;
        result.unblended = maps_values ? repeat(invocation, result.unblended) : nullptr;
    } else if (plan.overshoots && has_lost_range(plan.output.sample.field_of_view)) {
        // As for the field's own range, the rim takes its place.
        result.unblended = nullptr;
    } else if (blends && !result.unblended) {
        result.unblended = result.volume;
        result.unblended_sample = result.sample;
    }
}

ResultNodes NodeBuilder::result_of(const NodeRef& step, const Invocation& invocation, ResultNodes input) {
    const Plan& plan = step->plan;
    const Header before = input.volume->header();
    ResultNodes result = std::move(input);
    trace_unblended(result, *step, invocation);
    result.is_segmented |= before.kind == Kind::intensity && plan.output.kind != Kind::intensity &&
                           !plan.expects_segmentation && !plan.expects_mask;
    if (plan.output.grid != before.grid || invocation.step().turns_grid) follow_companions(result, invocation);

    NodeRef volume = step;
    const SampleLimits& limits = plan.output.sample;
    const bool has_mask = limits.is_masked || !limits.bounds.empty() || plan.output.resliced_from.has_value();
    const bool is_confined =
        plan.confinement == Confinement::to_sample || (plan.confinement == Confinement::to_mask && has_mask);
    if (is_confined && result.sample) volume = confined(step, result.sample, plan.confinement);
    set_volume(result, volume);
    return result;
}

}  // namespace voxwright
