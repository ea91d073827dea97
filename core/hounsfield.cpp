#include "core/hounsfield.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

bool looks_like_hounsfield(const Histogram& histogram) {
    double air = 0;
    double tissue = 0;
    double between = 0;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        const double value = histogram.edge(bin);
        if (value > -1100 && value < -800) air += histogram.counts[bin];
        if (value > -650 && value < -350) between += histogram.counts[bin];
        if (value > -150 && value < 150) tissue += histogram.counts[bin];
    }
    return air > 1.5 * between && tissue > 1.5 * between && histogram.range.high > 400;
}

}  // namespace voxwright
