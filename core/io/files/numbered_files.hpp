#pragma once

#include <map>

#include "core/io/format.hpp"

namespace voxwright {

/// The slices in a folder: the most files of one kind whose names differ only in their last number.
class NumberedFiles {
public:
    /// `is_of_kind` gets the beginning of each file.
    NumberedFiles(const Path& folder, bool (*is_of_kind)(std::string_view start));

    /// Whether they are what the folder is about, and no previews beside DICOM files.
    [[nodiscard]] bool prevail() const { return prevail_; }
    /// By rising number.
    [[nodiscard]] std::vector<Path> paths() const;
    [[nodiscard]] bool has_others() const { return others_ > 0; }
    /// Tells of the files that were passed over.
    void warn(std::vector<std::string>& warnings) const;
    /// Puts each slice of `stored` where its number says, so that a missing one shows.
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
