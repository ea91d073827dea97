#pragma once

#include <future>

#include "app/engine/preview/animation.hpp"
#include "app/engine/preview/evaluator.hpp"
#include "app/engine/project/scene_file.hpp"
#include "app/session/brush.hpp"
#include "app/session/history.hpp"
#include "app/session/known_files.hpp"
#include "app/session/worker.hpp"
#include "core/io/files/files.hpp"
#include "render/interop/connection.hpp"
#include "render/viewport.hpp"

namespace voxwright {

/// Something to tell the user, without stopping them.
struct Notice {
    enum class Level { information, warning, error };

    Level level = Level::information;
    std::string text;
};

/// A scene whose volume is not as it was.
struct LostVolume {
    Path scene;
    Path volume;
    std::string sentence;
    /// Whether a volume of the right size is there.
    bool is_usable = false;
};

/// What counts as unsaved when it changes. The camera and the slices move too easily for that.
struct Substance {
    Project work;
    Rendering rendering;
    Annotations annotations;
    LabelStyle class_style;
    AnimationSettings animation;

    bool operator==(const Substance&) const = default;
};

/// What is open: the volume, the work on it, and the view of it. It needs no window. All calls come from one thread
/// and return at once; results arrive through `poll`.
class Document {
public:
    /// Makes an OpenGL context current on the calling thread, for as long as its result lives.
    using ContextMaker = std::function<std::shared_ptr<void>()>;

    /// `wake` is called from another thread whenever `poll` has something to do. Figures are drawn on that thread too,
    /// by default through EGL.
    void connect(Connection connection, std::function<void()> wake, ContextMaker make_context = nullptr);
    /// Without a device, every attempt to open a volume repeats `sentence`.
    void fail_to_connect(const std::string& sentence);
    /// Finishes exports, cancels all else, and lets go of the device and of all listeners.
    void disconnect();
    /// Null unless connected.
    [[nodiscard]] const Connection* connection() const { return engine_ ? &engine_->connection : nullptr; }

    /// Listeners are called after every change, and find out for themselves what concerns them.
    void subscribe(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }
    /// For changes outside the document that concern its listeners.
    void notify() const;
    void poll();
    [[nodiscard]] bool is_idle() const { return !engine_ || engine_->worker.is_idle(); }
    [[nodiscard]] std::optional<Activity> activity() const {
        return engine_ ? engine_->worker.activity() : std::nullopt;
    }
    [[nodiscard]] const std::optional<Notice>& notice() const { return notice_; }
    void set_notice(std::optional<Notice> notice);

    /// A volume or a scene. What was open stays until the new one is ready, and for good if that fails or is cancelled.
    void open(const Path& path, const OpenOptions& options = {});
    /// With another volume than the one that it names, which needs only the same size.
    void open_scene_with(const Path& scene, const Path& volume, bool allows_outside = false);
    /// Once after each scene that could not be opened for that reason.
    std::optional<LostVolume> take_lost_volume() { return std::exchange(lost_volume_, std::nullopt); }
    /// Scenes that are opened from this folder are rescued work: they count as unsaved, and have no name.
    void set_recovery_folder(const Path& folder) { recovery_folder_ = folder; }
    /// If another program has changed the open scene's file, it stays as it is, unless `replaces_changes`.
    void save_scene(const Path& path, bool replaces_changes = false);
    /// Once after each save that was not made for that reason.
    std::optional<Path> take_changed_scene() { return std::exchange(changed_scene_, std::nullopt); }
    [[nodiscard]] SavedScene saved_scene() const {
        return {source_, work(), view_, class_style_, particle_style_, animation_settings_};
    }
    /// Empty until a scene is opened or saved.
    [[nodiscard]] const Path& scene_path() const { return scene_path_; }
    [[nodiscard]] Substance substance() const;
    [[nodiscard]] bool has_unsaved_work() const;
    /// Once after each rescued scene has opened.
    std::optional<Path> take_rescued() { return std::exchange(rescued_, std::nullopt); }
    /// Null unless the scan is too large for the device, so that only an excerpt of it is open.
    [[nodiscard]] const WholeScan* whole_scan() const { return whole_.get(); }
    /// Both keep the steps. Strokes belong to their excerpt, so the model that they gave takes their place. The region
    /// is the 3D view's crop box, or without one, as much as fits around the cursor.
    void open_region();
    void open_overview();
    /// Runs the shown steps on all of the scan, into a volume, or for a name that ends in .csv, a table.
    void run_on_whole_scan(const Path& path);
    /// That, or `measure_scans`, which may take hours.
    [[nodiscard]] bool has_long_run() const { return !long_run_.expired(); }

    void export_result(const Path& path);
    void export_strokes(const Path& path);
    /// They are painted over those that are there.
    void import_strokes(const Path& path);
    /// They are shown over the scan, and frozen.
    void open_labels(const Path& path);
    /// With {label} or {name} in the name, a file for each label.
    void export_surfaces(const Path& path);
    /// Trains anew, for other scans.
    void export_model(const Path& path);
    /// The model classifies in the place of any other, or of the strokes.
    void open_model(const Path& path);
    void export_probabilities(const Path& path);
    [[nodiscard]] const AnimationSettings& animation_settings() const { return animation_settings_; }
    void set_animation_settings(const AnimationSettings& settings);
    void export_animation(const Path& path, const Animation& animation);
    void open_preset(const Path& path);
    void export_preset(const Path& path);
    /// A recipe replaces the stack, as one step of undo.
    void open_recipe(const Path& path);
    /// For other scans: with a model that travels, and without touch-ups.
    void save_recipe(const Path& path);
    /// The particles that are shown.
    void export_table(const Path& path, const TableUnit& unit);
    /// Each class's volume, mean and SD, as the `Diagnostics` has them.
    void export_classes(const Path& path);
    /// Runs the shown steps on other scans, into one table, and one of summaries beside it.
    void measure_scans(const std::vector<Path>& scans, const Path& table, const std::string& unit);
    static Path summaries_beside(const Path& table) { return beside(table, "_summary.csv"); }
    void cancel_task();
    [[nodiscard]] bool is_open() const { return original_ != nullptr; }
    [[nodiscard]] const Path& path() const { return source_.path; }
    [[nodiscard]] const OpenOptions& open_options() const { return source_.options; }
    [[nodiscard]] const Choices& choices() const { return choices_; }
    [[nodiscard]] const Header& header() const { return original_->header; }
    /// The original's grid, with the spacing that the shown result has. The slice views lie on it.
    [[nodiscard]] Grid grid() const { return outcome_.layers.header().original_grid(); }
    /// Where the strokes were last exported, or else a place beside the volume.
    [[nodiscard]] const Path& strokes_path() const { return strokes_path_; }
    [[nodiscard]] bool has_unsaved_strokes() const {
        return !work().strokes.empty() && work().strokes != saved_strokes_;
    }

    [[nodiscard]] const Project& work() const { return history_.present(); }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }
    /// What a step last chose for the parameters that are left out.
    [[nodiscard]] std::map<std::string, Value> chosen_values(const StackEntry& entry) const;
    /// Null for a step that the last outcome did not reach.
    [[nodiscard]] const StepStatus* status_of(StepId id) const;
    [[nodiscard]] Display display() const;
    [[nodiscard]] bool compares() const { return compares_; }
    /// Shows the selected step's input beside its result.
    void compare(bool compares);
    [[nodiscard]] const std::optional<ParticleStyle>& particle_style() const { return particle_style_; }
    /// While there is one, labels are measured.
    void set_particle_style(const std::optional<ParticleStyle>& style);

    [[nodiscard]] const RequestedOutputs& requested_outputs() const { return requested_outputs_; }
    void change_requested_outputs(const std::function<void(RequestedOutputs&)>& change);
    /// Of the outcome, or for a moment still of the one before.
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    /// Shows the uncertainty, and moves each slice to where there is most of it.
    void go_to_uncertainty();

    void undo();
    void redo();

    /// It goes after the step that is shown, and is shown in its place.
    void add_step(const Step& step);
    /// What the stack's first step says that the voxels are, if it does.
    [[nodiscard]] std::optional<Kind> chosen_kind() const;
    void choose_kind(Kind kind);
    /// A built-in recipe takes the place of the segmentation, and follows the steps before that.
    void segment_by_recipe(const std::string& name);
    /// Gives each parameter that the step chose by itself that value.
    void pin_findings(StepId id);
    void remove_step(std::size_t index);
    void move_step(std::size_t from, std::size_t to);
    void enable_step(std::size_t index, bool enabled);
    /// Changes of one parameter are undone together, until `end_gesture`.
    void set_value(StepId id, const std::string& name, Value value);
    void end_gesture() { history_.end_gesture(); }
    void show(std::size_t entries);

    /// A stroke shows while it grows. When it ends, a step that learns from strokes is added if need be, and shown.
    /// The brush is as `Brush` takes it.
    void begin_stroke(std::optional<int> through, double radius, std::uint8_t label);
    void extend_stroke(const std::function<void(Brush&)>& move);
    void end_stroke();
    /// Or while the result is frozen, the touch-ups.
    void clear_strokes();
    /// With the one that is being painted.
    [[nodiscard]] Strokes visible_strokes() const;
    /// Adds a step after the shown one that takes all painting from now on, or removes it.
    void freeze(bool freezes);

    /// Adds it, or changes the class with its label.
    void set_class(const LabelName& name);
    /// The class that yields 0, or 0 for none.
    void set_background(std::uint32_t label);
    [[nodiscard]] const LabelStyle& class_style() const { return class_style_; }
    void change_class_style(const std::function<void(LabelStyle&)>& change);

    /// Of the view and the steps as they are. It replaces any at the same time.
    void add_keyframe(double seconds);
    void change_keyframes(const std::function<void(Keyframes&)>& change);
    void go_to_time(double seconds);

    [[nodiscard]] const View& view() const { return view_; }
    /// Changes of the transfer function can be undone, together until `end_gesture`.
    void change_view(const std::function<void(View&)>& change);
    void apply_preset(const Preset& preset);

private:
    struct Engine {
        Connection connection;
        Evaluator evaluator;
        Worker worker;  // last, so that it ends first

        Engine(Connection own, std::function<void()> wake, std::function<void(const std::string&)> fail);
    };

    struct Loaded {
        Source source;
        Choices choices;
        std::shared_ptr<const DeviceVolume> volume;
        std::shared_ptr<WholeScan> whole;
        Outcome outcome;
    };

    /// These two run on the worker.
    static Loaded load(Engine& engine, Source source, const Progress& progress);
    Worker::Delivery load_scene(Engine& engine, const Path& path, const Path& volume, bool allows_outside,
                                const Progress& progress);
    void open_subvolume(const Subvolume& subvolume);
    /// Edits would be lost with the volume that is being replaced, so they are refused while the result lives.
    std::shared_ptr<void> hold_edits();
    static std::string quantity_of(const Layers& scene) { return scene.intensity ? scene.header().quantity : ""; }
    void adopt(Loaded loaded);
    void adopt_scene(const SavedScene& scene, const Path& path);
    /// Adds to a warning that shows already.
    void warn(const std::vector<std::string>& sentences);
    /// Gives a notice if numbers would be those of a reduced overview.
    bool refuses_reduced_table();
    void accept(Outcome outcome);
    void accept(const Diagnostics& diagnostics);
    void edit(const std::function<void(Project&)>& change, std::string gesture = "");
    void show_classifier(Project& work);
    /// Whether the shown labels come from a model that the user has chosen, which strokes should not overturn.
    [[nodiscard]] bool shows_chosen_model() const;
    void add_touch_up_step(Project& work);
    [[nodiscard]] SliceChoice slice_choice() const { return {view_.cursor, view_.slab_thickness}; }
    [[nodiscard]] Request request() const {
        return {original_, work(), class_style_, compares_, slice_choice(), {}, {}, whole_};
    }
    /// Throws if one of the outputs would replace a file that the present work reads. Any thread may call it later.
    using OutputCheck = std::function<void(const std::vector<Path>& outputs)>;
    [[nodiscard]] OutputCheck output_check() const;
    /// `write` runs on the worker. `subject` begins the sentence that tells of its success, such as "The model is", and
    /// `remark` may follow it.
    void export_file(const Path& path, std::string subject,
                     std::function<void(Engine&, const Request&, const Progress&)> write, std::string remark = "");
    /// `run` runs on the worker, and tells how it went.
    void add_long_run(std::string title, std::function<Notice(Engine&, const Request&, const Progress&)> run);
    /// `read` runs on the worker.
    void import_file(const Path& path, std::function<Worker::Delivery(const Progress&)> read);
    void insert_after_shown(Project& work, const Invocation& invocation);
    void follow_transfer();
    [[nodiscard]] Exhibit exhibit_of(const Layers& scene) const;
    void recompute();

    std::unique_ptr<Engine> engine_;
    ContextMaker make_context_;
    std::string connection_failure_ = "No device is ready yet.";
    std::vector<std::function<void()>> listeners_;
    std::optional<Notice> notice_;

    Source source_;
    Choices choices_;
    Path scene_path_;
    KnownFiles known_scenes_;
    std::optional<Path> changed_scene_;
    Path recovery_folder_;
    Substance saved_;
    /// Each lives as long as its task.
    std::weak_ptr<void> loading_, long_run_;
    /// A save that cannot wait for the worker.
    std::future<void> saving_;
    std::optional<LostVolume> lost_volume_;
    std::optional<Path> rescued_;
    std::shared_ptr<const DeviceVolume> original_;
    std::shared_ptr<const WholeScan> whole_;
    History history_;
    StepId last_id_ = 0;
    std::optional<Brush> brush_;
    Strokes saved_strokes_;
    Path strokes_path_;
    LabelStyle class_style_;
    RequestedOutputs requested_outputs_;
    Diagnostics diagnostics_;
    bool goes_to_uncertainty_ = false;

    Outcome outcome_;
    View view_;
    AnimationSettings animation_settings_;
    bool compares_ = false;
    std::optional<ParticleStyle> particle_style_;
    std::array<Layers, 3> early_slices_;
    /// The looks of other quantities, for when they are shown again.
    std::map<std::string, Look> other_looks_;
    /// The look that the view began with for its present quantity. Until the user changes it, it follows the values.
    Look automatic_look_;
};

}  // namespace voxwright
