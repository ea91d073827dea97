#include "core/io/dicom_decoder.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <algorithm>
#include "core/error.hpp"
#include "core/io/jpeg2000.hpp"

namespace voxwright {

namespace {

Error damaged_pixels(const Path& path) {
    return Error("the pixels of '{}' are cut off or damaged", path.filename().string());
}

/// The bits above the stored ones may hold anything, so they are shifted out.
template <typename Word>
void take_words(const DicomPixels& pixels, const Word* stored, std::int64_t stride, std::vector<double>& values) {
    const int above = 63 - pixels.high_bit;
    const int below = 64 - pixels.bits_stored;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::uint64_t bits = std::uint64_t{static_cast<std::make_unsigned_t<Word>>(stored[i * stride])} << above;
        values[i] = static_cast<double>(pixels.is_signed ? static_cast<std::int64_t>(bits) >> below
                                                         : static_cast<std::int64_t>(bits >> below));
    }
}

/// A frame may take several fragments. The first item is a table of offsets, which may be empty.
std::vector<std::vector<std::uint8_t>> codestreams_in(DcmDataset& dataset) {
    DcmElement* element = nullptr;
    DcmPixelSequence* fragments = nullptr;
    dataset.findAndGetElement(DCM_PixelData, element);
    auto* pixels = dynamic_cast<DcmPixelData*>(element);
    if (pixels == nullptr ||
        pixels->getEncapsulatedRepresentation(dataset.getOriginalXfer(), nullptr, fragments).bad() ||
        fragments == nullptr)
        return {};
    std::vector<std::vector<std::uint8_t>> streams;
    for (unsigned long index = 1; index < fragments->card(); ++index) {
        DcmPixelItem* item = nullptr;
        Uint8* bytes = nullptr;
        if (fragments->getItem(item, index).bad() || item->getUint8Array(bytes).bad() || bytes == nullptr) continue;
        if (streams.empty() || begins_jpeg2000({bytes, item->getLength()})) streams.emplace_back();
        streams.back().insert(streams.back().end(), bytes, bytes + item->getLength());
    }
    return streams;
}

}  // namespace

DicomDecoder::DicomDecoder(int channel) : channel_(channel) {}
DicomDecoder::~DicomDecoder() = default;

void DicomDecoder::open(const Path& path) {
    path_.clear();
    codestreams_.clear();
    file_ = load_dicom(path);
    DcmDataset& dataset = *file_->getDataset();
    const E_TransferSyntax syntax = dataset.getOriginalXfer();
    if (syntax == EXS_JPEG2000 || syntax == EXS_JPEG2000LosslessOnly) {
        codestreams_ = codestreams_in(dataset);
        if (codestreams_.empty()) throw damaged_pixels(path);
    } else if (dataset.chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad()) {
        throw Error("the pixels of '{}' are damaged, or their compression is not supported ({})",
                    path.filename().string(), DcmXfer(syntax).getXferName());
    }
    path_ = path;
}

const std::vector<double>& DicomDecoder::decode(const DicomFrame& frame) {
    if (frame.file != path_) open(frame.file);
    codestreams_.empty() ? read_plain(frame) : read_jpeg2000(frame);
    if (frame.has_lut) {
        apply_lut(frame);
    } else {
        for (double& value : values_) value = value * frame.slope + frame.intercept;
    }
    return values_;
}

void DicomDecoder::read_plain(const DicomFrame& frame) {
    const DicomPixels& pixels = frame.pixels;
    const std::int64_t count = std::int64_t{pixels.columns} * pixels.rows;
    DcmDataset& dataset = *file_->getDataset();
    DcmElement* element = nullptr;
    Uint8* bytes = nullptr;
    if (dataset.findAndGetElement(DCM_PixelData, element).bad() || element->getUint8Array(bytes).bad() ||
        bytes == nullptr ||
        element->getLength() < divide_up((frame.index + 1) * count * pixels.samples * pixels.bits_allocated, 8)) {
        throw Error("the DICOM file '{}' is cut off before its last pixel", frame.file.filename().string());
    }
    Uint16 is_planar = 0;
    dataset.findAndGetUint16(DCM_PlanarConfiguration, is_planar);
    const std::int64_t first = count * pixels.samples * frame.index + channel_ * (is_planar != 0 ? count : 1);
    const std::int64_t stride = is_planar != 0 ? 1 : pixels.samples;
    // DCMTK gives the bytes of words in little-endian order, whatever the file's.
    values_.resize(count);
    if (pixels.bits_allocated == 1) {
        for (std::int64_t i = 0, bit = first; i < count; ++i, bit += stride) values_[i] = bytes[bit / 8] >> bit % 8 & 1;
    } else if (pixels.bits_allocated == 8) {
        take_words(pixels, bytes + first, stride, values_);
    } else if (pixels.bits_allocated == 16) {
        take_words(pixels, reinterpret_cast<const std::uint16_t*>(bytes) + first, stride, values_);
    } else {
        take_words(pixels, reinterpret_cast<const std::uint32_t*>(bytes) + first, stride, values_);
    }
}

void DicomDecoder::read_jpeg2000(const DicomFrame& frame) {
    DicomPixels pixels = frame.pixels;
    const auto decoded = frame.index < std::ssize(codestreams_)
                             ? decode_jpeg2000(codestreams_[frame.index], pixels.columns, pixels.rows, channel_)
                             : std::nullopt;
    if (!decoded) throw damaged_pixels(frame.file);
    // Some writers pack signed values as unsigned ones, so the sign comes from DICOM's own description.
    pixels.high_bit = pixels.bits_stored - 1;
    values_.resize(decoded->size());
    take_words(pixels, decoded->data(), 1, values_);
}

void DicomDecoder::apply_lut(const DicomFrame& frame) {
    DcmItem* lut = nullptr;
    DcmElement* descriptor = nullptr;
    const Uint16* entries = nullptr;
    unsigned long count = 0;
    OFString first_text;
    if (file_->getDataset()->findAndGetSequenceItem(DCM_ModalityLUTSequence, lut).bad() ||
        lut->findAndGetElement(DCM_LUTDescriptor, descriptor).bad() || descriptor->getOFString(first_text, 1).bad() ||
        lut->findAndGetUint16Array(DCM_LUTData, entries, &count).bad() || entries == nullptr || count == 0) {
        throw Error("the modality LUT of '{}' is damaged", frame.file.filename().string());
    }
    // Its first value has the sign of the pixels, whichever type the file gives it.
    const auto bits = static_cast<std::uint16_t>(std::strtol(first_text.c_str(), nullptr, 10));
    const double first = frame.pixels.is_signed ? static_cast<std::int16_t>(bits) : bits;
    for (double& value : values_)
        value = entries[static_cast<std::size_t>(std::clamp(value - first, 0.0, static_cast<double>(count - 1)))];
}

}  // namespace voxwright
