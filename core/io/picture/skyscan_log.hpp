#pragma once

#include "core/io/files/numbered_files.hpp"
#include "core/io/picture/planes.hpp"

namespace voxwright {

/// The log that a Bruker SkyScan scanner, or its reconstruction program NRecon, writes beside its pictures.
class SkyScanLog {
public:
    /// Gives nothing for any other file.
    static std::optional<SkyScanLog> read(const Path& path);

    [[nodiscard]] const Path& path() const { return path_; }
    /// Whether the TIFF files whose names begin with `prefix` are the projections of this scan.
    [[nodiscard]] bool names_projections(const std::string& prefix) const;
    /// How well the log fits the slices whose names begin with `prefix`. More is better.
    [[nodiscard]] std::tuple<bool, std::size_t> fit(const std::string& prefix) const;
    /// The voxel size in mm, or 0.
    [[nodiscard]] double pixel_size() const;
    /// Sets the spacing of slices whose numbers lie `number_step` apart, unless they are not the ones described.
    void calibrate(Planes& planes, double number_step) const;

private:
    [[nodiscard]] std::string text(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key) const;
    [[nodiscard]] double reconstructed_pixel_size() const;

    Path path_;
    /// By "[section]key", all in lower case.
    std::map<std::string, std::string> values_;
};

/// The log that describes the slices whose names begin with `prefix`. Null if there is none, or several that differ.
const SkyScanLog* log_of_slices(const std::vector<SkyScanLog>& logs, const Path& folder, const std::string& prefix);

}  // namespace voxwright
