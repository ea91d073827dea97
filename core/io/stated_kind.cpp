#include "core/io/stated_kind.hpp"

namespace voxwright {

std::optional<Kind> stated_kind(const Header& header) {
    return header.kind != Kind::intensity || header.states_kind ? std::optional(header.kind) : std::nullopt;
}

void state_kind(Header& header, std::optional<Kind> kind) {
    if (!kind) return;
    header.kind = *kind;
    header.states_kind = true;
}

}  // namespace voxwright
