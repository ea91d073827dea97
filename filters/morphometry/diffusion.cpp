#include "filters/morphometry/diffusion.hpp"

#include <algorithm>
#include <numeric>

namespace voxwright {

namespace {

/// The vectors that a work-item takes, and the partial sums that the next one adds up, as in diffusion.cl.
constexpr std::int64_t vectors_per_item = 4;
constexpr std::int64_t partials_per_sum = 64;

/// One grid of the multigrid hierarchy. Its sides are even, and its arrays have a slice of zeros at either end.
struct GridLevel {
    Index3 size{};
    /// The links of the voxels, or on a coarser grid four arrays of conductances.
    Buffer couplings;
    /// What is to be solved for, the solution so far, and the final one.
    Buffer residual, guess, solution;

    [[nodiscard]] KernelShape shape() const { return Block{.box = {.size = size}}.shape(); }
    [[nodiscard]] std::int64_t voxels() const { return block_bytes(VoxelType::uint8, size); }
    [[nodiscard]] std::int64_t array_voxels() const {
        return block_bytes(VoxelType::uint8, {size[0], size[1], size[2] + 2});
    }
};

std::vector<GridLevel> grid_levels(Index3 size) {
    std::vector<GridLevel> levels;
    for (bool is_last = false; !is_last;) {
        is_last = std::ranges::max(size) <= 2;
        for (std::int64_t& side : size) side = round_up(side, 2);
        levels.push_back({size});
        for (std::int64_t& side : size) side /= 2;
    }
    return levels;
}

/// Conjugate gradients, preconditioned by multigrid. The flux equals the dissipation, which each iteration lowers by a
/// known amount. So the concentrations themselves are never stored, and the flux converges twice as fast as they would.
class DiffusionSolver {
public:
    DiffusionSolver(Device& device, const Diffusion& problem)
        : device_(device), lanes_(lanes_for(device, VoxelType::float32)), levels_(grid_levels(problem.flags.size())) {
        for (GridLevel& level : levels_) {
            level.couplings = device.allocate_cleared((&level == levels_.data() ? 1 : 16) * level.array_voxels());
            for (Buffer* array : {&level.residual, &level.guess, &level.solution})
                *array = device.allocate_cleared(4 * level.array_voxels());
        }
        const GridLevel& fine = levels_.front();
        direction_ = device.allocate_cleared(4 * fine.array_voxels());
        partials_ = device.allocate(4 * items(0));
        sums_ = device.allocate(4 * divide_up(items(0), partials_per_sum));
        const Vector3 lengths = problem.spacing / problem.spacing[problem.axis];
        conductances_ = glm::vec4(1.0 / (lengths * lengths), 0);

        launch(0, "link_voxels",
               {fine.shape(), problem.flags.buffer, problem.flags.shape(), problem.flag, problem.axis, fine.couplings,
                fine.residual, partials_});
        dissipation_ = total();
        for (std::size_t level = 0; level + 1 < levels_.size(); ++level) {
            const GridLevel& own = levels_[level];
            launch_coarse(
                level, "coarsen",
                {own.shape(), own.couplings, conductances_, levels_[level + 1].shape(), levels_[level + 1].couplings});
        }
    }

    /// With a gradient of 1 from voxel to voxel, so that it is the number of voxels if all conduct.
    std::optional<double> dissipation(int most_iterations) {
        const GridLevel& fine = levels_.front();
        std::vector<double> history{dissipation_};
        double step = 0;
        for (double before = INFINITY; std::ssize(history) <= most_iterations;) {
            precondition(0, step);
            const double product = total();
            if (product <= 1e-12 * history.back()) return history.back();
            launch(0, "turn_direction",
                   {fine.shape(), fine.solution, static_cast<float>(product / before), direction_});
            launch(0, "apply_operator",
                   {fine.shape(), fine.couplings, conductances_, direction_, fine.solution, partials_});
            step = product / total();
            history.push_back(history.back() - step * product);
            if (!(history.back() > 0)) break;
            before = product;
            // After Hestenes and Stiefel, the gains of the last iterations tell the error. A slow solver looks back
            // farther.
            const std::size_t delay = std::max<std::size_t>(3, history.size() / 3);
            if (history.size() > delay && history[history.size() - 1 - delay] - history.back() < 2e-4 * history.back())
                return history.back();
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::int64_t items(std::size_t level) const {
        return divide_up(levels_[level].voxels() / lanes_, vectors_per_item);
    }

    [[nodiscard]] Program program(std::size_t level) const {
        return Program{{"morphometry/diffusion.cl"}}.define("LANES", lanes_).define("FINE", level == 0 ? 1 : 0);
    }

    void launch(std::size_t level, const char* kernel, KernelArguments arguments) {
        device_.launch_each(program(level), kernel, items(level), arguments);
    }

    /// An item is a vector in each of the four rows that one row of the next grid stands for.
    void launch_coarse(std::size_t level, const char* kernel, KernelArguments arguments) {
        device_.launch_each(program(level), kernel, levels_[level].voxels() / lanes_ / 4, arguments);
    }

    double total() {
        const std::int64_t count = divide_up(items(0), partials_per_sum);
        device_.launch_each(program(0), "add_partials", count, {partials_, items(0), sums_});
        const std::vector<float> sums = device_.download<float>(sums_, count);
        return std::accumulate(sums.begin(), sums.end(), 0.0);
    }

    /// Takes `step` times the solution from the residual, and solves for that by a V-cycle with damped Jacobi
    /// smoothing.
    void precondition(std::size_t level, double step) {  // NOLINT(misc-no-recursion): once for each halving
        const GridLevel& own = levels_[level];
        launch(level, "first_guess",
               {own.shape(), own.couplings, conductances_, own.solution, static_cast<float>(step), own.residual,
                own.guess});
        if (level + 1 < levels_.size()) {
            const GridLevel& coarse = levels_[level + 1];
            launch_coarse(
                level, "restrict_residual",
                {own.shape(), own.couplings, conductances_, own.residual, own.guess, coarse.shape(), coarse.residual});
            precondition(level + 1, 0);
            launch_coarse(level, "add_correction", {own.shape(), coarse.shape(), coarse.solution, own.guess});
        }
        launch(level, "smooth",
               {own.shape(), own.couplings, conductances_, own.residual, own.guess, own.solution, partials_});
    }

    Device& device_;
    std::int64_t lanes_;
    std::vector<GridLevel> levels_;
    Buffer direction_, partials_, sums_;
    glm::vec4 conductances_{};
    double dissipation_ = 0;
};

}  // namespace

std::optional<double> Diffusion::relative_diffusivity(Device& device) const {
    const std::optional<double> dissipation = DiffusionSolver(device, *this).dissipation(most_iterations);
    return dissipation ? std::optional(*dissipation / static_cast<double>(voxel_count(flags.size()))) : std::nullopt;
}

std::int64_t Diffusion::bytes(const Index3& size) {
    std::int64_t total = 0;
    for (const GridLevel& level : grid_levels(size)) total += (total == 0 ? 18 : 28) * level.array_voxels() + 2048;
    return total;
}

}  // namespace voxwright
