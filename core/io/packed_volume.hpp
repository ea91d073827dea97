#pragma once

#include "core/io/format.hpp"
#include "core/io/own_format.hpp"

namespace voxwright {

/// A volume in host memory, with each slice compressed, so that labels take little room and a scene can hold them.
class PackedVolume : public Reader {
public:
    /// `header` is the reader's, with what is known of the voxels' kind.
    PackedVolume(Header header, Reader& reader, const Progress& progress = {});
    /// Takes what `slices_as_json` gave. Errors are clauses.
    PackedVolume(Header header, const Json& slices);

    [[nodiscard]] const Header& header() const override { return header_; }
    /// Any thread may call it.
    void read(std::int64_t first, std::span<std::byte> slices) override;
    /// A Zstandard frame for each slice, in Base64.
    [[nodiscard]] Json slices_as_json() const;
    /// The length of that as text, found without encoding anything.
    [[nodiscard]] std::size_t json_bytes() const;

private:
    Header header_;
    std::vector<std::string> slices_;
};

}  // namespace voxwright
