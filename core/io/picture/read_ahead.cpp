#include "core/io/picture/read_ahead.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "core/parallel.hpp"

namespace voxwright {
namespace {

class SlicesAhead {
public:
    explicit SlicesAhead(const Planes& planes) : read_(planes.read), depth_(planes.size[2]) {
        // A decoder holds a picture several times over, in colour too.
        constexpr std::int64_t most_pixels = 16 << 20;
        const std::int64_t wanted = 8 * std::int64_t{std::thread::hardware_concurrency()};
        batch_ = std::max<std::int64_t>(std::min(wanted, most_pixels / (planes.size[0] * planes.size[1])), 1);
    }

    std::vector<std::byte> read(const PlaneIndex& plane) {
        if (std::exchange(next_, plane.slice + 1) != plane.slice) {
            decoded_.clear();
            return read_(plane);
        }
        if (decoded_.empty()) decode_from(plane);
        std::vector<std::byte> slice = std::move(decoded_.back());
        decoded_.pop_back();
        return slice;
    }

private:
    void decode_from(const PlaneIndex& first) {
        std::vector<std::vector<std::byte>> slices(std::min(batch_, depth_ - first.slice));
        const auto decode = [&](std::int64_t i) { slices[i] = read_({first.slice + i, first.channel, first.time}); };
        for_each_in_parallel(std::ssize(slices), decode, 1);
        std::ranges::reverse(slices);
        decoded_ = std::move(slices);
    }

    decltype(Planes::read) read_;
    std::int64_t depth_;
    std::int64_t batch_ = 1;
    std::int64_t next_ = -1;
    /// The last one is the slice `next_`. A reader keeps to one channel and time point.
    std::vector<std::vector<std::byte>> decoded_;
};

}  // namespace

void read_ahead(Planes& planes) {
    planes.read = [ahead = std::make_shared<SlicesAhead>(planes)](const PlaneIndex& plane) {
        return ahead->read(plane);
    };
}

}  // namespace voxwright
