#include "tests/support/dicom.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcuid.h>

#include "core/error.hpp"

namespace voxwright::test {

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
    put(DCM_InstanceNumber, slice.instance);
    put(DCM_ImagePositionPatient, slice.position);
    put(DCM_ImageOrientationPatient, slice.orientation);
    put(DCM_PixelSpacing, slice.spacing);
    put(DCM_SliceThickness, 7);
    put(DCM_RescaleSlope, slice.slope);
    put(DCM_RescaleIntercept, slice.intercept);
    put(DCM_PhotometricInterpretation, "MONOCHROME2");
    put(DCM_SamplesPerPixel, 1);
    put(DCM_Columns, 3);
    put(DCM_Rows, 2);
    put(DCM_BitsAllocated, 16);
    put(DCM_BitsStored, slice.bits_stored);
    put(DCM_HighBit, slice.bits_stored - 1);
    put(DCM_PixelRepresentation, slice.is_signed ? 1 : 0);
    dataset.putAndInsertUint16Array(DCM_PixelData, slice.stored.data(), slice.stored.size());
    if (file.saveFile(path.c_str(), slice.big_endian ? EXS_BigEndianExplicit : EXS_LittleEndianImplicit).bad()) {
        throw Error("Cannot write '{}'.", path.string());
    }
}

}  // namespace voxwright::test
