#pragma once

#include "core/io/own_format.hpp"
#include "render/look.hpp"

namespace voxwright {

// The JSON form that presets and scenes store. Errors are clauses for the caller to complete.

Json json_of(const TransferFunction& transfer);
TransferFunction transfer_from(const Json& stored);
Json json_of(const Look& look);
Look look_from(const Json& stored);

/// Throws unless the transfer function is valid for drawing.
void check_transfer(const TransferFunction& transfer);

}  // namespace voxwright
