#include "core/io/zip/zip_archive.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <sys/stat.h>
#include <zip.h>

#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t most_zip_entries = 1'000'000;
constexpr std::size_t deepest_zip_entry = 32;
/// Deflate packs up to 1,032 to 1. Only labels come near that, so a small archive may, but a large one is a zip bomb.
constexpr double always_plausible_unzipped = 1 << 29;
constexpr double best_plausible_zip_ratio = 200;
/// What a file or folder takes on disk beside its content.
constexpr double bytes_per_inode = 4096;

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

struct ZipEntry {
    zip_uint64_t index = 0;
    zip_uint64_t bytes = 0;
};

Error damaged_zip() {
    return Error("the zip is damaged or cut off");
}

ZipHandle open_zip_handle(const Path& zip) {
    int code = 0;
    ZipHandle handle(zip_open(zip.c_str(), ZIP_RDONLY, &code), zip_discard);
    if (!handle && code == ZIP_ER_MULTIDISK) throw Error("the zip is split into several files; unpack it first");
    if (!handle) throw damaged_zip();
    return handle;
}

/// The entry's path within the archive. Empty for a folder, and for what an operating system has added.
std::string path_of_zip_entry(std::string name) {
    // Some programs for Windows write its own separator.
    std::ranges::replace(name, '\\', '/');
    std::vector<std::string_view> parts = split(name, '/');
    if (name.starts_with('/') || name.find(":/") == 1 || std::ranges::count(parts, "..") > 0)
        throw Error("an entry of the zip leads outside it");
    std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
    if (parts.size() > deepest_zip_entry) throw Error("the zip has folders more than {} deep", deepest_zip_entry);
    if (parts.empty() || name.ends_with('/') || std::ranges::count(parts, "__MACOSX") > 0) return {};
    const std::string own = lower_case(parts.back());
    if (own.starts_with("._") || own == ".ds_store" || own == "thumbs.db" || own == "desktop.ini") return {};
    std::string path;
    for (const std::string_view part : parts) path.append(path.empty() ? "" : "/").append(part);
    return path;
}

void check_zip_entry(zip_t* zip, const zip_stat_t& status) {
    if (status.encryption_method != ZIP_EM_NONE) throw Error("the zip is encrypted; unpack it with its password first");
    if (zip_compression_method_supported(status.comp_method, 0) == 0)
        throw Error("the zip is compressed with a method that is not supported, such as Deflate64; unpack it first");
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(zip, status.index, 0, &system, &attributes);
    if ((system == ZIP_OPSYS_UNIX || system == ZIP_OPSYS_OS_X) && S_ISLNK(attributes >> 16))
        throw Error("the zip holds a symbolic link; pack the files themselves");
}

/// By their paths. Of entries with the same path the last counts, since Zarr's ZipStore updates a file by adding it.
std::map<std::string, ZipEntry> checked_zip_entries(zip_t* zip) {
    const std::int64_t count = zip_get_num_entries(zip, 0);
    if (count > most_zip_entries) throw Error("the zip has more than {} entries; unpack it first", most_zip_entries);
    std::map<std::string, ZipEntry> entries;
    for (std::int64_t index = 0; index < count; ++index) {
        zip_stat_t status;
        if (zip_stat_index(zip, index, 0, &status) != 0 || status.name == nullptr) throw damaged_zip();
        const std::string path = path_of_zip_entry(status.name);
        if (path.empty()) continue;
        check_zip_entry(zip, status);
        entries[path] = {status.index, status.size};
    }
    return entries;
}

/// The disk space that the entries take once they are unpacked.
double unzipped_bytes(const std::map<std::string, ZipEntry>& entries) {
    double bytes = 0;
    std::string_view last;
    for (const auto& [path, entry] : entries) {
        // The paths are sorted, so each folder is new only once.
        const auto new_folders = std::count(std::ranges::mismatch(path, last).in1, path.end(), '/');
        bytes += static_cast<double>(entry.bytes) + static_cast<double>(1 + new_folders) * bytes_per_inode;
        last = path;
    }
    return bytes;
}

[[noreturn]] void fail_to_unzip(int code) {
    if (code == ENOTDIR || code == EISDIR || code == EEXIST)
        throw Error("the zip holds a file and a folder of the same name");
    const bool lacks_room = code == ENOSPC || code == EDQUOT || code == EFBIG;
    throw Error("the zip could not be unpacked: {}{}", lower_case(std::generic_category().message(code)),
                lacks_room ? "; set TMPDIR to a folder with more room" : "");
}

void unpack_zip_entry(zip_t* zip, const ZipEntry& entry, const Path& target, std::span<char> buffer,
                      const std::function<void(std::int64_t bytes)>& on_written) {
    std::error_code problem;
    std::filesystem::create_directories(target.parent_path(), problem);
    if (problem) fail_to_unzip(problem.value());
    const File file(std::fopen(target.c_str(), "wbxe"));
    if (!file) fail_to_unzip(errno);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> source(zip_fopen_index(zip, entry.index, 0), zip_fclose);
    if (!source) throw damaged_zip();
    // libzip verifies the checksum at the end, but does not stop at the size that the entry states.
    zip_uint64_t left = entry.bytes;
    for (zip_int64_t count = 1; count > 0; left -= count) {
        count = zip_fread(source.get(), buffer.data(), buffer.size());
        if (count < 0 || std::cmp_greater(count, left)) throw damaged_zip();
        if (std::cmp_not_equal(std::fwrite(buffer.data(), 1, count, file.get()), count)) fail_to_unzip(errno);
        on_written(count);
    }
    if (left != 0) throw damaged_zip();
    if (std::fflush(file.get()) != 0) fail_to_unzip(errno);
}

}  // namespace

Path unpack_zip(const Path& zip, const PrivateFolder& folder, const Progress& progress) {
    const ZipHandle handle = open_zip_handle(zip);
    const std::map<std::string, ZipEntry> entries = checked_zip_entries(handle.get());
    if (entries.empty()) throw Error("the zip holds no files");
    const double bytes = unzipped_bytes(entries);
    const auto needed = static_cast<std::int64_t>(std::min(bytes, 9e18));
    if (bytes > std::max(always_plausible_unzipped, best_plausible_zip_ratio * static_cast<double>(file_size(zip)))) {
        throw Error("the zip would unpack to {}, which is implausible for its size; if you trust it, unpack it first",
                    describe_bytes(needed));
    }
    check_room(folder.path().parent_path(), needed, fmt::format("unpacking '{}'", zip.string()));

    std::vector<char> buffer(1 << 18);
    double done = 0;
    const auto on_written = [&](std::int64_t count) {
        done += count > 0 ? static_cast<double>(count) : bytes_per_inode;
        progress.advance(done / bytes);
    };
    Path root = folder.path() / zip.filename();
    for (const auto& [path, entry] : entries) unpack_zip_entry(handle.get(), entry, root / path, buffer, on_written);
    return root;
}

}  // namespace voxwright
