#include "core/pipeline/in_slabs.hpp"
#include "filters/labels/label_morphology.hpp"
#include "filters/morphology/element.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

struct Formula {
    /// How many times in a row the element is applied, and how many temporary volumes that needs.
    int applications;
    int kept_volumes;
    void (*run)(const Element& element, Run& run);
    /// The first operator, where there are two applications.
    Operator first = Operator::erode;
    /// Null if the operation is not defined for labels.
    Plan (*plan_for_labels)(const Header& input, const Element& element) = nullptr;
    const char* on_labels = "";
};

Block exact_block(const Element& element, const Run& run) {
    return allocate_block(run.device, element.exact_type(), run.input.box);
}

constexpr Formula dilation{
    1,
    0,
    [](const Element& element, Run& run) { element.apply(run.device, Operator::dilate, run.input, run.output); },
    Operator::dilate,
    plan_label_dilation,
    "Labels grow only into the background, and the nearest label wins"};
constexpr Formula erosion{
    1,
    0,
    [](const Element& element, Run& run) { element.apply(run.device, Operator::erode, run.input, run.output); },
    Operator::erode,
    plan_label_erosion,
    "Each label is eroded separately, also where it touches another"};
constexpr Formula opening{
    2,
    0,
    [](const Element& element, Run& run) { element.apply_both(run.device, Operator::erode, run.input, run.output); },
    Operator::erode,
    plan_label_opening,
    "Each label is opened separately"};
constexpr Formula closing{
    2,
    0,
    [](const Element& element, Run& run) { element.apply_both(run.device, Operator::dilate, run.input, run.output); },
    Operator::dilate,
    plan_label_closing,
    "Each label is closed separately, and gains only background voxels"};

void run_tophat(const Element& element, Run& run) {
    const Block opened = exact_block(element, run);
    element.apply_both(run.device, Operator::erode, run.input, opened);
    combine_blocks(run.device, Arithmetic::subtract, run.input, opened, run.output);
}

void run_blackhat(const Element& element, Run& run) {
    const Block closed = exact_block(element, run);
    element.apply_both(run.device, Operator::dilate, run.input, closed);
    combine_blocks(run.device, Arithmetic::subtract, closed, run.input, run.output);
}

void run_gradient(const Element& element, Run& run) {
    const Block dilated = exact_block(element, run);
    element.apply(run.device, Operator::dilate, run.input, dilated);
    const Block eroded = element.exact_type() == run.output.type ? run.output : exact_block(element, run);
    element.apply(run.device, Operator::erode, run.input, eroded);
    combine_blocks(run.device, Arithmetic::subtract, dilated, eroded, run.output);
}

Plan plan_morphology(const Invocation& given, const Header& input, const Formula& formula) {
    const Element element = Element::of(given, given.voxels("radius", input.grid), input);
    if (input.kind == Kind::labels) return formula.plan_for_labels(input, element);
    Index3 halo = element.halo();
    for (std::int64_t& length : halo) length *= formula.applications;
    Plan plan{.output = input, .halo = halo, .in_place = true, .warnings = element.warnings()};
    if (!element.is_flat()) plan.output.kind = Kind::intensity;
    if (formula.kept_volumes > 0) {
        plan.output.quantity = given.step().name;
        plan.output.is_signed = false;
        plan.output.is_inverted = false;
    }
    const bool is_single = formula.applications == 1 && formula.kept_volumes == 0;
    if (is_single && element.shifts_values()) plan.output.quantity = given.step().name;
    plan.in_place = !is_single || !element.runs_apart();
    // The gradient's erosion can be stored in the output only if the output's type holds it exactly.
    const bool keeps_both = formula.run == run_gradient && element.exact_type() != input.type;
    const int kept = formula.kept_volumes + (keeps_both ? 1 : 0);
    plan.scratch_bytes = [element, formula, kept, in_place = plan.in_place](const Device& device, const Index3& size) {
        return (formula.applications == 1 ? element.scratch_for_one(device, size, in_place)
                                          : element.scratch_for_both(device, formula.first, size)) +
               kept * round_up(block_bytes(element.exact_type(), size), 256);
    };
    plan.run = [element, formula](Run& run) { formula.run(element, run); };
    const bool keeps_more = formula.kept_volumes > 0 || element.exact_type() != input.type;
    return keeps_more && !is_single ? in_slabs(plan, input.type) : plan;
}

Step morphology_step(std::string name, std::string title, std::string summary, const Formula& formula) {
    std::vector<Parameter> parameters = Element::shape_parameters();
    parameters.insert(parameters.begin(), {"radius", "The radius of the structuring element", LengthType{}});
    parameters.push_back(
        {"element",
         "A custom structuring element of odd size: float heights with NaN outside it, or integers as a flat mask",
         FileType{"*.nrrd *.nhdr", "Use the shape", true}});
    return {.name = std::move(name),
            .title = std::move(title),
            .group = "Morphology",
            .summary = std::move(summary),
            .on_masks = {Effect::keeps_kind, "With a cone or another non-flat element, the result is intensities"},
            .on_labels = {formula.plan_for_labels != nullptr ? Effect::adapts : Effect::refuses, formula.on_labels},
            .parameters = parameters,
            .plan = [formula](const Invocation& given, const Header& input) {
                return plan_morphology(given, input, formula);
            }};
}

}  // namespace

extern const Step dilate_step = morphology_step(
    "dilate", "Dilate", "Dilation: grow bright regions by taking the maximum of each neighbourhood", dilation);
extern const Step erode_step = morphology_step(
    "erode", "Erode", "Erosion: shrink bright regions by taking the minimum of each neighbourhood", erosion);
extern const Step open_step = morphology_step(
    "open", "Open", "Opening: erode, then dilate, to remove bright details smaller than the structuring element",
    opening);
extern const Step close_step =
    morphology_step("close", "Close",
                    "Closing: dilate, then erode, to fill dark details smaller than the structuring element", closing);
extern const Step tophat_step =
    morphology_step("tophat", "Top-hat",
                    "White top-hat: the volume minus its opening, which keeps bright details smaller than the element",
                    {2, 1, run_tophat});
extern const Step blackhat_step =
    morphology_step("blackhat", "Black-hat",
                    "Black top-hat: the closing minus the volume, which keeps dark details smaller than the element",
                    {2, 1, run_blackhat, Operator::dilate});
extern const Step morph_gradient_step = morphology_step(
    "morph-gradient", "Morphological gradient",
    "Morphological gradient: the dilation minus the erosion, which outlines edges", {1, 1, run_gradient});

}  // namespace voxwright
