#pragma once

#include "app/session/exporter.hpp"
#include "app/session/importer.hpp"
#include "app/session/keyframe_editor.hpp"
#include "app/session/layer_editor.hpp"
#include "app/session/loader.hpp"
#include "app/session/long_runs.hpp"
#include "app/session/measure_tool.hpp"
#include "app/session/scene_store.hpp"
#include "app/session/segment_list.hpp"

namespace voxwright {

/// One open scan and the work on it. It needs no window. All calls come from one thread and return at once; results
/// arrive through `scheduler.deliver`. Each part is constructed after those whose events it follows.
struct Session {
    Session();
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    Notices notices;
    Scheduler scheduler;
    Backend backend{scheduler, notices};

    OpenScan scan;
    ProjectEditor project{scan, notices};
    Preview preview;
    PreviewOptions options;
    ViewState view{project, preview, options, notices};
    PreviewUpdater updater{scheduler, backend, scan, project, options, view, preview};

    StackEditor stack{project, scan, preview};
    SegmentEditor edits{*this};
    PaintTool paint{project, scan, preview, notices, edits};
    SegmentList segments{*this};
    KeyframeEditor keyframes{project, view, preview};

    Importer importer{scheduler, backend, notices, scan, stack, paint, view};
    LongRuns long_runs{scheduler, backend, notices, scan, updater};
    LayerEditor layers{*this};
    MeasureTool measuring{*this};
    Exporter exporter{*this};
    SceneStore scene{*this};
    Loader loader{*this};
};

}  // namespace voxwright
