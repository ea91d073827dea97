#pragma once

#include "tests/support/volumes.hpp"

namespace voxwright::test {

// One subject in two contrasts. Class 2 is a bar that only the scan shows, and class 3 a ball that only the second
// volume shows. The rest is class 1.

Grid contrast_grid();
/// Turned about z, coarser, and around all of that.
Grid oblique_contrast_grid();

/// With 0 for class 1, as a result has it. `shift` moves the ball along x.
int true_class_at(const Vector3& position, double shift = 0);

Volume first_contrast(unsigned seed = 1);
Volume second_contrast(const Grid& grid = contrast_grid(), double shift = 0, double factor = 1);
Volume contrast_strokes(double shift = 0);

/// The Dice coefficient of a class, against the truth.
double dice_of_class(const Volume& labels, int label, double shift = 0);

}  // namespace voxwright::test
