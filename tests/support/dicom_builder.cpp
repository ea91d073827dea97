#include "tests/support/dicom_builder.hpp"

#include <array>
#include <numeric>

#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpeg/djrplol.h>

namespace voxwright::test {

void DicomImageFile::save_as_jpeg(const Path& path, E_TransferSyntax syntax,
                                  const DcmRepresentationParameter& parameters) {
    DJEncoderRegistration::registerCodecs();
    EXPECT_TRUE(dataset().chooseRepresentation(syntax, &parameters).good());
    save(path, syntax);
}

std::string csa_field(std::string name, const std::vector<std::string>& items) {
    using namespace std::string_literals;
    const auto word = [](std::size_t value) { return static_cast<char>(value) + "\0\0\0"s; };
    name.resize(76);
    name += word(items.size()) + word(77);
    for (std::string item : items) {
        name += word(item.size()) + word(item.size()) + word(77) + word(item.size());
        item.resize(round_up(std::ssize(item), 4));
        name += item;
    }
    return name;
}

void write_mosaic(const Path& path, const std::string& csa_fields, E_TransferSyntax syntax) {
    DicomImageFile image(
        {{DCM_ImageType, R"(ORIGINAL\PRIMARY\M\MOSAIC)"}, {DCM_Columns, "4"}, {DCM_SpacingBetweenSlices, "3"}});
    image.put_unknown({0x0029, 0x0011}, "SIEMENS CSA HEADER");
    image.put_unknown({0x0029, 0x1110}, "SV10" + std::string(12, '\1') + csa_fields);
    std::array<Uint16, 8> words{};
    std::iota(words.begin(), words.end(), 0);
    image.dataset().putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
    image.save(path, syntax);
}

void write_enhanced_jpeg(const Path& path) {
    DicomImageFile image({{DCM_SOPClassUID, UID_EnhancedMRImageStorage}, {DCM_SOPInstanceUID, "2.25.7"}});
    for (const int z : {2, 0, 1})
        image.add_groups(z, {{DCM_StackID, "1"}, {DCM_DimensionIndexValues, fmt::format(R"(1\{})", z + 1)}});
    image.set_frames({40000, 7, 300});
    image.save_as_jpeg(path, EXS_JPEGProcess14SV1, DJ_RPLossless());
}

}  // namespace voxwright::test
