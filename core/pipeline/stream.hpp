#pragma once

#include "core/pipeline/task.hpp"

namespace voxwright {

/// Does a task from file to file, in slabs that fit the device. Local steps in a row share one pass, and what a global
/// step needs or gives waits in scratch files. Too little memory or disk shows before any work. Of `spread` it fills in
/// the grain and the passes, and a budget of 0 stands for all that the device has left.
void stream(Device& device, const Task& task, Spread spread);

}  // namespace voxwright
