#pragma once

#include "app/session/backend.hpp"
#include "app/session/view_state.hpp"

namespace voxwright {

/// Computes the preview on the worker whenever it is out of date.
class PreviewUpdater {
public:
    PreviewUpdater(Scheduler& scheduler, Backend& backend, const OpenScan& scan, ProjectEditor& project,
                   PreviewOptions& options, ViewState& view, Preview& preview);

    /// A snapshot of the scan and the project, for a task on the worker.
    [[nodiscard]] Request request() const;
    void update();
    /// Shows the uncertainty, and moves each slice to where it is greatest.
    void go_to_uncertainty();

private:
    void accept(const Outcome& outcome);
    void accept(const Diagnostics& diagnostics);

    Scheduler& scheduler_;
    Backend& backend_;
    const OpenScan& scan_;
    const ProjectEditor& project_;
    PreviewOptions& options_;
    ViewState& view_;
    Preview& preview_;
    bool goes_to_uncertainty_ = false;
    std::vector<Subscription> subscriptions_;
};

}  // namespace voxwright
