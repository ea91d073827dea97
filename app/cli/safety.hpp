#pragma once

#include <csignal>

#include "app/cli/commands.hpp"
#include "core/io/files/files.hpp"

namespace voxwright::cli {

/// Throws if two outputs are one file, if the name of a table or the report does not suit it, or as `guard_outputs`.
void check_outputs(const Options& options);

/// Throws if one of `outputs` is read-only, or without --overwrite would replace a file that the options name to read,
/// or one of `further_inputs`.
void guard_outputs(const Options& options, const std::vector<Path>& outputs,
                   const std::vector<Path>& further_inputs = {});

/// From now on, the first interrupt or request to end makes `throw_if_interrupted` throw, so that a folder which is
/// being written gets removed. A second one ends the program.
void defer_interrupts();
void throw_if_interrupted();

/// While it lives, an interrupt or a request to end waits, so that a few writes happen together.
class HeldInterrupts {
public:
    HeldInterrupts();
    ~HeldInterrupts();
    HeldInterrupts(const HeldInterrupts&) = delete;
    HeldInterrupts& operator=(const HeldInterrupts&) = delete;

private:
    struct sigaction on_interrupt_ {};
    struct sigaction on_termination_ {};
};

}  // namespace voxwright::cli
