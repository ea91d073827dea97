#include "core/pipeline/input_kind.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/forwarding_reader.hpp"
#include "core/io/value_inspection.hpp"
#include "core/pipeline/compile.hpp"

namespace voxwright {

namespace {

/// The same voxels under another header. Floats become whole labels, and a mask 0 and 1.
class KindReader : public ForwardingReader {
public:
    KindReader(std::shared_ptr<Reader> reader, Header header)
        : ForwardingReader(std::move(reader)), header_(std::move(header)) {
        if (header_.kind == Kind::labels && header_.type == VoxelType::float32) header_.type = VoxelType::uint32;
        if (header_.kind == Kind::mask) header_.type = VoxelType::uint8;
        if (header_.kind != Kind::labels) header_.names.clear();
        // What the file declares as padding is then a label like any other.
        if (header_.kind != Kind::intensity && header_.sample.padding)
            header_.sample = {.bounds = header_.sample.bounds};
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        const Header& stored = inner().header();
        if (header_.type == stored.type && header_.kind != Kind::mask) return inner().read(first, slices);
        std::vector<std::byte> slice(stored.slice_bytes());
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            inner().read(first++, slice);
            with_type(stored.type, [&]<typename T>(T) { convert(voxels_in<T>(slice), slices); });
        }
    }

private:
    template <typename T>
    void convert(std::span<const T> values, std::span<std::byte> target) const {
        if (header_.kind == Kind::mask) {
            std::ranges::transform(values, writable_voxels_in<std::uint8_t>(target).begin(),
                                   [](T value) { return static_cast<double>(value) > 0.5; });
            return;
        }
        std::ranges::transform(values, writable_voxels_in<std::uint32_t>(target).begin(), [](T value) {
            const auto label = std::isnan(value) ? 0 : label_near(static_cast<double>(value));
            if (!label) throw Error("The volume holds the value {}, but labels are whole numbers from 0.", value);
            return *label;
        });
    }

    Header header_;
};

/// The first step that takes its input for labels, unless one before it segments; null if there is none.
const Invocation* step_that_needs_labels(const Recipe& recipe, const Inputs& inputs, const Progress& progress) {
    const auto taker =
        std::ranges::find_if(recipe, [](const Invocation& own) { return own.step().input_use != InputUse::anything; });
    if (taker == recipe.end() || (taker->step().uses_intensities != nullptr && taker->step().uses_intensities(*taker)))
        return nullptr;
    return compile({recipe.begin(), taker}, inputs, progress).input_of(*taker).is_segmented ? nullptr : &*taker;
}

Header as_segmentation(Reader& reader, bool takes_masks, const Progress& progress) {
    Header header = reader.header();
    const Inspection found = inspect_values(reader, takes_masks, progress);
    if (found.appearance == Appearance::grey_scan) {
        throw Error(
            "This is a grey scan, and each of its values would be taken for a label. Add a step that segments it, such "
            "as a threshold. If it does hold labels, begin with the step treat-as (or give --kind labels).");
    }
    header.kind = found.is_binary && takes_masks ? Kind::mask : Kind::labels;
    if (header.kind == Kind::mask)
        header.warnings.emplace_back(
            "The volume was taken for a mask. To make all of it one label, begin with the step treat-as (or give "
            "--kind labels).");
    return header;
}

}  // namespace

Header inspected_header(Reader& reader, const Progress& progress) {
    Header header = reader.header();
    if (header.kind != Kind::intensity) return header;
    header.appearance = inspect_values(reader, false, progress).appearance;
    if (header.states_kind && header.appearance == Appearance::labels) header.appearance = Appearance::unknown;
    return header;
}

SourceRef settle_kind(const Inputs& inputs, std::optional<Kind> given, const Recipe& recipe, const Progress& progress) {
    const std::shared_ptr<Reader>& reader = inputs.original->reader;
    Header header = reader->header();
    const bool is_open = !given && header.kind == Kind::intensity;
    if (given) {
        header.kind = *given;
        header.states_kind = true;
    } else if (const Invocation* taker = is_open ? step_that_needs_labels(recipe, inputs, progress) : nullptr) {
        // A surface is named after its label, which may be 255.
        header = as_segmentation(*reader, taker->step().input_use == InputUse::particles || taker != recipe.data(),
                                 progress);
    } else if (is_open && !recipe.empty() && !inputs.original->is_inspected) {
        header = inspected_header(*reader, progress);
    } else if (header.kind != Kind::labels || header.type != VoxelType::float32) {
        return inputs.original;
    }
    return source_of(std::make_shared<KindReader>(reader, std::move(header)), inputs.original->name);
}

}  // namespace voxwright
