#pragma once

#include "core/compute/slice_store.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// How work that does not fit the device at once is spread over slabs and ranks.
struct Spread {
    Ranks* ranks = &Ranks::alone();
    Path scratch_folder;
    /// How many disks share the temporary files: one, unless each machine has that folder on its own.
    int scratch_disks = 1;
    /// Ranks get multiples of so many slices.
    std::int64_t grain = 1;
    /// The device memory that the slabs of one pass may take.
    std::int64_t budget = 0;
    std::int64_t largest_buffer = INT64_MAX;
    /// Tests make slabs thin with it.
    std::int64_t most_depth = INT64_MAX;

    Progress progress;
    /// Counts of passes over a volume, for the progress.
    double passes_done = 0;
    double passes_expected = 1;
};

/// The range and histogram of a whole scan, for steps that get only a subvolume.
struct GlobalStatistics {
    ValueRange range;
    Histogram histogram;
};

/// The slices that a slab stands for, and its number among those of this rank.
struct Slab : Slices {
    std::size_t index = 0;
};

/// The further slices that come with a slab, where the volume has them.
struct Overlap {
    std::int64_t before = 0;
    std::int64_t after = 0;
};

/// A volume that is worked on a slab at a time. One that lies on the device is a single slab, which is never copied.
/// Copies share the voxels. Every rank must make the same passes.
class Slabs {
public:
    using Visitor = std::function<void(const Slab& slab, const Block& block)>;
    using Joiner = std::function<void(const Slab& slab, const Block& input, const Block& other, const Block& output)>;
    using JointVisitor = std::function<void(const Slab& slab, const Block& block, std::span<const Block> others)>;
    using Transformer = std::function<void(const Slab& slab, const Block& input, const Block& output)>;

    Slabs(Device& device, DeviceVolume volume);
    /// It has no slabs until it is `fitted`.
    Slabs(Device& device, Header own, std::shared_ptr<Spread> spread, std::shared_ptr<SliceStore> store)
        : header(std::move(own)), device_(&device), spread_(std::move(spread)), store_(std::move(store)) {}

    [[nodiscard]] Device& device() const { return *device_; }
    [[nodiscard]] Ranks& ranks() const { return spread_ ? *spread_->ranks : Ranks::alone(); }
    [[nodiscard]] const Index3& size() const { return is_whole() ? whole_.size() : header.grid.size; }
    [[nodiscard]] bool is_whole() const { return store_ == nullptr; }
    [[nodiscard]] const Block& whole() const { return whole_; }
    [[nodiscard]] SliceStore& store() const { return *store_; }
    [[nodiscard]] Slices slices_of(int rank) const;
    /// Flags for each voxel, as sample.cl defines them, cut alike. Volumes that are made on the same grid inherit them.
    [[nodiscard]] std::optional<Slabs> sample() const;
    void set_sample(const Slabs& flags) { sample_ = std::make_shared<const Slabs>(flags); }
    void clear_sample() { sample_.reset(); }

    /// The slabs of this rank.
    [[nodiscard]] std::vector<Slab> slabs() const;
    [[nodiscard]] Slices widened(const Slices& slices, const Overlap& overlap) const;

    /// A slab of float32 with a border is the largest buffer of nearly all work.
    static constexpr std::int64_t usually_widest = 5;

    /// The depth of slab for work that takes `bytes(depth)` with its overlap, and whose largest buffer has `widest`
    /// bytes for each voxel of that; 0 if none fits.
    [[nodiscard]] std::int64_t depth_for(const std::function<std::int64_t(std::int64_t)>& bytes, std::int64_t overlap,
                                         std::int64_t widest = usually_widest) const;
    /// The same voxels in slabs of that depth. Throws if none fits.
    [[nodiscard]] Slabs fitted(const std::function<std::int64_t(std::int64_t)>& bytes, std::int64_t overlap,
                               std::int64_t widest = usually_widest) const;
    [[nodiscard]] Slabs fitted(std::int64_t bytes_per_voxel, std::int64_t overlap) const;
    /// Another volume, in equally many slabs.
    [[nodiscard]] Slabs like(Header other, std::shared_ptr<SliceStore> store) const;
    [[nodiscard]] Slabs cut_alike(const Slabs& other) const {
        return is_whole() ? other : like(other.header, other.store_);
    }
    /// A new volume in the same slabs, with undefined voxels.
    [[nodiscard]] Slabs make(const Header& other) const;
    [[nodiscard]] Slabs make(VoxelType type) const;

    /// One pass over this rank's slabs, or over those given.
    void visit(const Overlap& overlap, const Visitor& visitor) const { visit(slabs(), overlap, visitor); }
    void visit(const std::vector<Slab>& slabs, const Overlap& overlap, const Visitor& visitor) const;
    /// A pass that has the same slices of a second volume at hand.
    void visit_with(const Slabs& second, const Overlap& overlap, const Transformer& visitor) const;
    /// A pass over some slabs that has the same slices of any number of other volumes at hand.
    void visit_with(std::span<const Slabs> others, const std::vector<Slab>& slabs, const Overlap& overlap,
                    const JointVisitor& visitor) const;
    /// A pass that fills a volume on the same grid. Without overlap, that may be this one.
    void transform(const Slabs& output, const Overlap& overlap, const Transformer& transformer) const;
    /// The same from this volume and a second one.
    void transform_with(const Slabs& second, const Slabs& output, const Overlap& overlap, const Joiner& joiner) const;
    /// A pass that gives all slices in one block, or an empty one to a rank that does not want them or has no slab.
    [[nodiscard]] Block gather(bool is_wanted = true) const;
    /// A pass that fills this volume, each slab from the slices of `input` that `needed` names.
    void fill_from(const Slabs& input, const std::function<Slices(const Slices&)>& needed,
                   const Transformer& transformer) const;

    /// Where to compute a box of whole rows, and how to keep some slices of it.
    [[nodiscard]] Block blank(const Box& box) const;
    void put(const Block& block, const Slices& slices) const;
    /// After each rank has put its share of the rows of all slices, gives each its share of the slices.
    void join_bands() const;

    Header header;
    /// If it is set, it replaces this volume's own range and histogram.
    const GlobalStatistics* global_statistics = nullptr;

private:
    class Cursor;

    [[nodiscard]] Box box_of(const Slices& slices) const {
        return {{0, 0, slices.first}, {size()[0], size()[1], slices.count}};
    }
    [[nodiscard]] std::vector<Slices> widened(const std::vector<Slab>& slabs, const Overlap& overlap) const;
    void pass(const std::vector<Slab>& slabs, const std::function<void(const Slab&)>& work) const;

    Device* device_;
    Block whole_;
    std::shared_ptr<Spread> spread_;
    std::shared_ptr<SliceStore> store_;
    std::shared_ptr<const Slabs> sample_;
    std::int64_t depth_ = 1;
};

}  // namespace voxwright
