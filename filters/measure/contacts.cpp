#include "filters/measure/contacts.hpp"

#include <algorithm>

#include "filters/segmentation/label_index.hpp"

namespace voxwright {

void count_contacts(const Slabs& labels, std::vector<Particle>& particles) {
    Device& device = labels.device();
    std::vector<std::uint64_t> pairs;
    labels.visit({.before = 1}, [&](const Slab& slab, const Block& block) {
        const std::int64_t expected = 3 * std::ssize(particles) * slab.count / labels.size()[2];
        const PairTable found = PairTable::gather(device, expected, [&](const PairTable& table) {
            launch_over_labels(device, program_over_labels(block, "measure/contacts.cl"), "list_contacts", block,
                               {block.buffer, block.shape(), table.buffer, table.mask});
        });
        for (const PairTable::Entry& entry : found.entries) {
            if (entry.first != 0) pairs.push_back(std::uint64_t{entry.first} << 32 | entry.second);
        }
    });
    pairs = labels.ranks().share(std::move(pairs));
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    std::vector<std::uint32_t> listed(particles.size());
    std::ranges::transform(particles, listed.begin(), &Particle::label);
    for (const std::uint64_t pair : pairs) {
        for (const std::uint64_t label : {pair >> 32, pair & UINT32_MAX})
            ++particles[std::ranges::lower_bound(listed, label) - listed.begin()].contacts;
    }
}

}  // namespace voxwright
