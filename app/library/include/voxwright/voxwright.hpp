#pragma once

// All of Voxwright's public C++ interface. docs/library.md shows how to build against it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)

namespace voxwright::api {

/// Every failure, as one sentence for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request itself is wrong, such as an unknown step or a value out of range.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A file cannot be read or written.
class FileError : public Error {
public:
    FileError(const std::string& sentence, std::filesystem::path of_file) : Error(sentence), path(std::move(of_file)) {}

    std::filesystem::path path;
};

class OutOfMemory : public Error {
public:
    using Error::Error;
};

enum class VoxelType { uint8, int8, uint16, int16, uint32, int32, float32 };
enum class Kind { intensity, mask, labels };

/// Along x, y and z.
using Index = std::array<std::int64_t, 3>;
using Vector = std::array<double, 3>;

/// Where the voxels lie in patient space (LPS).
struct Geometry {
    Index size{1, 1, 1};
    Vector spacing{1, 1, 1};
    /// The centre of the first voxel.
    Vector origin{};
    /// The unit direction of each index.
    std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    /// Whether it is known how the patient lies.
    bool is_oriented = false;
    /// Whether lengths are in mm, and not in voxels.
    bool is_physical = false;
};

/// A volume in main memory. A copy has its own voxels. One that was moved from may only be assigned to.
class Volume {
public:
    /// All voxels start at zero.
    Volume(VoxelType type, const Geometry& geometry, Kind kind = Kind::intensity);
    Volume(const Volume& other);
    Volume(Volume&& other) noexcept;
    Volume& operator=(Volume other) noexcept;
    ~Volume();

    /// Any file or folder that the command line reads. The layers of a segmentation are merged; if its segments
    /// overlap, the name must pick one, as in "organs.seg.nrrd@layer=1".
    static Volume read(const std::filesystem::path& path);
    /// The extension picks the format.
    void write(const std::filesystem::path& path) const;

    [[nodiscard]] VoxelType type() const;
    [[nodiscard]] Kind kind() const;
    [[nodiscard]] Geometry geometry() const;
    /// Of the reader, and of the steps that led to this volume.
    [[nodiscard]] const std::vector<std::string>& warnings() const;

    /// With x fastest.
    [[nodiscard]] std::span<std::byte> bytes();
    [[nodiscard]] std::span<const std::byte> bytes() const;
    /// These two throw for a voxel outside the volume. Integers are rounded, and saturate.
    [[nodiscard]] double at(const Index& voxel) const;
    void set(const Index& voxel, double value);

private:
    friend class Engine;
    struct State;
    explicit Volume(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// A label with its name, and its red, green and blue from 0 to 1.
struct Segment {
    std::uint32_t label = 0;
    std::string name;
    std::array<float, 3> colour{};
};

/// The colour of a label that has none of its own.
[[nodiscard]] std::array<float, 3> label_colour(std::uint32_t label);

/// A volume that stays on an engine's device from one call to the next. It is immutable, so copies share it. It knows
/// its sample and the scan that it came from, so steps give the same result one by one as in one recipe.
class DeviceVolume {
public:
    [[nodiscard]] VoxelType type() const;
    [[nodiscard]] Kind kind() const;
    [[nodiscard]] Geometry geometry() const;
    /// Whether a region, a mask or the scanner's padding leaves some voxels out of its sample.
    [[nodiscard]] bool has_limited_sample() const;
    /// The labels that have a name.
    [[nodiscard]] std::vector<Segment> segments() const;

    struct State;
    explicit DeviceVolume(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    [[nodiscard]] const State& state() const { return *state_; }

private:
    std::shared_ptr<const State> state_;
};

using NamedVolumes = std::map<std::string, DeviceVolume>;

/// A trained classifier.
struct Model {
    /// As in its file.
    std::string text;

    static Model read(const std::filesystem::path& path);
    void write(const std::filesystem::path& path) const;
};

enum class ResultType { volume, table, surfaces, model };

struct ParameterInfo {
    std::string name;
    /// As "voxwright-cli steps --json" names it, such as "length".
    std::string type;
    /// As the command line spells it; empty if it is left out by default.
    std::string initial;
    std::string help;
    /// Such as "a length from 0 to 64 voxels".
    std::string accepts;
    std::vector<std::string> choices;
    bool takes_volume = false;
};

struct StepInfo {
    std::string name;
    std::string summary;
    std::string on_masks;
    std::string on_labels;
    ResultType gives = ResultType::volume;
    std::vector<ParameterInfo> parameters;
};

[[nodiscard]] std::vector<StepInfo> steps();

/// The value of a step's parameter: text as on the command line, or in the place of a file what that would hold.
using Setting = std::variant<std::string, DeviceVolume, NamedVolumes, Model>;

/// Steps, from left to right.
class Recipe {
public:
    Recipe();
    /// As the command line spells them, such as "gaussian:sigma=1mm".
    static Recipe of(const std::vector<std::string>& steps);
    /// A file that the window saved, or "particles".
    static Recipe read(const std::filesystem::path& path);

    /// These three give a longer recipe, and leave this one as it is.
    [[nodiscard]] Recipe then(const Recipe& more) const;
    [[nodiscard]] Recipe then(const std::string& step, const std::map<std::string, Setting>& settings) const;
    /// Steps can name this volume, as with "--also".
    [[nodiscard]] Recipe with(const std::string& name, const DeviceVolume& volume) const;

private:
    friend class Engine;
    struct State;

    std::shared_ptr<const State> state_;
};

/// The strokes are labels on the scan's grid, with 0 for unpainted.
struct PaintedScan {
    Volume scan;
    Volume strokes;
};

/// A row for each label, with the columns of the command line's table.
struct Table {
    /// Without a unit, such as "volume".
    std::vector<std::string> columns;
    std::vector<std::vector<double>> rows;
    /// Of length: "mm" or "voxel".
    std::string unit;
};

struct Column {
    /// Such as "volume", and as in a CSV file "volume_mm3".
    std::string name;
    std::string heading;
    /// NaN stands for an empty cell.
    std::vector<double> values;
};

/// A table, by columns.
struct Measurements {
    std::vector<Column> columns;
    /// Of length: "mm", "um" or "voxel".
    std::string unit;
    /// For particles: their count, volume fraction and size distribution.
    std::vector<std::pair<std::string, double>> summary;
    /// For morphometry: further tables, such as "profile".
    std::map<std::string, std::vector<Column>> details;
};

/// The columns must be equally long.
void write_csv(const std::vector<Column>& columns, const std::filesystem::path& path);

/// A closed surface in patient space. Triangles run anticlockwise as seen from outside.
struct Surface {
    Segment segment;
    std::vector<Vector> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// As STL or PLY. With {label} or {name} in the name, each gets a file of its own.
void write_surfaces(const std::vector<Surface>& surfaces, const std::filesystem::path& path);

struct Result {
    /// What the last step gives.
    std::variant<DeviceVolume, Measurements, std::vector<Surface>, Model> value;
    std::vector<std::string> warnings;
    /// What the steps chose for their own parameters, such as "otsu:threshold=151".
    std::vector<std::string> chosen;
};

/// As the options of the same names on the command line.
struct ReadOptions {
    std::optional<Kind> kind;
    std::string series;
    std::optional<std::int64_t> channel;
    std::optional<std::int64_t> time;
    /// Such as "512x512x100,uint16".
    std::string raw;
    bool regrids = true;
    bool allows_outside = false;
};

/// As the keys of the step "train".
struct TrainingOptions {
    bool follows_paper = false;
    std::optional<int> rounds;
    int depth = 3;
    std::optional<std::uint32_t> background;
};

struct PaintedVolume {
    DeviceVolume scan;
    DeviceVolume strokes;
    /// Further contrasts. All scans need the same names.
    NamedVolumes also;
};

/// A rigid motion of homogeneous patient points, by rows.
using Transform = std::array<std::array<double, 4>, 4>;

/// In ITK's text format.
void write_transform(const Transform& transform, const std::filesystem::path& path);

struct Registration {
    /// The moving scan on the grid of the fixed one.
    Result aligned;
    /// As in ITK, from points of the fixed scan to those of the moving one.
    Transform transform{};
};

/// As the options of the same names of "voxwright-cli render". What is empty is chosen to suit the volume.
struct PictureOptions {
    int width = 1024;
    int height = 1024;
    std::string view, mode, preset, slice, colour_map, background;
    std::optional<std::array<double, 2>> range, orbit;
    std::optional<double> iso, zoom, scan_opacity;
    std::vector<int> hide;
    bool transparent = false, parallel = false, shadows = false, occlusion = false;
    bool outline = false, scale_bar = false, colour_bar = false, legend = false;
};

struct Picture {
    int width = 0;
    int height = 0;
    /// Red, green, blue and alpha, with the top row first.
    std::vector<std::array<std::uint8_t, 4>> pixels;
    std::vector<std::string> warnings;

    /// The bytes of a PNG file.
    [[nodiscard]] std::string png() const;
};

struct DeviceDescription {
    /// As `Engine` takes it.
    int number = 0;
    std::string name;
    std::string platform;
    bool is_gpu = false;
    std::int64_t memory_bytes = 0;
};

/// Throws an `Error` that says what to install if there is none.
[[nodiscard]] std::vector<DeviceDescription> devices();

/// One OpenCL device, and the programs that were built for it. One thread may use it at a time.
class Engine {
public:
    /// `device` is a number, "gpu", "cpu", or empty for the best. What needs more than `memory_bytes` of it is done in
    /// slabs; 0 stands for all that it has.
    explicit Engine(const std::string& device = "", std::int64_t memory_bytes = 0);
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    [[nodiscard]] Volume run(const Volume& input, const Recipe& recipe);
    /// From file to file, so that neither need fit in memory. It writes what the last step gives: a volume, a table,
    /// surfaces or a model. Returns the warnings.
    std::vector<std::string> run(const std::filesystem::path& input, const Recipe& recipe,
                                 const std::filesystem::path& output);

    /// Writes a model for other scans, which the step "classify:model=FILE" applies after the steps of `before`.
    void train(std::span<const PaintedScan> scans, const std::filesystem::path& model, const Recipe& before = {});

    /// A mask is labelled first. `intensities` gives the values to average, and has the size of `labels`.
    [[nodiscard]] Table measure(const Volume& labels, const Volume* intensities = nullptr);
    /// Runs the steps, and gives the table of the last one. If that gives none, the step "measure" is added.
    [[nodiscard]] Table measure(const Volume& input, const Recipe& recipe);

    [[nodiscard]] DeviceDescription device() const;
    /// Of devices that were passed over, because they compute wrongly or have no driver.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// During long work, the calling thread calls it about every 50 ms, with the share that is done. It may throw to
    /// cancel the work, which passes that exception on. It must not use the engine.
    void on_progress(std::function<void(double)> callback);

    // The rest works on volumes that stay on the device. If they fill it, they move into temporary files.

    /// Any volume or scene that the command line reads.
    [[nodiscard]] Result read(const std::filesystem::path& path, const ReadOptions& options = {});
    /// With x fastest. Without a kind, the values are judged like those of a file that states none.
    [[nodiscard]] DeviceVolume upload(VoxelType type, const Geometry& geometry, std::span<const std::byte> voxels,
                                      std::optional<Kind> kind = {},
                                      const std::map<std::uint32_t, std::string>& names = {});
    [[nodiscard]] DeviceVolume upload(const Volume& volume);
    /// `voxels` must have exactly the volume's size.
    void download(const DeviceVolume& volume, std::span<std::byte> voxels);
    [[nodiscard]] Volume download(const DeviceVolume& volume);
    /// Writes what the last step gives, or without steps the volume. Returns the warnings. Unless it `overwrites`, it
    /// refuses to replace a file of the scan that the input came from.
    std::vector<std::string> write(const DeviceVolume& input, const std::filesystem::path& path,
                                   const Recipe& recipe = {}, bool overwrites = false);

    /// `unit` is for a table: "mm", "um", or empty for the volume's own.
    [[nodiscard]] Result run(const DeviceVolume& input, const Recipe& recipe, const std::string& unit = "");
    /// Trains on the strokes, and gives the labels of the same scan.
    [[nodiscard]] Result segment(const PaintedVolume& painted, const TrainingOptions& options = {},
                                 const Recipe& before = {});
    /// Gives a model for other scans.
    [[nodiscard]] Result train(const std::vector<PaintedVolume>& scans, const TrainingOptions& options = {},
                               const Recipe& before = {});
    /// Rigid registration by mutual information.
    [[nodiscard]] Registration align(const DeviceVolume& moving, const DeviceVolume& fixed);
    /// Draws what the recipe gives. Only this needs OpenGL, and it needs no display.
    [[nodiscard]] Picture render(const DeviceVolume& input, const PictureOptions& options = {},
                                 const Recipe& recipe = {});

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace voxwright::api

#pragma GCC visibility pop
