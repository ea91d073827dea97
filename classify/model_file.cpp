#include "classify/model_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classify/adaboost.hpp"
#include "core/io/own_format.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat model_format{.noun = "model", .version = 1};

Stump stump_from(const Json& stored) {
    const auto name = stored.at("feature").get<std::string>();
    const auto* feature = std::ranges::find(feature_names, name);
    if (feature == feature_names.end()) throw Error("it uses the unknown feature '{}'", name);
    const Stump stump{static_cast<int>(feature - feature_names.begin()), stored.at("threshold").get<float>(),
                      stored.at("weight").get<double>()};
    if (std::abs(stump.weight) > 1e6) throw Error("a weight is out of range");
    return stump;
}

Model model_from(const Json& stored) {
    Model model;
    for (const Json& entry : stored.at("classes")) {
        const Json& label = entry.at("label");
        if (!label.is_number_integer() || label < 1 || label > 255) throw Error("a class is not from 1 to 255");
        if (entry.at("stumps").size() > Training::most_rounds) throw Error("a class has too many stumps");
        Ensemble& ensemble = model.classes.emplace_back(Ensemble{.label = label.get<std::uint8_t>()});
        for (const Json& stump : entry.at("stumps")) ensemble.stumps.push_back(stump_from(stump));
    }
    if (model.classes.size() < 2 || model.classes.size() > 255) throw Error("it must have from 2 to 255 classes");
    return model;
}

}  // namespace

std::string model_to_text(const Model& model) {
    Json classes = Json::array();
    for (const Ensemble& ensemble : model.classes) {
        Json stumps = Json::array();
        for (const Stump& stump : ensemble.stumps) {
            stumps.push_back({{"feature", feature_names.at(stump.feature)},
                              {"threshold", stump.threshold},
                              {"weight", stump.weight}});
        }
        classes.push_back({{"label", ensemble.label}, {"stumps", stumps}});
    }
    Json stored = model_format.start();
    stored["features"] = "paper";
    stored["classes"] = classes;
    return json_text(stored);
}

Model model_from_text(const std::string& text, const std::string& name) {
    Model model;
    model_format.read(text, name, [&](const Json& stored) { model = model_from(stored); });
    return model;
}

}  // namespace voxwright
