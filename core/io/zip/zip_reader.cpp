#include "core/io/zip/zip_reader.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/io/files/shared_while_open.hpp"
#include "core/io/formats.hpp"
#include "core/io/zip/zip_archive.hpp"
#include "core/io/zip/zip_content.hpp"

namespace voxwright {

namespace {

struct UnpackedZip {
    PrivateFolder folder;
    Path root;

    UnpackedZip(const Path& zip, const Progress& progress) : root(unpack_zip(zip, folder, progress)) {}
};

std::shared_ptr<const UnpackedZip> shared_unpacked_zip(const Path& zip, const Progress& progress) {
    static SharedWhileOpen<const UnpackedZip> open;
    return open.find_or_make(identity_of(zip) + zip.filename().string(),
                             [&] { return std::make_shared<const UnpackedZip>(zip, progress); });
}

std::shared_ptr<const ZipContent> shared_zip_content(const Path& root, const OpenOptions& options,
                                                     const Progress& progress) {
    static SharedWhileOpen<const ZipContent> open;
    return open.find_or_make(
        fmt::format("{}\n{} {} {}", root.string(), options.raw.has_value(), options.allows_outside, options.series),
        [&] { return std::make_shared<const ZipContent>(find_zip_content(root, options, progress)); });
}

class ZipReader final : public Reader {
public:
    ZipReader(Path zip, OpenOptions options, const Progress& progress)
        : zip_(std::move(zip)), unpacked_(shared_unpacked_zip(zip_, progress.part(0, 0.6))) {
        naming_the_zip([&] {
            content_ = shared_zip_content(unpacked_->root, options, progress);
            const std::string picked = options.series;
            if (content_->is_picked) options.series.clear();
            inner_ = open_volume(content_->path, progress.part(0.6, 1), options);
            choices_ = inner_->choices();
            if (!picked.empty() && choices_.series.empty()) choices_.series.push_back({picked, picked});
        });
        header_ = inner_->header();
        for (Warning& warning : header_.warnings) warning.text = with_name_of_zip(warning.text);
        if (const auto source = header_.dicom_source) {
            // Writing a DICOM SEG reads the scan's files again, which may be after this reader has gone.
            header_.dicom_source = {
                std::make_shared<std::pair<decltype(unpacked_), decltype(source)>>(unpacked_, source), source.get()};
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
        const Path& root = unpacked_->root;
        const Path content = content_ ? content_->path : Path();
        for (const std::string& place :
             {content.string(), content == root ? "" : content.parent_path().string(), root.string()}) {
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

    Path zip_;
    // The folder comes before the reader of its files, so that it outlives that.
    std::shared_ptr<const UnpackedZip> unpacked_;
    std::shared_ptr<const ZipContent> content_;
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

constinit const Format zip_format{.recognises = is_zip, .open = open_zip};

}  // namespace voxwright
