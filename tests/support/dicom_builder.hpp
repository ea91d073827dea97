#pragma once

#include <map>
#include <string>
#include <vector>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmdata/dcvrobow.h>
#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

using DicomTagTexts = std::map<DcmTagKey, std::string>;

/// An MR image of 2 by 2 pixels, to which a test adds any attributes.
class DicomImageFile {
public:
    explicit DicomImageFile(const DicomTagTexts& texts = {}) {
        put(dataset(), {{DCM_SOPClassUID, UID_MRImageStorage},
                        {DCM_SeriesInstanceUID, "2.25.1"},
                        {DCM_SeriesNumber, "1"},
                        {DCM_ImagePositionPatient, R"(0\0\0)"},
                        {DCM_ImageOrientationPatient, R"(1\0\0\0\1\0)"},
                        {DCM_PixelSpacing, R"(0.5\0.5)"},
                        {DCM_PhotometricInterpretation, "MONOCHROME2"},
                        {DCM_SamplesPerPixel, "1"},
                        {DCM_Columns, "2"},
                        {DCM_Rows, "2"},
                        {DCM_BitsAllocated, "16"},
                        {DCM_BitsStored, "16"},
                        {DCM_HighBit, "15"},
                        {DCM_PixelRepresentation, "0"}});
        put(dataset(), texts);
        set_frames({1});
    }

    static void put(DcmItem& item, const DicomTagTexts& texts) {
        for (const auto& [tag, text] : texts) EXPECT_TRUE(item.putAndInsertString(tag, text.c_str()).good()) << tag;
    }

    /// Appends an item to a sequence.
    static DcmItem& add_item(DcmItem& parent, const DcmTagKey& sequence, const DicomTagTexts& texts = {}) {
        DcmItem* item = nullptr;
        parent.findOrCreateSequenceItem(sequence, item, -2);
        put(*item, texts);
        return *item;
    }

    DcmDataset& dataset() { return *file_.getDataset(); }

    void put_unknown(const DcmTagKey& tag, std::string_view bytes) {
        auto element = std::make_unique<DcmOtherByteOtherWord>(DcmTag(tag, EVR_UN));
        element->putUint8Array(reinterpret_cast<const Uint8*>(bytes.data()), bytes.size());
        dataset().insert(element.release(), OFTrue);
    }

    /// Fills each frame with one value.
    void set_frames(const std::vector<int>& values) {
        std::vector<Uint16> words;
        for (const int value : values) words.insert(words.end(), 4, static_cast<Uint16>(value));
        if (values.size() > 1) put(dataset(), {{DCM_NumberOfFrames, std::to_string(values.size())}});
        dataset().putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
    }

    /// Adds the functional groups of the next frame.
    DcmItem& add_groups(double height, const DicomTagTexts& content) {
        DcmItem& groups = add_item(dataset(), DCM_PerFrameFunctionalGroupsSequence);
        add_item(groups, DCM_PlanePositionSequence, {{DCM_ImagePositionPatient, fmt::format(R"(0\0\{})", height)}});
        add_item(groups, DCM_FrameContentSequence, content);
        return groups;
    }

    void save(const Path& path, E_TransferSyntax syntax = EXS_LittleEndianExplicit) {
        if (!dataset().tagExists(DCM_SOPInstanceUID))
            put(dataset(), {{DCM_SOPInstanceUID, fmt::format("2.25.{}", std::hash<std::string>()(path.filename()))}});
        ASSERT_TRUE(file_.saveFile(path.c_str(), syntax).good());
    }

    void save_as_jpeg(const Path& path, E_TransferSyntax syntax, const DcmRepresentationParameter& parameters);

private:
    DcmFileFormat file_;
};

std::string csa_field(std::string name, const std::vector<std::string>& items);
/// A Siemens mosaic of 4 by 2 pixels, whose values count from 0.
void write_mosaic(const Path& path, const std::string& csa_fields, E_TransferSyntax syntax = EXS_LittleEndianExplicit);
/// Three frames in lossless JPEG, stored out of order, whose values are 7, 300 and 40,000.
void write_enhanced_jpeg(const Path& path);

class DicomFiles : public testing::Test {
protected:
    static std::vector<double> five_from(double first) { return {first, first + 1, first + 2, first + 3, first + 4}; }

    /// Files are named in the order of their making.
    Path next_path() { return folder_ / fmt::format("{:03}", ++count_); }

    Path add(double height, int value, DicomTagTexts texts = {}) {
        texts.emplace(DCM_ImagePositionPatient, fmt::format(R"(0\0\{})", height));
        DicomImageFile image(texts);
        image.set_frames({value});
        Path path = next_path();
        image.save(path);
        return path;
    }

    Volume read(const OpenOptions& options = {}) { return read_volume(folder_.path(), options); }

    /// The first voxel of each slice.
    std::vector<double> column(const OpenOptions& options = {}) {
        const Volume volume = read(options);
        std::vector<double> values;
        for (std::int64_t z = 0; z < volume.size()[2]; ++z) values.push_back(volume.at({0, 0, z}));
        return values;
    }

    std::string warnings() { return paragraph_of(read().header().warnings); }
    std::string refusal() {
        return error_of([&] { read(); });
    }

    void clear() {
        for (const std::string& name : folder_.names()) std::filesystem::remove(folder_ / name);
    }

    TemporaryFolder folder_;
    int count_ = 0;
};

}  // namespace voxwright::test
