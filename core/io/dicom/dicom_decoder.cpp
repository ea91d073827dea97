#include "core/io/dicom/dicom_decoder.hpp"

#include <algorithm>
#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/jpeg2000.hpp"
#include "core/io/dicom/transfer_syntax.hpp"
#include "core/volume.hpp"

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

/// A frame may span several fragments. The first item is the Basic Offset Table, which may be empty.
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

/// Red, green or blue from luma and chroma, by ITU-R BT.601. `range` is the number of values that a sample can have.
double rgb_from_ybr(int channel, Vector3 ybr, double range, bool is_partial) {
    ybr -= Vector3{is_partial ? range / 16 : 0, range / 2, range / 2};
    if (is_partial) ybr *= Vector3{255.0 / 219, 255.0 / 224, 255.0 / 224};
    constexpr std::array<Vector3, 3> weights{{{1, 0, 1.402}, {1, -0.344136, -0.714136}, {1, 1.772, 0}}};
    return std::clamp(std::round(dot(weights.at(channel), ybr)), 0.0, range - 1);
}

}  // namespace

DicomDecoder::DicomDecoder(int channel) : channel_(channel) {}
DicomDecoder::~DicomDecoder() = default;

void DicomDecoder::open(const Path& path) {
    path_.clear();
    codestreams_.clear();
    mosaic_.clear();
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
    OFString colours;
    dataset.findAndGetOFString(DCM_PhotometricInterpretation, colours);
    colours_ = without_dicom_padding(colours);
    is_subsampled_ = colours_.ends_with("_422") && !is_encapsulated(syntax);
    path_ = path;
}

const std::vector<double>& DicomDecoder::decode(const DicomFrame& frame) {
    if (frame.file != path_) open(frame.file);
    frame.tile ? cut_tile(frame, *frame.tile) : read_channel(frame);
    rescale_values(frame);
    return values_;
}

void DicomDecoder::cut_tile(const DicomFrame& frame, const MosaicTile& tile) {
    if (mosaic_.empty()) {
        read_channel(frame);
        mosaic_.swap(values_);
    }
    values_.clear();
    for (std::int64_t y = tile.top; y < tile.top + tile.rows; ++y) {
        const auto row = mosaic_.begin() + y * frame.pixels.columns + tile.left;
        values_.insert(values_.end(), row, row + tile.columns);
    }
}

void DicomDecoder::read_channel(const DicomFrame& frame) {
    // OpenJPEG undoes YBR_RCT and YBR_ICT.
    const bool is_partial = colours_.starts_with("YBR_PARTIAL");
    if (frame.pixels.samples != 3 || (!is_partial && !colours_.starts_with("YBR_FULL")))
        return read_sample(frame, channel_);
    std::array<std::vector<double>, 2> chroma;
    for (const int sample : {1, 2}) {
        read_sample(frame, sample);
        chroma.at(sample - 1).swap(values_);
    }
    read_sample(frame, 0);
    const double range = std::ldexp(1, frame.pixels.bits_stored);
    for (std::size_t i = 0; i < values_.size(); ++i)
        values_[i] = rgb_from_ybr(channel_, {values_[i], chroma[0][i], chroma[1][i]}, range, is_partial);
}

void DicomDecoder::read_sample(const DicomFrame& frame, int sample) {
    if (!codestreams_.empty()) return read_jpeg2000(frame, sample);
    is_subsampled_&& frame.pixels.samples == 3 ? read_subsampled(frame, sample) : read_plain(frame, sample);
}

/// Each two pixels of a row are stored as their two lumas, and then the two chromas that they share.
void DicomDecoder::read_subsampled(const DicomFrame& frame, int sample) {
    const DicomPixels& pixels = frame.pixels;
    if (pixels.bits_allocated != 8 || pixels.columns % 2 != 0) throw damaged_pixels(frame.file);
    const std::int64_t count = std::int64_t{pixels.columns} * pixels.rows;
    stored_.resize(2 * count);
    read_stored(frame, 2 * count * frame.index, stored_);
    values_.resize(count);
    for (std::int64_t i = 0; i < count; ++i)
        values_[i] = std::to_integer<int>(stored_[i / 2 * 4 + (sample == 0 ? i % 2 : 1 + sample)]);
}

std::optional<ValueRange> DicomDecoder::padding_of(const DicomFrame& frame) {
    if (!frame.padding) return std::nullopt;
    values_ = {frame.padding->low, frame.padding->high};
    if (frame.has_lut && frame.file != path_) open(frame.file);
    rescale_values(frame);
    return ValueRange{std::ranges::min(values_), std::ranges::max(values_)};
}

void DicomDecoder::rescale_values(const DicomFrame& frame) {
    if (frame.has_lut) return apply_lut(frame);
    for (double& value : values_) value = value * frame.slope + frame.intercept;
}

bool DicomDecoder::decode_words(const DicomFrame& frame, std::span<std::uint16_t> words) {
    if (frame.file != path_) open(frame.file);
    const DicomPixels& pixels = frame.pixels;
    if (!codestreams_.empty() || pixels.bits_allocated != 16 || pixels.samples != 1 || frame.has_lut || frame.tile ||
        frame.slope != 1 || frame.intercept != std::round(frame.intercept) || std::abs(frame.intercept) > 1e6)
        return false;
    read_stored(frame, 2 * std::ssize(words) * frame.index, std::as_writable_bytes(words));
    const int below = pixels.high_bit + 1 - pixels.bits_stored;
    const auto mask = static_cast<std::uint16_t>((1 << pixels.bits_stored) - 1);
    const auto sign = static_cast<std::uint16_t>(pixels.is_signed ? 1 << (pixels.bits_stored - 1) : 0);
    const auto added = static_cast<std::uint16_t>(std::lround(frame.intercept) - sign);
    const auto rescale = [=](std::uint16_t& word) {
        word = static_cast<std::uint16_t>(((word >> below & mask) ^ sign) + added);
    };
    // The compiler vectorises a loop of fixed length.
    for (; words.size() >= 64; words = words.subspan(64)) {
        for (std::size_t i = 0; i < 64; ++i) rescale(words[i]);
    }
    std::ranges::for_each(words, rescale);
    return true;
}

void DicomDecoder::read_stored(const DicomFrame& frame, std::int64_t offset, std::span<std::byte> bytes) {
    const DcmTagKey reals = frame.pixels.bits_allocated == 64 ? DCM_DoubleFloatPixelData : DCM_FloatPixelData;
    DcmElement* element = nullptr;
    if (file_->getDataset()->findAndGetElement(frame.pixels.is_float ? reals : DCM_PixelData, element).bad() ||
        element->getLength() < offset + std::ssize(bytes) ||
        element
            ->getPartialValue(bytes.data(), static_cast<Uint32>(offset), static_cast<Uint32>(bytes.size()), nullptr,
                              EBO_LittleEndian)
            .bad()) {
        throw Error("the DICOM file '{}' is cut off before its last pixel", frame.file.filename().string());
    }
}

void DicomDecoder::read_plain(const DicomFrame& frame, int sample) {
    const DicomPixels& pixels = frame.pixels;
    const std::int64_t count = std::int64_t{pixels.columns} * pixels.rows;
    const std::int64_t bits = count * pixels.samples * pixels.bits_allocated;
    // Frames with 1 bit per pixel need not start on a byte boundary.
    const std::int64_t skipped = bits * frame.index % 8;
    stored_.resize(divide_up(skipped + bits, 8));
    read_stored(frame, bits * frame.index / 8, stored_);

    Uint16 is_planar = 0;
    file_->getDataset()->findAndGetUint16(DCM_PlanarConfiguration, is_planar);
    const std::int64_t first = skipped + sample * (is_planar != 0 ? count : 1);
    const std::int64_t stride = is_planar != 0 ? 1 : pixels.samples;
    values_.resize(count);
    const auto take = [&]<typename T>(T) {
        const T* stored = &voxels_in<T>(stored_)[first];
        if constexpr (std::is_integral_v<T>) {
            take_words(pixels, stored, stride, values_);
        } else {
            for (std::int64_t i = 0; i < count; ++i) values_[i] = stored[i * stride];
        }
    };
    switch (pixels.bits_allocated) {
        case 8: return take(std::uint8_t{});
        case 16: return take(std::uint16_t{});
        case 32: return pixels.is_float ? take(float{}) : take(std::uint32_t{});
        case 64: return take(double{});
        default:
            for (std::int64_t i = 0, bit = first; i < count; ++i, bit += stride)
                values_[i] = std::to_integer<int>(stored_[bit / 8]) >> bit % 8 & 1;
    }
}

void DicomDecoder::read_jpeg2000(const DicomFrame& frame, int sample) {
    DicomPixels pixels = frame.pixels;
    const auto decoded = frame.index < std::ssize(codestreams_)
                             ? decode_jpeg2000(codestreams_[frame.index], pixels.columns, pixels.rows, sample)
                             : std::nullopt;
    if (!decoded) throw damaged_pixels(frame.file);
    // Some writers compress signed values as unsigned ones, so the sign is taken from the DICOM attributes.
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
    // The first mapped value has the signedness of the pixels, whatever its value representation in the file.
    const auto bits = static_cast<std::uint16_t>(std::strtol(first_text.c_str(), nullptr, 10));
    const double first = frame.pixels.is_signed ? static_cast<std::int16_t>(bits) : bits;
    for (double& value : values_)
        value = entries[static_cast<std::size_t>(std::clamp(value - first, 0.0, static_cast<double>(count - 1)))];
}

}  // namespace voxwright
