#include "core/io/zip/zip_reader.hpp"

#include <utility>

#include "core/io/formats.hpp"
#include "core/io/zip/zip_archive.hpp"
#include "core/io/zip/zip_content.hpp"

namespace voxwright {

namespace {

class ZipReader final : public Reader {
public:
    ZipReader(Path zip, OpenOptions options, const Progress& progress)
        : zip_(std::move(zip)), root_(unpack_zip(zip_, *folder_, progress.part(0, 0.6))) {
        naming_the_zip([&] {
            const ZipContent content = find_zip_content(root_, options, progress);
            content_ = content.path;
            const std::string picked = options.series;
            if (content.is_picked) options.series.clear();
            inner_ = open_volume(content_, progress.part(0.6, 1), options);
            choices_ = inner_->choices();
            if (!picked.empty() && choices_.series.empty()) choices_.series.push_back({picked, picked});
        });
        header_ = inner_->header();
        for (Warning& warning : header_.warnings) warning.text = with_name_of_zip(warning.text);
        if (const auto source = header_.dicom_source) {
            // Writing a DICOM SEG reads the scan's files again, which may be after this reader has gone.
            header_.dicom_source = {std::make_shared<std::pair<decltype(folder_), decltype(source)>>(folder_, source),
                                    source.get()};
        }
    }

    [[nodiscard]] const Header& header() const override { return header_; }
    [[nodiscard]] Choices choices() const override { return choices_; }
    [[nodiscard]] std::uint32_t former_background() const override { return inner_->former_background(); }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        naming_the_zip([&] { inner_->read(first, slices); });
    }
    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override {
        naming_the_zip([&] { inner_->read_subvolume(subvolume, z, slice); });
    }

private:
    /// The zip stands for its content, so the folders around that drop out of a message too.
    [[nodiscard]] std::string with_name_of_zip(std::string message) const {
        for (const std::string& place :
             {content_.string(), content_ == root_ ? "" : content_.parent_path().string(), root_.string()}) {
            for (std::size_t at = 0; !place.empty() && (at = message.find(place, at)) != std::string::npos;) {
                message.replace(at, place.size(), zip_.string());
                at += zip_.string().size();
            }
        }
        return message;
    }

    void naming_the_zip(const std::function<void()>& work) const {
        try {
            work();
        } catch (const Error& failure) {
            throw about_file(with_name_of_zip(failure.file), Error("{}", with_name_of_zip(failure.what())));
        }
    }

    // The folder comes first, so that it outlives the reader of its files.
    std::shared_ptr<const PrivateFolder> folder_ = std::make_shared<PrivateFolder>();
    Path zip_;
    Path root_;
    Path content_;
    std::unique_ptr<Reader> inner_;
    Header header_;
    Choices choices_;
};

bool is_zip(const Path& /*path*/, std::string_view start) {
    // The signatures of an entry, of an empty archive, and of a split one.
    return start.starts_with("PK\3\4") || start.starts_with("PK\5\6") || start.starts_with("PK\7\10");
}

std::unique_ptr<Reader> open_zip(const Path& path, const OpenOptions& options, const Progress& progress) {
    return std::make_unique<ZipReader>(path, options, progress);
}

}  // namespace

constinit const Format zip_format{.name = "zip", .recognises = is_zip, .open = open_zip};

}  // namespace voxwright
