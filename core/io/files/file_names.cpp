#include "core/io/files/file_names.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/part_name.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

/// Compound extensions come before the extensions that they end in.
constexpr auto volume_endings = std::to_array<std::string_view>(
    {".seg.nrrd", ".nrrd",  ".seg.nhdr", ".nhdr",     ".nii.gz",  ".nii",  ".hdr.gz",   ".hdr", ".img.gz",
     ".img",      ".mha",   ".mhd",      ".ome.tiff", ".ome.tif", ".tiff", ".tif",      ".btf", ".tf8",
     ".dcm",      ".dicom", ".ima",      ".raw",      ".vol",     ".bin",  ".ome.zarr", ".zarr"});

/// The extension in lower case. Empty if the last dot does not start one, as in core_7.9um or tmp.k3JfPw81aQ.
std::string file_ending(const Path& path) {
    constexpr std::size_t longest = 5;
    std::string ending = lower_case(path.extension().string());
    if (ending == ".vxscene" || ending == ".dicom" || ending == ".parquet") return ending;
    const bool is_usual =
        ending.size() > 1 && ending.size() <= longest && std::isalpha(static_cast<unsigned char>(ending[1])) != 0 &&
        std::all_of(ending.begin() + 1, ending.end(), [](unsigned char letter) { return std::isalnum(letter) != 0; });
    return is_usual ? ending : "";
}

/// Describes a file's content if it is clearly not text in this format, and is empty otherwise.
std::string_view foreign_content(const Path& path, TextFormat format, bool has_own_ending) {
    if (is_volume_file(path)) return "a scan";
    // A spreadsheet may have saved a table in another encoding.
    if (has_own_ending) return {};
    const std::string start = read_start(path, 4096);
    if (std::ranges::any_of(start, [](unsigned char letter) { return letter < '\t'; })) return "data that is not text";
    const bool is_own_file = start.find("\"voxwright-") != std::string::npos && start.starts_with('{');
    return is_own_file && format == TextFormat::csv ? "a scene, a recipe or a model" : "";
}

}  // namespace

std::string stem_of_volume(const Path& part) {
    const Path path = file_of_part(part);
    // "@channel=1" becomes "_channel1".
    std::string suffix = part.string().substr(path.string().size());
    std::erase(suffix, '=');
    std::ranges::replace_if(
        suffix, [](char letter) { return letter == '@' || letter == '/'; }, '_');
    std::error_code ignored;
    std::string name = name_of_source(path);
    if (name == "." || name == "..") name = name_of_source(fs::weakly_canonical(fs::absolute(path), ignored));
    const bool is_folder = fs::is_directory(path, ignored);
    if (constexpr std::string_view zip = ".zip";
        !is_folder && name.size() > zip.size() && lower_case(name).ends_with(zip))
        name.resize(name.size() - zip.size());
    for (const std::string_view ending : volume_endings) {
        if (name.size() > ending.size() && lower_case(name).ends_with(ending) &&
            (!is_folder || ending.ends_with(".zarr")))
            return name.substr(0, name.size() - ending.size()) + suffix;
    }
    return name + suffix;
}

void check_text_name(const Path& path, TextFormat format) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) return;
    const std::string own = format == TextFormat::csv ? ".csv" : ".json";
    const auto refusal = [&](const std::string& cause) {
        return UsageError("Cannot write {} to '{}': {}.", format == TextFormat::csv ? "a table" : "JSON", path.string(),
                          cause);
    };
    const std::string ending = file_ending(path);
    constexpr auto neutral = std::to_array<std::string_view>({"", ".txt", ".dat", ".log", ".out", ".tmp"});
    if (ending != own && std::ranges::count(neutral, ending) == 0) throw refusal("the name should end in " + own);
    if (fs::is_directory(path, ignored)) throw refusal("it is a folder; give a name that ends in " + own);
    if (!fs::exists(path, ignored)) return;
    if (const std::string_view content = foreign_content(path, format, ending == own); !content.empty())
        throw refusal(fmt::format("it holds {}; give another name that ends in {}", content, own));
}

}  // namespace voxwright
