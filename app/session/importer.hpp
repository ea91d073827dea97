#pragma once

#include "app/session/backend.hpp"
#include "app/session/paint_tool.hpp"
#include "app/session/stack_editor.hpp"
#include "app/session/view_state.hpp"

namespace voxwright {

/// Reads files on the worker, and adds what they hold to the project. Each import is one step of undo.
class Importer {
public:
    Importer(Scheduler& scheduler, const Backend& backend, Notices& notices, const OpenScan& scan, StackEditor& stack,
             PaintTool& paint, ViewState& view)
        : scheduler_(scheduler),
          backend_(backend),
          notices_(notices),
          scan_(scan),
          stack_(stack),
          paint_(paint),
          view_(view) {}

    /// A recipe replaces the stack.
    void open_recipe(const Path& path);
    void open_model(const Path& path);
    void open_labels(const Path& path);
    /// For a scan that is open already. `deliver` is to call `add`, which adds them to the project.
    void read_labels(const Path& path, std::function<void(const Scheduler::Delivery& add)> deliver);
    void open_preset(const Path& path);
    void import_strokes(const Path& path);

private:
    /// Calls `start` once the scans that are being opened are there, as for the files on the command line.
    void after_opening(const Path& path, std::function<void()> start);
    void read_recipe(const Path& path);
    /// `read` runs on the worker.
    void import_file(const Path& path, std::function<Scheduler::Delivery(const Progress&)> read);

    Scheduler& scheduler_;
    const Backend& backend_;
    Notices& notices_;
    const OpenScan& scan_;
    StackEditor& stack_;
    PaintTool& paint_;
    ViewState& view_;
};

}  // namespace voxwright
