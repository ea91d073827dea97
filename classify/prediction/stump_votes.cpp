#include "classify/prediction/stump_votes.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "classify/features/paper_features.hpp"

namespace voxwright {

namespace {

/// The fixed-point value of the total weight of the class with the largest total.
constexpr double full_vote = 1 << 28;

}  // namespace

StumpVotes::StumpVotes(const StumpModel& model) : classes_(static_cast<std::int32_t>(model.classes.size())) {
    double total = 0;
    for (const Ensemble& ensemble : model.classes) {
        double own = 0;
        for (const Stump& stump : ensemble.stumps) own += std::abs(stump.weight);
        total = std::max(total, own);
    }
    // In AdaBoost, the sum of the votes is half the log-odds.
    logit_per_vote_ = static_cast<float>(2 * total / full_vote);
    for (const Ensemble& ensemble : model.classes) {
        // Each class starts with the sum of its stumps' votes for "not above", and each test that passes flips one
        // vote. Boosting often picks the same split again, and then one test serves both stumps.
        std::int32_t start = 0;
        std::array<std::map<float, std::int32_t>, feature_names.size()> tests;
        for (const Stump& stump : ensemble.stumps) {
            const auto vote = total > 0 ? static_cast<std::int32_t>(std::lround(stump.weight / total * full_vote)) : 0;
            start -= vote;
            tests.at(stump.feature)[stump.threshold] += 2 * vote;
        }

        table_.insert(table_.end(), {ensemble.label, start});
        for (const auto& of_feature : tests) table_.push_back(static_cast<std::int32_t>(of_feature.size()));
        for (const auto& of_feature : tests) {
            for (const auto& [threshold, change] : of_feature) {
                table_.insert(table_.end(), {std::bit_cast<std::int32_t>(threshold), change});
            }
        }
    }
}

void StumpVotes::predict(Device& device, const Block& input, const Block& labels, const Buffer* logits) const {
    const std::int64_t vectors = input.padded_voxels() / lanes_for(device, VoxelType::float32);
    device.launch_each(classifier_program(device, input.type).define("WRITES_LOGITS", logits != nullptr ? 1 : 0),
                       "classify", vectors,
                       {input.buffer, input.shape(), as_int4(input.box.origin), device.upload(table_), classes_,
                        vectors, labels.buffer, logit_per_vote_, logits != nullptr ? *logits : labels.buffer});
}

}  // namespace voxwright
