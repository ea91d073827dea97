#pragma once

#include "core/io/own_format.hpp"
#include "render/look.hpp"

namespace voxwright {

// As presets and scenes store them. Errors are clauses.

Json json_of(const TransferFunction& transfer);
TransferFunction transfer_from(const Json& stored);
Json json_of(const Look& look);
Look look_from(const Json& stored);

/// Throws unless it can be drawn.
void check_transfer(const TransferFunction& transfer);

}  // namespace voxwright
