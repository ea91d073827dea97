#pragma once

// All of Voxwright's public C++ interface. docs/library.md shows how to build against it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace voxwright::api {

/// Every failure, as one sentence for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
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

/// Steps, from left to right.
class Recipe {
public:
    Recipe();
    /// As the command line spells them, such as "gaussian:sigma=1mm".
    static Recipe of(const std::vector<std::string>& steps);
    /// A file that the window saved, or "particles".
    static Recipe read(const std::filesystem::path& path);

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

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace voxwright::api

#pragma GCC visibility pop
