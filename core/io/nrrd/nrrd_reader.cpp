#include <algorithm>
#include <bit>

#include <unistd.h>

#include "core/error.hpp"
#include "core/io/nrrd/nrrd.hpp"
#include "core/io/nrrd/nrrd_header.hpp"
#include "core/io/nrrd/teem.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// For the rarer kinds of NRRD, which Teem loads whole.
class LoadedBytes : public ByteSource {
public:
    explicit LoadedBytes(TeemFile file) : file_(std::move(file)) {}

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        std::copy_n(static_cast<const std::byte*>(file_.nrrd->data) + offset, bytes.size(), bytes.begin());
    }

private:
    TeemFile file_;
};

std::unique_ptr<Reader> open_nrrd(const Path& path, const OpenOptions& options, const Progress& progress) {
    TeemFile file = read_teem_header(path, options.allows_outside);
    ArrayLayout layout = interpret_nrrd_header(*file.nrrd, options.channel.value_or(0));
    const NrrdIoState& state = *file.state;
    const std::int64_t bytes = layout.bytes();
    const bool is_packed = state.encoding == nrrdEncodingGzip && state.byteSkip >= 0;
    if (file.data && (is_packed || state.encoding == nrrdEncodingRaw)) {
        layout.is_big_endian = state.endian == airEndianBig;
        // For raw encoding, Teem has already applied the byte skip.
        const StoredBytes stored{ftello(file.data.get()), bytes, is_packed, is_packed ? state.byteSkip : 0};
        return read_array(std::move(layout), bytes_in_file(std::move(file.data), stored), options, progress);
    }
    if (bytes > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE) / 2) {
        throw Error(
            "its header gives a size of {}, but this kind of NRRD is loaded whole and must fit in half the memory",
            describe_bytes(bytes));
    }
    progress.check();
    layout.is_big_endian = std::endian::native == std::endian::big;
    return read_array(std::move(layout), std::make_unique<LoadedBytes>(read_teem_whole(path)), options, progress);
}

std::vector<Path> nrrd_files(const Path& path, const OpenOptions& options) {
    const TeemFile file = read_teem_header(path, options.allows_outside);
    std::vector<Path> files{path};
    for (const std::string& name : data_file_names(*file.state)) files.push_back(path.parent_path() / name);
    return files;
}

// Teem's own detection would accept any text table of numbers as a volume.
bool is_nrrd(const Path& /*path*/, std::string_view start) {
    return start.starts_with("NRRD000") || start.starts_with("NRRD00.01");
}

}  // namespace

constinit const Format nrrd_format{.name = "NRRD",
                                   .recognises = is_nrrd,
                                   .open = open_nrrd,
                                   .extensions = {".nrrd"},
                                   .create = create_nrrd,
                                   .files = nrrd_files,
                                   .write_layers = write_seg_nrrd,
                                   // Other programs expect three axes of a plain .nrrd file.
                                   .layered_extension = ".seg.nrrd",
                                   .states_tilt_as_shear = true};

}  // namespace voxwright
