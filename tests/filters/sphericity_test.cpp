#include <cmath>
#include <numbers>

#include "filters/measure/measure.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {
namespace {

TEST(Sphericity, OfSmallParticlesIsWadellsAndAtMostOne) {
    const Volume specks = flooded(random_mask(VoxelType::uint8, {31, 29, 23}, 0.2), 6);
    for (const Vector3& spacing : {Vector3{1, 1, 1}, {0.7, 0.7, 5}, {0.01, 0.03, 0.002}}) {
        Header header = specks.header();
        header.grid.spacing = spacing;
        header.kind = Kind::labels;
        const Volume labels = make_volume(header, [&](const Index3& at) { return specks.at(at); });
        const MeasuredParticles table = measure_particles({device(), upload(device(), labels)}, nullptr);
        ASSERT_GT(table.particles.size(), 100);
        for (const Particle& particle : table.particles) {
            ASSERT_GT(particle.sphericity, 0);
            ASSERT_LE(particle.sphericity, 1);
            ASSERT_NEAR(particle.sphericity,
                        std::cbrt(36 * std::numbers::pi * particle.volume * particle.volume) / particle.surface_area,
                        1e-12);
        }
    }
}

}  // namespace
}  // namespace voxwright::test
