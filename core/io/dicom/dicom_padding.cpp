#include "core/io/dicom/dicom_padding.hpp"

#include <algorithm>
#include <cmath>

#include "core/histogram_modes.hpp"
#include "core/io/header_reader.hpp"

namespace voxwright {

namespace {

bool lies_within(double value, const std::optional<ValueRange>& range) {
    return range && value >= range->low && value <= range->high;
}

/// With a bin for each whole number, if `values` are such and are not too many.
Histogram histogram_of(const std::vector<double>& values, bool are_whole) {
    const auto [low, high] = std::ranges::minmax(values);
    const double width = are_whole || low == high ? high - low + 1 : high - low;
    Histogram histogram{{low, low + width},
                        std::vector<double>(are_whole ? std::llround(std::min(width, 65536.0)) : 8192)};
    const auto bins = static_cast<double>(histogram.counts.size());
    for (const double value : values)
        ++histogram.counts[static_cast<std::size_t>(std::min((value - low) * bins / width, bins - 1))];
    return histogram;
}

}  // namespace

void find_padding(const std::vector<DicomFrame>& frames, DicomDecoder& decoder, Header& header) {
    std::vector<std::optional<ValueRange>> declared;
    std::optional<ValueRange> all;
    for (const DicomFrame& frame : frames) {
        const std::optional<ValueRange> own = declared.emplace_back(decoder.padding_of(frame));
        if (own) all = all ? ValueRange{std::min(all->low, own->low), std::max(all->high, own->high)} : *own;
    }
    if (!all) return;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const auto is_data = [&](double value) { return lies_within(value, all) && !lies_within(value, declared[i]); };
        if (declared[i] && declared[i] != all && std::ranges::any_of(decoder.decode(frames[i]), is_data)) {
            header.warnings.emplace_back("The padding of some slices is data in others, so all of it counts as data.");
            return;
        }
    }
    // The limits must be rounded in the same way as the voxels.
    if (header.type == VoxelType::float32)
        all = ValueRange{static_cast<float>(all->low), static_cast<float>(all->high)};
    header.sample.padding = all;
}

std::unique_ptr<Reader> with_field_of_view(std::unique_ptr<Reader> scan, const Progress& progress) {
    Header header = scan->header();
    const std::optional<ValueRange> padding = header.sample.padding;
    if (!padding || header.kind != Kind::intensity) return scan;
    std::vector<std::byte> slice(header.slice_bytes());
    std::optional<FieldOfView>& field = header.sample.field_of_view;
    // About a million voxels tell the range. The step is odd, so that they lie in all columns.
    const auto step = static_cast<std::size_t>(voxel_count(header.grid.size) >> 20 | 1);
    std::vector<double> data;
    field = FieldOfView::find(header.grid.size, [&](std::int64_t z, std::span<std::uint8_t> is_data) {
        progress.advance(static_cast<double>(z) / static_cast<double>(header.grid.size[2]));
        scan->read(z, slice);
        with_type(header.type, [&]<typename T>(T) {
            const auto values = voxels_in<T>(slice);
            std::ranges::transform(values, is_data.begin(),
                                   [padding](T value) { return !lies_within(value, padding); });
            for (std::size_t i = z % step; i < values.size(); i += step) {
                if (is_data[i] != 0 && std::isfinite(values[i])) data.push_back(values[i]);
            }
        });
    });
    if (field && !data.empty())
        field->values = material_range(histogram_of(data, header.type != VoxelType::float32), true);
    return std::make_unique<HeaderReader>(std::move(scan), std::move(header));
}

}  // namespace voxwright
