#include "core/io/raw/array_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using Class = StoredType::Class;

template <typename Function>
void with_stored_type(const StoredType& type, Function function) {
    if (type.bytes == 8 && type.number_class == Class::real) return function(double{});
    if (type.bytes == 8)
        return type.number_class == Class::signed_integer ? function(std::int64_t{}) : function(std::uint64_t{});
    const auto* own = std::ranges::find(all_voxel_types, type, StoredType::of);
    if (own == all_voxel_types.end()) throw Error("it holds numbers of a kind that is not supported");
    with_type(*own, function);
}

/// Copies every second byte, as for a segmentation of two layers, and returns how many it did. The compiler vectorises
/// the narrowing of words in a loop of fixed length, but not a load with a stride.
std::size_t copy_even_bytes(std::span<const std::byte> from, std::span<std::byte> to) {
    constexpr std::size_t length = 256;
    constexpr int shift = std::endian::native == std::endian::big ? 8 : 0;
    std::array<std::uint16_t, length> words{};
    std::size_t done = 0;
    for (; 2 * (done + length) <= from.size(); done += length) {
        std::memcpy(words.data(), &from[2 * done], sizeof words);
        for (std::size_t i = 0; i < length; ++i) to[done + i] = static_cast<std::byte>(words[i] >> shift);
    }
    return done;
}

template <typename T>
void copy_strided(std::span<const T> from, std::size_t stride, std::span<T> to) {
    const std::size_t done =
        stride == 2 && sizeof(T) == 1 ? copy_even_bytes(std::as_bytes(from), std::as_writable_bytes(to)) : 0;
    for (std::size_t i = done; i < to.size(); ++i) to[i] = from[i * stride];
}

class ArrayReader final : public Reader {
public:
    ArrayReader(ArrayLayout layout, std::unique_ptr<ByteSource> source, const OpenOptions& options)
        : layout_(std::move(layout)), source_(std::move(source)) {
        static_cast<void>(layout_.bytes());
        std::int64_t stride = 1;
        std::size_t spatial = 0;
        for (const auto& [size, role] : layout_.axes) {
            if (role == ArrayLayout::Role::space) {
                layout_.header.grid.size.at(spatial) = size;
                strides_.at(spatial++) = stride;
            } else {
                const bool is_time = role == ArrayLayout::Role::time;
                std::int64_t& count = is_time ? choices_.times : choices_.channels;
                first_ += (is_time ? options.time.value_or(0) : options.channel.value_or(0)) / count % size * stride;
                count *= size;
            }
            stride *= size;
        }
        choices_.has_layers = layout_.has_layers;
        choices_.channel_details = layout_.channel_details;
        choices_.seconds_between_times = layout_.seconds_between_times;
        choices_.take(options, layout_.header.warnings);
        if (options.is_labels) layout_.header.kind = Kind::labels;
    }

    void choose_type(const Progress& progress) {
        const auto* own = std::ranges::find(all_voxel_types, layout_.type, StoredType::of);
        is_as_stored_ = own != all_voxel_types.end() && !rescales();
        layout_.header.type = is_as_stored_ ? *own : VoxelType::float32;
        if (layout_.type.bytes < 8) return;
        const bool is_integer = layout_.type.number_class != Class::real && !rescales();
        bool fits_int32 = true;
        bool fits_uint32 = true;
        bool fits_float = true;
        bool is_whole = true;
        for (std::int64_t z = 0; z < size()[2]; ++z) {
            progress.advance(static_cast<double>(z) / static_cast<double>(size()[2]));
            visit_slice(z, [&](double value) {
                fits_int32 &= value >= lowest_value(VoxelType::int32) && value <= highest_value(VoxelType::int32);
                fits_uint32 &= value >= 0 && value <= highest_value(VoxelType::uint32);
                fits_float &= std::isnan(value) || static_cast<double>(static_cast<float>(value)) == value;
                // Larger integers were already rounded in the conversion to double.
                fits_float &= !is_integer || std::abs(value) < 0x1p53;
                is_whole &= value == std::floor(value);
            });
        }
        if (is_whole && (fits_int32 || fits_uint32) && (is_integer || !fits_float)) {
            layout_.header.type = fits_int32 ? VoxelType::int32 : VoxelType::uint32;
        } else if (!fits_float) {
            if (is_whole && layout_.header.kind != Kind::intensity)
                throw Error("its labels do not fit in 32 bits, and rounding would merge them; renumber them first");
            layout_.header.warnings.emplace_back("The file's 64-bit values were rounded to float32.");
        }
    }

    [[nodiscard]] const Header& header() const override { return layout_.header; }
    [[nodiscard]] Choices choices() const override { return choices_; }
    [[nodiscard]] std::uint32_t former_background() const override { return layout_.former_background; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        const bool is_dense = strides_[0] == 1 && (size()[1] == 1 || strides_[1] == size()[0]) &&
                              (size()[2] == 1 || strides_[2] == size()[0] * size()[1]);
        if (is_as_stored_ && is_dense) return read_stored(first_ + first * strides_[2], slices);
        with_type(header().type, [&]<typename T>(T) {
            const std::span<T> voxels = writable_voxels_in<T>(slices);
            if (is_as_stored_) return read_interleaved(first, voxels);
            for (auto next = voxels.begin(); next != voxels.end();)
                visit_slice(first++, [&](double value) { *next++ = static_cast<T>(value); });
        });
    }

    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override {
        if (!is_as_stored_ || strides_[0] != 1) return Reader::read_subvolume(subvolume, z, slice);
        const Index3 cells = subvolume.size();
        row_.resize(subvolume.box.size[0] * layout_.type.bytes);
        for (std::int64_t y = 0; y < cells[1]; ++y) {
            read_stored(first_ + subvolume.source(2, z) * strides_[2] + subvolume.source(1, y) * strides_[1] +
                            subvolume.box.origin[0],
                        row_);
            pick_from_row(subvolume, row_.data(), &slice[y * cells[0] * layout_.type.bytes]);
        }
    }

private:
    [[nodiscard]] const Index3& size() const { return layout_.header.grid.size; }
    [[nodiscard]] bool rescales() const { return layout_.slope != 1 || layout_.intercept != 0; }

    void read_stored(std::int64_t first_value, std::span<std::byte> bytes) {
        const std::int64_t width = layout_.type.bytes;
        source_->read(first_value * width, bytes);
        if (layout_.is_big_endian == (std::endian::native == std::endian::big) || width == 1) return;
        for (auto value = bytes.begin(); value != bytes.end(); value += width) std::reverse(value, value + width);
    }

    /// Picks one channel without converting its values. Rows that follow each other are read together, since
    /// decompressing in small pieces is slow.
    template <typename T>
    void read_interleaved(std::int64_t first, std::span<T> voxels) {
        constexpr std::int64_t piece_bytes = 1 << 18;
        const std::int64_t width = size()[0];
        const std::int64_t height = size()[1];
        const std::int64_t stride = strides_[0];
        const std::int64_t most_rows = strides_[1] == width * stride
                                           ? std::max<std::int64_t>(piece_bytes / (strides_[1] * layout_.type.bytes), 1)
                                           : 1;
        for (std::int64_t row = 0; row < std::ssize(voxels) / width;) {
            const std::int64_t rows = std::min(most_rows, height - row % height);
            row_.resize(((rows * width - 1) * stride + 1) * sizeof(T));
            read_stored(first_ + (first + row / height) * strides_[2] + row % height * strides_[1], row_);
            copy_strided(voxels_in<T>(row_), stride, voxels.subspan(row * width, rows * width));
            row += rows;
        }
    }

    /// Reads one row at a time, so that interleaved channels take little memory.
    template <typename Visit>
    void visit_slice(std::int64_t z, Visit visit) {
        row_.resize(((size()[0] - 1) * strides_[0] + 1) * layout_.type.bytes);
        with_stored_type(layout_.type, [&]<typename T>(T) {
            for (std::int64_t y = 0; y < size()[1]; ++y) {
                read_stored(first_ + z * strides_[2] + y * strides_[1], row_);
                const std::span<const T> values = voxels_in<T>(row_);
                for (std::int64_t x = 0; x < size()[0]; ++x)
                    visit(static_cast<double>(values[x * strides_[0]]) * layout_.slope + layout_.intercept);
            }
        });
    }

    ArrayLayout layout_;
    std::unique_ptr<ByteSource> source_;
    Choices choices_;
    Index3 strides_{};
    std::int64_t first_ = 0;
    bool is_as_stored_ = false;
    std::vector<std::byte> row_;
};

}  // namespace

StoredType StoredType::of(VoxelType type) {
    const Class whole = lowest_value(type) < 0 ? Class::signed_integer : Class::unsigned_integer;
    return {type == VoxelType::float32 ? Class::real : whole, bytes_per_voxel(type)};
}

std::int64_t ArrayLayout::bytes() const {
    constexpr std::int64_t longest_axis = 1 << 20;
    std::int64_t count = 1;
    for (const Axis& axis : axes) {
        if (axis.size < 1 || axis.size > longest_axis || count > (std::int64_t{1} << 48) / axis.size) {
            throw Error("its header gives an invalid size (each axis must have from 1 to {} voxels)", longest_axis);
        }
        count *= axis.size;
    }
    return count * type.bytes;
}

std::unique_ptr<Reader> read_array(ArrayLayout layout, std::unique_ptr<ByteSource> source, const OpenOptions& options,
                                   const Progress& progress) {
    if (!layout.header.grid.spans_space()) throw Error("its directions do not span three dimensions");
    auto reader = std::make_unique<ArrayReader>(std::move(layout), std::move(source), options);
    reader->choose_type(progress);
    return reader;
}

std::optional<double> millimetres_in(std::string_view unit) {
    // ImageJ escapes letters outside ASCII as Java does.
    static const std::map<std::string, double> known{
        {"m", 1e3},          {"meter", 1e3},     {"cm", 10},           {"mm", 1},          {"millimeter", 1},
        {"um", 1e-3},        {"µm", 1e-3},       {"μm", 1e-3},         {"\xB5m", 1e-3},    {"\\u00b5m", 1e-3},
        {"micron", 1e-3},    {"microns", 1e-3},  {"micrometer", 1e-3}, {"nm", 1e-6},       {"nanometer", 1e-6},
        {"angstrom", 1e-7},  {"centimeter", 10}, {"inch", 25.4},       {"decimeter", 100}, {"kilometer", 1e6},
        {"picometer", 1e-9}, {"pm", 1e-9},       {"foot", 304.8},      {"dm", 100},        {"Å", 1e-7},
        {"\u212B", 1e-7},    {"in", 25.4},       {"inches", 25.4},     {"thou", 0.0254},   {"ft", 304.8},
        {"\\u00c5", 1e-7},   {"\\u212b", 1e-7},  {"\\u03bcm", 1e-3}};
    std::string name = lower_case(unit);
    for (const std::string_view ending : {"metres", "meters", "metre"}) {
        if (name.ends_with(ending)) name.replace(name.size() - ending.size(), ending.size(), "meter");
    }
    const auto found = known.find(name);
    return found != known.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace voxwright
