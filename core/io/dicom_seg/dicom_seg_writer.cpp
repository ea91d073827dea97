#include "core/io/dicom_seg/dicom_seg_writer.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <dcmtk/dcmdata/dcostrmb.h>

#include "core/io/dicom_seg/seg_dataset.hpp"
#include "core/io/formats.hpp"
#include "core/label_colour.hpp"

namespace voxwright {

namespace seg {
namespace {

constexpr std::size_t most_segments_written = UINT16_MAX;
/// The description of a frame takes a few KiB of memory, here and in whatever reads the file.
constexpr std::size_t most_frames_written = 1 << 18;
constexpr std::int64_t most_pixel_bytes = UINT32_MAX - 1;

/// Turns the slices of one layer into the runs of each label.
class LayerEncoder {
public:
    explicit LayerEncoder(Header header) : header_(std::move(header)) {
        for (const LabelName& name : header_.names) {
            if (name.label != 0) segments_[name.label].name = name;
        }
    }

    void add(std::span<const std::byte> slices) {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes()), ++slice_)
            with_type(header_.type,
                      [&]<typename T>(T) { add_slice(voxels_in<T>(slices.first(header_.slice_bytes()))); });
    }

    void move_to(std::vector<Segment>& segments) {
        for (auto& [label, segment] : segments_) segments.push_back(std::move(segment));
    }

private:
    template <typename T>
    void add_slice(std::span<const T> values) {
        for (std::size_t begin = 0, end = 1; begin < values.size(); begin = end++) {
            while (end < values.size() && values[end] == values[begin]) ++end;
            if (values[begin] == 0) continue;
            budget_.spend(1);
            segment_for(static_cast<double>(values[begin]))
                .runs.push_back({slice_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
        }
    }

    Segment& segment_for(double value) {
        if (header_.kind == Kind::mask) value = 1;
        if (value < 0 || value > UINT32_MAX || value != std::floor(value))
            throw Error("the volume holds the value {}, which cannot be a label", value);
        const auto label = static_cast<std::uint32_t>(value);
        const auto [found, is_new] = segments_.try_emplace(label);
        if (!is_new) return found->second;
        if (segments_.size() > most_segments_written)
            throw Error("a DICOM SEG takes at most {} segments; use .nrrd", most_segments_written);
        found->second.name = {label, fmt::format("Label {}", label), label_colour(label)};
        return found->second;
    }

    Header header_;
    std::map<std::uint32_t, Segment> segments_;
    std::uint32_t slice_ = 0;
    RunBudget budget_;
};

/// Empty frames are left out, except that each slice and each segment gets one at least. So readers find the whole
/// grid.
std::vector<SegFrame> frames_of(const std::vector<Segment>& segments, std::int64_t depth) {
    std::vector<SegFrame> frames;
    std::vector<bool> is_present(depth);
    for (std::size_t segment = 0; segment < segments.size(); ++segment) {
        if (segments[segment].runs.empty()) {
            frames.push_back({segment, 0});
            is_present[0] = true;
        }
        for (std::span<const Run> rest = segments[segment].runs; !rest.empty();) {
            const std::uint32_t slice = rest.front().slice;
            const std::size_t count = std::ranges::upper_bound(rest, slice, {}, &Run::slice) - rest.begin();
            frames.push_back({segment, slice, rest.first(count)});
            is_present[slice] = true;
            rest = rest.subspan(count);
        }
    }
    for (std::int64_t slice = 0; slice < depth; ++slice) {
        if (!is_present[slice]) frames.push_back({0, slice});
    }
    std::ranges::sort(frames, {}, [](const SegFrame& frame) { return std::pair(frame.segment, frame.slice); });
    return frames;
}

void write_attributes(DcmFileFormat& attributes, AtomicFile& file) {
    std::vector<std::byte> buffer(1 << 20);
    DcmOutputBufferStream stream(buffer.data(), static_cast<offile_off_t>(buffer.size()));
    attributes.transferInit();
    OFCondition outcome = EC_StreamNotifyClient;
    while (outcome == EC_StreamNotifyClient) {
        outcome = attributes.write(stream, EXS_LittleEndianExplicit, EET_UndefinedLength, nullptr, EGL_withoutGL);
        void* filled = nullptr;
        offile_off_t length = 0;
        stream.flushBuffer(filled, length);
        file.write(std::span(static_cast<const std::byte*>(filled), length));
    }
    attributes.transferEnd();
    if (outcome.bad()) throw Error("DCMTK failed to encode it ({})", outcome.text());
}

/// Pixel Data is the last attribute, so it is appended a frame at a time. The first pixel is the lowest bit, and frames
/// follow each other without padding.
void write_pixel_data(const std::vector<SegFrame>& frames, std::int64_t pixels, std::int64_t bytes, AtomicFile& file,
                      const Progress& progress) {
    std::string start("\xE0\x7F\x10\0OB\0\0", 8);
    for (int shift = 0; shift < 32; shift += 8) start += static_cast<char>(bytes >> shift);
    file.write(start);
    std::vector<std::byte> packed;
    std::byte carried{};
    for (std::int64_t i = 0; i < std::ssize(frames); ++i) {
        progress.advance(static_cast<double>(i) / static_cast<double>(frames.size()));
        const std::int64_t skipped = i * pixels % 8;
        const std::int64_t full = (skipped + pixels) / 8;
        packed.assign(full + 1, {});
        packed.front() = carried;
        for (const Run& run : frames[i].runs) {
            for (std::int64_t bit = skipped + run.begin; bit < skipped + run.end; ++bit)
                packed[bit / 8] |= std::byte{1} << bit % 8;
        }
        file.write(std::span(packed).first(full));
        carried = packed.back();
    }
    const std::array rest{carried, std::byte{}};
    file.write(std::span(rest).first(bytes - std::ssize(frames) * pixels / 8));
}

/// All that can fail before the voxels are known does so in the constructor.
class SegFile {
public:
    SegFile(const Path& path, const Header& header) : grid_(header.grid), source_(header), file_(path) {}

    void write(std::vector<Segment> segments, bool may_overlap, const Progress& progress) {
        // The standard demands a segment.
        if (segments.empty()) segments.push_back({{1, "Label 1", label_colour(1)}});
        const std::vector<SegFrame> frames = frames_of(segments, grid_.size[2]);
        const std::int64_t pixels = grid_.size[0] * grid_.size[1];
        const std::int64_t bytes = round_up(divide_up(std::ssize(frames) * pixels, 8), 2);
        if (segments.size() > most_segments_written || frames.size() > most_frames_written ||
            bytes > most_pixel_bytes) {
            throw Error(
                "its {} segments need {} frames and {}, but a DICOM SEG takes at most {} segments, {} frames and 4 "
                "GiB; "
                "keep fewer labels, or use .nrrd",
                segments.size(), frames.size(), describe_bytes(bytes), most_segments_written, most_frames_written);
        }
        write_attributes(*seg_without_pixels(grid_, segments, frames, may_overlap, source_, progress.part(0, 0.5)),
                         file_);
        write_pixel_data(frames, pixels, bytes, file_, progress.part(0.5, 1));
        file_.commit();
    }

private:
    Grid grid_;
    SourceImages source_;
    AtomicFile file_;
};

class SegWriter final : public Writer {
public:
    SegWriter(const Path& path, const Header& header) : path_(path), file_(path, header), encoder_(header) {}

    void write(std::span<const std::byte> slices) override {
        naming_failure("write", path_, [&] { encoder_.add(slices); });
    }

    void finish() override {
        std::vector<Segment> segments;
        encoder_.move_to(segments);
        naming_failure("write", path_, [&] { file_.write(std::move(segments), false, progress); });
    }

private:
    Path path_;
    SegFile file_;
    LayerEncoder encoder_;
};

}  // namespace
}  // namespace seg

bool is_dicom_seg_name(const Path& path) {
    return lower_case(name_of_source(path)).ends_with(".dcm");
}

void check_dicom_seg(const Path& path, const Header& header) {
    naming_failure("write", path, [&] {
        if (header.kind == Kind::intensity)
            throw Error(
                "a .dcm file is a DICOM SEG, which holds a mask or labels, and this is a grey volume; add a step that "
                "segments it, or use .nrrd");
        if (!header.dicom_source || header.dicom_source->images.empty())
            throw Error(
                "a DICOM SEG must refer to a scan that was read from DICOM; write .seg.nrrd, or open that scan and "
                "import the labels (give labels:file=FILE)");
        if (!header.grid.oriented || !header.grid.physical)
            throw Error(
                "a DICOM SEG needs the scan's position and spacing, which its files do not state; use .seg.nrrd");
        if (std::max(header.grid.size[0], header.grid.size[1]) > UINT16_MAX)
            throw Error("a DICOM SEG takes at most {} rows and columns; use .seg.nrrd", UINT16_MAX);
    });
}

std::unique_ptr<Writer> create_dicom_seg(const Path& path, const Header& header) {
    check_dicom_seg(path, header);
    return naming_failure("write", path, [&] { return std::make_unique<seg::SegWriter>(path, header); });
}

void write_dicom_seg(const Path& path, std::span<Reader* const> layers, const Progress& progress) {
    if (layers.empty()) throw std::logic_error("A segmentation has no layer.");
    const Header& first = layers.front()->header();
    for (const Reader* layer : layers) {
        check_dicom_seg(path, layer->header());
        check_same_grid(layer->header().grid, first.grid, "The layers");
    }
    naming_failure("write", path, [&] {
        seg::SegFile file(path, first);
        std::vector<seg::Segment> segments;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            seg::LayerEncoder encoder(layers[i]->header());
            for_each_slab(layers[i]->header(), progress.part(0, 0.5).share(i, layers.size()),
                          [&](std::int64_t slice, std::span<std::byte> slices) {
                              layers[i]->read(slice, slices);
                              encoder.add(slices);
                          });
            encoder.move_to(segments);
        }
        // Segments are numbered in this order, so labels that count from 1 keep their numbers, whatever their layers.
        std::ranges::stable_sort(segments, {}, [](const seg::Segment& segment) { return segment.name.label; });
        file.write(std::move(segments), layers.size() > 1, progress.part(0.5, 1));
    });
}

}  // namespace voxwright
