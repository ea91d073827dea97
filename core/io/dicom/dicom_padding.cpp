#include "core/io/dicom/dicom_padding.hpp"

#include <algorithm>

namespace voxwright {

namespace {

bool lies_within(double value, const std::optional<ValueRange>& range) {
    return range && value >= range->low && value <= range->high;
}

}  // namespace

void find_padding(const std::vector<DicomFrame>& frames, DicomDecoder& decoder, Header& header,
                  const Progress& progress) {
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
    header.sample.field_of_view = FieldOfView::find(header.grid.size, [&](std::int64_t slice) {
        progress.check();
        const auto& values = decoder.decode(frames.at(slice));
        std::vector<bool> is_padding(values.size());
        std::transform(values.begin(), values.end(), is_padding.begin(),
                       [&](double value) { return lies_within(value, all); });
        return is_padding;
    });
    // The limits must be rounded in the same way as the voxels.
    if (header.type == VoxelType::float32)
        all = ValueRange{static_cast<float>(all->low), static_cast<float>(all->high)};
    header.sample.padding = all;
}

}  // namespace voxwright
