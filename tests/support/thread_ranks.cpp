#include "tests/support/thread_ranks.hpp"

#include <atomic>
#include <barrier>
#include <future>

namespace voxwright::test {

namespace {

struct Post {
    explicit Post(int count) : barrier(count), sent(count) {}

    std::barrier<> barrier;
    std::vector<std::vector<Ranks::Message>> sent;
    std::atomic<bool> has_failed = false;
    std::atomic<bool> has_ended = false;
};

class ThreadRank : public Ranks {
public:
    ThreadRank(int own, Post& post) : Ranks(own, static_cast<int>(post.sent.size())), post_(post) {}

    std::vector<Message> exchange(std::vector<Message> to_each) override {
        post_.sent[own()] = std::move(to_each);
        post_.barrier.arrive_and_wait();
        check();
        if (post_.has_ended) throw std::logic_error("The ranks made different numbers of exchanges.");
        std::vector<Message> from_each(count());
        for (int rank = 0; rank < count(); ++rank) from_each[rank] = std::move(post_.sent[rank][own()]);
        post_.barrier.arrive_and_wait();
        return from_each;
    }

    void check() override {
        if (post_.has_failed) throw PeerFailed();
    }

private:
    Post& post_;
};

}  // namespace

void on_ranks(int count, const std::function<void(Ranks&)>& work) {
    Post post(count);
    const auto be_rank = [&](int own) {
        const std::shared_ptr<void> leave(nullptr, [&](void*) { post.barrier.arrive_and_drop(); });
        try {
            ThreadRank rank(own, post);
            work(rank);
            post.has_ended = true;
        } catch (const PeerFailed&) {
            return;
        } catch (...) {
            post.has_failed = true;
            throw;
        }
    };
    std::vector<std::future<void>> ranks(count);
    for (int own = 0; own < count; ++own) ranks[own] = std::async(std::launch::async, be_rank, own);
    for (auto& rank : ranks) rank.get();
}

}  // namespace voxwright::test
