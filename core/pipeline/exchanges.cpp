#include "core/pipeline/exchanges.hpp"

#include <algorithm>
#include <numeric>

#include "core/disjoint_sets.hpp"

namespace voxwright {

namespace {

template <typename T>
void sort_without_repeats(std::vector<T>& values, std::ptrdiff_t from = 0) {
    std::sort(values.begin() + from, values.end());
    values.erase(std::unique(values.begin() + from, values.end()), values.end());
}

}  // namespace

void LabelMerge::add(std::int64_t count, std::vector<std::uint32_t> before, std::vector<std::uint32_t> after) {
    if (offsets_.size() == 1) {
        first_face_ = std::move(before);
    } else {
        join(before, offsets_.back());
    }
    last_face_ = std::move(after);
    offsets_.push_back(offsets_.back() + count);
}

void LabelMerge::join(const std::vector<std::uint32_t>& before, std::int64_t offset) {
    const std::ptrdiff_t had = std::ssize(pairs_);
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i] == 0) continue;
        const Pair pair{offsets_[offsets_.size() - 2] + last_face_.at(i), offset + before[i]};
        if (pairs_.empty() || pairs_.back() != pair) pairs_.push_back(pair);
    }
    sort_without_repeats(pairs_, had);
}

void LabelMerge::finish() {
    std::vector<Ranks::Message> faces(ranks_.count());
    if (ranks_.own() > 0) faces[ranks_.own() - 1] = Ranks::packed<std::uint32_t>(first_face_);
    faces = ranks_.exchange(std::move(faces));
    first_face_.clear();
    if (ranks_.own() + 1 < ranks_.count()) Ranks::unpack(faces[ranks_.own() + 1], first_face_);
    join(std::exchange(first_face_, {}), offsets_.back());
    last_face_ = std::vector<std::uint32_t>();

    const std::vector<std::int64_t> totals = ranks_.share(std::vector{offsets_.back()});
    const std::int64_t earlier = std::reduce(totals.begin(), totals.begin() + ranks_.own());
    total_ = std::reduce(totals.begin(), totals.end());
    for (std::int64_t& offset : offsets_) offset += earlier;
    for (Pair& pair : pairs_) pair = {pair[0] + earlier, pair[1] + earlier};
    const std::vector<Pair> pairs = ranks_.share(std::move(pairs_));

    std::vector<std::int64_t> labels;
    for (const Pair& pair : pairs) labels.insert(labels.end(), pair.begin(), pair.end());
    sort_without_repeats(labels);
    DisjointSets<std::size_t> sets(labels.size());
    const auto root_of = [&](std::int64_t label) {
        return sets.root_of(std::ranges::lower_bound(labels, label) - labels.begin());
    };
    for (const Pair& pair : pairs) {
        const std::size_t a = root_of(pair[0]);
        const std::size_t b = root_of(pair[1]);
        sets.join(std::max(a, b), std::min(a, b));
    }
    for (const std::int64_t label : labels) {
        if (const std::int64_t root = labels[root_of(label)]; root != label) merged_.push_back({label, root});
    }
    if (count() >= UINT32_MAX - 64) throw Error("there are more components than 32 bits can number");
}

std::vector<std::uint32_t> LabelMerge::numbers(std::size_t slab) const {
    const auto merged_before = [&](std::int64_t label) {
        return std::ranges::lower_bound(merged_, Pair{label, 0}) - merged_.begin();
    };
    std::vector<std::uint32_t> numbers{0};
    std::int64_t passed = merged_before(offsets_.at(slab) + 1);
    for (std::int64_t label = offsets_[slab] + 1; label <= offsets_.at(slab + 1); ++label) {
        const bool is_merged = passed < std::ssize(merged_) && merged_[passed][0] == label;
        const std::int64_t root = is_merged ? merged_[passed++][1] : label;
        numbers.push_back(static_cast<std::uint32_t>(root - (is_merged ? merged_before(root) : passed)));
    }
    return numbers;
}

Slabs until_stable(const Slabs& state, std::int64_t halo, const Relaxer& relax, std::span<const Slabs> guides) {
    if (state.is_whole()) {
        state.visit_with(
            guides, state.slabs(), {},
            [&](const Slab& slab, const Block& block, std::span<const Block> held) { relax(block, slab, true, held); });
        return state;
    }
    // A slab that is passed over did not change in the pass before, so both volumes hold it.
    Slabs present = state;
    Slabs next = state.make(state.header);
    for (std::vector<Slices> changed{{0, state.size()[2]}}; !changed.empty(); std::swap(present, next)) {
        std::vector<Slab> due = state.slabs();
        std::erase_if(due, [&](const Slab& slab) {
            return std::ranges::none_of(
                changed, [&](const Slices& near) { return near.widened(halo, halo).within(slab).count > 0; });
        });
        changed.clear();
        present.visit_with(guides, due, {halo, halo},
                           [&](const Slab& slab, const Block& block, std::span<const Block> held) {
                               if (relax(block, slab, false, held)) changed.push_back({slab.first, slab.count});
                               next.put(block, slab);
                           });
        next.store().finish_writing();
        changed = state.ranks().share(std::move(changed));
    }
    return present;
}

}  // namespace voxwright
