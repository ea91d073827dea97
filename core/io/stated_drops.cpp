#include "core/io/stated_drops.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace voxwright {

namespace {

/// Empty if the record is damaged.
std::optional<DroppedParticles> drops_from(std::string_view record) {
    try {
        const auto stored = nlohmann::json::parse(record);
        const DroppedParticles::Context context{stored.at("sample"), stored.at("sample_size"), stored.at("size"),
                                                stored.at("voxels"), stored.at("value_sum")};
        DroppedParticles dropped{.at_border = stored.at("at_border"),
                                 .lost_contacts = std::nullopt,
                                 .context = context,
                                 .is_unverified = true};
        if (stored.contains("fraction")) dropped.fraction_before = stored["fraction"].get<double>();
        if (stored.contains("contacts")) dropped.lost_contacts = stored["contacts"].get<std::vector<std::uint32_t>>();
        const double fraction = dropped.fraction_before.value_or(0);
        const bool is_sound = fraction >= 0 && fraction <= 1 && std::ranges::min(context.sample_size) >= 0 &&
                              context.sample.find_first_not_of("abcdefghijklmnopqrstuvwxyz ") == std::string::npos;
        return is_sound ? std::optional(std::move(dropped)) : std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

}  // namespace

std::optional<std::string> stated_drops(const Header& header) {
    const DroppedParticles& dropped = header.dropped;
    if (!dropped.context || header.kind == Kind::intensity) return std::nullopt;
    nlohmann::json stored{{"at_border", dropped.at_border},
                          {"sample", dropped.context->sample},
                          {"sample_size", dropped.context->sample_size},
                          {"size", dropped.context->grid_size},
                          {"voxels", dropped.context->labelled_voxels},
                          {"value_sum", dropped.context->value_sum}};
    if (dropped.fraction_before) stored["fraction"] = *dropped.fraction_before;
    if (dropped.lost_contacts) stored["contacts"] = *dropped.lost_contacts;
    return stored.dump();
}

void state_drops(Header& header, std::string_view record) {
    if (record.empty() || header.kind == Kind::intensity) return;
    if (auto dropped = drops_from(record)) {
        header.dropped = std::move(*dropped);
    } else {
        header.warnings.emplace_back(
            "The file's record of dropped particles is damaged, so only the particles in the file count.");
    }
}

}  // namespace voxwright
