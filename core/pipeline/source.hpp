#pragma once

#include <map>
#include <optional>

#include "core/compute/block.hpp"
#include "core/io/format.hpp"
#include "core/pipeline/parameter.hpp"
#include "core/rigid_motion.hpp"

namespace voxwright {

class LayeredReader;

/// A volume that a recipe reads. It is immutable, so its address tells it from any other state of the same file.
struct VolumeSource {
    /// For messages.
    std::string name;
    /// The reader's, with what is known of the voxels' kind.
    Header header;
    /// It may be null if the voxels are on the device already.
    std::shared_ptr<Reader> reader;
    Block resident;
    /// Set for a segmentation of several layers. It is then the reader too, which merges them into one volume.
    std::shared_ptr<LayeredReader> layered;
    /// Set for a layer that the user has moved from where it would lie.
    std::optional<RigidMotion> motion;
    /// With a motion: the header with the grid on which the layer lies now.
    std::shared_ptr<const Header> moved_header;
    /// Set if it only stands for the layers that a step keeps: that step's stage, and how many there are.
    std::optional<std::size_t> stage;
    std::size_t layers_of_stage = 1;
    /// Whether the header's `appearance` has been judged already.
    bool is_inspected = false;
    /// For the result of an earlier run: its companions, as in `ResultNodes`. Each may be null.
    std::shared_ptr<const VolumeSource> sample, scan, unblended, unblended_sample;

    [[nodiscard]] bool is_resident() const { return resident.buffer != Buffer(); }
    [[nodiscard]] std::size_t layer_count() const;
    /// Whether one volume may lack some of what its layers hold.
    [[nodiscard]] bool may_overlap() const;
};
using SourceRef = std::shared_ptr<const VolumeSource>;

SourceRef source_of(std::shared_ptr<Reader> reader, std::string name = "");
SourceRef source_of(const DeviceVolume& volume);
/// The voxels must outlive the reader.
std::shared_ptr<Reader> reader_in_memory(const Volume& volume);
std::shared_ptr<Reader> reader_in_memory(const Header& header, std::span<const std::byte> voxels);
/// Whether the files of a source with a reader are still as they were when it was opened.
bool is_unchanged(const VolumeSource& source);

/// Opens a file that a step names, and looks at what its values are.
SourceRef open_source(const std::string& name, VolumeUse use, const OpenOptions& options,
                      const Progress& progress = {});

/// The files that steps name. Each is opened once, and again when it has changed on disk.
class SourceFiles {
public:
    /// Of the options, it takes only those that hold for every file.
    explicit SourceFiles(const OpenOptions& options = {}) : options_(options.for_second_file()), time_(options.time) {}

    /// Sets the scan's time point. Second volumes that have several take the same, unless their name picks one.
    void follow_time(std::int64_t time);

    /// Sets the scan on whose grid contours are filled.
    void lay_over(const Header& scan);
    SourceRef open(const std::string& name, VolumeUse use, const Progress& progress);

private:
    OpenOptions options_;
    std::optional<std::int64_t> time_;
    std::map<std::pair<std::string, VolumeUse>, SourceRef> opened_;
};

/// The name by which steps take the recipe's own input.
inline constexpr const char* original_name = "input";

/// All that a recipe may draw on.
struct Inputs {
    SourceRef original;
    /// By id. A step that names one gets it, and not a file of that name.
    std::map<std::string, SourceRef> volumes;
    /// For the parameters that are `supplied_by` them.
    std::map<std::string, Object, std::less<>> objects;
    std::shared_ptr<SourceFiles> files = std::make_shared<SourceFiles>();
    /// For each volume that could not be opened, by id, the message with which a step that names it fails.
    std::map<std::string, std::string> failures;
    /// These three are for the steps that apply hand edits. By stage, the one layer that such a step is to give.
    std::int64_t time = 0;
    std::map<std::size_t, std::size_t> picked_layers;
    /// Lets a new edit build on the result of the earlier ones. May be empty.
    Object edit_cache;
    /// The steps of earlier runs that led to the original.
    std::vector<std::shared_ptr<const Invocation>> earlier_steps;
};

}  // namespace voxwright
