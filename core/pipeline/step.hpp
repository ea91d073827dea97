#pragma once

#include <functional>
#include <map>
#include <span>

#include "core/compute/slabs.hpp"
#include "core/pipeline/parameter.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// Values that a step found by itself, by name. One that has a parameter's name is what the step chose for that.
using Findings = std::map<std::string, Numbers>;

/// What a local step works with. The blocks cover the same box.
struct Run {
    Device& device;
    const Block& input;
    const Block& output;
    /// The second input, for a step that has one.
    const Block* other = nullptr;
};

/// What a global step works with. The same code serves a volume on the device, which is one slab, and one that is
/// spread over disks and ranks.
struct Sweep {
    Device& device;
    const Slabs& input;
    /// The step may add facts to its header that are known only once it has run.
    Slabs& output;
    const Slabs* other = nullptr;
    Findings findings;
    /// Clauses, like `Plan::warnings`.
    Warnings warnings;
    /// The result of a step that gives no volume. Its `output` is then its input, and must not be changed.
    Object result;
    /// Replaces the measured time in the report, for a step that lists a part of its time among the findings.
    std::optional<double> milliseconds;
    /// The further inputs, for a step that has any. One that lacks data somewhere has a sample, whose flags are all set
    /// or all cleared, and is 0 outside that.
    std::span<const Slabs> further;
};

/// The resources that a global step needs when it runs in several slabs.
struct ResourceEstimate {
    /// The slices on each side of a slab.
    std::int64_t overlap = 0;
    /// The usual number of passes over the volume.
    int passes = 2;
    /// The disk space of its own temporary volumes.
    std::int64_t bytes_per_voxel = 0;
    /// Its device memory, if it cuts the volume into slabs by itself, and whether those are of rows and not of slices.
    std::int64_t slab_bytes_per_voxel = 0;
    bool cuts_rows = false;
    /// Whether it takes each slab in tiles, so that only its inputs are held with the overlap, and
    /// `Plan::scratch_bytes` is all else that it needs.
    bool works_in_tiles = false;
    /// The device memory that it needs beside the slabs, if it must hold the whole volume at once.
    std::int64_t whole_bytes = 0;
};

/// Where a step that segments gives 0, whatever the values there are.
enum class Confinement { none, to_mask, to_unpadded, to_sample };

struct VolumeSource;

/// For a step that keeps segments in layers of its own, so that they may overlap.
struct OwnLayers {
    /// 0 if it keeps none.
    std::size_t count = 0;
    /// The labels that it began with, unless those are its input; may be null.
    std::shared_ptr<const VolumeSource> source;
    /// Whether it began with its input, which must then hold all segments whole.
    bool begins_with_input = false;
};

/// All that is known of a step before it runs.
struct Plan {
    Header output;
    /// How many neighbours a voxel's result depends on along each axis. A step with a halo is local: it runs on any
    /// box, and is right wherever the box holds the halo. A step without one needs the whole volume.
    std::optional<Index3> halo;
    /// Whether the output may be the input's own buffer, if their voxels are equally wide.
    bool in_place = false;
    /// Whether on a GPU an output of its own takes the place of the scratch memory, and saves a pass.
    bool is_faster_apart = false;
    /// Whether it only copies the values, so that padding is still known by its own.
    bool keeps_values = false;
    /// Whether a material's values may leave the input's range, as they do when it sharpens.
    bool overshoots = false;
    /// Whether it only renumbers, mends or drops particles, so that the input's volume fraction still holds.
    bool keeps_fraction = false;
    /// Whether, beyond that, each label keeps its number and its outer surface.
    bool keeps_contacts = false;
    /// At most what `run` allocates for a box of this size, beside tables that grow with the number of labels. May be
    /// empty.
    std::function<std::int64_t(const Device& device, const Index3& size)> scratch_bytes;
    /// A local step has the first, and a global one the second.
    std::function<void(Run& run)> run;
    std::function<void(Sweep& sweep)> sweep;
    ResourceEstimate resources;
    /// Whether the result depends on the range or the histogram of all values.
    bool uses_global_statistics = false;
    /// Whether it follows connected voxels, so that what lies outside the region must be filled first.
    bool stays_in_region = false;
    /// Whether it takes intensities for a mask or labels, and so does not segment them.
    bool expects_segmentation = false;
    /// Whether it only asks which voxels are not 0, which is no segmentation of a grey scan either.
    bool expects_mask = false;
    Confinement confinement = Confinement::none;
    /// The flags of the sample that are cleared where the volume that `with` names is 0.
    std::int32_t narrows_sample = 0;
    /// Checks that volume, and adjusts the output to it. May be empty.
    std::function<void(const Header& other, Header& output)> meet_other;
    /// The result within one box alone, for a global step that can give that sooner than all of it. May be empty.
    std::function<DeviceVolume(Device& device, const DeviceVolume& input, const Box& box,
                               std::span<const DeviceVolume> further)>
        run_box;
    /// Plans a look at the volume as it was before filters blended its voxels. The step is then planned again, with
    /// what that gives as its `Context::unblended`. May be null.
    Plan (*inspect_unblended)(const Header& unblended) = nullptr;
    OwnLayers own_layers;
    /// Takes the place of the `Sweep::result` in the plans of later steps, until this one has run.
    Object stand_in;
    /// What a local step has decided.
    Findings findings;
    /// Clauses, like the messages of a planner's errors: the step's name is put before them.
    Warnings warnings;
};

/// What a step does with a mask, or with labels.
struct Treatment {
    enum class Effect {
        /// The default, which a test refuses.
        undeclared,
        refuses,
        keeps_kind,
        /// It keeps the kind, by another method than the one for intensities.
        adapts,
        gives_mask,
        gives_labels,
        gives_intensities,
        /// For a step that gives no volume.
        accepts
    };
    Effect effect = Effect::undeclared;
    /// Further text for the reference of steps.
    std::string remark;

    /// A sentence without its full stop.
    [[nodiscard]] std::string text() const;
};
using Effect = Treatment::Effect;

/// Throws a clause unless the volume is intensities or a mask, and does not look like undeclared labels.
void require_no_labels(const Header& input);

/// What a step takes its input for. If no step before it segments, the recipe's input is that from the start.
/// Among `phases`, 0 is a label like any other.
enum class InputUse { anything, particles, segments, phases };

/// The only place that knows a step's name, help and parameters.
struct Step {
    std::string name;
    /// Its name in the window, and the heading that it stands under.
    std::string title;
    std::string group;
    std::string summary;
    /// Further words under which users look for it, with commas between them.
    std::string keywords;
    Treatment on_masks;
    Treatment on_labels;
    std::vector<Parameter> parameters;
    std::function<Plan(const Invocation& given, const Header& input)> plan;
    /// A step that gives no volume passes its input on to the next. It is global, and sets `Sweep::result`.
    DataType gives = DataType::volume;
    InputUse input_use = InputUse::anything;
    /// Whether it needs the earlier steps and the original grid of its `Context`.
    bool knows_earlier_steps = false;
    /// Whether its grid may be turned against the input's. Such a grid reaches beyond the input and cannot hold its
    /// region, so the flags of the sample stand for both.
    bool turns_grid = false;
    /// Whether it applies hand edits, and so needs the time point, the layer and the cache of its `Context`.
    bool edits_layers = false;
    /// For a step that looks at grey values only with some parameters. Its input may then be those, and otherwise it is
    /// not supplied with the scan. May be null.
    bool (*uses_intensities)(const Invocation& given) = nullptr;

    /// Its own, and then `from` and `as`, which every step takes.
    [[nodiscard]] std::vector<const Parameter*> all_parameters() const;
    /// Throws a `UsageError` if there is none of that name.
    [[nodiscard]] const Parameter& parameter(std::string_view key) const;
};

using StepList = std::vector<const Step*>;

/// Throws a `UsageError` if there is none of that name.
const Step& find_step(const StepList& steps, std::string_view name);

/// A step with a value for each of its parameters.
class Invocation {
public:
    /// What `compile` tells a step of its place in the recipe.
    struct Context {
        /// The earlier steps that give volumes.
        std::vector<Invocation> earlier_steps;
        /// The grid of the recipe's input.
        std::optional<Grid> original_grid;
        Object unblended;
        std::int64_t time = 0;
        /// Which of its own layers the step is to give, in the place of all of them merged.
        std::optional<std::size_t> layer;
        Object edit_cache;

        bool operator==(const Context&) const = default;
    };

    /// Every parameter starts at its default.
    explicit Invocation(const Step& step);

    [[nodiscard]] const Step& step() const { return *step_; }
    [[nodiscard]] const Value& value(const std::string& name) const { return values_.at(name); }
    void set(const std::string& name, Value value) { values_.at(name) = std::move(value); }

    /// A length in voxels of `grid`, within its parameter's limit.
    [[nodiscard]] Vector3 voxels(const std::string& name, const Grid& grid) const;
    [[nodiscard]] std::optional<double> level(const std::string& name) const;
    [[nodiscard]] const std::string& word(const std::string& name) const;
    [[nodiscard]] double number(const std::string& name) const { return std::get<double>(value(name)); }
    /// Null if it is left out.
    template <typename T>
    [[nodiscard]] const T* find(const std::string& name) const {
        const auto entry = values_.find(name);
        return entry != values_.end() ? std::get_if<T>(&entry->second) : nullptr;
    }
    /// Null unless `compile` has given it a `T`.
    template <typename T>
    [[nodiscard]] std::shared_ptr<const T> object(const std::string& name) const {
        const auto* own = find<Object>(name);
        return own != nullptr ? own->as<T>() : nullptr;
    }
    [[nodiscard]] bool leaves_out(const Parameter& parameter) const { return value(parameter.name).index() == 0; }
    /// Whether it takes the recipe's input of that name, itself or through a step that is run for it.
    [[nodiscard]] bool draws_on(std::string_view input) const;
    /// The part of a grid that the intervals `x`, `y` and `z` select, clamped to the grid.
    [[nodiscard]] Box box(const Index3& size) const;

    /// Errors and warnings come as sentences that name the step.
    /// `other` is the header of the second input, if that is known.
    [[nodiscard]] Plan plan(const Header& input, const Header* other = nullptr) const;

    bool operator==(const Invocation&) const = default;

    Context context;

private:
    const Step* step_;
    std::map<std::string, Value> values_;
};

/// A length in voxels of `grid`, up to `largest`. `name` is its parameter's.
Vector3 checked_voxels(const Length& length, const Grid& grid, const std::string& name, double largest);

/// Adds the warnings of a second file's reader, each with the file's name.
void pass_on_warnings(const std::string& name, const Header& file, Warnings& warnings);

/// Turns the clauses that `work` throws, or leaves in `warnings`, into sentences that name the step.
void name_step_in(const Step& step, Warnings& warnings, const std::function<void()>& work);

using Recipe = std::vector<Invocation>;

}  // namespace voxwright
