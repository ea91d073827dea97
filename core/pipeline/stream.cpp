#include "core/pipeline/stream.hpp"

#include <algorithm>

#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

/// A result. That of a local step is computed only when, and whenever, its voxels are needed.
struct Node {
    Header header;
    std::optional<Slabs> stored;
    /// Counts its scratch file for as long as that lives.
    std::shared_ptr<void> claim;

    Plan plan;
    std::shared_ptr<Node> input;
    std::shared_ptr<Node> other;
    /// Null unless this is a step of the recipe.
    StepReport* report = nullptr;
};

Header cut_to(Header header, std::int64_t depth) {
    header.grid.size[2] = depth;
    return header;
}

/// Local steps in a row.
struct Pass {
    Slabs input;
    std::vector<Node*> steps;
    /// What `with` names, in at most one of the steps.
    const Slabs* other = nullptr;
    std::int64_t overlap = 0;

    /// Beside the slab in work, the next one is being read and the last one written.
    [[nodiscard]] std::int64_t bytes(std::int64_t depth) const {
        std::int64_t most = 0;
        for (const Node* node : steps) {
            Plan plan = node->plan;
            plan.output = cut_to(plan.output, depth);
            most = std::max(most, memory_needed(input.device(), cut_to(node->input->header, depth), plan, true));
        }
        const Header& output = steps.empty() ? input.header : steps.back()->header;
        return most + 2 * device_bytes(cut_to(input.header, depth)) + device_bytes(cut_to(output, depth)) +
               (other != nullptr ? 2 * device_bytes(cut_to(other->header, depth)) : 0);
    }
};

/// It is the executor of its own `RecipeState`.
class SlabChain {
public:
    using Handle = std::shared_ptr<Node>;
    /// A rehearsal touches no voxel, and only counts the passes and the disk.
    SlabChain(Device& device, const Task& task, std::shared_ptr<Spread> spread, bool is_rehearsal)
        : device_(device),
          task_(task),
          spread_(std::move(spread)),
          is_rehearsal_(is_rehearsal),
          reports_(task.recipe.size()),
          state_(*this, node_of(task.header, task.reader), task.wanted,
                 task.scan ? std::optional(node_of(task.header_of_scan(), task.scan)) : std::nullopt) {}

    void run_steps() {
        for (step_ = 0; step_ < task_.recipe.size(); ++step_) {
            state_.keep_only_for(std::span(task_.recipe).subspan(step_));
            Invocation invocation = task_.recipe[step_];
            if (const auto learner = task_.learners.find(step_); learner != task_.learners.end()) {
                const Slabs scan = store_with_sample(state_.input_of(invocation));
                if (!is_rehearsal_) invocation = learner->second(scan);
                passes_ += 2;
            }
            state_.apply(*this, invocation);
        }
        state_.keep_only_for({});
        if (task_.fills_outside_region) state_.finish(*this);
    }

    static const Header& header_of(const Handle& node) { return node->header; }
    Handle open(const std::shared_ptr<Reader>& reader) { return node_of(reader->header(), reader); }

    Handle run(const Plan& plan, const Handle& input, const Handle* other, const Handle* sample, bool is_step) {
        StepReport* report = is_step ? &reports_[step_] : nullptr;
        if (is_step) *report = {0, plan.findings, plan.warnings};
        const Handle second = other != nullptr ? *other : nullptr;
        if (plan.sweep) return sweep(plan, *input, second, sample, report);
        return std::make_shared<Node>(
            Node{.header = plan.output, .plan = plan, .input = input, .other = second, .report = report});
    }

    /// `writer` is null on a rank that leaves the writing to the first.
    void write(Writer* writer) {
        Ranks& ranks = *spread_->ranks;
        const bool has_one_writer = ranks.count() > 1 && !takes_many_writers(task_.output);
        Node& result = *state_.current().volume;
        if (task_.use || has_one_writer) store(result);
        if (has_one_writer) {
            if (!is_rehearsal_) hand_to_first(store(result), writer);
        } else {
            compute(result, std::make_shared<SliceStore>(
                                header(), nullptr, [=](std::span<const std::byte> slices) { writer->write(slices); }));
        }
    }

    void use() {
        const Slabs result = store_with_sample(state_.current());
        const std::optional<Handle>& wanted =
            task_.wanted.reference_image ? state_.current().reference_image : state_.current().scan;
        const Slabs* companion = wanted && header().kind != Kind::intensity ? &store(**wanted) : nullptr;
        const auto own_volumes = claim(
            header().kind != Kind::labels ? task_.resources_of_use.bytes_per_voxel * voxel_count(result.size()) : 0);
        count(task_.resources_of_use, result);
        report();
        if (!is_rehearsal_) task_.use(result, companion);
    }

    void report() {
        for (; reported_ < reports_.size() && task_.on_report && !is_rehearsal_; ++reported_)
            task_.on_report(reported_, reports_[reported_]);
    }

    [[nodiscard]] const Header& header() const { return state_.current().volume->header; }
    [[nodiscard]] int passes() const { return passes_; }
    /// Of all ranks together.
    [[nodiscard]] std::int64_t most_disk() const { return most_disk_; }

private:
    std::shared_ptr<Node> node_of(const Header& header, const std::shared_ptr<Reader>& reader) {
        return std::make_shared<Node>(Node{header, Slabs(device_, header, spread_, store_of(reader))});
    }

    std::shared_ptr<void> claim(std::int64_t bytes) {
        most_disk_ = std::max(most_disk_, disk_ += bytes);
        return {nullptr, [this, bytes](void*) { disk_ -= bytes; }};
    }

    /// Throws if the thinnest slabs that the work will cut do not fit.
    void count(const ResourceEstimate& resources, const Slabs& volume) {
        passes_ += resources.passes;
        Header cut = volume.header;
        if (resources.cuts_rows) std::swap(cut.grid.size[1], cut.grid.size[2]);
        if (resources.slab_bytes_per_voxel > 0)
            static_cast<void>(
                volume.make(cut).fitted(resources.slab_bytes_per_voxel, resources.cuts_rows ? 0 : resources.overlap));
    }

    Slabs store_with_sample(const RecipeState<Handle>::Result& result) {
        Slabs volume = store(*result.volume);
        if (result.sample) volume.set_sample(store(**result.sample));
        return volume;
    }

    Handle sweep(const Plan& plan, Node& input, const Handle& other, const Handle* sample, StepReport* report) {
        const Index3& size = input.header.grid.size;
        // Twice the scratch leaves room for the tables that grow with the labels.
        const auto bytes = [&](std::int64_t depth) {
            const std::int64_t slabs =
                device_bytes(cut_to(input.header, depth)) +
                (sample != nullptr ? device_bytes(cut_to((*sample)->header, depth)) : 0) +
                device_bytes(cut_to(plan.output, divide_up(depth * plan.output.grid.size[2], size[2]))) +
                (other ? device_bytes(cut_to(other->header, depth)) : 0);
            return 3 * slabs + (plan.scratch_bytes ? 2 * plan.scratch_bytes(device_, {size[0], size[1], depth}) : 0);
        };
        Slabs source = store(input).fitted(bytes, plan.resources.overlap);
        if (sample != nullptr) source.set_sample(store(**sample));
        const Slabs second = other ? source.cut_alike(store(*other)) : source;
        Slabs output = source.make(plan.output);
        const auto own_volumes = claim(plan.resources.bytes_per_voxel * voxel_count(size));
        count(plan.resources, source);
        if (!is_rehearsal_) {
            StepReport own = sweep_step(plan, source, output, &second);
            if (report != nullptr) *report = std::move(own);
        }
        // The recipe's state holds the sample, and may narrow it later.
        return std::make_shared<Node>(Node{output.header, output.cut_alike(output), claim(plan.output.bytes())});
    }

    // NOLINTBEGIN(misc-no-recursion): as deep as the recipe is long
    const Slabs& store(Node& node) {
        if (node.stored) return *node.stored;
        const auto file = std::make_shared<SliceStore>(node.header, spread_->scratch_folder);
        node.claim = claim(node.header.bytes());
        compute(node, file);
        node.input = node.other = nullptr;
        return node.stored.emplace(device_, node.header, spread_, file);
    }

    Pass pass_to(Node& node) {
        std::vector<Node*> steps;
        const Slabs* other = nullptr;
        std::int64_t overlap = 0;
        Node* start = &node;
        for (; !start->stored && (!start->other || other == nullptr); start = start->input.get()) {
            steps.insert(steps.begin(), start);
            overlap += start->plan.halo.value_or(Index3{})[2];
            if (start->other) other = &store(*start->other);
        }
        // What `with` names may itself be one of these steps, which is then stored.
        if (std::ranges::any_of(steps, [](const Node* step) { return step->stored.has_value(); })) return pass_to(node);
        Pass pass{store(*start), steps, other, overlap};
        const std::int64_t depth = std::ranges::min(spread_->ranks->share(
            std::vector{pass.input.depth_for([&](std::int64_t held) { return pass.bytes(held); }, overlap)}));
        const bool is_worthwhile =
            depth > 0 && depth >= std::min({overlap, pass.input.slices_of(0).count, spread_->most_depth}) / 2;
        if (is_worthwhile || steps.size() < 2) return pass;
        // Their overlaps add up to more than the slabs can spare.
        store(*steps[steps.size() / 2 - 1]);
        return pass_to(node);
    }

    void compute(Node& node, const std::shared_ptr<SliceStore>& target) {
        const Pass pass = pass_to(node);
        const Slabs input = pass.input.fitted([&](std::int64_t held) { return pass.bytes(held); }, pass.overlap);
        const Slabs output = input.like(node.header, target);
        ++passes_;
        if (is_rehearsal_) return;
        input.visit_with(pass.other != nullptr ? *pass.other : input, {pass.overlap, pass.overlap},
                         [&](const Slab& slab, const Block& block, const Block& other) {
                             DeviceVolume volume{input.header, block};
                             for (const Node* step : pass.steps) {
                                 StepResult result = run_step(device_, step->plan, std::move(volume), &other);
                                 if (step->report != nullptr) step->report->milliseconds += result.report.milliseconds;
                                 volume = std::move(result.volume);
                             }
                             output.put(volume.block, slab);
                         });
        target->finish_writing();
    }
    // NOLINTEND(misc-no-recursion)

    void hand_to_first(const Slabs& volume, Writer* writer) const {
        Ranks& ranks = volume.ranks();
        const std::int64_t depth = std::max<std::int64_t>((4 << 20) / volume.header.slice_bytes(), 1);
        for (int rank = 0; rank < ranks.count(); ++rank) {
            const Slices held = volume.slices_of(rank);
            for (std::int64_t first = held.first; first < held.end(); first += depth) {
                spread_->progress.check();
                Ranks::Message own(
                    rank == ranks.own() ? Slices{first, depth}.within(held).count * volume.header.slice_bytes() : 0);
                volume.store().read(first, own);
                const std::vector<Ranks::Message> messages = ranks.gather(std::move(own));
                if (writer != nullptr) writer->write(messages[rank]);
            }
        }
    }

    Device& device_;
    const Task& task_;
    std::shared_ptr<Spread> spread_;
    bool is_rehearsal_;
    std::vector<StepReport> reports_;
    std::size_t reported_ = 0;
    int passes_ = 0;
    std::int64_t disk_ = 0;
    std::int64_t most_disk_ = 0;
    std::size_t step_ = 0;
    RecipeState<Handle> state_;  // last, since it uses the rest
};

}  // namespace

void stream(Device& device, const Task& task, Spread spread) {
    Ranks& ranks = *spread.ranks;
    const bool writes = !task.output.empty();
    // All ranks must cut the recipe into the same passes.
    if (const auto styles = ranks.share(std::vector{device.style()});
        std::ranges::count(styles, styles.front()) != ranks.count())
        throw Error("Some ranks have a GPU and some have none; give --device cpu, or use only machines with a GPU.");
    const MemoryUse memory = device.memory();
    const auto least_of_all = [&](std::int64_t own) { return std::ranges::min(ranks.share(std::vector{own})); };
    spread.budget = least_of_all(spread.budget > 0 ? spread.budget : memory.budget - memory.in_use);
    spread.largest_buffer = least_of_all(std::min(spread.largest_buffer, device.memory().largest_buffer));
    spread.grain = writes && takes_many_writers(task.output) ? slices_per_writer : 1;
    const auto shared = std::make_shared<Spread>(std::move(spread));
    const auto create_writer = [&](const Header& header) {
        return writes && (ranks.own() == 0 || takes_many_writers(task.output))
                   ? create_volume(task.output, header, ranks)
                   : nullptr;
    };

    std::unique_ptr<Writer> writer;
    {
        SlabChain rehearsal(device, task, shared, true);
        rehearsal.run_steps();
        if (writes) rehearsal.write(nullptr);
        if (task.use) rehearsal.use();
        writer = create_writer(rehearsal.header());
        check_room(shared->scratch_folder, rehearsal.most_disk() / shared->scratch_disks, "temporary files");
        shared->passes_expected = rehearsal.passes();
    }
    ranks.meet();

    SlabChain chain(device, task, shared, false);
    chain.run_steps();
    // Names of classes come with what was learned.
    if (!task.learners.empty()) {
        writer.reset();
        writer = create_writer(chain.header());
    }
    if (writes) chain.write(writer.get());
    if (task.use) chain.use();
    chain.report();
    task.reader->check_unchanged();
    ranks.meet();
    if (!writer) return;
    writer->progress = {.should_stop = shared->progress.should_stop};
    writer->finish();
}

}  // namespace voxwright
