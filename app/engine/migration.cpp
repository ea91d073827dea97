#include "app/engine/migration.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/pipeline/input_kind.hpp"
#include "filters/editing/retouch.hpp"

namespace voxwright {

namespace {

bool is_one_of(const Invocation& invocation, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, invocation.step().name) > 0;
}

bool has_heights(const Invocation& invocation) {
    if (const auto* element = invocation.find<VolumeFile>("element")) {
        const Volume& volume = *element->volume;
        for (std::int64_t i = 0; i < voxel_count(volume.size()) && volume.header().type == VoxelType::float32; ++i) {
            if (std::abs(volume.at(voxel_at(i, volume.size()))) > 0) return true;
        }
        return false;
    }
    return invocation.step().group == "Morphology" && invocation.word("shape") == "cone" &&
           invocation.number("slope") > 0;
}

bool is_logical(const Invocation& invocation) {
    return is_one_of(invocation, {"combine"}) && (invocation.word("op") == "and" || invocation.word("op") == "or");
}

/// Whether it is a conversion in which labels up to `highest` would become one.
bool may_merge_labels(const Invocation& invocation, double highest) {
    const auto type = is_one_of(invocation, {"convert"}) ? voxel_type_named(invocation.word("type")) : std::nullopt;
    return type && *type != VoxelType::float32 && highest_value(*type) < highest;
}

bool now_refuses_labels(const Invocation& invocation) {
    return (invocation.step().on_labels.effect == Effect::refuses && !is_logical(invocation)) ||
           has_heights(invocation) ||
           (is_one_of(invocation, {"convert"}) && invocation.find<Interval>("range") != nullptr);
}

Kind kind_after(const Invocation& invocation, Kind input) {
    if (is_one_of(invocation, {"combine"})) {
        if (is_logical(invocation)) return Kind::mask;
        return input == Kind::mask && invocation.word("op") == "add" ? Kind::labels : input;
    }
    if (is_one_of(invocation, {"convert"}))
        return invocation.word("type") == "float32" || invocation.find<Interval>("range") != nullptr ? Kind::intensity
                                                                                                     : input;
    if (is_one_of(invocation, {"otsu"}) && invocation.number("classes") > 2) return Kind::labels;
    if (is_one_of(invocation, {"islands"}) && input == Kind::intensity) return Kind::labels;
    if (is_one_of(invocation, {"fill-holes"}) && input == Kind::intensity) return Kind::mask;
    switch (invocation.step().on_masks.effect) {
        case Effect::gives_mask: return Kind::mask;
        case Effect::gives_labels: return Kind::labels;
        case Effect::gives_intensities: return Kind::intensity;
        default: return has_heights(invocation) ? Kind::intensity : input;
    }
}

/// Has a step that selected the background's number select 0.
void follow_background(Invocation& invocation, const FormerVolume& input) {
    const auto renumbered = [&](const auto& labels) {
        Numbers numbers(labels.begin(), labels.end());
        std::ranges::replace(numbers, input.background, 0);
        return numbers;
    };
    if (const auto* labels = invocation.find<Numbers>("labels")) {
        invocation.set("labels", renumbered(*labels));
    } else if (is_one_of(invocation, {"islands"})) {
        // It cleaned the background too. Rules that would drop all of that took it for an object.
        if (invocation.word("border") == "true" && !invocation.level("max-voxels"))
            invocation.set("labels", renumbered(input.labels));
    } else if (is_one_of(invocation, {"mask"}) && invocation.level("fill") == input.background) {
        invocation.set("fill", 0.0);
    } else if (is_one_of(invocation, {"threshold"})) {
        const auto takes = [&](double label) {
            return label >= invocation.level("low").value_or(label) &&
                   label <= invocation.level("high").value_or(label);
        };
        std::vector<std::uint32_t> taken;
        std::ranges::copy_if(input.labels, std::back_inserter(taken), takes);
        if (takes(input.background) == takes(0) || taken.empty()) return;
        Invocation selection(find_step(all_steps(), "select"));
        selection.set("labels", renumbered(taken));
        for (const char* key : {"from", "as"}) selection.set(key, invocation.value(key));
        invocation = selection;
    } else if (const auto stored = edits_of(invocation)) {
        HandEdits edits = *stored;
        std::erase_if(edits.segments, [&](const LabelName& name) { return name.label == input.background; });
        edits.segments.push_back({input.background, "Background", {}, true});
        invocation = with_edits_as_text(with_edits(invocation, edits));
    }
}

class Migrator {
public:
    Migrator(const FormerVolume& input, FormerVolume learned)
        : learned_(std::move(learned)), has_flat_input_(input.has_axis_of_one_voxel), current_{input} {
        kept_.emplace(original_name, current_);
        if (input.background != 0) note(background_is_zero);
    }

    void add(const RecipeEntry& entry, std::size_t origin) {
        const auto push = [&](const Invocation& invocation, bool is_added) {
            result.entries.push_back({invocation, entry.enabled});
            result.origins.push_back(origin);
            result.is_added.push_back(is_added);
        };
        Invocation invocation = entry.invocation;
        const Traced source = traced(invocation.find<std::string>("from")).value_or(current_);
        const FormerVolume& input = source.volume;
        if (entry.enabled) note_differences(invocation, source);
        if (input.background != 0) follow_background(invocation, input);
        if (&invocation.step() != &entry.invocation.step() && input.kind == Kind::intensity) {
            // A threshold on labels that were converted to floats has become a selection.
            push(treating_as(Kind::labels, invocation.value("from")), true);
            invocation.set("from", {});
        }
        Traced output = follow(invocation, source);

        const bool refuses = now_refuses_labels(invocation) || may_merge_labels(invocation, input.highest_label);
        const bool blends =
            invocation.step().on_labels.effect == Effect::adapts || (refuses && output.volume.kind == Kind::intensity);
        const bool converts_other = takes_other_labels(invocation) && refuses;
        const bool converts_input = (refuses && input.kind == Kind::labels) || (blends && input.looks_like_labels);
        if (converts_input || converts_other) {
            const Value name = converts_other ? Value(fmt::format("values-{}", origin + 1)) : Value();
            push(treating_as(converts_input ? Kind::intensity : input.kind, invocation.value("from"), name), true);
            invocation.set("from", name);
            output.volume.looks_like_labels = false;
        }
        if (converts_other) {
            const Value name = fmt::format("other-values-{}", origin + 1);
            push(treating_as(Kind::intensity, invocation.value("with"), name), true);
            invocation.set("with", name);
        }
        const bool restores_labels = converts_input && input.kind == Kind::labels &&
                                     kind_after(invocation, Kind::intensity) != output.volume.kind;
        if (restores_labels) invocation.set("as", {});
        push(invocation, false);
        if (restores_labels) push(treating_as(Kind::labels, {}, entry.invocation.value("as")), true);

        if (!entry.enabled) return;
        current_ = output;
        result.result_kind = output.volume.kind;
        if (const auto* name = entry.invocation.find<std::string>("as")) kept_.insert_or_assign(*name, output);
    }

    Migration result;

private:
    struct Traced {
        FormerVolume volume;
        bool has_region = false;
        bool is_filtered = false;
        /// Whether its values may differ from those of version 1.
        bool differs = false;
    };

    static constexpr const char* background_is_zero = "the background class now yields 0";

    [[nodiscard]] std::optional<Traced> traced(const std::string* name) const {
        const auto found = name != nullptr ? kept_.find(*name) : kept_.end();
        return found != kept_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// Whether its second volume is labels, or looks like them.
    bool takes_other_labels(const Invocation& invocation) {
        const auto* with = invocation.find<std::string>("with");
        if (with == nullptr) return false;
        const std::optional<Traced> kept = traced(with);
        const FormerVolume other = kept ? kept->volume : FormerVolume::of_file(*with, {}, true);
        if (other.background != 0) note(background_is_zero);
        return other.kind == Kind::labels || other.looks_like_labels;
    }

    /// It may change a model, too.
    Traced follow(Invocation& invocation, const Traced& source) {
        Traced output = source;
        const Kind kind = kind_after(invocation, source.volume.kind);
        // Floats keep the numbers of labels, the background's among them, for as long as no step changes the values.
        const bool keeps_numbers =
            invocation.step().on_labels.effect == Effect::keeps_kind && invocation.find<Interval>("range") == nullptr;
        if ((kind != Kind::labels && !keeps_numbers) || is_one_of(invocation, {"label", "split", "scales", "otsu"}))
            output.volume = {};
        if (is_one_of(invocation, {"label", "split"}) ||
            (kind == Kind::labels && is_one_of(invocation, {"keep"}) && source.volume.kind != kind))
            output.volume.highest_label = UINT32_MAX;
        output.volume.kind = kind;
        const bool keeps_values = invocation.step().on_labels.effect == Effect::keeps_kind;
        output.volume.looks_like_labels = source.volume.looks_like_labels && kind == Kind::intensity && keeps_values;
        output.has_region |= is_one_of(invocation, {"region"});
        output.is_filtered |=
            kind == Kind::intensity && !is_one_of(invocation, {"crop", "region", "resample", "spacing"});
        output.differs |= is_one_of(invocation, {"bilateral"}) || output.has_region ||
                          (is_one_of(invocation, {"resample"}) && invocation.find<Length>("spacing") != nullptr);

        if (learns_from_strokes(invocation)) {
            output.volume = learned_;
        } else if (is_classifier(invocation)) {
            output.volume = follow_model(invocation, source.differs);
        } else if (const auto* file = invocation.find<std::string>("file")) {
            output.volume = FormerVolume::of_file(*file, {}, false);
        }
        output.volume.kind = kind;
        if (output.volume.background != 0) note(background_is_zero);
        return output;
    }

    static FormerVolume follow_model(Invocation& invocation, bool input_differs) {
        try {
            Model model = model_of(invocation);
            if (input_differs && model.strokes.checksum) {
                // Its own scan is then told by where the strokes lie.
                model.strokes.checksum.reset();
                invocation.set("model", TextFile{text_of(invocation.value("model")), model_to_text(model)});
            }
            const std::vector<std::uint8_t> labels = model.labels();
            return {.background = model.background, .labels = {labels.begin(), labels.end()}};
        } catch (const Error&) {
            return {};  // the step itself tells of a damaged model
        }
    }

    void note_differences(const Invocation& invocation, const Traced& source) {
        const Kind kind = source.volume.kind;
        if (kind == Kind::labels && invocation.step().on_labels.effect == Effect::adapts &&
            !is_one_of(invocation, {"resample"}))
            note("filters now work on each label by itself");
        if (kind != Kind::intensity && is_one_of(invocation, {"close", "blackhat", "scales"}))
            note("closing no longer joins an object to the border");
        if (has_flat_input_ && is_one_of(invocation, {"fill-holes", "keep", "islands", "label", "split"}))
            note("an axis that is one voxel long is no longer a border");
        if (is_one_of(invocation, {"bilateral"})) note("the bilateral filter is now approximated");
        if (source.has_region) note("filters now see the true values beyond a region");
        if (is_one_of(invocation, {"mask"})) note("histograms, thresholds and the volume fraction now refer to a mask");
        const bool finds_levels =
            (is_one_of(invocation, {"otsu"}) && invocation.find<Numbers>("threshold") == nullptr) ||
            (is_one_of(invocation, {"vote"}) && !(invocation.level("low") && invocation.level("high")));
        if (finds_levels) note("automatic thresholds now leave out padding and clipped values");
        if (is_one_of(invocation, {"resample"}) && invocation.find<Length>("spacing") != nullptr)
            note("resampling now gives exactly the spacing that is asked for");
        if (source.is_filtered && kind_after(invocation, kind) != Kind::intensity)
            note("means are now those of the scan as it was read");
    }

    void note(const std::string& clause) {
        if (std::ranges::count(result.differences, clause) == 0) result.differences.push_back(clause);
    }

    FormerVolume learned_;
    bool has_flat_input_;
    Traced current_;
    std::map<std::string, Traced> kept_;
};

/// In version 1, the name of a segmentation stood for its first layer.
std::string with_first_layer(const std::string& name) {
    try {
        return leaves_out_layers(open_volume(name)->choices(), {}) ? name + "@layer=0" : name;
    } catch (const Error&) {
        return name;  // the step itself tells of it
    }
}

}  // namespace

FormerVolume FormerVolume::of_file(const Path& path, const OpenOptions& options, bool inspects_values) {
    try {
        const auto reader = open_volume(path, {}, options);
        const Header header = inspects_values ? inspected_header(*reader) : reader->header();
        FormerVolume former{header.kind,
                            header.appearance == Appearance::labels,
                            reader->former_background(),
                            {},
                            std::ranges::count(header.grid.size, 1) > 0,
                            header.names.empty() ? highest_value(header.type)
                                                 : std::ranges::max(header.names, {}, &LabelName::label).label};
        if (former.background == 0) return former;
        LabelExtents extents{{former.background, {}}};
        for_each_slab(header, {}, [&](std::int64_t first, std::span<std::byte> slices) {
            reader->read(first, slices);
            add_extents(header, first, slices, extents);
        });
        for (const auto& [label, extent] : extents) former.labels.push_back(label);
        return former;
    } catch (const Error&) {
        return {};
    }
}

std::optional<std::string> Migration::warning(const Path& stored) const {
    if (differences.empty()) return std::nullopt;
    return fmt::format("'{}' is from an earlier version, and its result may differ: {}.", stored.string(),
                       fmt::join(differences, "; "));
}

Migration migrate_steps(const std::vector<RecipeEntry>& entries, const FormerVolume& input,
                        const FormerVolume& learned) {
    Migrator migrator(input, learned);
    std::vector<RecipeEntry> pinned = entries;
    rename_files(pinned, with_first_layer);
    for (std::size_t i = 0; i < pinned.size(); ++i) migrator.add(pinned[i], i);
    return std::move(migrator.result);
}

}  // namespace voxwright
