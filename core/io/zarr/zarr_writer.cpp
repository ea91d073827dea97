#include "core/io/zarr/zarr_writer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/files/atomic_folder.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/io/zarr/zarr_array.hpp"
#include "core/parallel.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
constexpr std::int64_t chunk_side = 128;
constexpr std::int64_t longest_side_on_top = 64;

ZarrArray array_for(const Path& folder, const Header& header) {
    const auto [x, y, z] = header.grid.size;
    return {folder,
            {z, y, x},
            {std::min(z, slices_per_writer), std::min(y, chunk_side), std::min(x, chunk_side)},
            StoredType::of(header.type),
            std::endian::native == std::endian::big};
}

/// Gathers slices until they fill a layer of chunks.
class LevelWriter {
public:
    LevelWriter(const Path& folder, const Header& header, std::int64_t first)
        : array_(array_for(folder, header)),
          size_(header.grid.size),
          chunk_{array_.chunks[2], array_.chunks[1], array_.chunks[0]},
          slice_bytes_(header.slice_bytes()),
          next_(first),
          layer_(ScratchFile::for_bytes(folder.parent_path(), chunk_[2] * slice_bytes_)) {}

    void write(std::span<const std::byte> slices) {
        for (; !slices.empty(); slices = slices.subspan(slice_bytes_)) {
            layer_.write(next_ % chunk_[2] * slice_bytes_, slices.first(slice_bytes_));
            if (++next_ % chunk_[2] != 0 && next_ != size_[2]) continue;
            for (std::int64_t y = 0; y < size_[1]; y += chunk_[1]) write_band(y, (next_ - 1) / chunk_[2] * chunk_[2]);
        }
    }

private:
    void write_band(std::int64_t top, std::int64_t front) {
        const std::int64_t width = array_.type.bytes;
        const Index3 band{size_[0], std::min(chunk_[1], size_[1] - top), next_ - front};
        const std::int64_t plane = band[0] * band[1] * width;
        band_.resize(plane * band[2]);
        for (std::int64_t z = 0; z < band[2]; ++z)
            layer_.read(z * slice_bytes_ + top * size_[0] * width, std::span(band_).subspan(z * plane, plane));
        const auto write_chunk = [&, values = std::vector<std::byte>()](std::int64_t column) mutable {
            values.assign(array_.chunk_bytes(), {});
            const std::int64_t left = column * chunk_[0];
            for (std::int64_t row = 0; row < band[1] * band[2]; ++row) {
                std::memcpy(&values[offset_of({0, row % band[1], row / band[1]}, chunk_) * width],
                            &band_[(row * band[0] + left) * width], std::min(chunk_[0], band[0] - left) * width);
            }
            array_.write_chunk({front / chunk_[2], top / chunk_[1], column}, values);
        };
        for_each_in_parallel(divide_up(size_[0], chunk_[0]), write_chunk, 2);
    }

    ZarrArray array_;
    Index3 size_;
    Index3 chunk_;
    std::int64_t slice_bytes_;
    std::int64_t next_;
    ScratchFile layer_;
    std::vector<std::byte> band_;
};

std::vector<Header> pyramid_of(const Header& header) {
    std::vector levels{header};
    while (std::ranges::max(levels.back().grid.size) > longest_side_on_top) {
        Subvolume halved{{.size = levels.back().grid.size}};
        for (int axis = 0; axis < 3; ++axis) halved.step[axis] = std::min<std::int64_t>(halved.box.size[axis], 2);
        levels.push_back(levels.back().regridded(halved.size(), halved.placement()));
    }
    return levels;
}

/// Downsamples two slices into one slice of the next level: by the mean, or for labels by the first voxel of each cell.
template <typename T>
void halve(const Header& fine, std::span<const T> slices, const Index3& size, std::span<T> slice) {
    const Index3& from = fine.grid.size;
    const std::int64_t right = from[0] > 1 ? 1 : 0;
    const std::int64_t down = from[1] > 1 ? from[0] : 0;
    const std::int64_t behind = from[2] > 1 ? from[0] * from[1] : 0;
    for (std::int64_t y = 0; y < size[1]; ++y) {
        for (std::int64_t x = 0; x < size[0]; ++x) {
            const T* cell = &slices[2 * (y * down + x)];
            T& result = slice[y * size[0] + x];
            result = *cell;
            if (fine.kind != Kind::intensity) continue;
            std::conditional_t<std::is_integral_v<T>, std::int64_t, double> sum = 0;
            for (const std::int64_t row : {std::int64_t{0}, down, behind, behind + down})
                sum += static_cast<decltype(sum)>(cell[row]) + cell[row + right];
            if constexpr (std::is_integral_v<T>) {
                result = static_cast<T>((sum + 4) >> 3);
            } else {
                result = static_cast<T>(sum / 8);
            }
        }
    }
}

Json attributes_of(const std::vector<Header>& levels) {
    const Header& header = levels.front();
    Json axes;
    for (const char* name : {"z", "y", "x"}) {
        Json& axis = axes.emplace_back(Json{{"name", name}, {"type", "space"}});
        if (header.grid.physical) axis["unit"] = "millimeter";
    }
    const auto reversed = [](const Vector3& vector) { return Json::array({vector[2], vector[1], vector[0]}); };
    Json datasets;
    for (const Header& level : levels) {
        datasets.push_back({{"path", std::to_string(datasets.size())},
                            {"coordinateTransformations",
                             Json::array({{{"type", "scale"}, {"scale", reversed(level.grid.spacing)}},
                                          {{"type", "translation"}, {"translation", reversed(level.grid.origin)}}})}});
    }
    Json own{{"axes_lps", header.grid.axes},
             {"oriented", header.grid.oriented},
             {"physical", header.grid.physical},
             {"names", Json::array()}};
    if (const auto kind = stated_kind(header)) own["kind"] = name_of(*kind);
    if (const auto drops = stated_drops(header)) own["dropped"] = Json::parse(*drops);
    if (const auto sample = stated_sample(header)) own["sample"] = Json::parse(*sample);
    for (const LabelName& name : header.names) {
        Json& entry =
            own["names"].emplace_back(Json{{"label", name.label}, {"name", name.name}, {"colour", name.colour}});
        if (name.is_background) entry["role"] = "background";
    }
    return {{"multiscales", Json::array({{{"version", "0.4"},
                                          {"name", "volume"},
                                          {"axes", axes},
                                          {"datasets", datasets},
                                          {"type", header.kind == Kind::intensity ? "mean" : "nearest"}}})},
            {"voxwright", own}};
}

/// Whether a folder holds exactly one image, so that replacing it deletes nothing else.
bool holds_one_image(const Path& folder) {
    const auto is_part = [](const fs::directory_entry& entry) {
        const std::string name = entry.path().filename();
        const bool is_numbered =
            name.find_first_not_of("0123456789", name.starts_with('s') ? 1 : 0) == std::string::npos;
        return name == ".zgroup" || name == ".zattrs" || name == ".zmetadata" ||
               (is_numbered && fs::exists(entry.path() / ".zarray"));
    };
    return fs::is_directory(folder) && std::all_of(fs::directory_iterator(folder), {}, is_part);
}

Path replaceable(const Path& path) {
    Path target = fs::weakly_canonical(path.has_filename() ? path : path.parent_path());
    if (fs::exists(target) && !holds_one_image(target))
        throw Error("that name already exists, and it is not just one Zarr image");
    return target;
}

class ZarrWriter : public Writer {
public:
    ZarrWriter(const Path& path, const Header& header, Ranks& ranks)
        : target_(path),
          ranks_(ranks),
          levels_(pyramid_of(header)),
          folder_(replaceable(path), ranks),
          first_level_(folder_of(0), header, share_of(header).first) {
        // Intensities barely compress, while labels compress to almost nothing.
        if (header.kind == Kind::intensity)
            check_room(scratch_folder_beside(path), header.bytes() / 4 * 3, fmt::format("'{}'", name_of_source(path)));
    }

    void write(std::span<const std::byte> slices) override {
        naming_failure("write", target_, [&] { first_level_.write(slices); });
    }

    void finish() override {
        naming_failure("write", target_, [&] {
            for (std::size_t level = 1; level < levels_.size(); ++level) {
                ranks_.meet();
                write_level(level);
            }
            if (ranks_.own() == 0) {
                for (std::size_t level = 0; level < levels_.size(); ++level)
                    write_zarr_file(folder_of(level) / ".zarray",
                                    json_text(array_for({}, levels_[level]).description()));
                write_zarr_file(folder_.path() / ".zgroup", json_text({{"zarr_format", 2}}));
                write_zarr_file(folder_.path() / ".zattrs", json_text(attributes_of(levels_)));
            }
            folder_.commit();
        });
    }

private:
    [[nodiscard]] Path folder_of(std::size_t level) const { return folder_.path() / std::to_string(level); }
    [[nodiscard]] Slices share_of(const Header& level) const {
        return ranks_.part(ranks_.own(), level.grid.size[2], slices_per_writer);
    }

    void write_level(std::size_t level) {
        const Header& fine = levels_[level - 1];
        const Header& coarse = levels_[level];
        const Slices own = share_of(coarse);
        const auto source = bytes_in_zarr(array_for(folder_of(level - 1), fine), {2, 1, 0}, {0, 0, 0}, folder_.path());
        LevelWriter writer(folder_of(level), coarse, own.first);
        std::vector<std::byte> slices(std::min<std::int64_t>(fine.grid.size[2], 2) * fine.slice_bytes());
        std::vector<std::byte> slice(coarse.slice_bytes());
        for (std::int64_t z = own.first; z < own.end(); ++z) {
            ranks_.check();
            progress.check();
            source->read(2 * z * fine.slice_bytes(), slices);
            with_type(fine.type, [&]<typename T>(T) {
                halve(fine, voxels_in<T>(slices), coarse.grid.size, writable_voxels_in<T>(slice));
            });
            writer.write(slice);
        }
    }

    Path target_;
    Ranks& ranks_;
    std::vector<Header> levels_;
    AtomicFolder folder_;
    LevelWriter first_level_;
};

}  // namespace

std::unique_ptr<Writer> create_zarr(const Path& path, const Header& header, Ranks& ranks) {
    return naming_failure("write", path, [&] { return std::make_unique<ZarrWriter>(path, header, ranks); });
}

}  // namespace voxwright
