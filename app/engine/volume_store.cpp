#include "app/engine/volume_store.hpp"

#include <algorithm>

#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

namespace {

/// Only a model compares them with its own, and a loop must not slow down as it goes.
constexpr std::size_t most_remembered_steps = 64;

constexpr std::array companion_sources{&VolumeSource::sample, &VolumeSource::scan, &VolumeSource::unblended,
                                       &VolumeSource::unblended_sample};

/// Its warnings have been told by then.
Header settled(Header header) {
    header.warnings.clear();
    return standalone(std::move(header));
}

SourceRef inspected_source(std::shared_ptr<Reader> reader) {
    Header header = reader->header();
    return std::make_shared<VolumeSource>(
        VolumeSource{.header = std::move(header), .reader = std::move(reader), .is_inspected = true});
}

/// Whether the node only reads a source, on that source's own grid.
bool is_plain_read(const Node& node) {
    return !node.input && node.header().grid == node.key.source->header.grid;
}

/// What `at_hand` has added must not be stored, or its voxels could never leave the device.
SourceRef bare(VolumeSource source) {
    source.resident = {};
    for (const auto companion : companion_sources) (source.*companion).reset();
    return std::make_shared<VolumeSource>(std::move(source));
}

}  // namespace

Header standalone(Header header) {
    if (header.region && header.original_size) {
        header.region->low = header.placement.from_original(header.region->low);
        header.region->high = header.placement.from_original(header.region->high);
    }
    header.placement = {};
    header.original_size.reset();
    header.resliced_from.reset();
    return header;
}

Header StoredVolume::header_in_scan() const {
    Header header = source->header;
    if (header.region) {
        header.region->low = placement.to_original(header.region->low);
        header.region->high = placement.to_original(header.region->high);
    }
    header.placement = placement;
    header.original_size = original_size;
    header.resliced_from = resliced_from;
    return header;
}

StoredVolume StoredVolume::followed_by(const CompiledRun& compiled, SourceRef result) const {
    StoredVolume next = *this;
    next.source = std::move(result);
    for (const Stage& stage : compiled.graph.stages()) {
        if (stage.invocation.step().gives != DataType::volume) continue;
        if (next.steps.size() == most_remembered_steps) next.steps.erase(next.steps.begin());
        next.steps.push_back(std::make_shared<Invocation>(stage.invocation));
    }
    const Header& last = compiled.header();
    if (last.resliced_from && !resliced_from) next.resliced_from = header_in_scan().original_grid();
    next.placement = {placement.to_original(last.placement.offset), placement.scale * last.placement.scale};
    if (!original_size) next.original_size = last.original_size;
    return next;
}

/// Immutable voxels, either on a device or in a temporary file.
class VolumeStore::Voxels : public Reader {
public:
    Voxels(Header header, std::shared_ptr<Device> device, Block block)
        : header_(std::move(header)), device_(std::move(device)), block_(std::move(block)) {}
    Voxels(Header header, Reader& reader, const Path& folder, const Progress& progress) : header_(std::move(header)) {
        copy_to_disk(reader, folder, progress);
    }

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        file_ ? file_->read(first * header_.slice_bytes(), slices) : read_slices(*device_, block_, first, slices);
    }

    /// It has no buffer unless the voxels are on that device.
    [[nodiscard]] Block block_on(const Device& device) const { return device_.get() == &device ? block_ : Block(); }
    void evict(const Path& folder, const Progress& progress) {
        if (!file_) copy_to_disk(*this, folder, progress);
        block_ = {};
        device_.reset();
    }

private:
    void copy_to_disk(Reader& reader, const Path& folder, const Progress& progress) {
        check_room(folder, header_.bytes(), "volumes that do not fit the device");
        ScratchFile file(folder);
        for_each_slab(header_, progress, [&](std::int64_t first, std::span<std::byte> slices) {
            reader.read(first, slices);
            file.write(first * header_.slice_bytes(), slices);
        });
        file_ = std::move(file);
    }

    Header header_;
    std::shared_ptr<Device> device_;
    Block block_;
    std::optional<ScratchFile> file_;
};

VolumeStore::VolumeStore(std::shared_ptr<Device> device)
    : device_(std::move(device)), scratch_folder_(usual_scratch_folder()) {}

void VolumeStore::make_room_for(const Progress& progress, const std::function<void(const RunSettings&)>& work) {
    RunSettings settings{.spread = {.scratch_folder = scratch_folder_, .progress = progress}, .allows_slabs = false};
    try {
        return work(settings);
    } catch (const OutOfMemory&) {
        settings.allows_slabs = true;
    }
    for (const std::weak_ptr<Voxels>& own : resident_) {
        if (const auto voxels = own.lock()) voxels->evict(scratch_folder_, {.should_stop = progress.should_stop});
    }
    resident_.clear();
    work(settings);
}

bool VolumeStore::could_hold(const Header& header) const {
    const MemoryUse memory = device_->memory();
    return is_countable(header.grid.size) && device_bytes(header) <= std::min(memory.budget / 2, memory.largest_buffer);
}

StoredVolume VolumeStore::add(const Header& header, std::span<const std::byte> voxels, std::optional<Kind> kind,
                              const Progress& progress) {
    const SourceRef given = source_of(reader_in_memory(header, voxels));
    if (kind) return load(*settle_kind({.original = given}, kind, {}, progress), {}, progress);
    return load({.header = inspected_header(*given->reader, {}), .reader = given->reader}, voxels, progress);
}

StoredVolume VolumeStore::add(const SourceRef& file, std::optional<Kind> kind, const Progress& progress) {
    VolumeSource source = file->layered ? *file : *settle_kind({.original = file}, kind, {}, progress);
    if (!kind && source.header.kind == Kind::intensity)
        source.header = inspected_header(*source.reader, {.should_stop = progress.should_stop});
    if (!source.layered && could_hold(source.header)) {
        VolumeSource loaded = *load(source, {}, progress).source;
        loaded.name = source.name;
        return {std::make_shared<VolumeSource>(std::move(loaded))};
    }
    source.header.warnings.clear();
    source.is_inspected = true;
    return {std::make_shared<VolumeSource>(std::move(source))};
}

StoredVolume VolumeStore::load(const VolumeSource& source, std::span<const std::byte> contiguous,
                               const Progress& progress) {
    const Header& header = source.header;
    if (!could_hold(header)) return {keep_on_disk(header, *source.reader, progress)};
    Block block;
    make_room_for(progress, [&](const RunSettings&) {
        if (contiguous.empty()) {
            block = load_volume(*device_, *source.reader, progress).block;
        } else {
            block = allocate_block(*device_, header.type, {.size = header.grid.size});
            write_slices(*device_, block, 0, contiguous);
        }
    });
    return {keep(header, std::move(block))};
}

SourceRef VolumeStore::keep(const Header& header, Block block) {
    // Only when the list would have to grow, so that many live volumes cost no time.
    if (resident_.size() == resident_.capacity())
        std::erase_if(resident_, [](const std::weak_ptr<Voxels>& own) { return own.expired(); });
    const auto voxels = std::make_shared<Voxels>(settled(header), device_, std::move(block));
    resident_.push_back(voxels);
    return inspected_source(voxels);
}

SourceRef VolumeStore::keep_on_disk(const Header& header, Reader& reader, const Progress& progress) {
    return inspected_source(std::make_shared<Voxels>(settled(header), reader, scratch_folder_, progress));
}

SourceRef VolumeStore::keep(const Slabs& volume, const Progress& progress) {
    return volume.is_whole() ? keep(volume.header, volume.whole())
                             : keep_on_disk(volume.header, *reader_of(volume), progress);
}

SourceRef VolumeStore::at_hand(const SourceRef& stored, const std::string& name) const {
    const auto resident = [&](const VolumeSource& own) {
        auto source = std::make_shared<VolumeSource>(own);
        if (const auto* voxels = dynamic_cast<const Voxels*>(own.reader.get()))
            source->resident = voxels->block_on(*device_);
        return source;
    };
    const std::shared_ptr<VolumeSource> source = resident(*stored);
    if (source->name.empty()) source->name = name;
    for (const auto companion : companion_sources) {
        if (SourceRef& own = (*source).*companion) own = resident(*own);
    }
    return source;
}

Input VolumeStore::input_of(const StoredVolume& volume) const {
    return {{.original = at_hand(volume.source), .earlier_steps = volume.steps}};
}

RunReport VolumeStore::run_and_keep(const CompiledRun& compiled, const RunSettings& settings, SourceRef& result) {
    const Progress checks{.should_stop = settings.spread.progress.should_stop};
    const ResultNodes& last = compiled.graph.result();
    // In the order of `companion_sources`, after the volume.
    const std::array nodes{last.volume, last.sample, last.scan, last.unblended,
                           last.unblended ? last.unblended_sample : nullptr};
    std::array<SourceRef, nodes.size()> sources;
    VolumeOutput output;
    if (compiled.layered) {
        output.use = [&](const Slabs& volume, const Slabs*) { sources[0] = keep(volume, checks); };
    } else {
        std::ranges::copy_if(nodes, std::back_inserter(output.nodes),
                             [](const NodeRef& node) { return node && !is_plain_read(*node); });
        output.use_nodes = [&](const Executor& results) {
            for (std::size_t n = 0; n < nodes.size(); ++n) {
                if (!nodes[n]) continue;
                sources[n] =
                    is_plain_read(*nodes[n]) ? bare(*nodes[n]->key.source) : keep(results.voxels(nodes[n]), checks);
            }
        };
    }
    RunReport report = run(*device_, compiled, output, settings);

    VolumeSource source = *sources[0];
    for (std::size_t n = 0; n < companion_sources.size(); ++n) source.*companion_sources.at(n) = sources.at(n + 1);
    result = std::make_shared<VolumeSource>(std::move(source));
    return report;
}

}  // namespace voxwright
