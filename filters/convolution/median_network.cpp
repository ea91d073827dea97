#include "filters/convolution/median_network.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

namespace voxwright {

namespace {

/// Builds a network in which each operation stands once, and writes only those that a median needs.
class MedianNetwork {
public:
    explicit MedianNetwork(const Index3& radius) : box_{2 * radius[0] + 1, 2 * radius[1] + 1, 2 * radius[2] + 1} {}

    std::string text_for(std::int64_t rows) {
        select({0, rows}, {}, {}, voxel_count(box_) / 2);
        std::vector<bool> is_needed(statements_.size());
        std::string text;
        for (std::size_t index = statements_.size(); index-- > 0;) {
            const Statement& statement = statements_[index];
            if (statement.gives_value && !is_needed[index]) continue;
            is_needed[index] = true;
            for (const std::size_t operand : statement.operands) is_needed[operand] = true;
        }
        for (std::size_t index = 0; index < statements_.size(); ++index) {
            if (!is_needed[index]) continue;
            // Clang would try to evaluate a constant, which takes exponential time.
            if (statements_[index].gives_value) text += fmt::format("Values v{} = ", index);
            text += statements_[index].text + "; \\\n";
        }
        return "#define SELECT_MEDIANS \\\n" + text + '\n';
    }

private:
    /// Values, by the numbers of their statements.
    using List = std::vector<std::size_t>;

    struct Statement {
        std::string text;
        List operands;
        bool gives_value = true;
    };

    std::size_t value_of(const std::string& text, const List& operands) {
        const auto [entry, is_new] = known_.emplace(text, statements_.size());
        if (is_new) statements_.push_back({text, operands});
        return entry->second;
    }

    void append_in_order(std::size_t a, std::size_t b, List& list) {
        for (const char* function : {"LOWER", "HIGHER"})
            list.push_back(value_of(fmt::format("{}(v{}, v{})", function, a, b), {a, b}));
    }

    // NOLINTBEGIN(misc-no-recursion): each level halves its lists

    /// Batcher's odd-even merge.
    List merged(const List& a, const List& b) {
        if (a.empty() || b.empty()) return a.empty() ? b : a;
        List all;
        if (a.size() + b.size() == 2) {
            append_in_order(a[0], b[0], all);
            return all;
        }
        const auto every_other = [](const List& list, std::size_t first) {
            List part;
            for (std::size_t i = first; i < list.size(); i += 2) part.push_back(list[i]);
            return part;
        };
        const List even = merged(every_other(a, 0), every_other(b, 0));
        const List odd = merged(every_other(a, 1), every_other(b, 1));
        all.push_back(even[0]);
        for (std::size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
            if (i < odd.size() && i + 1 < even.size()) {
                append_in_order(odd[i], even[i + 1], all);
            } else {
                all.push_back(i < odd.size() ? odd[i] : even[i + 1]);
            }
        }
        return all;
    }

    /// The values from `first` up to `end`, counted along x, then z, then y. Whole planes of y are sorted by
    /// themselves.
    List sorted(std::int64_t first, std::int64_t end) {
        const std::int64_t plane = box_[0] * box_[2];
        if (first >= end) return {};
        if (first + 1 == end)
            return {
                value_of(fmt::format("LOAD({}, {}, {})", first % box_[0], first / plane, first % plane / box_[0]), {})};
        const std::int64_t unit = end - first > plane ? plane : 1;
        const std::int64_t middle = first + (end - first) / unit / 2 * unit;
        const List lower = sorted(first, middle);
        return merged(lower, sorted(middle, end));
    }

    /// `core` holds the values of the planes `held` that may yet be the median, which has this `rank` among them and
    /// the planes that a row lacks.
    void select(const Slices& rows, const Slices& held, List core, std::int64_t rank) {
        const std::int64_t plane = box_[0] * box_[2];
        const Slices shared{rows.end() - 1, std::max<std::int64_t>(box_[1] - rows.count + 1, 0)};
        if (held.count == 0) {
            core = sorted(shared.first * plane, shared.end() * plane);
        } else {
            core = merged(core, sorted(shared.first * plane, held.first * plane));
            core = merged(core, sorted(held.end() * plane, shared.end() * plane));
        }
        const std::int64_t too_low = std::max<std::int64_t>(rank - (box_[1] - shared.count) * plane, 0);
        core = List(core.begin() + too_low, core.begin() + std::min(rank + 1, std::ssize(core)));
        if (rows.count == 1)
            return statements_.push_back({fmt::format("STORE({}, v{})", rows.first, core[0]), core, false});
        select({rows.first, rows.count / 2}, shared, core, rank - too_low);
        select({rows.first + rows.count / 2, rows.count - rows.count / 2}, shared, core, rank - too_low);
    }

    // NOLINTEND(misc-no-recursion)

    Index3 box_;
    std::vector<Statement> statements_;
    std::map<std::string, std::size_t> known_;
};

}  // namespace

std::string median_network(const Index3& radius, std::int64_t rows) {
    return MedianNetwork(radius).text_for(rows);
}

}  // namespace voxwright
