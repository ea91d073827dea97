#pragma once

#include "app/session/output_check.hpp"
#include "app/session/preview_updater.hpp"

namespace voxwright {

struct Session;

/// Writes results on the worker. An export is finished even if the window closes.
class Exporter {
public:
    explicit Exporter(Session& session) : session_(session) {}

    void export_result(const Path& path);
    /// With {label} or {name} in the name, a file for each label.
    void export_surfaces(const Path& path);
    /// Trains a model again, for other scans.
    void export_model(const Path& path);
    void export_probabilities(const Path& path);
    /// For other scans: with a model that does not use position, and without hand edits.
    void export_recipe(const Path& path);
    /// The particles that are shown.
    void export_table(const Path& path, const TableUnit& unit);
    /// The table of phases, or the detail of it that is named.
    void export_structure(const Path& path, const std::string& detail, const TableUnit& unit);
    /// The table of segments, from the diagnostics.
    void export_classes(const Path& path);
    void export_measurements(const Path& path);
    void export_curves(const Path& path, const Curves& curves);
    /// How the selected layer has been moved, as an ITK transform from the scan to the layer's file.
    void export_transform(const Path& path);
    void export_preset(const Path& path);
    void export_animation(const Path& path, const Animation& animation);

    void export_strokes(const Path& path);
    /// Where the strokes were last exported, or else a place beside the volume.
    [[nodiscard]] Path strokes_path() const;
    [[nodiscard]] bool has_unsaved_strokes() const;
    /// Forgets that strokes were exported.
    void reset();

private:
    using Writer = std::function<void(WorkerContext&, const Request&, const Progress&)>;

    /// `write` runs on the worker. `subject` begins the message of success, such as "The model is", and `remark` may
    /// follow it.
    void export_file(const Path& path, std::string subject, Writer write, std::string remark = "");
    [[nodiscard]] OutputCheck check_for_outputs() const;
    /// Gives a notice if the numbers would be those of a reduced overview.
    bool refuses_reduced_table();

    Session& session_;
    Strokes exported_strokes_;
    Path strokes_path_;
};

}  // namespace voxwright
