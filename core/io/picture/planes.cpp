#include "core/io/picture/planes.hpp"

#include <bit>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/forwarding_reader.hpp"

namespace voxwright {

namespace {

/// The channel and time point are already selected, so this reader reports the other choices itself.
class PickedPlanesReader : public ForwardingReader {
public:
    PickedPlanesReader(std::unique_ptr<Reader> reader, Choices choices)
        : ForwardingReader(std::move(reader)), choices_(std::move(choices)) {}

    [[nodiscard]] Choices choices() const override { return choices_; }
    void read(std::int64_t first, std::span<std::byte> slices) override { inner().read(first, slices); }

private:
    Choices choices_;
};

}  // namespace

std::unique_ptr<Reader> read_planes(Planes planes, const OpenOptions& options, const Progress& progress) {
    ArrayLayout layout{std::move(planes.header),
                       planes.type,
                       std::endian::native == std::endian::big,
                       {{planes.size[0]}, {planes.size[1]}, {planes.size[2]}}};
    const std::int64_t plane_bytes = layout.bytes() / planes.size[2];
    Grid& grid = layout.header.grid;
    apply_spacing(planes.spacing, planes.size[2] > 1, layout.header);
    if (!grid.oriented) grid.origin = without_negative_zero(-planes.origin_index * grid.spacing);
    planes.choices.take(options, layout.header.warnings);
    const auto open_slice = [read = std::move(planes.read), channel = options.channel.value_or(0),
                             time = options.time.value_or(0)](std::int64_t slice) {
        return bytes_in_memory(read({slice, channel, time}));
    };
    // Open a slice first, so that a size which the pixel data contradicts fails before memory is allocated for it.
    open_slice(planes.size[2] - 1);
    return std::make_unique<PickedPlanesReader>(read_array(std::move(layout), bytes_in_parts(plane_bytes, open_slice),
                                                           {.is_labels = options.is_labels}, progress),
                                                std::move(planes.choices));
}

Warning series_warning(const std::vector<Choices::Series>& series) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> others;
    for (std::size_t i = 1; i < series.size() && i <= most_named; ++i) others.push_back(series[i].title);
    if (series.size() > most_named + 1) others.push_back(fmt::format("and {} more", series.size() - most_named - 1));
    return {fmt::format("There are {} series; {} was taken, and --series picks another: {}.", series.size(),
                        series.front().title, fmt::join(others, "; ")),
            Warning::Kind::choice};
}

}  // namespace voxwright
