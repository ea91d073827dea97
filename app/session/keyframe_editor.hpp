#pragma once

#include "app/session/view_state.hpp"

namespace voxwright {

/// Edits the keyframes of the animation, and moves the view and the steps to a time between them.
class KeyframeEditor {
public:
    KeyframeEditor(ProjectEditor& project, ViewState& view, const Preview& preview)
        : project_(project), view_(view), preview_(preview) {}

    /// Records the view and the steps as they are. It replaces any keyframe at the same time.
    void add(double seconds);
    void change(const std::function<void(Keyframes&)>& change);
    void go_to_time(double seconds);

private:
    ProjectEditor& project_;
    ViewState& view_;
    const Preview& preview_;
};

}  // namespace voxwright
