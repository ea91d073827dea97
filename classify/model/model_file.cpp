#include "classify/model/model_file.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <nlohmann/json.hpp>

#include "classify/features/paper_features.hpp"
#include "core/error.hpp"
#include "core/io/own_format.hpp"
#include "filters/painting/stored_strokes.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat model_format{.noun = "model", .version = 2};
constexpr std::array<std::string_view, 3> normalisation_names{"none", "brightness", "levels"};

template <typename Names>
int feature_named(const Names& names, const Json& stored) {
    const auto name = stored.get<std::string>();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw Error("it uses the unknown feature '{}'", name);
    return static_cast<int>(found - names.begin());
}

void store(const StumpModel& model, Json& stored) {
    stored["features"] = "paper";
    for (const Ensemble& ensemble : model.classes) {
        Json stumps = Json::array();
        for (const Stump& stump : ensemble.stumps) {
            stumps.push_back({{"feature", feature_names.at(stump.feature)},
                              {"threshold", stump.threshold},
                              {"weight", stump.weight}});
        }
        stored["classes"].push_back({{"label", ensemble.label}, {"stumps", stumps}});
    }
}

StumpModel stumps_from(const Json& stored) {
    StumpModel model;
    for (const Json& entry : stored.at("classes")) {
        Ensemble& ensemble = model.classes.emplace_back(Ensemble{label_from(entry.at("label"))});
        if (entry.at("stumps").size() > Model::most_rounds) throw Error("a class has too many stumps");
        for (const Json& stump : entry.at("stumps")) {
            ensemble.stumps.push_back({feature_named(feature_names, stump.at("feature")),
                                       stump.at("threshold").get<float>(),
                                       number_within(stump.at("weight"), -1e6, 1e6, "a weight")});
        }
    }
    return model;
}

void store(const GreyLevels& levels, Json& stored) {
    for (const auto& [first, shares] : levels) stored["levels"].push_back({{"first", first}, {"shares", shares}});
}

Json json_of_trees(const TreeEnsemble& ensemble, const std::vector<std::string>& names) {
    Json trees = Json::array();
    for (const Tree& tree : ensemble.trees) {
        Json& entry = trees.emplace_back();
        for (const Split& split : tree.splits) entry["features"].push_back(names.at(split.feature));
        for (const Split& split : tree.splits) entry["thresholds"].push_back(split.threshold);
        entry["leaves"] = tree.leaves;
    }
    return trees;
}

void store(const TreeModel& model, Json& stored) {
    const FeatureSet& features = model.features;
    stored.update({{"features", "default"},
                   {"scales", features.scales},
                   {"unit", features.physical ? "mm" : "voxel"},
                   {"normalisation", normalisation_names.at(static_cast<std::size_t>(features.normalisation))},
                   {"position", features.has_position},
                   {"anchors", features.anchors},
                   {"edge_contrast", model.edge_contrast}});
    if (model.distance_weight > 0) stored["distance_weight"] = model.distance_weight;
    store(features.levels, stored);
    for (const FurtherVolume& volume : features.further) {
        Json entry{{"name", volume.name}, {"edge_contrast", volume.edge_contrast}, {"checksum", volume.checksum}};
        store(volume.levels, entry);
        stored["also"].push_back(std::move(entry));
    }
    const std::vector<std::string> names = features.names();
    for (std::size_t i = 0; i < model.classes.size(); ++i) {
        Json entry{{"label", model.classes[i].label}, {"trees", json_of_trees(model.classes[i], names)}};
        if (!features.further.empty()) entry["fallback"] = json_of_trees(model.fallback.at(i), names);
        stored["classes"].push_back(std::move(entry));
    }
}

GreyLevels levels_from(const Json& stored) {
    if (stored.size() > 256) throw Error("it has too many histograms of grey levels");
    GreyLevels levels;
    for (const Json& entry : stored) {
        LogHistogram& own = levels.emplace_back();
        own.first = static_cast<int>(number_within(entry.at("first"), -1e4, 1e4, "a grey level"));
        if (entry.at("shares").size() > LogHistogram::most_bins) throw Error("a histogram has too many bins");
        for (const Json& share : entry.at("shares"))
            own.shares.push_back(static_cast<float>(number_within(share, 0, 1, "a share")));
    }
    return levels;
}

float edge_contrast_from(const Json& stored) {
    return static_cast<float>(number_within(stored.at("edge_contrast"), 1e-30, 1e38, "the edge contrast"));
}

std::vector<FurtherVolume> further_from(const Json& stored) {
    if (stored.size() > FeatureSet::most_further)
        throw Error("it takes more than {} further volumes", FeatureSet::most_further);
    std::vector<FurtherVolume> further;
    further.reserve(stored.size());
    for (const Json& entry : stored.get_ref<const Json::array_t&>()) {
        const auto name = entry.at("name").get<std::string>();
        if (name.empty() || std::ranges::count(further, name, &FurtherVolume::name) > 0)
            throw Error("each further volume must have a name of its own");
        further.push_back(
            {name, levels_from(entry.value("levels", Json::array())), edge_contrast_from(entry),
             static_cast<std::uint32_t>(number_within(entry.value("checksum", Json(0)), 0, UINT32_MAX, "a checksum"))});
    }
    return further;
}

FeatureSet features_from(const Json& stored) {
    FeatureSet features{
        .physical = stored.at("unit") == "mm",
        .normalisation = FeatureSet::Normalisation(choice_from(stored.at("normalisation"), normalisation_names)),
        .levels = levels_from(stored.value("levels", Json::array())),
        .has_position = stored.at("position").get<bool>(),
        .further = further_from(stored.value("also", Json::array()))};

    double least = 1e-12;
    for (std::size_t i = 0; i < features.scales.size(); ++i)
        least = features.scales.at(i) = number_within(stored.at("scales").at(i), least, 1e12, "a scale");
    if (stored.at("anchors").size() > (features.has_position ? FeatureSet::most_anchored_classes : 0))
        throw Error("it has too many anchors");
    stored.at("anchors").get_to(features.anchors);
    return features;
}

Tree tree_from(const Json& stored, const std::vector<std::string>& names) {
    const std::size_t leaves = stored.at("leaves").size();
    if (leaves < 2 || leaves > 1 << Model::deepest || !std::has_single_bit(leaves) ||
        stored.at("features").size() != leaves - 1) {
        throw Error("a tree is not complete, or deeper than {}", Model::deepest);
    }
    Tree tree;
    for (std::size_t i = 0; i + 1 < leaves; ++i)
        tree.splits.push_back(
            {feature_named(names, stored.at("features").at(i)), stored.at("thresholds").at(i).get<float>()});
    for (const Json& leaf : stored.at("leaves"))
        tree.leaves.push_back(static_cast<float>(number_within(leaf, -1e6, 1e6, "a leaf")));
    return tree;
}

/// Each must be as many and as deep as `like`, unless that is empty.
std::vector<Tree> ensemble_from(const Json& stored, const std::vector<std::string>& names, std::span<const Tree> like) {
    if (stored.empty() || stored.size() > Model::most_rounds || (!like.empty() && stored.size() != like.size()))
        throw Error("every class must have the same number of trees, from 1 to {}", Model::most_rounds);
    std::vector<Tree> trees;
    trees.reserve(stored.size());
    for (const Json& tree : stored) {
        trees.push_back(tree_from(tree, names));
        if (trees.back().leaves.size() != (like.empty() ? trees.front() : like.front()).leaves.size())
            throw Error("its trees differ in depth");
    }
    return trees;
}

TreeModel trees_from(const Json& stored) {
    TreeModel model{.features = features_from(stored), .edge_contrast = edge_contrast_from(stored)};
    model.distance_weight =
        static_cast<float>(number_within(stored.value("distance_weight", Json(0)), 0, 1e6, "the distance weight"));
    const std::vector<std::string> names = model.features.names();
    const std::vector<std::string> own_names(names.begin(), names.begin() + model.features.own_count());
    for (const Json& entry : stored.at("classes")) {
        const std::uint8_t label = label_from(entry.at("label"));
        const auto like =
            model.classes.empty() ? std::span<const Tree>() : std::span<const Tree>(model.classes.front().trees);
        model.classes.push_back({label, ensemble_from(entry.at("trees"), names, like)});
        if (!model.features.further.empty())
            model.fallback.push_back(
                {label, ensemble_from(entry.at("fallback"), own_names, model.classes.front().trees)});
    }
    return model;
}

Model model_from(const Json& stored) {
    Model model{.steps_before = stored.value("steps_before", std::vector<std::string>())};
    if (stored.at("features") == "paper") {
        if (stored.contains("also")) throw Error("the paper's stumps take no further volumes");
        model.rule = stumps_from(stored);
    } else if (stored.at("features") == "default") {
        model.rule = trees_from(stored);
    } else {
        throw Error("its features are neither 'default' nor 'paper'");
    }
    if (model.labels().size() < 2 || model.labels().size() > 255) throw Error("it must have from 2 to 255 classes");
    if (stored.contains("background")) model.background = label_from(stored.at("background"));
    model.names = names_from(stored.value("names", Json::array()));
    if (stored.contains("strokes")) {
        const Json& strokes = stored.at("strokes");
        const Index3 size = size_from(strokes.at("size"));
        model.strokes = {size, painted_from(strokes.at("runs"), size, 1)};
        if (!strokes.at("checksum").is_null()) model.strokes.checksum = strokes.at("checksum").get<std::uint32_t>();
    }
    return model;
}

}  // namespace

std::string model_to_text(const Model& model) {
    Json stored = model_format.start();
    stored["steps_before"] = model.steps_before;
    if (model.background != 0) stored["background"] = model.background;
    if (!model.names.empty()) stored["names"] = json_of(model.names);
    std::visit([&](const auto& rule) { store(rule, stored); }, model.rule);
    if (const OwnStrokes& strokes = model.strokes; !strokes.painted.empty())
        stored["strokes"] = {{"size", strokes.size},
                             {"checksum", strokes.checksum ? Json(*strokes.checksum) : Json()},
                             {"runs", runs_of(strokes.painted)}};
    // No indentation, which would put each of thousands of numbers on its own line.
    return stored.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Model model_from_text(const std::string& text, const std::string& name) {
    Model model;
    model_format.read(text, name, [&](const Json& stored) { model = model_from(stored); });
    return model;
}

}  // namespace voxwright
