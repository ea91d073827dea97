#pragma once

#include "app/engine/project/scan_source.hpp"
#include "app/engine/project/whole_scan.hpp"
#include "app/session/event.hpp"

namespace voxwright {

/// A scan on the device, and where it came from.
struct LoadedScan {
    Source source;
    Choices choices;
    std::shared_ptr<const DeviceVolume> volume;
    std::shared_ptr<const WholeScan> whole;
};

/// The scan that is open.
class OpenScan {
public:
    [[nodiscard]] bool is_open() const { return loaded_.volume != nullptr; }
    [[nodiscard]] const Source& source() const { return loaded_.source; }
    [[nodiscard]] const Path& path() const { return loaded_.source.path; }
    /// The other series, channels and time points of its file.
    [[nodiscard]] const Choices& choices() const { return loaded_.choices; }
    /// Each opening gives another pointer, which tells a late result that its scan has been replaced.
    [[nodiscard]] const std::shared_ptr<const DeviceVolume>& volume() const { return loaded_.volume; }
    [[nodiscard]] const Header& header() const { return loaded_.volume->header; }
    /// Null unless the scan is too large for the device, so that only a subvolume of it is open.
    [[nodiscard]] const std::shared_ptr<const WholeScan>& whole() const { return loaded_.whole; }

    /// Emits nothing.
    void reset(LoadedScan loaded) { loaded_ = std::move(loaded); }

    /// Another scan has been opened.
    Event<> changed;

private:
    LoadedScan loaded_;
};

}  // namespace voxwright
