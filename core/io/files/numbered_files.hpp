#pragma once

#include <map>

#include "core/io/format.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// An image sequence in a folder: the largest set of files of one kind whose names differ only in their last number.
class NumberedFiles {
public:
    /// `is_of_kind` gets the beginning of each file.
    NumberedFiles(const Path& folder, bool (*is_of_kind)(std::string_view start));

    /// Whether the sequence is the folder's main content, rather than previews beside DICOM files.
    [[nodiscard]] bool prevail() const { return prevail_; }
    /// The files in ascending numerical order.
    [[nodiscard]] std::vector<Path> paths() const;
    [[nodiscard]] bool has_others() const { return others_ > 0; }
    /// Adds warnings about the files that were skipped.
    void warn(Warnings& warnings) const;
    /// Positions each slice of `stored` by its number, so that a missing slice is noticed.
    [[nodiscard]] std::unique_ptr<Reader> placed(std::unique_ptr<Reader> stored, bool regrids,
                                                 const Progress& progress) const;

private:
    Path folder_;
    std::map<std::int64_t, Path> by_number_;
    std::vector<Path> empty_;
    std::size_t others_ = 0;
    bool prevail_ = false;
};

}  // namespace voxwright
