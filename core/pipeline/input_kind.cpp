#include "core/pipeline/input_kind.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/forwarding_reader.hpp"
#include "core/pipeline/kept_results.hpp"
#include "core/pipeline/value_inspection.hpp"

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
        if (header_.kind != Kind::intensity) header_.sample = {};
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

/// Whether a step on the way from the input to the result turns intensities into a mask or labels by their values.
bool is_segmented_by(const Recipe& recipe, const Header& input) {
    struct Traced {
        Header header;
        bool is_segmented = false;
    };
    Traced current{input};
    std::map<std::string, Traced> kept{{original_name, current}};
    for (const Invocation& invocation : recipe) {
        const Traced source = source_of(invocation, kept, current);
        const Plan plan = invocation.plan(source.header);
        const bool segments = source.header.kind == Kind::intensity && plan.output.kind != Kind::intensity &&
                              !plan.expects_segmentation && !plan.expects_mask;
        current = {plan.output, source.is_segmented || segments};
        keep_result(invocation, kept, current);
    }
    return current.is_segmented;
}

Header as_segmentation(Reader& reader, bool takes_masks, const Progress& progress) {
    Header header = reader.header();
    const Inspection found = inspect_values(reader, takes_masks, progress);
    if (found.appearance == Appearance::grey_scan) {
        throw Error(
            "This is a grey scan, and each of its values would be taken for a label. Add a step that segments it, such "
            "as otsu or threshold; if it does hold labels, give --kind labels.");
    }
    header.kind = found.is_binary && takes_masks ? Kind::mask : Kind::labels;
    if (header.kind == Kind::mask)
        header.warnings.emplace_back("The volume was taken for a mask; with --kind labels, all of it is one label.");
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

std::shared_ptr<Reader> settle_kind(std::shared_ptr<Reader> reader, std::optional<Kind> given, const Recipe& recipe,
                                    ResultUse use, const Progress& progress) {
    Header header = reader->header();
    if (given) {
        header.kind = *given;
        header.states_kind = true;
    } else if (header.kind == Kind::intensity && use != ResultUse::anything && !is_segmented_by(recipe, header)) {
        // A surface is named after its label, which may be 255.
        header = as_segmentation(*reader, use == ResultUse::particles || !recipe.empty(), progress);
    } else if (header.kind == Kind::intensity && !recipe.empty()) {
        header = inspected_header(*reader, progress);
    } else if (header.kind != Kind::labels || header.type != VoxelType::float32) {
        return reader;
    }
    return std::make_shared<KindReader>(std::move(reader), std::move(header));
}

}  // namespace voxwright
