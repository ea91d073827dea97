#include "core/io/dicom_seg/dicom_seg_reader.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/dicom_seg/frame_layout.hpp"
#include "core/io/dicom_seg/frame_pixels.hpp"
#include "core/io/dicom_seg/segment_description.hpp"
#include "core/io/dicom_seg/segment_layers.hpp"
#include "core/io/shear.hpp"
#include "core/label_colour.hpp"

namespace voxwright::seg {

namespace {

/// A label map may keep its colours in a palette, whose entries have 8 or 16 bits.
void take_palette_colour(DcmItem* dataset, int number, Colour& colour) {
    const int entry = number - word_of(dataset, DCM_RedPaletteColorLookupTableDescriptor, 1).value_or(0);
    const bool has_bytes = word_of(dataset, DCM_RedPaletteColorLookupTableDescriptor, 2) == 8;
    const std::array tables{DCM_RedPaletteColorLookupTableData, DCM_GreenPaletteColorLookupTableData,
                            DCM_BluePaletteColorLookupTableData};
    for (std::size_t i = 0; i < tables.size() && entry >= 0; ++i) {
        const auto word = word_of(dataset, tables.at(i), has_bytes ? entry / 2 : entry);
        if (!word) return;
        colour.at(i) = has_bytes ? static_cast<float>(*word >> entry % 2 * 8 & 0xFF) / UINT8_MAX
                                 : static_cast<float>(*word) / UINT16_MAX;
    }
}

/// Collects the voxels of each segment from the frames.
class SegmentCollector {
public:
    SegmentCollector(DcmDataset& dataset, Warnings& warnings) {
        const std::string type = text_of(&dataset, DCM_SegmentationType);
        is_label_map_ = type == "LABELMAP";
        if (type == "FRACTIONAL") {
            const int full = std::max(word_of(&dataset, DCM_MaximumFractionalValue).value_or(UINT8_MAX), 1);
            threshold_ = (full + 1) / 2;
            if (full > 1)
                warnings.emplace_back(fmt::format(
                    "The segments are fractional; a voxel belongs to one from a fraction of 0.5, which is {} of {}.",
                    threshold_, full));
        }
        const std::string character_set = text_of(&dataset, DCM_SpecificCharacterSet);
        for (DcmItem* item : items_of(&dataset, DCM_SegmentSequence)) {
            const auto number = word_of(item, DCM_SegmentNumber);
            if (!number || segments_.contains(*number)) throw Error("its segments lack distinct numbers");
            LabelName& name = segments_[*number].name = read_description(item, character_set);
            if (is_label_map_) take_palette_colour(&dataset, *number, name.colour);
        }
        if (segments_.empty()) throw Error("it describes no segments");
        if (!is_label_map_) return;
        background_ = word_of(&dataset, DCM_PixelPaddingValue).value_or(0);
        segments_.erase(background_);
    }

    /// The number of the segment that a frame belongs to; -1 in a label map, where each pixel has its own.
    [[nodiscard]] int owner_of(DcmItem* identification) const {
        if (is_label_map_) return -1;
        const int number = word_of(identification, DCM_ReferencedSegmentNumber)
                               .value_or(segments_.size() == 1 ? segments_.begin()->first : -1);
        if (!segments_.contains(number)) throw Error("one of its frames belongs to no segment that it describes");
        return number;
    }

    void add_frame(int owner, const std::vector<ValueRun>& runs, const Index3& frames, const FrameLayout::Place& place,
                   const Grid& grid) {
        const auto add = [&](int number, std::int64_t begin, std::int64_t end) {
            add_pixels(segment(number), begin, end, frames[0], place, grid.size[0]);
        };
        const bool has_segment_0 = is_label_map_ && segments_.contains(0);
        std::int64_t done = 0;
        for (const ValueRun& run : runs) {
            if (has_segment_0) add(0, std::exchange(done, run.end), run.begin);
            if (is_label_map_ ? run.value != background_ : run.value >= threshold_)
                add(is_label_map_ ? run.value : owner, run.begin, run.end);
        }
        if (has_segment_0) add(0, done, frames[0] * frames[1]);
    }

    std::vector<Segment> take() {
        std::vector<Segment> segments;
        segments.reserve(segments_.size());
        for (auto& [number, segment] : segments_) segments.push_back(std::move(segment));
        return segments;
    }

private:
    Segment& segment(int number) {
        const auto [found, is_new] = segments_.try_emplace(number);
        const auto label = static_cast<std::uint32_t>(number);
        if (is_new) found->second.name = {label, fmt::format("Segment {}", label), label_colour(label)};
        return found->second;
    }

    void add_pixels(Segment& segment, std::int64_t begin, std::int64_t end, std::int64_t columns,
                    const FrameLayout::Place& place, std::int64_t width) {
        while (begin < end) {
            const std::int64_t length =
                columns == width ? end - begin : std::min(end - begin, columns - begin % columns);
            const std::int64_t offset = (place.row + begin / columns) * width + place.column + begin % columns;
            budget_.spend(place.slices.count);
            for (std::int64_t z = place.slices.first; z < place.slices.end(); ++z) {
                segment.runs.push_back({static_cast<std::uint32_t>(z), static_cast<std::uint32_t>(offset),
                                        static_cast<std::uint32_t>(offset + length)});
            }
            begin += length;
        }
    }

    std::map<int, Segment> segments_;
    bool is_label_map_ = false;
    int threshold_ = 1;
    int background_ = 0;
    RunBudget budget_;
};

}  // namespace

std::unique_ptr<Reader> read_seg(const Path& path, const OpenOptions& options, const Progress& progress) {
    const auto file = load_whole(path);
    DcmDataset& dataset = *file->getDataset();
    FramePixels pixels(path, dataset);
    const Index3& frames = pixels.size();
    const FrameGroups groups(dataset);
    if (frames[2] > 1 && std::cmp_less(groups.described_frames(), frames[2]))
        throw Error("it has {} frames, but describes only {}", frames[2], groups.described_frames());
    const FrameLayout layout = lay_out_frames(groups, frames, options.scan_grid);
    Header header{.grid = layout.grid, .warnings = layout.warnings};
    if (dataset.tagExistsWithValue(DCM_ConcatenationUID))
        header.warnings.emplace_back("The file is one part of a concatenation, and only its own frames were read.");

    SegmentCollector collector(dataset, header.warnings);
    DicomSource source{.frame_of_reference = text_of(&dataset, DCM_FrameOfReferenceUID), .is_segmentation = true};
    const Path whole_path = std::filesystem::absolute(path);
    std::set<std::tuple<int, std::int64_t, std::int64_t, std::int64_t>> taken;
    bool has_repeats = false;
    for (std::int64_t frame = 0; frame < frames[2]; ++frame) {
        progress.advance(static_cast<double>(frame) / static_cast<double>(frames[2]));
        const FrameLayout::Place& place = layout.places[frame];
        const int owner = collector.owner_of(groups.find(frame, DCM_SegmentIdentificationSequence));
        has_repeats |=
            place.slices.count > 0 && !taken.emplace(owner, place.slices.first, place.row, place.column).second;
        if (has_repeats && !layout.grid.oriented) throw Error("its frames state no positions in patient space");
        collector.add_frame(owner, pixels.runs_of(frame), frames, place, layout.grid);
        source.images.push_back({whole_path, static_cast<int>(frame)});
    }
    if (has_repeats)
        header.warnings.emplace_back("Some frames repeat the segment and position of another, and were joined.");
    header.dicom_source = std::make_shared<const DicomSource>(std::move(source));

    std::vector<Segment> segments = collector.take();
    if (const auto names = number_unlabelled(segments); !names.empty())
        header.warnings.emplace_back(
            fmt::format("{} got the highest label, since 0 is the background.", list_names(names)));
    auto reader = read_in_layers(std::move(header), std::move(segments), options, progress);
    // Over a scan the segments are regridded anyway, and rounding twice would move their edges.
    return options.scan_grid ? std::move(reader) : without_shear(std::move(reader), options, progress);
}

}  // namespace voxwright::seg
