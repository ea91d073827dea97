#pragma once

#include "app/session/event.hpp"
#include "core/volume.hpp"

namespace voxwright {

struct Session;

/// What the brush can paint: the classes while it trains, and the segments while it edits.
class SegmentList {
public:
    explicit SegmentList(Session& session) : session_(session) {}

    /// In the user's order.
    [[nodiscard]] std::vector<LabelName> entries() const;
    /// An entry that is not in the list yet. Its label is 0 if none is left.
    [[nodiscard]] LabelName next_entry() const;
    /// Adds it, or changes the name and colour of the one with its label.
    void put(const LabelName& name);

    [[nodiscard]] bool is_hidden(std::uint32_t label) const;
    void set_hidden(std::uint32_t label, bool is_hidden);
    void set_all_hidden(bool are_hidden);
    /// Shows only this one, or if it is the only one already, all.
    void solo(std::uint32_t label);

    // These are for segments only.
    [[nodiscard]] bool is_locked(std::uint32_t label) const;
    void set_locked(std::uint32_t label, bool is_locked);
    void remove(std::uint32_t label);
    /// Gives all of `absorbed` to `kept`, and removes it.
    void merge(std::uint32_t absorbed, std::uint32_t kept);
    /// By so many places down the list.
    void move(std::uint32_t label, int places);

private:
    Session& session_;
};

}  // namespace voxwright
