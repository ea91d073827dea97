#include "app/library/conversions.hpp"

#include "classify/train_step.hpp"
#include "core/table.hpp"

namespace voxwright::api {

DeviceVolume handle_of(StoredVolume stored, SourceRef as_strokes) {
    return DeviceVolume(
        std::make_shared<DeviceVolume::State>(DeviceVolume::State{std::move(stored), std::move(as_strokes)}));
}

DeviceDescription description_of(const DeviceInfo& device) {
    return {device.index, device.name, device.platform, device.is_gpu, device.memory_bytes};
}

Table rows_of(const RunReport& report) {
    const auto found = report.result.as<voxwright::Table>();
    Table table{.unit = report.grid.unit()};
    table.rows.resize(found->rows());
    for (const voxwright::Column& column : found->columns) {
        table.columns.push_back(column.name);
        for (std::size_t row = 0; row < table.rows.size(); ++row) table.rows[row].push_back(column.values[row]);
    }
    return table;
}

OpenOptions opening_of(const ReadOptions& options) {
    if (options.channel.value_or(0) < 0 || options.time.value_or(0) < 0)
        throw UsageError("Channels and time points are counted from 0.");
    const std::optional<RawLayout> raw = RawLayout::find_in(options.raw);
    if (!raw && !options.raw.empty()) throw UsageError("A raw layout must be such as 512x512x100,uint16.");
    return {.series = options.series,
            .channel = options.channel,
            .time = options.time,
            .regrids = options.regrids,
            .allows_outside = options.allows_outside,
            .raw = raw,
            .is_labels = options.kind == Kind::labels};
}

std::optional<voxwright::Kind> inner_kind(std::optional<Kind> kind) {
    return kind ? std::optional(static_cast<voxwright::Kind>(*kind)) : std::nullopt;
}

Training training_of(const TrainingOptions& options, const NamedVolumes& also) {
    Warnings none;
    name_step_in(train_step, none, [&] {
        for (const auto& [key, value] : {std::pair<const char*, std::int64_t>{"rounds", options.rounds.value_or(1)},
                                         {"depth", options.depth},
                                         {"background", options.background.value_or(0)}})
            static_cast<void>(train_step.parameter(key).parse(std::to_string(value)));
    });
    Training training{.follows_paper = options.follows_paper,
                      .rounds = options.rounds,
                      .depth = options.depth,
                      .background = options.background};
    for (const auto& [name, volume] : also) training.also.push_back(name);
    return training;
}

void check_size(const Header& header, std::size_t bytes) {
    if (bytes == static_cast<std::size_t>(header.bytes())) return;
    throw UsageError(fmt::format("The volume takes {} bytes, but the memory has {}.", header.bytes(), bytes));
}

}  // namespace voxwright::api
