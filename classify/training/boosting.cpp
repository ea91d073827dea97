#include "classify/training/boosting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"

namespace voxwright {

namespace {

constexpr int bin_count = 64;
constexpr double learning_rate = 0.8;
/// The shares of the features, and of their thresholds, that each split tries.
constexpr double feature_share = 0.4;
constexpr double threshold_share = 1.0 / 16;
constexpr float largest = std::numeric_limits<float>::max();

bool is_drawn(std::uint32_t random, double share) {
    return random < share * UINT32_MAX;
}

struct BinnedFeature {
    float preference = 0;
    /// The highest value of each bin.
    std::array<float, bin_count> edges{};
    std::vector<std::uint8_t> bins;

    BinnedFeature() = default;
    /// Half of the bin edges are quantiles, to resolve dense ranges. The other half are evenly spaced in value, to
    /// resolve the gaps between classes.
    BinnedFeature(const Samples& samples, std::size_t feature, float own_preference) : preference(own_preference) {
        std::vector<float> values(samples.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const float value = samples.of(i)[feature];
            values[i] = std::isnan(value) ? -largest : std::clamp(value, -largest, largest);
        }
        std::vector<float> sorted = values;
        std::ranges::sort(sorted);
        const std::size_t count = sorted.size();
        for (std::size_t i = 1; i < bin_count; ++i) {
            const std::size_t rank = std::max<std::size_t>(i * count / bin_count, 1);
            const double by_value = std::lerp(double{sorted[count / 200]}, double{sorted[count - 1 - count / 200]},
                                              static_cast<double>(i) / bin_count);
            edges.at(i) = i % 2 == 1 ? std::midpoint(sorted[rank - 1], sorted[rank]) : static_cast<float>(by_value);
        }
        edges.front() = largest;
        std::ranges::sort(edges);
        bins.reserve(count);
        for (const float value : values)
            bins.push_back(static_cast<std::uint8_t>(std::ranges::lower_bound(edges, value) - edges.begin()));
    }
};

class Booster {
public:
    Booster(const Samples& samples, const std::vector<BinnedFeature>& features, std::uint8_t label)
        : features_(features), members_(samples.size()), split_(scrambled(label)) {
        for (std::uint32_t i = 0; i < members_.size(); ++i) members_[i] = {i, samples.labels[i] == label ? 1U : 0U, 1};
    }

    /// Grows one tree, whose leaf values range from -1 to 1.
    Tree grow(int depth) {
        double total = 0;
        for (const Member& member : members_) total += member.weight;
        for (Member& member : members_) member.weight = std::max(member.weight / total, 1e-200);

        Tree tree;
        std::vector<std::span<Member>> nodes{members_};
        const std::size_t splits = (std::size_t{1} << depth) - 1;
        for (std::size_t node = 0; node < splits; ++node) {
            const std::span<Member> own = nodes[node];
            const Choice choice = choose(own);
            const BinnedFeature& feature = features_[choice.feature];
            tree.splits.push_back({choice.feature, feature.edges.at(choice.bin)});
            const std::size_t right = std::ranges::partition(own, [&](const Member& member) {
                                          return feature.bins[member.sample] <= choice.bin;
                                      }).size();
            nodes.insert(nodes.end(), {own.first(own.size() - right), own.last(right)});
        }
        for (const std::span<Member> leaf : std::span(nodes).subspan(splits)) {
            const Weights weights = weigh(leaf);
            const double vote = (weights[1] - weights[0]) / (weights[1] + weights[0] + 1e-12);
            const std::array factors{std::exp(learning_rate * vote), std::exp(-learning_rate * vote)};
            for (Member& member : leaf) member.weight *= factors[member.is_own];
            tree.leaves.push_back(static_cast<float>(vote));
        }
        return tree;
    }

private:
    struct Member {
        std::uint32_t sample, is_own;
        double weight;
    };
    /// The total weight of the other classes, and of this class.
    using Weights = std::array<double, 2>;
    struct Choice {
        int feature = 0;
        int bin = bin_count - 1;
        double gain = 1e-12;
    };

    static Weights weigh(std::span<const Member> members) {
        Weights weights{};
        for (const Member& member : members) weights[member.is_own] += member.weight;
        return weights;
    }

    static double purity_of(const Weights& weights) {
        return (weights[1] - weights[0]) * (weights[1] - weights[0]) / (weights[1] + weights[0] + 1e-14);
    }

    Choice choose(std::span<const Member> members) {
        const Weights all = weigh(members);
        Choice best;
        ++split_;
        if (all[0] == 0 || all[1] == 0) return best;
        for (int feature = 0; feature < std::ssize(features_); ++feature) {
            const std::uint32_t random = scrambled((split_ << 16) + feature);
            if (features_[feature].preference > 0 && is_drawn(random, feature_share))
                try_feature(members, all, feature, random, best);
        }
        return best;
    }

    void try_feature(std::span<const Member> members, const Weights& all, int feature, std::uint64_t random,
                     Choice& best) const {
        std::array<Weights, bin_count> histogram{};
        const std::vector<std::uint8_t>& bins = features_[feature].bins;
        for (const Member& member : members) histogram[bins[member.sample]][member.is_own] += member.weight;
        Weights left{};
        for (int bin = 0, last = -1; bin < bin_count; ++bin) {
            if (histogram[bin] == Weights{}) continue;
            if (last >= 0 && is_drawn(scrambled(random + bin), threshold_share)) {
                const double gain =
                    features_[feature].preference *
                    (purity_of(left) + purity_of({all[0] - left[0], all[1] - left[1]}) - purity_of(all));
                // The threshold goes in the middle of a run of empty bins.
                if (gain > best.gain) best = {feature, (last + bin - 1) / 2, gain};
            }
            left = {left[0] + histogram[bin][0], left[1] + histogram[bin][1]};
            last = bin;
        }
    }

    const std::vector<BinnedFeature>& features_;
    std::vector<Member> members_;
    /// Counts the splits, from a number that differs by class.
    std::uint64_t split_;
};

}  // namespace

std::vector<TreeEnsemble> boost_trees(const Samples& samples, std::span<const float> preferences, int rounds, int depth,
                                      const Progress& progress) {
    const std::vector<std::uint8_t> classes = samples.classes();
    std::vector<BinnedFeature> features(samples.features);
    for_each_in_parallel(
        std::ssize(features),
        [&](std::int64_t i) {
            if (preferences[i] > 0) features[i] = {samples, static_cast<std::size_t>(i), preferences[i]};
        },
        8);
    std::vector<TreeEnsemble> ensembles(classes.size());
    const auto boost = [&](std::int64_t i) {
        Booster booster(samples, features, ensembles[i].label = classes[i]);
        for (int round = 0; round < rounds; ++round) {
            progress.check();
            for (float& leaf : ensembles[i].trees.emplace_back(booster.grow(depth)).leaves)
                leaf /= static_cast<float>(rounds);
        }
    };
    for_each_in_parallel(std::ssize(ensembles), boost, 1);
    return ensembles;
}

}  // namespace voxwright
