#include "filters/measure/contacts.hpp"

#include <algorithm>
#include <cmath>

#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

/// What `list_contacts` finds, each pair once. `count` is the number of labels, or of those in the group.
std::vector<std::array<std::uint32_t, 2>> touching_pairs(const Slabs& labels, std::int64_t count,
                                                         const std::vector<std::uint32_t>& group = {}) {
    Device& device = labels.device();
    std::vector<std::array<std::uint32_t, 2>> pairs;
    // A buffer cannot be empty.
    const Buffer members = device.upload(group.empty() ? std::vector{0U} : group);
    labels.visit({.before = 1}, [&](const Slab& slab, const Block& block) {
        const std::int64_t expected = 3 * count * slab.count / labels.size()[2];
        const PairTable found = PairTable::gather(device, expected, [&](const PairTable& table) {
            launch_over_labels(device, program_over_labels(block, "measure/contacts.cl"), "list_contacts", block,
                               {block.buffer, block.shape(), members, static_cast<std::uint32_t>(group.size()),
                                table.buffer, table.mask});
        });
        for (const PairTable::Entry& entry : found.entries) {
            if (entry.first != 0) pairs.push_back({entry.first, entry.second});
        }
    });
    // Only between slabs can a pair repeat, and sorting takes longer than the kernel.
    if (labels.is_whole()) return pairs;
    pairs = labels.ranks().share(std::move(pairs));
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
}

}  // namespace

std::vector<std::uint32_t> neighbours_of(const Slabs& labels, const std::vector<std::uint32_t>& group) {
    std::vector<std::uint32_t> neighbours;
    if (group.empty()) return neighbours;
    for (const auto& pair : touching_pairs(labels, std::ssize(group), group)) neighbours.push_back(pair.front());
    return neighbours;
}

void count_contacts(const Slabs& labels, std::vector<Particle>& particles) {
    if (!labels.header.dropped.lost_contacts) {
        for (Particle& particle : particles) particle.contacts = NAN;
        return;
    }
    std::vector<std::uint32_t> listed(particles.size());
    std::ranges::transform(particles, listed.begin(), &Particle::label);
    const auto count = [&](std::uint32_t label) {
        const auto found = std::ranges::lower_bound(listed, label);
        if (found != listed.end() && *found == label) ++particles[found - listed.begin()].contacts;
    };
    std::ranges::for_each(*labels.header.dropped.lost_contacts, count);
    for (const auto& pair : touching_pairs(labels, std::ssize(particles))) std::ranges::for_each(pair, count);
}

}  // namespace voxwright
