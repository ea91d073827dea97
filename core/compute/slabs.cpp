#include "core/compute/slabs.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace voxwright {

namespace {

/// Larger slabs gain nothing, and with fewer of them the disk would idle at both ends of a pass.
constexpr std::int64_t ample_voxels = 1 << 25;
constexpr std::int64_t ample_slabs = 8;
/// A slab this many times as deep as its overlap wastes little on that.
constexpr std::int64_t depth_per_overlap = 24;

}  // namespace

/// Yields ranges of slices in turn, and prefetches the next. Slices that two ranges share are read only once, since a
/// compressed file cannot seek backwards.
class Slabs::Cursor {
public:
    Cursor(const Slabs& volume, std::vector<Slices> stretches) : volume_(volume), stretches_(std::move(stretches)) {
        if (volume.is_whole()) return;
        std::int64_t first = volume.size()[2];
        std::int64_t end = 0;
        for (const Slices& stretch : stretches_) {
            first = std::min(first, stretch.first);
            end = std::max(end, stretch.end());
        }
        volume.store().redistribute(volume.ranks(), volume.box_of(volume.slices_of(volume.ranks().own())),
                                    volume.box_of({first, std::max<std::int64_t>(end - first, 0)}));
        read_ahead({});
    }

    Block next() {
        if (volume_.is_whole()) return volume_.whole();
        transfer_.wait();
        Block block = std::exchange(ahead_, {});
        read_ahead(block);
        return block;
    }

private:
    void read_ahead(const Block& last) {
        if (started_ == stretches_.size()) return;
        const Slices wanted = stretches_[started_++];
        ahead_ = volume_.blank(volume_.box_of(wanted));
        const std::int64_t common = wanted.first >= last.slices().first ? wanted.within(last.slices()).count : 0;
        if (common > 0) copy_slices(volume_.device(), last, last.place_of(wanted)[0], common, ahead_, 0);
        transfer_ = volume_.store().start_reading(volume_.device(), ahead_, wanted.widened(-common, 0));
    }

    const Slabs& volume_;
    std::vector<Slices> stretches_;
    std::size_t started_ = 0;
    Block ahead_;
    SliceStore::Transfer transfer_;
};

Slabs::Slabs(Device& device, DeviceVolume volume)
    : header(std::move(volume.header)), device_(&device), whole_(std::move(volume.block)) {
    if (volume.sample) set_sample({device, {{.grid = header.grid}, *volume.sample}});
}

std::optional<Slabs> Slabs::sample() const {
    return sample_ ? std::optional(cut_alike(*sample_)) : std::nullopt;
}

Slices Slabs::slices_of(int rank) const {
    return is_whole() ? whole_.slices() : ranks().part(rank, size()[2], spread_->grain);
}

std::vector<Slab> Slabs::slabs() const {
    const Slices own = slices_of(ranks().own());
    if (is_whole()) return {{own}};
    std::vector<Slab> slabs;
    for (std::int64_t first = own.first; first < own.end(); first += depth_)
        slabs.push_back({Slices{first, depth_}.within(own), slabs.size()});
    return slabs;
}

Slices Slabs::widened(const Slices& slices, const Overlap& overlap) const {
    return slices.widened(overlap.before, overlap.after).within({0, size()[2]});
}

std::vector<Slices> Slabs::widened(const std::vector<Slab>& slabs, const Overlap& overlap) const {
    std::vector<Slices> stretches(slabs.size());
    std::ranges::transform(slabs, stretches.begin(), [&](const Slab& slab) { return widened(slab, overlap); });
    return stretches;
}

std::int64_t Slabs::depth_for(const std::function<std::int64_t(std::int64_t)>& bytes, std::int64_t overlap,
                              std::int64_t widest) const {
    const std::int64_t own = slices_of(0).count;
    const std::int64_t ample = std::min(divide_up(ample_voxels, size()[0] * size()[1]), divide_up(own, ample_slabs));
    std::int64_t depth = std::min({std::max(ample, depth_per_overlap * overlap), own, spread_->most_depth});
    const auto fits = [&](std::int64_t held) {
        const Index3 slab{size()[0], size()[1], held};
        const std::int64_t largest = std::min(bytes(held), widest * block_bytes(VoxelType::uint8, slab));
        return bytes(held) <= spread_->budget && largest <= spread_->largest_buffer && is_countable(slab);
    };
    while (depth > 0 && !fits(std::min(depth + 2 * overlap, size()[2]))) depth -= divide_up(depth, 16);
    // Slabs that are equally deep reuse each other's buffers.
    return depth > 0 ? divide_up(own, divide_up(own, depth)) : 0;
}

Slabs Slabs::fitted(const std::function<std::int64_t(std::int64_t)>& bytes, std::int64_t overlap,
                    std::int64_t widest) const {
    if (is_whole()) return *this;
    Slabs cut = *this;
    cut.depth_ = depth_for(bytes, overlap, widest);
    if (cut.depth_ > 0) return cut;
    throw OutOfMemory(
        "Even in slabs, the work on this volume of {} voxels needs {} of device memory, but only {} may be used.",
        describe(size()), describe_bytes(bytes(std::min(1 + 2 * overlap, size()[2]))), describe_bytes(spread_->budget));
}

Slabs Slabs::fitted(std::int64_t bytes_per_voxel, std::int64_t overlap) const {
    constexpr std::int64_t small_tables = 2 << 20;
    const std::int64_t slice =
        (bytes_per_voxel + (sample_ ? 2 : 0)) * block_bytes(VoxelType::uint8, {size()[0], size()[1], 1});
    return fitted([=](std::int64_t depth) { return depth * slice + small_tables; }, overlap);
}

Slabs Slabs::like(Header other, std::shared_ptr<SliceStore> store) const {
    Slabs made(*device_, std::move(other), spread_, std::move(store));
    made.depth_ = std::max<std::int64_t>(depth_ * made.size()[2] / size()[2], 1);
    return made;
}

Slabs Slabs::make(const Header& other) const {
    Slabs made = is_whole() ? Slabs(*device_, {other, allocate_block(*device_, other.type, {.size = other.grid.size})})
                            : like(other, std::make_shared<SliceStore>(other, spread_->scratch_folder));
    if (other.grid.size == size()) made.sample_ = sample_;
    return made;
}

Slabs Slabs::make(VoxelType type) const {
    Header other = header;
    other.type = type;
    return make(other);
}

void Slabs::pass(const std::vector<Slab>& slabs, const std::function<void(const Slab&)>& work) const {
    if (is_whole()) {
        for (const Slab& slab : slabs) work(slab);
        return;
    }
    const Device::Watch watch(*device_, {.should_stop = spread_->progress.should_stop});
    for (const Slab& slab : slabs) {
        ranks().check();
        work(slab);
        spread_->passes_done += static_cast<double>(slab.count) / static_cast<double>(slices_of(ranks().own()).count);
        // A step that iterates until it converges may take more passes than expected.
        spread_->progress.advance(std::min(spread_->passes_done / spread_->passes_expected, 0.999));
    }
}

void Slabs::visit(const std::vector<Slab>& slabs, const Overlap& overlap, const Visitor& visitor) const {
    Cursor cursor(*this, widened(slabs, overlap));
    pass(slabs, [&](const Slab& slab) { visitor(slab, cursor.next()); });
}

void Slabs::visit_with(const Slabs& second, const Overlap& overlap, const Transformer& visitor) const {
    if (!is_whole() && store_ == second.store_)
        return visit(overlap, [&](const Slab& slab, const Block& block) { visitor(slab, block, block); });
    Cursor cursor(second, widened(slabs(), overlap));
    visit(overlap, [&](const Slab& slab, const Block& block) { visitor(slab, block, cursor.next()); });
}

void Slabs::visit_with(std::span<const Slabs> others, const std::vector<Slab>& slabs, const Overlap& overlap,
                       const JointVisitor& visitor) const {
    // A store is read by one cursor, however often it is listed.
    std::map<const SliceStore*, Cursor> cursors;
    for (const Slabs& other : others) {
        if (other.store_ && other.store_ != store_)
            cursors.try_emplace(other.store_.get(), other, widened(slabs, overlap));
    }
    visit(slabs, overlap, [&](const Slab& slab, const Block& block) {
        std::map<const SliceStore*, Block> held{{store_.get(), block}};
        for (auto& [store, cursor] : cursors) held[store] = cursor.next();
        std::vector<Block> blocks(others.size());
        std::ranges::transform(others, blocks.begin(), [&](const Slabs& other) {
            return other.is_whole() ? other.whole() : held.at(other.store_.get());
        });
        visitor(slab, block, blocks);
    });
}

void Slabs::transform(const Slabs& output, const Overlap& overlap, const Transformer& transformer) const {
    visit(overlap, [&](const Slab& slab, const Block& block) {
        const Block result = output.blank(block.box);
        transformer(slab, block, result);
        output.put(result, slab);
    });
    if (!output.is_whole()) output.store().finish_writing();
}

void Slabs::transform_with(const Slabs& second, const Slabs& output, const Overlap& overlap,
                           const Joiner& joiner) const {
    visit_with(second, overlap, [&](const Slab& slab, const Block& block, const Block& other) {
        const Block result = output.blank(block.box);
        joiner(slab, block, other, result);
        output.put(result, slab);
    });
    if (!output.is_whole()) output.store().finish_writing();
}

Block Slabs::gather(bool is_wanted) const {
    std::vector<Slab> first = slabs();
    first.resize(is_wanted && !first.empty() ? 1 : 0);
    Block all;
    visit(first, {size()[2], size()[2]}, [&](const Slab&, const Block& block) { all = block; });
    return all;
}

void Slabs::fill_from(const Slabs& input, const std::function<Slices(const Slices&)>& needed,
                      const Transformer& transformer) const {
    const std::vector<Slab> own = slabs();
    std::vector<Slices> stretches(own.size());
    std::ranges::transform(own, stretches.begin(), [&](const Slab& slab) { return input.widened(needed(slab), {}); });
    Cursor cursor(input, stretches);
    pass(own, [&](const Slab& slab) {
        const Block result = blank(box_of(slab));
        transformer(slab, cursor.next(), result);
        put(result, slab);
    });
    if (!is_whole()) store().finish_writing();
}

Block Slabs::blank(const Box& box) const {
    return is_whole() ? whole_ : allocate_block(*device_, header.type, box);
}

void Slabs::put(const Block& block, const Slices& slices) const {
    if (!is_whole()) store_->start_writing(*device_, block, slices);
}

void Slabs::join_bands() const {
    if (is_whole()) return;
    const Slices rows = ranks().part(ranks().own(), size()[1], spread_->grain);
    store_->redistribute(ranks(), {{0, rows.first, 0}, {size()[0], rows.count, size()[2]}},
                         box_of(slices_of(ranks().own())));
}

}  // namespace voxwright
