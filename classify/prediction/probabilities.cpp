#include "classify/prediction/probabilities.hpp"

#include <algorithm>
#include <cmath>

#include "classify/prediction/prediction.hpp"
#include "core/io/nrrd/nrrd.hpp"

namespace voxwright {

namespace {

/// Converts slabs of scores to probabilities, with the class as the fastest axis.
class ProbabilityStream {
public:
    ProbabilityStream(Device& device, const Index3& size, std::vector<std::uint8_t> labels, const Painted& painted,
                      Writer& writer)
        : device_(device),
          size_(size),
          labels_(std::move(labels)),
          unseen_(painted.begin()),
          last_(painted.end()),
          writer_(writer) {}

    void operator()(const ScoreSlab& slab) {
        const std::int64_t voxels = size_[0] * size_[1];
        const std::int64_t classes = std::ssize(labels_);
        std::vector<float> scores(voxels * classes);
        std::vector<float> shares(scores.size());
        for (std::int64_t z = slab.skipped; z < slab.skipped + slab.count; ++z) {
            for (std::int64_t own = 0; own < classes; ++own) {
                device_.read(slab.scores,
                             {(own * slab.depth + z) * size_[1], size_[1], 4 * size_[0], 4 * round_up(size_[0], 16)},
                             &scores[own * voxels]);
            }
            for (std::int64_t i = 0; i < voxels; ++i, ++offset_) {
                const std::span own = std::span(shares).subspan(i * classes, classes);
                for (std::int64_t k = 0; k < classes; ++k) own[k] = slab.scale * scores[k * voxels + i];
                to_probabilities(own);
            }
            writer_.write(std::as_bytes(std::span(shares)));
        }
    }

private:
    void to_probabilities(std::span<float> logits) {
        if (unseen_ != last_ && (*unseen_).offset == offset_) {
            for (std::size_t k = 0; k < logits.size(); ++k) logits[k] = labels_[k] == (*unseen_).label ? 1 : 0;
            ++unseen_;
            return;
        }
        const float highest = std::ranges::max(logits);
        float sum = 0;
        for (float& value : logits) sum += value = std::exp(value - highest);
        for (float& value : logits) value /= sum;
    }

    Device& device_;
    Index3 size_;
    std::vector<std::uint8_t> labels_;
    Painted::Cursor unseen_, last_;
    Writer& writer_;
    std::int64_t offset_ = 0;
};

}  // namespace

void write_probabilities(const Model& model, const Slabs& scan, const Path& path, std::span<const Slabs> further) {
    if (scan.ranks().count() > 1)
        throw UsageError("Probabilities are written by one process; run this without mpirun.");
    const auto writer = create_nrrd_of_channels(path, scan.header.grid, model.labels());
    const Painted none;
    const Painted& painted = is_own_scan(model.strokes, scan.fitted(12, 0)) ? model.strokes.painted : none;
    visit_scores(model, scan, further, ProbabilityStream(scan.device(), scan.size(), model.labels(), painted, *writer));
    writer->finish();
}

}  // namespace voxwright
