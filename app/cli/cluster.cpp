#include "app/cli/cluster.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include <mpi.h>

namespace voxwright::cli {

namespace {

constexpr int data_tag = 1;
constexpr int stop_tag = 2;
/// In the place of a message's size.
constexpr std::int64_t failed = -1;
/// MPI counts in 32 bits.
constexpr std::int64_t longest_piece = 1 << 30;

/// MPI's own wait would spin, and take a core from a rank that still works.
void wait_for(std::vector<MPI_Request>& requests) {
    constexpr int eager_polls = 2000;
    for (int polls = 0, done = 0;; polls = std::min(polls + 1, eager_polls)) {
        MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
        if (done != 0) return;
        if (polls == eager_polls) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

/// Every exchange begins with all ranks telling each other their sizes. A rank that has failed takes part in just one
/// more of those, so that the others learn of it wherever they are, and none is left waiting.
class MpiCluster final : public Cluster {
public:
    MpiCluster(int own, int count) : Cluster(own, count) {
        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &place_on_node);
        MPI_Comm_size(node, &count_on_node);
        MPI_Comm_free(&node);
    }
    ~MpiCluster() override { MPI_Finalize(); }
    MpiCluster(const MpiCluster&) = delete;
    MpiCluster& operator=(const MpiCluster&) = delete;

    std::vector<Message> exchange(std::vector<Message> to_each) override {
        std::vector<std::int64_t> sizes(count());
        std::ranges::transform(to_each, sizes.begin(), [](const Message& message) { return std::ssize(message); });
        if (!have_all_heard_) sizes = swap_sizes(sizes);
        if (have_all_heard_) throw PeerFailed();
        return swap_messages(std::move(to_each), sizes);
    }

    void check() override {
        int has_news = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, stop_tag, MPI_COMM_WORLD, &has_news, MPI_STATUS_IGNORE);
        if (has_news != 0) throw PeerFailed();
    }

    void work_together(const std::function<void()>& work) override {
        // The exit status, and then the sentence with a zero at its end.
        std::string failure;
        try {
            work();
            return meet();
        } catch (const PeerFailed&) {
            failure.clear();
        } catch (const std::exception& cause) {
            failure = (dynamic_cast<const UsageError*>(&cause) != nullptr ? '2' : '1') + sentence_for(cause) + '\0';
            for (int rank = 0; rank < count(); ++rank)
                MPI_Send(nullptr, 0, MPI_BYTE, rank == own() ? MPI_PROC_NULL : rank, stop_tag, MPI_COMM_WORLD);
        }
        if (!have_all_heard_) swap_sizes(std::vector(count(), failed));
        have_all_heard_ = false;
        const std::vector<char> all = share(std::vector(failure.begin(), failure.end()));
        if (own() != 0) return;
        if (all.front() == '2') throw UsageError("{}", &all[1]);
        throw Error("{}", &all[1]);
    }

private:
    std::vector<std::int64_t> swap_sizes(const std::vector<std::int64_t>& sizes) {
        std::vector<std::int64_t> theirs(count());
        std::vector<MPI_Request> request(1);
        MPI_Ialltoall(sizes.data(), 1, MPI_INT64_T, theirs.data(), 1, MPI_INT64_T, MPI_COMM_WORLD, request.data());
        wait_for(request);
        have_all_heard_ = std::ranges::count(theirs, failed) > 0;
        return theirs;
    }

    /// The others could not learn of a failure in here, so one ends the process, and with that the job.
    [[nodiscard]] std::vector<Message> swap_messages(std::vector<Message> to_each,
                                                     const std::vector<std::int64_t>& sizes) const noexcept {
        std::vector<Message> from_each(count());
        std::vector<MPI_Request> requests;
        const auto start = [&](auto transfer, Message& message, int rank) {
            for (std::int64_t done = 0; done < std::ssize(message); done += longest_piece) {
                transfer(&message[done], static_cast<int>(std::min(std::ssize(message) - done, longest_piece)),
                         MPI_BYTE, rank, data_tag, MPI_COMM_WORLD, &requests.emplace_back());
            }
        };
        for (int rank = 0; rank < count(); ++rank) {
            from_each[rank].resize(sizes[rank]);
            start(MPI_Irecv, from_each[rank], rank);
            start(MPI_Isend, to_each[rank], rank);
        }
        wait_for(requests);
        return from_each;
    }

    bool have_all_heard_ = false;
};

}  // namespace

std::unique_ptr<Cluster> Cluster::join() {
    if (!is_among_ranks()) return nullptr;
    int provided = 0;
    int own = 0;
    int count = 1;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return std::make_unique<MpiCluster>(own, count);
}

}  // namespace voxwright::cli
