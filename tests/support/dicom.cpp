#include "tests/support/dicom.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <openjpeg.h>

#include "core/error.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {

namespace {

std::string as_jpeg2000(DcmDataset& dataset, const std::vector<int>& words) {
    const auto stated = [&](const DcmTagKey& tag) {
        Uint16 value = 0;
        dataset.findAndGetUint16(tag, value);
        return value;
    };
    opj_image_cmptparm_t component{
        .dx = 1, .dy = 1, .w = stated(DCM_Columns), .h = stated(DCM_Rows), .prec = stated(DCM_BitsAllocated)};
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(
        opj_image_create(1, &component, OPJ_CLRSPC_GRAY), opj_image_destroy);
    image->x1 = component.w;
    image->y1 = component.h;
    std::ranges::copy(words, image->comps->data);
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.numresolution = parameters.tcp_numlayers = parameters.cp_disto_alloc = 1;
    const TemporaryFolder folder;
    {
        const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(opj_create_compress(OPJ_CODEC_J2K),
                                                                               opj_destroy_codec);
        const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(
            opj_stream_create_default_file_stream((folder / "a").c_str(), OPJ_FALSE), opj_stream_destroy);
        opj_setup_encoder(codec.get(), &parameters, image.get());
        opj_start_compress(codec.get(), image.get(), stream.get());
        opj_encode(codec.get(), stream.get());
        opj_end_compress(codec.get(), stream.get());
    }
    std::string bytes = read_text(folder / "a");
    bytes.resize(bytes.size() + bytes.size() % 2);
    return bytes;
}

E_TransferSyntax put_pixels(DcmDataset& dataset, const DicomSlice& slice) {
    using enum DicomSlice::Packing;
    if (slice.packing == floats) {
        const std::vector<float> values(slice.stored.begin(), slice.stored.end());
        dataset.putAndInsertUint16(DCM_BitsAllocated, 32);
        dataset.putAndInsertFloat32Array(DCM_FloatPixelData, values.data(), values.size());
        return EXS_LittleEndianExplicit;
    }
    if (slice.packing == jpeg2000) {
        put_jpeg2000(dataset, {std::vector<int>(slice.stored.begin(), slice.stored.end())});
        return EXS_JPEG2000LosslessOnly;
    }
    dataset.putAndInsertUint16Array(DCM_PixelData, slice.stored.data(), slice.stored.size());
    if (slice.packing == none) return slice.big_endian ? EXS_BigEndianExplicit : EXS_LittleEndianImplicit;
    DcmRLEEncoderRegistration::registerCodecs();
    DJLSEncoderRegistration::registerCodecs();
    const E_TransferSyntax syntax = slice.packing == rle ? EXS_RLELossless : EXS_JPEGLSLossless;
    dataset.chooseRepresentation(syntax, nullptr);
    return syntax;
}

}  // namespace

void put_jpeg2000(DcmDataset& dataset, const std::vector<std::vector<int>>& frames) {
    auto fragments = std::make_unique<DcmPixelSequence>(DCM_PixelSequenceTag);
    fragments->insert(std::make_unique<DcmPixelItem>(DCM_PixelItemTag).release());
    DcmOffsetList offsets;
    for (const std::vector<int>& frame : frames) {
        std::string bytes = as_jpeg2000(dataset, frame);
        fragments->storeCompressedFrame(offsets, reinterpret_cast<Uint8*>(bytes.data()),
                                        static_cast<Uint32>(bytes.size()), 0);
    }
    auto pixels = std::make_unique<DcmPixelData>(DCM_PixelData);
    pixels->putOriginalRepresentation(EXS_JPEG2000LosslessOnly, nullptr, fragments.release());
    dataset.insert(pixels.release(), OFTrue);
}

void write_dicom(const Path& path, const DicomSlice& slice) {
    DcmFileFormat file;
    DcmDataset& dataset = *file.getDataset();
    const auto put = [&](const DcmTagKey& tag, const auto& value) {
        dataset.putAndInsertString(tag, fmt::format("{}", value).c_str());
    };
    put(DCM_SOPClassUID, UID_CTImageStorage);
    put(DCM_SOPInstanceUID, fmt::format("2.25.{}.{}", slice.series, slice.instance));
    put(DCM_SeriesInstanceUID, fmt::format("2.25.{}", slice.series));
    put(DCM_SeriesNumber, slice.series);
    put(DCM_PatientID, slice.patient);
    put(DCM_InstanceNumber, slice.instance);
    put(DCM_ImagePositionPatient, slice.position);
    put(DCM_ImageOrientationPatient, slice.orientation);
    put(DCM_PixelSpacing, slice.spacing);
    put(DCM_SliceThickness, 7);
    put(DCM_RescaleSlope, slice.slope);
    put(DCM_RescaleIntercept, slice.intercept);
    put(DCM_PhotometricInterpretation, "MONOCHROME2");
    put(DCM_SamplesPerPixel, 1);
    put(DCM_Columns, slice.columns);
    put(DCM_Rows, slice.rows);
    put(DCM_BitsAllocated, 16);
    put(DCM_BitsStored, slice.bits_stored);
    put(DCM_HighBit, slice.bits_stored - 1);
    put(DCM_PixelRepresentation, slice.is_signed ? 1 : 0);
    const std::array padding_tags{DCM_PixelPaddingValue, DCM_PixelPaddingRangeLimit};
    for (std::size_t i = 0; i < slice.padding.size(); ++i)
        dataset.putAndInsertUint16({padding_tags.at(i), EVR_US}, slice.padding[i]);
    if (DcmItem* lut = nullptr;
        !slice.lut.empty() && dataset.findOrCreateSequenceItem(DCM_ModalityLUTSequence, lut).good()) {
        const std::array<Uint16, 3> descriptor{static_cast<Uint16>(slice.lut.size()), 0, 16};
        lut->putAndInsertUint16Array({DCM_LUTDescriptor, EVR_US}, descriptor.data(), 3);
        lut->putAndInsertUint16Array({DCM_LUTData, EVR_OW}, slice.lut.data(), slice.lut.size());
    }
    if (file.saveFile(path.c_str(), put_pixels(dataset, slice)).bad()) {
        throw Error("Cannot write '{}'.", path.string());
    }
}

}  // namespace voxwright::test
