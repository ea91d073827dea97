#include "core/io/label_reader.hpp"

#include <algorithm>

#include "core/io/formats.hpp"
#include "core/io/forwarding_reader.hpp"

namespace voxwright {

namespace {

/// Larger masks are not checked, so that opening stays fast.
constexpr std::int64_t most_checked_voxels = std::int64_t{1} << 27;

bool holds_several_labels(Reader& reader, const Progress& progress) {
    const Header& header = reader.header();
    if (voxel_count(header.grid.size) > most_checked_voxels) return false;
    bool has_second = false;
    with_type(header.type, [&]<typename T>(T) {
        T label = 0;
        for_each_slab(header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
            if (has_second) return;
            reader.read(first, slices);
            for (const T value : voxels_in<T>(slices)) {
                if (label == 0) label = value;
                has_second |= value != 0 && value != label;
            }
        });
    });
    return has_second;
}

class LabelReader final : public ForwardingReader {
public:
    LabelReader(std::unique_ptr<Reader> reader, Header header, std::uint32_t cleared)
        : ForwardingReader(std::move(reader)), header_(std::move(header)), cleared_(cleared) {}

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        inner().read(first, slices);
        clear(slices);
    }
    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override {
        inner().read_subvolume(subvolume, z, slice);
        clear(slice);
    }

private:
    void clear(std::span<std::byte> bytes) const {
        if (cleared_ == 0) return;
        with_type(header_.type, [&]<typename T>(T) {
            std::ranges::replace_if(
                writable_voxels_in<T>(bytes), [&](T value) { return static_cast<double>(value) == cleared_; }, T{0});
        });
    }

    Header header_;
    std::uint32_t cleared_;
};

}  // namespace

std::unique_ptr<Reader> with_corrected_labels(std::unique_ptr<Reader> reader, const OpenOptions& options,
                                              const Progress& progress) {
    const std::uint32_t background = reader->former_background();
    const bool is_false_mask = reader->header().kind == Kind::mask && holds_several_labels(*reader, progress);
    if (background == 0 && !is_false_mask) return reader;
    Header header = reader->header();
    if (is_false_mask) header.kind = Kind::labels;
    if (const auto name = std::ranges::find(header.names, background, &LabelName::label);
        background != 0 && name != header.names.end()) {
        name->is_background = true;
        if (!options.is_strokes) header.names.erase(name);
    }
    return std::make_unique<LabelReader>(std::move(reader), std::move(header), options.is_strokes ? 0 : background);
}

}  // namespace voxwright
