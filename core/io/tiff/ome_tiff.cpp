#include "core/io/tiff/ome_tiff.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/tiff/ome_set.hpp"
#include "core/io/tiff/tiff_reader.hpp"

namespace voxwright {

namespace {

/// Finds and decodes the planes of one image. It keeps one file open at a time.
class OmePages {
public:
    OmePages(const OmeSet& set, std::size_t index) : order_(set.images()[index].order) {
        std::vector<OmeTiffData> data = set.images()[index].data;
        if (data.empty()) data.push_back(implied_data(set, index));
        pixels_ = turn_to(set.path_of(data.front().file), data.front().first_page).pixels();
        order_ = without_samples(order_, pixels_.samples);
        for (const OmeTiffData& own : data) {
            const PlaneIndex& first = own.first_plane;
            if (first.slice >= order_.count(ArrayLayout::Role::space) || first.time >= times() ||
                first.channel >= channels())
                throw Error("its OME description is damaged: a TiffData lies outside the image");
            // With several samples a pixel, some programs count FirstC in samples.
            const bool counts_samples = first.channel * pixels_.samples >= channels();
            const std::int64_t channel = counts_samples ? first.channel / pixels_.samples : first.channel;
            runs_[order_.place_of({first.slice, channel, first.time})] = {set.path_of(own.file), own.first_page,
                                                                          own.count};
        }
    }

    [[nodiscard]] const TiffPixels& pixels() const { return pixels_; }
    [[nodiscard]] std::int64_t channels() const { return order_.count(ArrayLayout::Role::channel) * pixels_.samples; }
    [[nodiscard]] std::int64_t times() const { return order_.count(ArrayLayout::Role::time); }

    /// The file and the page of a plane. Throws if either is missing.
    [[nodiscard]] std::pair<Path, std::int64_t> find(const PlaneIndex& plane) const {
        const std::int64_t place = order_.place_of({plane.slice, plane.channel / pixels_.samples, plane.time});
        for (auto run = std::make_reverse_iterator(runs_.upper_bound(place)); run != runs_.rend(); ++run) {
            if (place - run->first < run->second.count)
                return {run->second.file, run->second.first_page + place - run->first};
        }
        throw Error("its OME description has no picture for slice {} of channel {} at time point {}", plane.slice,
                    plane.channel, plane.time);
    }

    std::vector<std::byte> read(const PlaneIndex& plane) {
        const auto [path, page] = find(plane);
        const TiffFile& file = turn_to(path, page);
        if (file.pixels() != pixels_) throw Error("its pictures differ in size or type");
        return file.read_sample(plane.channel % pixels_.samples);
    }

    static void check_exists(const Path& path) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
            throw Error("the file '{}' of its OME-TIFF set is missing", path.filename().string());
    }

private:
    struct Run {
        Path file;
        std::int64_t first_page = 0;
        std::int64_t count = 0;
    };

    static PlaneOrder without_samples(PlaneOrder order, std::int64_t samples) {
        for (auto& [size, role] : order.axes) {
            if (role == ArrayLayout::Role::channel) size = std::max<std::int64_t>(size / samples, 1);
        }
        return order;
    }

    /// Without TiffData, the images follow each other in the file.
    OmeTiffData implied_data(const OmeSet& set, std::size_t index) {
        OmeTiffData data{.count = order_.planes()};
        if (!is_tiff(read_start(set.metadata_file(), 132)))
            throw Error("its OME description names no TIFF files; pixels within the XML are not supported");
        counts_thumbnails_ = false;
        for (std::size_t i = 0; i < index; ++i) {
            const std::int64_t samples = turn_to(set.metadata_file(), data.first_page).pixels().samples;
            data.first_page += without_samples(set.images()[i].order, samples).planes();
        }
        return data;
    }

    TiffFile& turn_to(const Path& path, std::int64_t page) {
        if (!file_ || path != path_) {
            check_exists(path);
            auto opened = std::make_unique<TiffFile>(path, "rm");
            pages_ = opened->pages(counts_thumbnails_);
            file_ = std::move(opened);
            path_ = path;
        }
        if (page >= std::ssize(pages_))
            throw Error(
                "it describes at least {} pictures in '{}', which holds {}; it is cut off, or one of several files",
                page + 1, path.filename().string(), pages_.size());
        file_->turn_to(pages_[page]);
        return *file_;
    }

    /// It counts pages, whatever their samples.
    PlaneOrder order_;
    TiffPixels pixels_;
    /// By the place of their first plane.
    std::map<std::int64_t, Run> runs_;
    bool counts_thumbnails_ = true;
    Path path_;
    std::unique_ptr<TiffFile> file_;
    std::vector<std::uint64_t> pages_;
};

/// The image with that number or name. By default it is the first that has planes in the file that was opened.
std::size_t choose_ome_image(const OmeSet& set, const Path& opened, const std::string& wanted) {
    const std::vector<OmeImage>& images = set.images();
    const bool is_implied = set.metadata_file() == opened;
    for (std::size_t i = 0; i < images.size(); ++i) {
        const auto is_opened = [&](const OmeTiffData& data) { return set.path_of(data.file) == opened; };
        const bool is_here = images[i].data.empty() ? is_implied : std::ranges::any_of(images[i].data, is_opened);
        if (wanted.empty() ? is_here : wanted == std::to_string(i)) return i;
    }
    if (wanted.empty()) return 0;
    const auto named = std::ranges::find(images, wanted, &OmeImage::name);
    if (named == images.end()) throw Error("it has no series '{}': it holds {}, counted from 0", wanted, images.size());
    return named - images.begin();
}

std::vector<Choices::Series> ome_series(const std::vector<OmeImage>& images, std::size_t chosen) {
    std::vector<Choices::Series> series;
    for (std::size_t i = 0; i < images.size(); ++i) {
        const std::string name = images[i].name.empty() ? "" : fmt::format(" '{}'", images[i].name);
        series.insert(i == chosen ? series.begin() : series.end(),
                      {std::to_string(i), fmt::format("{}{} ({})", i, name, describe(images[i].size))});
    }
    return series;
}

void take_ome_spacing(const OmeImage& image, Planes& planes) {
    planes.header.warnings = image.warnings;
    if (planes.size[0] == image.size[0] && planes.size[1] == image.size[1]) {
        planes.spacing = image.spacing;
    } else {
        planes.header.warnings.emplace_back(
            "The OME description is of pictures of another size, so its spacing was not used.");
    }
}

Error no_ome_image(const Path& path, const OmeSet& set) {
    if (set.metadata_file() != path)
        return Error("the file '{}', which describes its planes, is missing or is not OME-XML",
                     set.metadata_file().filename().string());
    return Error("its OME description holds no image");
}

}  // namespace

Planes ome_planes(const Path& path, std::string_view text, const OpenOptions& options) {
    const OmeSet set(path, parse_ome_xml(text), options.allows_outside);
    if (set.images().empty()) throw no_ome_image(path, set);
    const std::size_t index = choose_ome_image(set, path, options.series);
    const OmeImage& image = set.images()[index];
    const auto pages = std::make_shared<OmePages>(set, index);
    Planes planes{
        .size = {pages->pixels().width, pages->pixels().height, image.size[2]},
        .type = pages->pixels().type,
        .choices = {.channels = pages->channels(),
                    .times = pages->times(),
                    .channel_details = pages->pixels().samples > 1 && std::ssize(image.channels) != pages->channels()
                                           ? rgb_channels(pages->pixels().samples)
                                           : image.channels,
                    .seconds_between_times = image.seconds_between_times},
        .read = [pages](const PlaneIndex& plane) { return pages->read(plane); }};
    take_ome_spacing(image, planes);
    if (set.images().size() > 1 || !options.series.empty()) planes.choices.series = ome_series(set.images(), index);
    if (set.images().size() > 1 && options.series.empty())
        planes.header.warnings.push_back(series_warning(planes.choices.series));

    // Only the planes that will be read must be there, since an acquisition may have been stopped early.
    PlaneIndex plane{0, std::clamp<std::int64_t>(options.channel.value_or(0), 0, pages->channels() - 1),
                     std::clamp<std::int64_t>(options.time.value_or(0), 0, pages->times() - 1)};
    for (Path checked; plane.slice < image.size[2]; ++plane.slice) {
        const Path file = pages->find(plane).first;
        if (file != checked) OmePages::check_exists(file);
        checked = file;
    }
    return planes;
}

Planes ome_slice(const TiffStack& stack) {
    Planes planes = stack.planes(stack.page_order());
    const OmeXml xml = parse_ome_xml(stack.description());
    if (xml.images.empty()) {
        planes.header.warnings.emplace_back(
            "The file with the OME description is missing, so the names gave the order.");
    } else {
        take_ome_spacing(xml.images.front(), planes);
    }
    return planes;
}

std::vector<Path> ome_files(const Path& path, const OpenOptions& options) {
    const std::string text = ome_text_of(path);
    return text.empty() ? std::vector{path} : OmeSet(path, parse_ome_xml(text), options.allows_outside).files();
}

}  // namespace voxwright
