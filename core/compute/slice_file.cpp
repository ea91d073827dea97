#include "core/compute/slice_file.hpp"

#include <algorithm>
#include <cstring>

namespace voxwright {

namespace {

/// A run of equal 4-byte words, whatever the voxel type. An incomplete last word is padded with zeros.
struct WordRun {
    std::uint32_t word;
    std::uint32_t count;
};

constexpr std::size_t word_bytes = 4;
constexpr std::size_t longest_run = 1 << 30;

/// Run-length encodes the bytes. Returns no runs if they would take more than a quarter of the original size.
std::vector<WordRun> runs_of(std::span<const std::byte> bytes) {
    const auto load = [&]<typename T>(T value, std::size_t index) {
        std::memcpy(&value, &bytes[index * word_bytes], sizeof value);
        return value;
    };
    const std::size_t words = bytes.size() / word_bytes;
    std::vector<WordRun> runs;
    for (std::size_t first = 0, end = 0; first < words; first = end) {
        if (runs.size() >= bytes.size() / 4 / sizeof(WordRun)) return {};
        const std::uint32_t word = load(std::uint32_t{}, first);
        const std::uint64_t two = word * 0x100000001ULL;
        const std::size_t limit = std::min(words, first + longest_run);
        while (end + 4 <= limit && ((load(two, end) ^ two) | (load(two, end + 2) ^ two)) == 0) end += 4;
        while (end < limit && load(word, end) == word) ++end;
        runs.push_back({word, static_cast<std::uint32_t>(end - first)});
    }
    if (const std::size_t rest = bytes.size() % word_bytes; rest > 0 && !runs.empty())
        std::memcpy(&runs.emplace_back(WordRun{0, 1}).word, &bytes[words * word_bytes], rest);
    return runs;
}

void expand(const std::vector<WordRun>& runs, std::span<std::byte> bytes) {
    // Most runs are zeros, and one memset is faster than one for each run.
    std::memset(bytes.data(), 0, bytes.size());
    std::size_t place = 0;
    for (const auto& [word, count] : runs) {
        const std::size_t end = std::min(place + count * word_bytes, bytes.size());
        for (; word != 0 && place + word_bytes <= end; place += word_bytes)
            std::memcpy(&bytes[place], &word, word_bytes);
        if (word != 0 && place < end) std::memcpy(&bytes[place], &word, end - place);
        place = end;
    }
}

}  // namespace

void SliceFile::write(std::int64_t slice, std::int64_t start, std::span<const std::byte> bytes) {
    const bool is_whole = std::ssize(bytes) == slice_bytes_;
    if (!is_whole && run_counts_[slice] > 0) {
        std::vector<std::byte> whole(slice_bytes_);
        read(slice, 0, whole);
        file_.write(slice * slice_bytes_, whole);
    }
    const std::vector<WordRun> runs = is_whole ? runs_of(bytes) : std::vector<WordRun>();
    run_counts_[slice] = runs.size();
    file_.write(slice * slice_bytes_ + start, runs.empty() ? bytes : std::as_bytes(std::span(runs)));
}

void SliceFile::read(std::int64_t slice, std::int64_t start, std::span<std::byte> bytes) const {
    if (run_counts_[slice] == 0) return file_.read(slice * slice_bytes_ + start, bytes);
    std::vector<WordRun> runs(run_counts_[slice]);
    file_.read(slice * slice_bytes_, std::as_writable_bytes(std::span(runs)));
    if (std::ssize(bytes) == slice_bytes_) return expand(runs, bytes);
    std::vector<std::byte> whole(slice_bytes_);
    expand(runs, whole);
    std::copy_n(whole.begin() + start, bytes.size(), bytes.begin());
}

}  // namespace voxwright
