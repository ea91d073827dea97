#include "core/io/dicom/dicom_padding.hpp"

#include <algorithm>

#include "core/io/header_reader.hpp"

namespace voxwright {

namespace {

bool lies_within(double value, const std::optional<ValueRange>& range) {
    return range && value >= range->low && value <= range->high;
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

std::unique_ptr<Reader> with_field_of_view(std::unique_ptr<Reader> scan, bool is_blended, const Progress& progress) {
    Header header = scan->header();
    const std::optional<ValueRange> padding = header.sample.padding;
    if (!padding || header.kind != Kind::intensity) return scan;
    std::vector<std::byte> slice(header.slice_bytes());
    std::optional<FieldOfView>& field = header.sample.field_of_view;
    field = FieldOfView::find(header.grid.size, [&](std::int64_t z) {
        progress.advance(static_cast<double>(z) / static_cast<double>(header.grid.size[2]));
        scan->read(z, slice);
        return with_type(header.type, [&]<typename T>(T) -> FieldOfView::PixelTest {
            return
                [&, values = voxels_in<T>(slice)](std::int64_t pixel) { return lies_within(values[pixel], padding); };
        });
    });
    if (field && is_blended) field->blend(Vector3(2));
    return std::make_unique<HeaderReader>(std::move(scan), std::move(header));
}

}  // namespace voxwright
