#pragma once

#include "app/cli/commands.hpp"
#include "app/engine/table_files.hpp"

namespace voxwright::cli {

/// A hash of the names, sizes and times of files, which stays the same when they are moved.
std::uint64_t state_of_files(const std::vector<Path>& files);

/// The record of a batch's finished scans, for --resume. The tables cannot tell it: a scan may have no row, and they do
/// not hold the recipe. It is a hidden file beside the table, but never in the folder of results.
///
/// An entry is written before its rows, and counts only if the tables bear it out, so a kill at any time is harmless.
class Journal {
public:
    /// Some lines of a table.
    struct Stretch {
        std::int64_t bytes = 0;
        std::uint64_t hash = 0;
    };

    struct Entry {
        /// As it was named, and as seen from the journal's folder.
        std::string scan;
        std::string place;
        std::uint64_t scan_state = 0;
        /// Within the folder of results.
        std::string result;
        std::uint64_t result_state = 0;
        bool is_physical = false;
        Stretch particles;
        Stretch summary;
    };

    /// With --resume, it hands `tables` the lines of the finished scans. It throws if those had other settings.
    Journal(const Options& options, TableFiles& tables);

    /// By its index among the options' scans.
    [[nodiscard]] bool is_finished(std::size_t scan) const { return is_finished_.at(scan); }
    /// The results of finished scans, whose names no other may take.
    [[nodiscard]] std::vector<Path> results() const;

    /// `state` is that of the scan's files when they were read.
    void add(const std::string& scan, std::uint64_t state, const Path& result, const TableLines& lines);
    /// Call it before the tables' own `finish`.
    void finish();

private:
    [[nodiscard]] std::vector<Entry> read_entries() const;
    void resume(TableFiles& tables);
    [[nodiscard]] std::string place_of(const std::string& scan) const;
    /// Whether the scan and its result are as they were.
    [[nodiscard]] bool is_current(const Entry& entry, const std::string& scan) const;
    void write(const std::string& text);

    const Options& options_;
    Path path_;
    std::string heading_;
    std::vector<Entry> kept_;
    std::vector<bool> is_finished_;
    std::optional<AtomicFile> file_;
};

}  // namespace voxwright::cli
