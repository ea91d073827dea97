#include "core/pipeline/source.hpp"

#include <algorithm>
#include <utility>

#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/pipeline/input_kind.hpp"

namespace voxwright {
namespace {

class MemoryReader : public Reader {
public:
    MemoryReader(Header header, std::span<const std::byte> voxels) : header_(std::move(header)), voxels_(voxels) {}

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        std::ranges::copy(voxels_.subspan(first * header_.slice_bytes(), slices.size()), slices.begin());
    }

private:
    Header header_;
    std::span<const std::byte> voxels_;
};

bool follows_time(const VolumeSource& source, VolumeUse use) {
    return use != VolumeUse::strokes && use != VolumeUse::grid && source.reader->choices().times > 1;
}

}  // namespace

bool is_unchanged(const VolumeSource& source) {
    try {
        source.reader->check_unchanged();
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::size_t VolumeSource::layer_count() const {
    return stage || !layered ? layers_of_stage : layered->layers().size();
}

bool VolumeSource::may_overlap() const {
    return stage ? layers_of_stage > 1 : layered && !layered->overlap().empty();
}

SourceRef source_of(std::shared_ptr<Reader> reader, std::string name) {
    Header header = reader->header();
    auto layered = std::dynamic_pointer_cast<LayeredReader>(reader);
    return std::make_shared<VolumeSource>(
        VolumeSource{std::move(name), std::move(header), std::move(reader), {}, std::move(layered)});
}

SourceRef source_of(const DeviceVolume& volume) {
    return std::make_shared<VolumeSource>(VolumeSource{.header = volume.header, .resident = volume.block});
}

std::shared_ptr<Reader> reader_in_memory(const Volume& volume) {
    return reader_in_memory(volume.header(), volume.bytes());
}

std::shared_ptr<Reader> reader_in_memory(const Header& header, std::span<const std::byte> voxels) {
    return std::make_shared<MemoryReader>(header, voxels);
}

SourceRef open_source(const std::string& name, VolumeUse use, const OpenOptions& options, const Progress& progress) {
    OpenOptions own = options;
    own.is_strokes = use == VolumeUse::strokes;
    own.wants_labels = own.is_strokes || use == VolumeUse::labels;
    std::shared_ptr<Reader> reader = open_all_layers(name, progress, own);
    if (use == VolumeUse::strokes || use == VolumeUse::grid || reader->header().kind == Kind::labels)
        return source_of(reader, name);
    Header header = inspected_header(*reader, progress);
    if (use == VolumeUse::labels && header.kind == Kind::intensity && header.appearance != Appearance::grey_scan) {
        // Readers round and interpolate intensities, but not labels.
        own.is_labels = true;
        reader = open_volume(name, progress, own);
        header = reader->header();
        header.kind = Kind::labels;
    }
    return std::make_shared<VolumeSource>(VolumeSource{name, std::move(header), std::move(reader)});
}

void SourceFiles::lay_over(const Header& scan) {
    const Grid grid = whole_scan_grid(scan);
    if (options_.scan_grid != grid) opened_.clear();
    options_.scan_grid = grid;
}

void SourceFiles::follow_time(std::int64_t time) {
    if (std::exchange(time_, time) == time) return;
    std::erase_if(opened_,
                  [](const auto& entry) { return entry.second && follows_time(*entry.second, entry.first.second); });
}

SourceRef SourceFiles::open(const std::string& name, VolumeUse use, const Progress& progress) {
    const bool is_as_given = use == VolumeUse::input || use == VolumeUse::further_inputs || use == VolumeUse::mask;
    SourceRef& source = opened_[{name, is_as_given ? VolumeUse::second_input : use}];
    if (source && is_unchanged(*source)) return source;
    SourceRef opened = open_source(name, use, options_, progress);
    if (time_ && follows_time(*opened, use)) {
        OpenOptions at_time = options_;
        at_time.time = time_;
        opened = open_source(name, use, at_time, progress);
    }
    source = opened;
    return source;
}

}  // namespace voxwright
