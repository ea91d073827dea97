#include "core/io/picture/slice_folder.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/tiff/tiff_reader.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

/// Enough to tell a picture from DICOM.
constexpr std::size_t signature_bytes = 132;

/// The runs of letters in a name.
std::vector<std::string> words_in_name(std::string_view name) {
    std::string letters = lower_case(name);
    std::ranges::replace_if(
        letters, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    std::vector<std::string> words;
    for (const std::string_view word : split(letters, ' ')) {
        if (!word.empty()) words.emplace_back(word);
    }
    return words;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
    return std::ranges::any_of(words_in_name(name),
                               [&](const std::string& word) { return std::ranges::count(wanted, word) > 0; });
}

/// For words that mean something else within a name, as in "PP_foam" or "radio_ulnar". The subfolder's name counts too.
bool ends_in_word(const SliceSequence& sequence, std::initializer_list<std::string_view> wanted) {
    const std::array names{sequence.files.prefix(), Path(sequence.key).parent_path().string()};
    return std::ranges::any_of(names, [&](const std::string& name) {
        const std::vector<std::string> words = words_in_name(name);
        return !words.empty() && std::ranges::count(wanted, words.back()) > 0;
    });
}

bool names_reconstruction(std::string_view name) {
    return has_word(name, {"rec", "reco", "recon", "recons", "reconstruction", "reconstructed"});
}

/// NRecon puts "rec" just before the number. Previews and views that were cut from its slices add a word.
bool is_reconstruction(const SliceSequence& sequence) {
    const std::vector<std::string> words = words_in_name(sequence.files.prefix());
    return !words.empty() && words.back() == "rec";
}

bool is_preview(const SliceSequence& sequence) {
    return !is_reconstruction(sequence) &&
           (ends_in_word(sequence, {"pp", "spr", "prev", "thumb"}) ||
            has_word(sequence.key, {"preview", "previews", "thumbs", "thumbnail", "thumbnails", "screenshot",
                                    "screenshots", "snapshot", "overview"}));
}

bool is_second_choice(const SliceSequence& sequence) {
    return sequence.is_projections || sequence.kind == PictureKind::jpeg || is_preview(sequence);
}

bool is_worth_entering(const Path& folder) {
    return !folder.filename().string().starts_with('.') && folder.extension() != ".zarr";
}

/// A file that cannot be read is reported only if it turns out to be needed.
std::string signature_of(const Path& file) {
    try {
        return read_start(file, signature_bytes);
    } catch (const Error&) {
        return "";
    }
}

std::int64_t frames_in_dicom(const Path& file) {
    try {
        return std::ssize(read_dicom_frames(file));
    } catch (const Error&) {
        return 0;
    }
}

/// Counts up to `enough`, in subfolders too. Only the first few files are parsed, since one may hold a whole volume.
std::int64_t count_dicom_slices(const Path& folder, const std::vector<Path>& own, std::int64_t enough) {
    constexpr int most_parsed = 4;
    constexpr int most_misses = 2000;
    std::int64_t slices = 0;
    int parsed = 0;
    const auto add = [&](const Path& file) { slices += parsed++ < most_parsed ? frames_in_dicom(file) : 1; };
    for (std::size_t i = 0; i < own.size() && slices < enough; ++i) add(own[i]);
    int misses = 0;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end;
         entry != end && slices < enough && misses < most_misses; ++entry) {
        if (entry->is_directory() && !is_worth_entering(entry->path())) entry.disable_recursion_pending();
        if (entry.depth() == 0 || !entry->is_regular_file()) continue;
        if (looks_like_dicom(signature_of(entry->path()))) {
            add(entry->path());
        } else {
            ++misses;
        }
    }
    return slices;
}

/// The files of one folder by what they are.
struct FolderListing {
    std::map<PictureKind, std::vector<Path>> pictures;
    std::vector<Path> dicom;
    std::vector<Path> folders;
    /// The names of the scans whose settings Nikon's or Waygate's scanners have left beside their projections.
    std::set<std::string> scans;
    bool has_dicomdir = false;

    FolderListing(const Path& folder, SliceFolder& survey) {
        for (const auto& entry : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
            if (entry.is_directory() && is_worth_entering(entry.path())) folders.push_back(entry.path());
            if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
                add(entry.path(), survey);
        }
        std::ranges::sort(folders);
    }

    void add(const Path& file, SliceFolder& survey) {
        const std::string name = lower_case(file.filename().string());
        const std::string start = read_start(file, signature_bytes);
        has_dicomdir |= name == "dicomdir";
        if (start.empty()) {
            survey.empty_files.push_back(file);
        } else if (looks_like_dicom(start)) {
            dicom.push_back(file);
        } else if (const auto kind = picture_kind(start)) {
            pictures[*kind].push_back(file);
        } else if (name.ends_with(".ome") || name.ends_with(".ome.xml")) {
            survey.companions.push_back(file);
        } else if (name.ends_with(".xtekct") || name.ends_with(".pca")) {
            scans.insert(name.substr(0, name.rfind('.')));
        } else if (name.ends_with(".log")) {
            if (auto log = SkyScanLog::read(file)) survey.logs.push_back(std::move(*log));
        }
    }
};

std::string without_separator(std::string prefix) {
    return prefix.erase(prefix.find_last_not_of("_- ") + 1);
}

void add_sequences(const FolderListing& listing, const Path& subfolder, SliceFolder& survey) {
    for (const auto& [kind, paths] : listing.pictures) {
        for (NumberedFiles& files : find_sequences(paths)) {
            SliceSequence sequence{std::move(files), kind};
            sequence.key = subfolder / sequence.files.pattern;
            sequence.slices = std::ssize(sequence.files.stacks.begin()->second);
            const std::string prefix = sequence.files.prefix();
            const bool is_logged =
                listing.scans.contains(without_separator(prefix)) ||
                std::ranges::any_of(survey.logs, [&](const SkyScanLog& log) { return log.names_projections(prefix); });
            sequence.is_projections =
                !names_reconstruction(sequence.key) &&
                ((kind == PictureKind::tiff && is_logged) || ends_in_word(sequence, {"radio", "sino"}) ||
                 has_word(sequence.key, {"proj", "projs", "prj", "projection", "projections", "radios", "radiograph",
                                         "radiographs", "sinogram", "sinograms"}));
            survey.sequences.push_back(std::move(sequence));
        }
    }
}

/// A reconstruction is named after its projections: "sand_rec0040" after "sand_0000".
void mark_projections_by_name(std::vector<SliceSequence>& sequences) {
    std::set<std::string> scans;
    for (const SliceSequence& sequence : sequences) {
        const std::string prefix = without_separator(sequence.files.prefix());
        if (sequence.slices > 1 && prefix.ends_with("rec") && prefix.size() > 3)
            scans.insert(without_separator(prefix.substr(0, prefix.size() - 3)));
    }
    for (SliceSequence& sequence : sequences)
        sequence.is_projections |=
            sequence.kind == PictureKind::tiff && scans.contains(without_separator(sequence.files.prefix()));
}

/// Opens the first file of the likeliest sequences, since a single TIFF file may hold a stack.
void probe_sequences(std::vector<SliceSequence>& sequences) {
    constexpr std::size_t most_probed = 32;
    for (SliceSequence& sequence : sequences)
        sequence.weight = static_cast<double>(fs::file_size(sequence.files.first()));
    std::ranges::stable_sort(sequences, std::greater{},
                             [](const SliceSequence& own) { return std::pair(own.slices, own.weight); });
    for (SliceSequence& sequence : std::span(sequences).first(std::min(sequences.size(), most_probed))) {
        try {
            const bool is_lone_tiff = sequence.slices == 1 && sequence.kind == PictureKind::tiff;
            const Planes planes = is_lone_tiff ? open_tiff_planes(sequence.files.first(), {})
                                               : open_slice_file(sequence.files.first(), sequence.kind, {});
            sequence.plane_bytes = planes.size[0] * planes.size[1] * planes.type.bytes;
            if (is_lone_tiff) sequence.slices = planes.size[2];
        } catch (const Error&) {
            // Opening reports it, if this sequence is taken.
            sequence.plane_bytes = INT64_MAX;
        }
    }
}

double weight_of(const SliceSequence& sequence) {
    if (sequence.is_one_picture()) return 0;
    auto weight = static_cast<double>(sequence.slices);
    if (ends_in_word(sequence, {"flat", "flats", "dark", "darks"})) return weight / 128;
    if (sequence.is_projections || is_preview(sequence)) return weight / 64;
    if (names_reconstruction(sequence.key)) weight *= is_reconstruction(sequence) ? 16 : 4;
    if (has_word(sequence.key, {"flat", "flats", "dark", "darks", "mask", "masks", "label", "labels", "seg"}))
        weight *= 0.75;
    if (sequence.kind == PictureKind::jpeg) weight /= 4;
    // A stack beside slices has usually been made from them.
    return sequence.files.stacks.begin()->second.size() == 1 ? weight * 0.4 : weight;
}

void rank_sequences(std::vector<SliceSequence>& sequences, bool has_rivals) {
    if (sequences.size() > 1 || has_rivals) probe_sequences(sequences);
    mark_projections_by_name(sequences);
    for (SliceSequence& sequence : sequences) sequence.weight = weight_of(sequence);
    std::ranges::stable_sort(sequences, std::greater{}, [](const SliceSequence& own) {
        const int kind = -static_cast<int>(own.kind);
        return std::tuple(own.weight, own.is_one_picture() ? kind : 0, own.plane_bytes, kind);
    });
}

}  // namespace

SliceFolder survey_folder(const Path& folder) {
    SliceFolder survey;
    const FolderListing top(folder, survey);
    if (top.has_dicomdir || (top.pictures.empty() && count_dicom_slices(folder, top.dicom, 1) > 0)) return {};
    add_sequences(top, "", survey);
    const bool has_slices = std::ranges::any_of(
        survey.sequences, [](const SliceSequence& own) { return !own.is_one_picture() && !is_second_choice(own); });
    for (const Path& subfolder : top.folders) {
        const std::string name = subfolder.filename();
        if (!has_slices || names_reconstruction(name) || has_word(name, {"slices"}))
            add_sequences(FolderListing(subfolder, survey), name, survey);
    }
    if (survey.sequences.empty()) return {};
    const bool has_rivals = !top.dicom.empty() || !top.folders.empty();
    rank_sequences(survey.sequences, has_rivals);

    const SliceSequence& best = survey.sequences.front();
    if (has_rivals) survey.dicom_slices = count_dicom_slices(folder, top.dicom, best.slices + 1);
    // Discs of DICOM files come with a viewer, whose pictures lie in a subfolder.
    const bool is_aside = Path(best.key).has_parent_path() && !names_reconstruction(best.key);
    survey.prefers_dicom =
        survey.dicom_slices >= best.slices || ((is_aside || is_second_choice(best)) && survey.dicom_slices > 1);
    if (best.is_one_picture() && (survey.prefers_dicom || best.kind != PictureKind::tiff)) return {};
    return survey;
}

Planes open_slice_file(const Path& path, PictureKind kind, const OpenOptions& options, const Palette& shared) {
    return kind == PictureKind::tiff ? open_tiff_slice(path, options) : open_picture(path, shared);
}

}  // namespace voxwright
