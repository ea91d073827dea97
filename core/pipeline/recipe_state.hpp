#pragma once

#include "core/pipeline/kept_results.hpp"
#include "core/pipeline/sample.hpp"

namespace voxwright {

/// The volumes that are wanted beside a result. They follow it through the steps that change the grid.
struct Companions {
    /// The last intensities before it, over which labels are drawn.
    bool reference_image = false;
    /// The intensities that are measured: the input, if that is intensities.
    bool scan = false;
    /// The name of a kept result that is measured in the input's place; may be empty.
    std::string scan_name;
};

/// What a recipe means, whether its volumes are headers, lie on the device, or go in slabs. An executor gives:
///
///     static const Header& header_of(const V&);
///     V open(const std::shared_ptr<Reader>&);
///     V run(const Plan&, V input, const V* other, const V* sample, bool is_step);
///
/// Only one plan for each step `is_step`; the others serve its companions and its sample.
template <typename V>
class RecipeState {
public:
    struct Result {
        /// It has its true values outside its region too.
        V volume;
        std::optional<V> sample;
        /// Filled outside its region.
        std::optional<V> reference_image;
        std::optional<V> scan;
    };

    /// `scan` takes the input's place as the intensities that are measured.
    template <typename Executor>
    RecipeState(Executor& executor, V input, Companions wanted, std::optional<V> scan = {})
        : wanted_(std::move(wanted)), current_{.volume = std::move(input), .scan = std::move(scan)} {
        const Header& header = Executor::header_of(current_.volume);
        if (header.kind == Kind::intensity && header.sample.padding)
            current_.sample = help(executor, plan_sample(header, header.sample.padding), current_.volume);
        if (header.kind == Kind::intensity && wanted_.reference_image)
            current_.reference_image = filled(executor, current_.volume);
        const bool measures_input = wanted_.scan_name.empty() || wanted_.scan_name == original_name;
        if (header.kind == Kind::intensity && wanted_.scan && measures_input && !current_.scan)
            current_.scan = current_.volume;
        kept_.emplace(original_name, current_);
    }

    [[nodiscard]] const Result& current() const { return current_; }
    /// The last result, or the one that `from` names.
    [[nodiscard]] const Result& input_of(const Invocation& invocation) const {
        return source_of(invocation, kept_, current_);
    }
    /// Lets go of the kept results that none of these steps needs.
    void keep_only_for(std::span<const Invocation> remaining) { drop_unused(kept_, remaining); }

    /// After a failure the state is of no further use.
    template <typename Executor>
    void apply(Executor& executor, const Invocation& invocation) {
        Result input = input_of(invocation);
        current_ = {};
        const Header header = Executor::header_of(input.volume);
        const auto named = other_of(invocation, kept_, header, [](const Result& kept) -> const Header& {
            return Executor::header_of(kept.volume);
        });
        std::optional<V> other;
        if (named.kept != nullptr) other = named.kept->volume;
        if (named.file) other = executor.open(named.file);
        Plan plan = invocation.plan(header, other ? &Executor::header_of(*other) : nullptr);
        if (named.file) pass_on_warnings(invocation.word("with"), named.file->header(), plan.warnings);

        if (other && Executor::header_of(*other).kind != Kind::intensity) other = filled(executor, std::move(*other));
        if (plan.stays_in_region) input.volume = filled(executor, std::move(input.volume));
        if (plan.output.kind == Kind::intensity) input.reference_image.reset();
        if (plan.narrows_sample != 0 && other) narrow_sample(executor, input, *other, plan.narrows_sample);

        const bool needs_sample = input.sample && (plan.uses_global_statistics || plan.expects_segmentation);
        input.volume = executor.run(plan, std::move(input.volume), other ? &*other : nullptr,
                                    needs_sample ? &*input.sample : nullptr, true);
        current_ = std::move(input);
        if (plan.output.grid != header.grid) follow_grid(executor, invocation);
        confine(executor, plan);
        if (wanted_.reference_image && plan.output.kind == Kind::intensity)
            current_.reference_image = filled(executor, current_.volume);
        if (!wanted_.scan_name.empty() && text_of(invocation.value("as")) == wanted_.scan_name)
            measure_current<Executor>();
        keep_result(invocation, kept_, current_);
    }

    /// Ends the recipe, and fills its result outside the region, as it is to be shown, written or measured.
    template <typename Executor>
    void finish(Executor& executor) {
        kept_.clear();
        const bool is_intensity = Executor::header_of(current_.volume).kind == Kind::intensity;
        current_.volume = is_intensity && current_.reference_image ? *current_.reference_image
                                                                   : filled(executor, std::move(current_.volume));
    }

private:
    template <typename Executor>
    static V help(Executor& executor, const Plan& plan, V input, const V* other = nullptr) {
        return executor.run(plan, std::move(input), other, nullptr, false);
    }

    template <typename Executor>
    static V filled(Executor& executor, V volume) {
        if (!Executor::header_of(volume).region) return volume;
        const Plan plan = plan_region_fill(Executor::header_of(volume));
        return help(executor, plan, std::move(volume));
    }

    template <typename Executor>
    static void narrow_sample(Executor& executor, Result& result, const V& mask, std::int32_t cleared) {
        V flags = result.sample ? std::move(*result.sample)
                                : help(executor, plan_sample(Executor::header_of(result.volume), {}), result.volume);
        const Plan plan = plan_narrowing(Executor::header_of(flags), cleared);
        result.sample = help(executor, plan, std::move(flags), &mask);
    }

    template <typename Executor>
    void follow_grid(Executor& executor, const Invocation& invocation) {
        for (std::optional<V>* companion : {&current_.sample, &current_.reference_image, &current_.scan}) {
            if (!*companion) continue;
            Header header = Executor::header_of(**companion);
            header.appearance = Appearance::unknown;
            *companion = help(executor, invocation.plan(header), std::move(**companion));
        }
    }

    template <typename Executor>
    void confine(Executor& executor, const Plan& plan) {
        const bool is_needed = plan.confinement == Confinement::to_sample ||
                               (plan.confinement == Confinement::to_mask && plan.output.sample.is_masked);
        if (!is_needed || !current_.sample) return;
        const Plan confinement = plan_confinement(Executor::header_of(current_.volume), plan.confinement);
        current_.volume = help(executor, confinement, std::move(current_.volume), &*current_.sample);
    }

    /// Every result on its grid is measured in the present one from now on.
    template <typename Executor>
    void measure_current() {
        const Grid& grid = Executor::header_of(current_.volume).grid;
        current_.scan = current_.volume;
        for (auto& entry : kept_) {
            Result& kept = entry.second;
            kept.scan.reset();
            if (Executor::header_of(kept.volume).grid == grid) kept.scan = current_.volume;
        }
    }

    Companions wanted_;
    Result current_;
    std::map<std::string, Result> kept_;
};

}  // namespace voxwright
