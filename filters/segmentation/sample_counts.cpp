#include "filters/segmentation/sample_counts.hpp"

#include <algorithm>

#include "core/compute/map.hpp"
#include "core/compute/region_rows.hpp"
#include "core/pipeline/sample.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

Program sample_counts_program(const Block& labels) {
    Program program = program_over_labels(labels, "common/sample.cl");
    program.files.emplace_back("segmentation/sample_counts.cl");
    return program;
}

}  // namespace

double fraction_of_sample(const Slabs& labels, double foreground_voxels) {
    const std::optional<Slabs> sample = labels.sample();
    if (!sample) {
        const auto region = static_cast<double>(RegionRows(labels.header, {.size = labels.size()}).voxels());
        return foreground_voxels / std::max(region, 1.0);
    }
    Device& device = labels.device();
    std::vector<double> totals(2);
    labels.visit_with(*sample, {}, [&](const Slab&, const Block& block, const Block& flags) {
        const Buffer region = RegionRows(labels.header, block.box).upload(device);
        const Buffer counts = device.allocate_cleared(8);
        launch_over_labels(device, sample_counts_program(block), "count_sample", block,
                           {block.buffer, flags.buffer, block.shape(), region, counts});
        std::ranges::transform(totals, device.download<std::uint32_t>(counts, 2), totals.begin(), std::plus());
    });
    totals = labels.ranks().reduce(std::move(totals), [](double& total, double part) { total += part; });
    return totals[1] / std::max(totals[0], 1.0);
}

Slabs without_padding(const Slabs& labels) {
    const std::optional<Slabs> sample = labels.sample();
    if (!sample || !labels.header.sample.has_declared_padding()) return labels;
    Slabs cleared = labels.make(labels.header);
    const Plan confinement = plan_confinement(labels.header, Confinement::to_unpadded);
    labels.transform_with(*sample, cleared, {},
                          [&](const Slab&, const Block& block, const Block& flags, const Block& output) {
                              Run run{labels.device(), block, output, &flags};
                              confinement.run(run);
                          });
    return cleared;
}

std::vector<std::uint32_t> labels_at_masked_border(const Slabs& labels) {
    const std::optional<Slabs> sample = labels.sample();
    if (!sample || !labels.header.sample.has_flagged_border()) return {};
    Device& device = labels.device();
    std::vector<std::uint32_t> found;
    labels.visit_with(*sample, {1, 1}, [&](const Slab&, const Block& block, const Block& flags) {
        const PairTable table = PairTable::gather(device, 0, [&](const PairTable& empty) {
            launch_over_labels(device, sample_counts_program(block), "list_at_border", block,
                               {block.buffer, flags.buffer, block.shape(), empty.buffer, empty.mask});
        });
        for (const PairTable::Entry& entry : table.entries) {
            if (entry.first != 0) found.push_back(entry.first);
        }
    });
    found = labels.ranks().share(std::move(found));
    std::ranges::sort(found);
    return found;
}

}  // namespace voxwright
