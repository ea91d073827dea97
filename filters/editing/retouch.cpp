#include "filters/editing/retouch.hpp"

#include <algorithm>

#include "core/io/layered_reader.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/editing/edit_cache.hpp"
#include "filters/painting/painted_voxels.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/drop_record.hpp"

namespace voxwright {

namespace {

/// The whole of a volume on the device, from wherever its slabs lie.
Block gathered(const Slabs& volume) {
    if (volume.is_whole()) return volume.whole();
    Device& device = volume.device();
    std::vector<std::byte> bytes;
    volume.visit({}, [&](const Slab& slab, const Block& block) {
        const std::size_t had = bytes.size();
        bytes.resize(had + slab.count * volume.header.slice_bytes());
        read_slices(device, block, 0, std::span(bytes).subspan(had));
    });
    Block whole = allocate_block(device, volume.header.type, {.size = volume.size()});
    write_slices(device, whole, 0, volume.ranks().share(std::move(bytes)));
    return whole;
}

/// A name without an id keeps the id and the tags that its label has in the header.
LabelName with_identity(LabelName name, const Header& header) {
    const auto known = std::ranges::find(header.names, name.label, &LabelName::label);
    if (name.id.empty() && known != header.names.end()) std::tie(name.id, name.tags) = std::tie(known->id, known->tags);
    return name;
}

/// Null if there are none.
SourceRef fixed_labels_of(const EditedFrame& frame) {
    if (!frame.is_fixed()) return nullptr;
    const std::optional<Segmentation>& labels = frame.fixed->labels;
    return labels ? labels->whole() : nullptr;
}

LayerMap layers_of(const SourceRef& labels) {
    if (!labels || !labels->layered) return {};
    LayerMap map{labels->layer_count()};
    for (const auto& entry : labels->layered->segments()) map.homes[entry.first] = entry.second.layer;
    return map;
}

/// The edits of one time point, and what follows from them without running any.
class EditRun {
public:
    EditRun(const HandEdits& work, std::int64_t time, const Header& input)
        : frame_(work.at(time)),
          takes_input_(!frame_.is_fixed() && (input.kind != Kind::intensity || work.expects_labels)),
          header_(input),
          base_(fixed_labels_of(frame_)),
          first_map_(layers_of(base_)) {
        if (takes_input_ && input.type == VoxelType::float32)
            throw UsageError("a float32 volume holds no labels to edit");

        const auto background = std::ranges::find(work.segments, true, &LabelName::is_background);
        // In a mask or among particles, that class's number stands for something else.
        if (background != work.segments.end() && input.quantity == classes_quantity) background_ = background->label;
        describe_result(work, input);
    }

    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] const LayerMap& map() const { return last_map_; }
    [[nodiscard]] const SourceRef& base() const { return base_; }
    [[nodiscard]] bool takes_input() const { return takes_input_; }

    [[nodiscard]] bool is_local(VoxelType input) const {
        return takes_input_ && is_pointwise_ && last_map_.count == 1 && header_.type == input;
    }

    void run(const Run& run) const {
        if (run.input.buffer != run.output.buffer)
            run.device.copy(run.input.buffer, run.output.buffer, run.input.bytes());
        SegmentLayers segments(run.device, {run.output}, {});
        const EditGround ground{header_, run.other != nullptr ? std::optional(*run.other) : std::nullopt};
        for (const EditList& list : frame_.edits.beginnings())
            apply_edit(segments, ground, clearing_background(list.back(), background_));
    }

    /// Gives one layer, or all of them merged.
    void sweep(Sweep& sweep, EditCache& cache, std::optional<std::size_t> layer) const {
        Device& device = sweep.device;
        const Block input = takes_input_ ? gathered(sweep.input) : Block{};
        const EditGround ground{header_, sweep.other != nullptr ? std::optional(gathered(*sweep.other)) : std::nullopt};
        const EditCache::Start start{frame_.is_fixed() ? frame_.fixed : nullptr,
                                     input.buffer,
                                     ground.values.value_or(Block{}).buffer,
                                     header_.type,
                                     header_.grid,
                                     to_original_indices(header_),
                                     background_};
        const SegmentLayers& segments = cache.after(frame_.edits, start, ground, [&] { return begin(device, input); });

        const Block result =
            sweep.output.is_whole() ? sweep.output.whole() : allocate_block(device, header_.type, segments.box());
        layer ? device.copy(segments.layers().at(*layer).buffer, result.buffer, result.bytes())
              : segments.merge_into(result);
        if (sweep.output.is_whole()) return;
        sweep.input.transform(sweep.output, {}, [&](const Slab& slab, const Block&, const Block& output) {
            copy_slices(device, result, slab.first, slab.count, output, 0);
        });
    }

private:
    void describe_result(const HandEdits& work, const Header& input) {
        if (!takes_input_) {
            header_.type = base_ ? base_->header.type : VoxelType::uint8;
            header_.names.clear();
        }
        header_.kind = Kind::labels;
        if (frame_.is_fixed()) {
            header_.dropped = {frame_.fixed->fraction_before_dropping, frame_.fixed->lacks_border_particles};
            if (header_.dropped.at_border) header_.dropped.lost_contacts.reset();
        }
        if (!work.segments.empty() || work.expects_labels) header_.quantity = classes_quantity;
        // The user's segments come in the user's order, after any others.
        for (const LabelName& name : work.segments) {
            if (name.is_background) continue;
            const LabelName renamed = with_identity(name, header_);
            std::erase_if(header_.names, [&](const LabelName& own) { return own.label == name.label; });
            header_.names.push_back(renamed);
            if (name.label > highest_value(header_.type)) header_.type = VoxelType::uint32;
        }
        last_map_ = first_map_;
        const Index3 size = input.resliced_from.value_or(input.original_grid()).size;
        for (const EditList& list : frame_.edits.beginnings()) note(list.back(), size);
    }

    void note(const Edit& edit, const Index3& size) {
        if (edit.grid.size != size)
            throw Error("the edits were made on {} voxels, but this scan has {}", describe(edit.grid.size),
                        describe(size));
        const bool adds = edit.action == Edit::Action::add;
        if (edit.needs_own_layer()) last_map_.isolate(edit.label);
        if (adds && (edit.label == 0 || edit.label > highest_value(header_.type))) header_.type = VoxelType::uint32;
        is_pointwise_ &= edit.is_pointwise();
    }

    [[nodiscard]] Block resampled(Device& device, const Block& source, const glm::dmat4& to_source) const {
        Block layer = allocate_block(device, header_.type, {.size = header_.grid.size});
        area_kernels(device, layer.type, source.type)
            .launch("take_nearest", layer.size(),
                    {layer.buffer, layer.shape(), source.buffer, source.shape(), glm::mat4(to_source)});
        return layer;
    }

    [[nodiscard]] SegmentLayers begin(Device& device, const Block& input) const {
        if (takes_input_) return {device, {resampled(device, input, glm::dmat4(1.0))}, {}};
        const Box box{.size = header_.grid.size};
        if (!base_)
            return {device, {{device.allocate_cleared(block_bytes(header_.type, box.size)), header_.type, box}}, {}};
        std::vector<Block> layers;
        for (const std::shared_ptr<Reader>& reader :
             base_->layered ? base_->layered->layers() : std::vector{base_->reader})
            layers.push_back(resampled(device, load_volume(device, *reader).block,
                                       frame_.fixed->from_original * to_original_indices(header_)));
        return {device, std::move(layers), first_map_};
    }

    EditedFrame frame_;
    bool takes_input_;
    Header header_;
    SourceRef base_;
    LayerMap first_map_, last_map_;
    std::uint32_t background_ = 0;
    bool is_pointwise_ = true;
};

/// At a time point without edits, the step only names the segments.
Plan plan_naming(const HandEdits& work, const Header& input) {
    Plan plan = plan_copy(input);
    plan.expects_segmentation = work.expects_labels;
    plan.keeps_fraction = plan.keeps_contacts = true;
    if (input.kind == Kind::intensity && !work.expects_labels) return plan;
    plan.output.kind = Kind::labels;
    if (!work.segments.empty()) plan.output.quantity = classes_quantity;
    for (const LabelName& name : work.segments) {
        const auto own = std::ranges::find(plan.output.names, name.label, &LabelName::label);
        if (own != plan.output.names.end()) *own = with_identity(name, input);
        // An input with names may be one layer of several, which must not get the segments of the others.
        if (input.names.empty() && !name.is_background) plan.output.names.push_back(name);
    }
    return plan;
}

Plan plan_retouch(const Invocation& given, const Header& input) {
    const std::shared_ptr<const HandEdits> work = edits_of(given);
    if (!work) throw UsageError("it needs hand edits; a scene from the window holds them, or choose a file for edits=");
    const Invocation::Context& context = given.context;
    if (!work->frames.contains(context.time)) return plan_naming(*work, input);

    const EditRun edits(*work, context.time, input);
    Plan plan{.output = edits.header(),
              .keeps_fraction = true,
              .expects_segmentation = work->expects_labels && edits.takes_input()};
    plan.own_layers = {edits.map().count, edits.base(), edits.takes_input()};
    if (context.layer) {
        std::erase_if(plan.output.names,
                      [&](const LabelName& name) { return edits.map().layer_of(name.label) != context.layer; });
    }
    const auto kept = context.edit_cache.as<std::shared_ptr<EditCache>>();
    if (!kept && edits.is_local(input.type)) {
        plan.halo = Index3{};
        // Slab by slab, the voxels can be neither verified nor counted.
        if (plan.output.dropped.is_unverified) plan.output.dropped = {};
        plan.output.dropped.context.reset();
        plan.in_place = true;
        plan.scratch_bytes = [](const Device&, const Index3& size) {
            return 3 * block_bytes(VoxelType::uint8, size) + painting_scratch_bytes(voxel_count(size));
        };
        plan.run = [edits](Run& run) { edits.run(run); };
        return plan;
    }
    plan.scratch_bytes = [count = static_cast<std::int64_t>(edits.map().count), type = plan.output.type](
                             const Device&, const Index3& size) {
        return (count + 1) * block_bytes(type, size) + 3 * block_bytes(VoxelType::uint8, size);
    };
    plan.sweep = keeping_drops([edits, kept, layer = context.layer](Sweep& sweep) {
        EditCache own;
        edits.sweep(sweep, kept ? **kept : own, layer);
        if (kept && !(*kept)->last_remark().empty())
            sweep.warnings.emplace_back("the last edit changed nothing, since " + (*kept)->last_remark());
    });
    return plan;
}

}  // namespace

const Step retouch_step{
    .name = "retouch",
    .title = "Edit by hand",
    .group = "Segmentation",
    .summary = "Apply the edits that were made with the brush, the scissors and the other hand tools",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::keeps_kind},
    .parameters = {{"edits", "The edits, as a scene from the window holds them",
                    FileType{.pattern = "*.json", .is_hand_made = true}},
                   {.name = "intensity",
                    .help = "The values that the fill, the cut and the range of intensities look at; by default, the "
                            "scan as it was read",
                    .type = NameType{.or_file = true},
                    .supplied_by = scan_input}},
    .plan = plan_retouch,
    .edits_layers = true,
};

bool applies_edits(const Invocation& invocation) {
    return invocation.step().edits_layers;
}

std::shared_ptr<const HandEdits> edits_of(const Invocation& invocation) {
    if (!applies_edits(invocation)) return nullptr;
    if (const auto* file = invocation.find<TextFile>("edits"))
        return std::make_shared<HandEdits>(edits_from_text(file->text, file->name));
    return invocation.object<HandEdits>("edits");
}

Invocation with_edits(Invocation invocation, HandEdits edits) {
    invocation.set("edits", Object::of(std::move(edits)));
    return invocation;
}

Invocation with_edits_as_text(Invocation invocation) {
    if (const auto edits = applies_edits(invocation) ? invocation.object<HandEdits>("edits") : nullptr)
        invocation.set("edits", TextFile{"edits.json", edits_to_text(*edits)});
    return invocation;
}

Object new_edit_cache() {
    return Object::of(std::make_shared<EditCache>());
}

}  // namespace voxwright
