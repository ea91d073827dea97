#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/io/files/empty_files.hpp"
#include "core/io/forwarding_reader.hpp"
#include "core/io/picture/read_ahead.hpp"
#include "core/io/picture/shared_palette.hpp"
#include "core/io/picture/slice_folder.hpp"
#include "core/io/regrid.hpp"
#include "core/io/tiff/ome_tiff.hpp"
#include "core/io/tiff/tiff_reader.hpp"

namespace voxwright {

namespace {

constexpr const char* dicom_series_key = "dicom";

/// What the options select in a folder.
struct FolderChoice {
    SliceFolder survey;
    /// The index of the sequence, unless DICOM is read.
    std::size_t index = 0;
    bool is_dicom = false;
    /// Without the series, if that has selected the sequence.
    OpenOptions options;

    FolderChoice(const Path& folder, OpenOptions given) : survey(survey_folder(folder)), options(std::move(given)) {
        if (survey.sequences.empty()) throw Error("the folder changed while it was being opened");
        const std::string wanted = lower_case(options.series);
        const auto named = std::ranges::find_if(survey.sequences, [&](const SliceSequence& own) {
            return own.key == options.series || lower_case(name_of(own.kind)) == wanted;
        });
        if (named != survey.sequences.end()) {
            index = named - survey.sequences.begin();
            options.series.clear();
            return;
        }
        is_dicom = wanted.empty() ? survey.prefers_dicom : survey.dicom_slices > 0;
        if (is_dicom && wanted == dicom_series_key) options.series.clear();
    }

    [[nodiscard]] const SliceSequence& sequence() const { return survey.sequences[index]; }

    [[nodiscard]] const SkyScanLog* log() const {
        if (sequence().is_projections) return nullptr;
        return log_of_slices(survey.logs, sequence().files.first().parent_path(), sequence().files.prefix());
    }

    /// The file that describes the whole volume, followed by its other files. Empty if only the names tell the order.
    [[nodiscard]] std::vector<Path> described_set() const {
        if (sequence().kind != PictureKind::tiff) return {};
        const std::vector<Path> own = sequence().files.paths();
        const std::set<Path> members(own.begin(), own.end());
        const auto holds_sequence = [&](const std::vector<Path>& set) {
            return std::ranges::count_if(set, [&](const Path& file) { return members.contains(file); }) >=
                   std::min<std::int64_t>(std::ssize(own), 2);
        };
        std::vector<Path> set = ome_files(own.front(), options);
        for (std::size_t i = 0; i < survey.companions.size() && set.size() == 1; ++i) {
            try {
                if (auto listed = ome_files(survey.companions[i], options); holds_sequence(listed)) return listed;
            } catch (const Error&) {
                // XML that the pictures do not refer to need not describe them.
                continue;
            }
        }
        return holds_sequence(set) ? set : std::vector<Path>{};
    }
};

class DicomBesidePictures final : public ForwardingReader {
public:
    DicomBesidePictures(std::unique_ptr<Reader> reader, const SliceSequence& pictures, bool is_chosen)
        : ForwardingReader(std::move(reader)), header_(inner().header()) {
        if (is_chosen) return;
        // Their names are left out, since those may hold the patient's.
        header_.warnings.emplace_back(
            fmt::format("The {} pictures beside the DICOM files were passed over; --series {} takes them.",
                        name_of(pictures.kind), lower_case(name_of(pictures.kind))),
            Warning::Kind::choice);
    }

    [[nodiscard]] const Header& header() const override { return header_; }
    [[nodiscard]] Choices choices() const override {
        Choices choices = inner().choices();
        if (choices.series.empty()) choices.series.push_back({dicom_series_key, "DICOM"});
        return choices;
    }
    void read(std::int64_t first, std::span<std::byte> slices) override { inner().read(first, slices); }

private:
    Header header_;
};

/// Joins the files of a sequence. Each holds a slice, or all the slices of a channel or time point.
class SequencePlanes {
public:
    SequencePlanes(const SliceSequence& sequence, const OpenOptions& options)
        : kind_(sequence.kind),
          options_{.allows_outside = options.allows_outside},
          first_(open_slice_file(sequence.files.first(), kind_, options_)) {
        first_.read = nullptr;
        NumberedFiles files = sequence.files;
        if (first_.size[2] > 1 && files.may_be_time) count_as_time(files);
        choices_ = {.channels = files.channels * first_.choices.channels, .times = files.times * first_.choices.times};
        if (files.channels == 1) choices_.channel_details = first_.choices.channel_details;
        if (files.times == 1) choices_.seconds_between_times = first_.choices.seconds_between_times;
        Warnings unused;
        choices_.take(options, unused);
        const auto found = files.stacks.find(
            {options.channel.value_or(0) / first_.choices.channels, options.time.value_or(0) / first_.choices.times});
        if (found == files.stacks.end()) throw Error("it has no pictures of that channel at that time point");
        stack_ = found->second;
        for (const auto& [number, path] : stack_) paths_.push_back(path);
        if (first_.size[2] > 1 && paths_.size() > 1) throw holds_stack(paths_.front());
        for (const auto& [place, other] : files.stacks) has_fewer_slices_ |= other.size() > stack_.size();
        if (first_.size[2] > 1) volume_ = open_member(paths_.front());
        if (kind_ == PictureKind::png || kind_ == PictureKind::bmp) share_palette();
    }

    [[nodiscard]] const NumberedFiles::Stack& stack() const { return stack_; }

    /// All but `Planes::read`.
    [[nodiscard]] Planes described() const {
        Planes planes = first_;
        planes.size[2] *= std::ssize(paths_);
        planes.choices = choices_;
        if (has_fewer_slices_)
            planes.header.warnings.emplace_back("Another channel or time point has more slices, so some are missing.");
        if (kind_ == PictureKind::jpeg)
            planes.header.warnings.emplace_back("The slices are JPEG pictures, whose compression changes the values.");
        return planes;
    }

    [[nodiscard]] std::vector<std::byte> read(const PlaneIndex& plane) const {
        PlaneIndex within{plane.slice, plane.channel % first_.choices.channels, plane.time % first_.choices.times};
        if (volume_.read) return volume_.read(within);
        within.slice = 0;
        return open_member(paths_.at(plane.slice)).read(within);
    }

private:
    static Error holds_stack(const Path& path) {
        return Error("'{}' holds a stack of its own; open that file instead", path.filename().string());
    }

    static void count_as_time(NumberedFiles& files) {
        const std::vector<Path> paths = files.paths();
        files.stacks.clear();
        files.times = 0;
        for (const Path& path : paths) files.stacks[{0, files.times++}][0] = path;
    }

    [[nodiscard]] Planes open_member(const Path& path) const {
        Planes own = open_slice_file(path, kind_, options_, palette_);
        if (own.size[2] > 1 && first_.size[2] == 1) throw holds_stack(path);
        if (own.size != first_.size || own.type != first_.type || own.choices.channels != first_.choices.channels ||
            own.choices.times != first_.choices.times)
            throw Error("its pictures differ in size or type, as '{}' does from the first", path.filename().string());
        return own;
    }

    void share_palette() {
        Warnings warnings;
        palette_ = shared_palette(paths_, warnings);
        if (palette_.empty()) return;
        first_.header = open_member(paths_.front()).header;
        first_.header.warnings = std::move(warnings);
    }

    PictureKind kind_;
    OpenOptions options_;
    Planes first_;
    /// Kept open if one file holds all the slices.
    Planes volume_;
    Choices choices_;
    NumberedFiles::Stack stack_;
    std::vector<Path> paths_;
    Palette palette_;
    bool has_fewer_slices_ = false;
};

Choices::Series series_of_sequence(const SliceSequence& sequence) {
    return {sequence.key, fmt::format("'{}' ({} {})", sequence.key, sequence.slices,
                                      sequence.is_projections ? "projections" : "slices")};
}

void warn_of_skipped_pictures(std::vector<std::string> names, const Path& taken, Warnings& warnings) {
    constexpr std::size_t most_named = 5;
    if (names.empty()) return;
    std::ranges::sort(names);
    const std::size_t unnamed = names.size() - std::min(names.size(), most_named);
    names.resize(names.size() - unnamed);
    warnings.emplace_back(fmt::format("Pictures that do not belong with '{}' were skipped: '{}'{}.",
                                      taken.filename().string(), fmt::join(names, "', '"),
                                      unnamed > 0 ? fmt::format(" and {} more", unnamed) : ""));
}

/// Offers the folder's other volumes as series, and names the other pictures.
void report_passed_over(const FolderChoice& choice, const std::vector<Path>& used, bool is_chosen, Planes& planes) {
    const std::set<Path> taken(used.begin(), used.end());
    std::vector<Choices::Series> series{series_of_sequence(choice.sequence())};
    std::vector<std::string> skipped;
    for (const SliceSequence& other : choice.survey.sequences) {
        if (!other.is_one_picture() && !taken.contains(other.files.first())) {
            series.push_back(series_of_sequence(other));
            continue;
        }
        for (const Path& file : other.files.paths()) {
            if (!taken.contains(file)) skipped.push_back(file.filename());
        }
    }
    if (choice.survey.dicom_slices > 0) series.push_back({dicom_series_key, "'dicom' (the DICOM files)"});
    Warnings& warnings = planes.header.warnings;
    if (series.size() > 1 && !is_chosen) warnings.push_back(series_warning(series));
    warn_of_skipped_pictures(std::move(skipped), choice.sequence().files.first(), warnings);
    if (choice.sequence().is_projections && !is_chosen)
        warnings.emplace_back("The pictures seem to be projections, and not the slices of a reconstruction.");
    std::vector<Choices::Series>& offered = planes.choices.series;
    if (series.size() > 1 || is_chosen)
        offered.insert(offered.end(), series.begin() + (offered.empty() ? 0 : 1), series.end());
}

void calibrate_by_log(const FolderChoice& choice, double step, Planes& planes) {
    if (const SkyScanLog* log = choice.log()) {
        log->calibrate(planes, step);
    } else if (!choice.survey.logs.empty() && !choice.sequence().is_projections && !planes.spacing[0]) {
        planes.header.warnings.emplace_back(
            "It is not clear which SkyScan log belongs to the slices, so lengths are in voxels.");
    }
}

/// Counts the usual steps from the first slice to each, so that a missing slice is noticed.
std::vector<double> places_by_number(const NumberedFiles::Stack& stack, Warnings& warnings) {
    if (stack.empty()) return {};
    const double step = number_step(stack);
    std::vector<double> places{0};
    bool is_uneven = false;
    for (auto next = std::next(stack.begin()); next != stack.end(); ++next) {
        const double steps = (next->first - std::prev(next)->first) / step;
        // Rounded positions such as 0, 2, 5 and 7 lie up to one and a half steps apart.
        const double whole = std::max(std::floor(steps + 0.4), 1.0);
        is_uneven |= std::abs(steps - whole) > 0.05;
        places.push_back(places.back() + whole);
    }
    if (is_uneven)
        warnings.emplace_back(fmt::format(
            "The numbers in the names rise unevenly; each step of about {:.4g} was taken for one slice.", step));
    return places;
}

std::unique_ptr<Reader> placed_along_z(std::unique_ptr<Reader> stored, const std::vector<double>& places, bool regrids,
                                       const Progress& progress) {
    std::vector<Vector3> positions;
    positions.reserve(places.size());
    for (const double place : places) positions.push_back(stored->header().grid.position_of({0, 0, place}));
    return on_even_grid(std::move(stored), positions, regrids, progress);
}

std::unique_ptr<Reader> open_slice_folder(const Path& folder, const OpenOptions& options, const Progress& progress) {
    const FolderChoice choice(folder, options);
    const bool is_chosen = !options.series.empty();
    if (choice.is_dicom)
        return std::make_unique<DicomBesidePictures>(dicom_format.open(folder, choice.options, progress),
                                                     choice.sequence(), is_chosen);
    std::vector<Path> used = choice.described_set();
    NumberedFiles::Stack stack;
    Planes planes;
    if (used.empty()) {
        const auto joined = std::make_shared<const SequencePlanes>(choice.sequence(), options);
        planes = joined->described();
        planes.read = [joined](const PlaneIndex& plane) { return joined->read(plane); };
        if (choice.sequence().kind == PictureKind::png || choice.sequence().kind == PictureKind::jpeg)
            read_ahead(planes);
        stack = joined->stack();
        used = choice.sequence().files.paths();
    } else {
        planes = open_tiff_planes(used.front(), choice.options);
    }
    const bool is_unknown_series = !choice.options.series.empty() && planes.choices.series.empty();
    warn_of_empty_files(choice.survey.empty_files, folder, planes.header.warnings);
    report_passed_over(choice, used, is_chosen, planes);
    if (is_unknown_series) {
        std::vector<std::string> titles;
        titles.reserve(planes.choices.series.size());
        for (const Choices::Series& series : planes.choices.series) titles.push_back(series.title);
        throw Error("it has no series '{}'; choose {}", options.series, list_alternatives(titles));
    }
    if (!stack.empty() || !planes.spacing[2]) calibrate_by_log(choice, number_step(stack), planes);
    const std::vector<double> places = places_by_number(stack, planes.header.warnings);
    return placed_along_z(read_planes(std::move(planes), options, progress), places, options.regrids, progress);
}

std::vector<Path> slice_folder_files(const Path& folder, const OpenOptions& options) {
    const FolderChoice choice(folder, options);
    if (choice.is_dicom) return dicom_format.files(folder, choice.options);
    std::vector<Path> files;
    try {
        files = choice.described_set();
    } catch (const Error&) {
        // Opening reports it. The other slices must not be overwritten meanwhile.
        files.clear();
    }
    if (files.empty()) files = choice.sequence().files.paths();
    if (const SkyScanLog* log = choice.log()) files.push_back(log->path());
    return files;
}

bool holds_pictures(const Path& path, std::string_view /*start*/) {
    return std::filesystem::is_directory(path) && !survey_folder(path).sequences.empty();
}

}  // namespace

constinit const Format picture_format{
    .recognises = holds_pictures, .open = open_slice_folder, .files = slice_folder_files};

}  // namespace voxwright
