#include "app/cli/cluster.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <map>
#include <numeric>
#include <optional>
#include <thread>

#include <mpi.h>

#include "app/cli/launcher.hpp"

namespace voxwright::cli {

namespace {

constexpr int data_tag = 1;
constexpr int stop_tag = 2;
constexpr int ready_tag = 3;
constexpr int next_tag = 4;
constexpr int result_tag = 5;
constexpr std::chrono::milliseconds polling_interval(1);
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

template <typename Transfer, typename Bytes>
void start_transfer(Transfer transfer, Bytes& bytes, int rank, int tag, std::vector<MPI_Request>& requests) {
    for (std::int64_t done = 0; done < std::ssize(bytes); done += longest_piece) {
        transfer(&bytes[done], static_cast<int>(std::min(std::ssize(bytes) - done, longest_piece)), MPI_BYTE, rank, tag,
                 MPI_COMM_WORLD, &requests.emplace_back());
    }
}

/// A rank whose message with this tag is waiting.
std::optional<int> sender_of(int tag) {
    int has_news = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_news, &status);
    return has_news != 0 ? std::optional(status.MPI_SOURCE) : std::nullopt;
}

/// Every exchange begins with all ranks telling each other their sizes. A rank that has failed takes part in just one
/// more of those, so that the others learn of it wherever they are, and none is left waiting.
class MpiCluster final : public Cluster {
public:
    MpiCluster(int own, int count) : Cluster(own, count) {
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &place_on_node);
        MPI_Comm_size(machine, &count_on_node);
        node = own;
        MPI_Bcast(&node, 1, MPI_UINT64_T, 0, machine);
        MPI_Comm_free(&machine);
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
        if (sender_of(stop_tag)) throw PeerFailed();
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

    void hand_out(std::size_t indices, const Work& work, const Receiver& receive) override {
        if (own() == 0) return lead(indices, work, receive);
        for (std::uint64_t index = own(); index < indices;) {
            std::string result = work(index);
            // The result itself waits for the answer, since a long message would block if the first rank had failed.
            const std::uint64_t size = result.size();
            MPI_Send(&size, 1, MPI_UINT64_T, 0, ready_tag, MPI_COMM_WORLD);
            for (; !sender_of(next_tag); check()) std::this_thread::sleep_for(polling_interval);
            MPI_Recv(&index, 1, MPI_UINT64_T, 0, next_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            std::vector<MPI_Request> requests;
            start_transfer(MPI_Isend, result, 0, result_tag, requests);
            wait_for(requests);
        }
    }

private:
    /// The first rank works on another thread, so that this one can answer at once.
    void lead(std::size_t indices, const Work& work, const Receiver& receive) {
        std::vector<std::uint64_t> held(count());
        std::iota(held.begin(), held.end(), 0);
        std::uint64_t next = count();
        std::map<std::size_t, std::string> results;
        std::future<std::string> own_result;
        for (std::size_t due = 0; due < indices; check()) {
            if (!own_result.valid() && held[0] < indices) own_result = std::async(std::launch::async, work, held[0]);
            if (const std::optional<int> rank = sender_of(ready_tag)) {
                results[held[*rank]] = trade_for_result(*rank, next);
                held[*rank] = next++;
            } else if (!own_result.valid()) {
                std::this_thread::sleep_for(polling_interval);
            } else if (own_result.wait_for(polling_interval) == std::future_status::ready) {
                results[held[0]] = own_result.get();
                held[0] = next++;
            }
            for (; results.contains(due); results.erase(due++)) receive(due, results[due]);
        }
    }

    static std::string trade_for_result(int rank, std::uint64_t next_index) noexcept {
        std::uint64_t size = 0;
        MPI_Recv(&size, 1, MPI_UINT64_T, rank, ready_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&next_index, 1, MPI_UINT64_T, rank, next_tag, MPI_COMM_WORLD);
        std::string result(size, '\0');
        std::vector<MPI_Request> requests;
        start_transfer(MPI_Irecv, result, rank, result_tag, requests);
        wait_for(requests);
        return result;
    }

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

        for (int rank = 0; rank < count(); ++rank) {
            from_each[rank].resize(sizes[rank]);
            start_transfer(MPI_Irecv, from_each[rank], rank, data_tag, requests);
            start_transfer(MPI_Isend, to_each[rank], rank, data_tag, requests);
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
