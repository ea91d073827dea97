#pragma once

#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "core/error.hpp"
#include "core/grid.hpp"

namespace voxwright {

/// Thrown to unwind a rank after another rank has failed. The failed rank reports the error.
class PeerFailed : public Cancelled {};

/// The processes that share a job, like an MPI communicator. The base class is a single process. All ranks must make
/// the same calls in the same order.
class Ranks {
public:
    using Message = std::vector<std::byte>;

    explicit Ranks(int own = 0, int count = 1) : own_(own), count_(count) {}
    virtual ~Ranks() = default;
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    static Ranks& alone();

    [[nodiscard]] int own() const { return own_; }
    [[nodiscard]] int count() const { return count_; }
    /// A rank's share of `length` slices, in multiples of `grain`. Ranks that get no slices come last.
    [[nodiscard]] Slices part(int rank, std::int64_t length, std::int64_t grain = 1) const;

    /// All-to-all: sends one message to each rank, and returns one from each. All other communication is built on it.
    virtual std::vector<Message> exchange(std::vector<Message> to_each) { return to_each; }
    /// Throws `PeerFailed` if another rank has reported a failure. Any rank may call it at any time.
    virtual void check() {}

    /// All-gather: the values of all ranks, concatenated in rank order.
    template <typename T>
    std::vector<T> share(std::vector<T> values) {
        if (count_ == 1) return values;
        const Message own = packed<T>(values);
        values.clear();
        for (const Message& message : exchange(std::vector(count_, own))) unpack(message, values);
        return values;
    }

    /// All-reduce: combines equally long vectors from all ranks, element by element, with `fold(total, part)`.
    template <typename T, typename Fold>
    std::vector<T> reduce(std::vector<T> values, Fold fold) {
        if (count_ == 1) return values;
        std::vector<Message> pieces(count_);
        for (int rank = 0; rank < count_; ++rank) {
            const Slices piece = part(rank, std::ssize(values));
            pieces[rank] = packed<T>(std::span(values).subspan(piece.first, piece.count));
        }
        std::vector<T> totals;
        for (const Message& message : exchange(std::move(pieces))) {
            values.clear();
            unpack(message, values);
            for (std::size_t i = 0; i < totals.size(); ++i) fold(totals[i], values[i]);
            if (totals.empty()) totals = values;
        }
        return share(std::move(totals));
    }

    /// Gather: the first rank receives every rank's message, and the others receive empty ones.
    std::vector<Message> gather(Message own) {
        std::vector<Message> messages(count_);
        messages.front() = std::move(own);
        return exchange(std::move(messages));
    }

    /// Barrier: returns once all ranks have called it.
    void meet() { exchange(std::vector<Message>(count_)); }

    template <typename T>
        requires std::is_trivially_copyable_v<T>
    static Message packed(std::span<const T> values) {
        const std::span<const std::byte> bytes = std::as_bytes(values);
        return {bytes.begin(), bytes.end()};
    }

    /// Appends to `values`.
    template <typename T>
    static void unpack(const Message& message, std::vector<T>& values) {
        if (message.empty()) return;
        const std::size_t had = values.size();
        values.resize(had + message.size() / sizeof(T));
        std::memcpy(static_cast<void*>(&values[had]), message.data(), message.size());
    }

private:
    int own_;
    int count_;
};

}  // namespace voxwright
