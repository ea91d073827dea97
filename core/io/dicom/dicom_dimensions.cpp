#include "core/io/dicom/dicom_dimensions.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/dicom_frames.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::array<std::string_view, 4> component_names{"magnitude", "phase", "real", "imaginary"};

FrameDimension dimension_after(FrameDimension first, std::size_t steps) {
    return static_cast<FrameDimension>(static_cast<std::size_t>(first) + steps);
}

/// The place in `component_names`. Classic images have it in their type, by name or initial, or at GE in private.
double component_of(const DicomAttributes& attributes) {
    const std::string words =
        lower_case(attributes.text(DCM_ComplexImageComponent) + '\\' + attributes.text(DCM_ImageType));
    for (const std::string_view word : split(words, '\\')) {
        for (std::size_t i = 0; i < component_names.size(); ++i) {
            const std::string_view name = component_names.at(i);
            if (word == name || word == name.substr(0, 1)) return static_cast<double>(i);
        }
    }
    return little_endian_at<std::uint16_t>(attributes.private_bytes(0x0043, "GEMS_PARM_01", 0x2f), 0) % 4;
}

/// Classic images keep their diffusion in private attributes. Anonymisers overwrite those, so any fault is let pass.
void read_private_diffusion(const DicomAttributes& attributes, FrameCoordinates& coordinates) {
    const auto set = [&](std::size_t place, std::optional<double> value) {
        if (value && std::isfinite(*value)) coordinates[dimension_after(FrameDimension::b_value, place)] = *value;
    };
    const auto first_number = [&](Uint16 group, std::string_view creator, Uint16 element) {
        const std::string text = attributes.private_bytes(group, creator, element);
        return parse_number(without_dicom_padding(std::string_view(text).substr(0, text.find('\\'))));
    };
    set(0, first_number(0x0019, "SIEMENS MR HEADER", 0x0c));
    // GE may add 10⁹.
    if (const auto value = first_number(0x0043, "GEMS_PARM_01", 0x39)) set(0, std::fmod(*value, 1e9));
    if (const std::string value = attributes.private_bytes(0x2001, "Philips Imaging DD 001", 0x03); value.size() == 4)
        set(0, little_endian_at<float>(value, 0));
    const std::string siemens = attributes.private_bytes(0x0019, "SIEMENS MR HEADER", 0x0e);
    for (Uint16 axis = 0; axis < 3; ++axis) {
        if (siemens.size() == 24) set(1 + axis, little_endian_at<double>(siemens, sizeof(double) * axis));
        set(1 + axis, first_number(0x0019, "GEMS_ACQU_01", 0xbb + axis));
        const std::string philips = attributes.private_bytes(0x2005, "Philips MR Imaging DD 001", 0xb0 + axis);
        if (philips.size() == 4) set(1 + axis, little_endian_at<float>(philips, 0));
    }
}

/// In seconds.
std::optional<double> acquisition_moment(const DicomAttributes& attributes) {
    constexpr std::size_t date_digits = 8;
    const std::string both = attributes.text(DCM_FrameAcquisitionDateTime);
    const std::string date = both.empty() ? attributes.text(DCM_AcquisitionDate) : both.substr(0, date_digits);
    std::string time = both.size() > date_digits ? both.substr(date_digits) : attributes.text(DCM_AcquisitionTime);
    std::erase(time, ':');
    time.resize(std::min(time.size(), time.find_first_of("+-")));
    if (date.empty() && time.empty()) return std::nullopt;
    time.resize(std::max<std::size_t>(time.size(), 6), '0');
    const std::optional<double> clock = parse_number(time);
    if (!clock || !std::isfinite(*clock)) return std::nullopt;
    const double stated = parse_number(date).value_or(0);
    const int digits = stated > 0 && stated < 1e8 ? static_cast<int>(stated) : 19700101;
    const std::chrono::sys_days day = std::chrono::year(digits / 10000) / (digits / 100 % 100) / (digits % 100);
    return 86400 * static_cast<double>(day.time_since_epoch().count()) + 3600 * std::floor(*clock / 1e4) +
           60 * std::fmod(std::floor(*clock / 100), 100) + std::fmod(*clock, 100);
}

void read_coordinates(const DicomAttributes& attributes, std::size_t index, FrameCoordinates& coordinates) {
    using enum FrameDimension;
    // Of two attributes for one dimension, the later is that of enhanced images.
    static const std::vector<std::pair<FrameDimension, DcmTagKey>> values{
        {echo_number, DCM_EchoNumbers},
        {echo_time, DCM_EchoTime},
        {echo_time, DCM_EffectiveEchoTime},
        {temporal_position, DCM_TemporalPositionIdentifier},
        {temporal_position, DCM_TemporalPositionIndex},
        {respiratory_phase, DCM_NominalPercentageOfRespiratoryPhase},
        {cardiac_phase, DCM_NominalPercentageOfCardiacPhase},
        {acquisition, DCM_AcquisitionNumber},
        {acquisition, DCM_FrameAcquisitionNumber},
        {trigger_time, DCM_TriggerTime},
        {trigger_time, DCM_NominalCardiacTriggerDelayTime},
        {reference_time, DCM_FrameReferenceTime},
        {inversion_time, DCM_InversionTime},
        {inversion_time, DCM_InversionTimes},
        {flip_angle, DCM_FlipAngle},
        {b_value, DCM_DiffusionBValue}};
    // Nuclear medicine lists a value for each frame.
    static const std::vector<std::pair<FrameDimension, DcmTagKey>> vectors{
        {energy_window, DCM_EnergyWindowVector}, {detector, DCM_DetectorVector},  {beat_interval, DCM_RRIntervalVector},
        {dynamic_phase, DCM_PhaseVector},        {time_slot, DCM_TimeSlotVector}, {time_slice, DCM_TimeSliceVector}};
    const auto set = [&](FrameDimension dimension, std::optional<double> value) {
        if (value) coordinates[dimension] = *value;
    };
    const auto set_range = [&](FrameDimension first, FrameDimension last, const std::vector<double>& numbers) {
        for (std::size_t i = 0; i < numbers.size() && dimension_after(first, i) <= last; ++i)
            set(dimension_after(first, i), numbers[i]);
    };
    set(component, component_of(attributes));
    set(acquisition_time, acquisition_moment(attributes));
    read_private_diffusion(attributes, coordinates);
    for (const auto& [dimension, tag] : values) set(dimension, attributes.number(tag));
    for (const auto& [dimension, tag] : vectors) set(dimension, attributes.number(tag, index));
    // Some scanners state the voltage that they measured.
    if (const auto voltage = attributes.number(DCM_KVP)) set(tube_voltage, std::round(*voltage));
    set_range(first_index, last_index, attributes.numbers(DCM_DimensionIndexValues));
    set_range(gradient_x, gradient_z, attributes.numbers(DCM_DiffusionGradientOrientation));
}

}  // namespace

void read_frame_dimensions(const DicomAttributes& attributes, DicomFrame& frame) {
    frame.stack = attributes.utf8_text(DCM_StackID);
    frame.image_type = attributes.utf8_text(attributes.is_in_groups(DCM_FrameType) ? DCM_FrameType : DCM_ImageType);
    frame.kernel = attributes.utf8_text(DCM_ConvolutionKernel);
    if (frame.thickness) frame.coordinates[FrameDimension::thickness] = std::round(*frame.thickness * 1e3) / 1e3;
    try {
        read_coordinates(attributes, frame.index, frame.coordinates);
        frame.instance_number = attributes.whole(DCM_InstanceNumber, 0);
        frame.slice_number = attributes.number(DCM_InStackPositionNumber);
        if (!frame.slice_number) frame.slice_number = attributes.number(DCM_SliceVector, frame.index);
    } catch (const Error& cause) {
        frame.obstacle_to_sorting = cause.what();
    }
}

std::string describe_coordinate(const DicomFrame& frame, FrameDimension dimension) {
    const double value = frame.coordinates[dimension];
    if (value == FrameCoordinates::missing) return "unnamed";
    switch (dimension) {
        case FrameDimension::component: return std::string(component_names.at(static_cast<std::size_t>(value)));
        case FrameDimension::echo_number: return fmt::format("echo {}", value);
        case FrameDimension::echo_time: return fmt::format("echo time {:.4g} ms", value);
        case FrameDimension::energy_window: return fmt::format("energy window {}", value);
        case FrameDimension::detector: return fmt::format("detector {}", value);
        case FrameDimension::tube_voltage: return fmt::format("{} kV", value);
        case FrameDimension::thickness: return fmt::format("{:.4g} mm thick", value);
        case FrameDimension::kernel: return frame.kernel.empty() ? "unnamed" : "kernel " + frame.kernel;
        default: return frame.image_type;
    }
}

}  // namespace voxwright
