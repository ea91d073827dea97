// Each hand tool against a plain reference, on an oblique grid with unequal spacing.

#include <numbers>
#include <random>

#include "core/pipeline/runner.hpp"
#include "filters/editing/polygon_area.hpp"
#include "render/camera.hpp"
#include "tests/support/edits.hpp"

namespace voxwright::test {
namespace {

using Action = Edit::Action;
using Place = EditRules::Place;
using Part = shape::Zone::Part;

/// By the sum of the angles that the edges subtend.
bool winds_around(const std::vector<glm::dvec2>& corners, const glm::dvec2& point) {
    double turn = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec2 a = corners[i] - point;
        const glm::dvec2 b = corners[(i + 1) % corners.size()] - point;
        turn += std::atan2(a.x * b.y - a.y * b.x, dot(a, b));
    }
    return std::abs(turn) > std::numbers::pi;
}

class EditingKernels : public KernelTest {
protected:
    using Reference = std::function<double(const Index3& voxel, double label)>;

    testing::AssertionResult gives(const std::vector<Edit>& edits, const Reference& reference) {
        const Volume result = run_edits(styled_device(), editing_step(grid_, edits), labels_, &scan_);
        if (close_to(
                result, [&](const Index3& at) { return labels_.at(at); }, 0))
            return testing::AssertionFailure() << "nothing has changed";
        return close_to(
            result, [&](const Index3& at) { return reference(at, labels_.at(at)); }, 0);
    }

    [[nodiscard]] Vector3 position(const Index3& voxel) const { return grid_.position_of(centre_of(voxel)); }

    /// To the nearest voxel that is, or is not, of a label.
    [[nodiscard]] double distance_to(const Index3& voxel, double label, bool is_of_it) const {
        double nearest = infinity;
        for_each_voxel(grid_.size, [&](const Index3& at) {
            if ((labels_.at(at) == label) == is_of_it)
                nearest = std::min(nearest, glm::distance(position(at), position(voxel)));
        });
        return nearest;
    }

    /// Two islands of 1, of which the larger touches 2 and the border.
    static double label_at(const Index3& at) {
        const Vector3 own = centre_of(at);
        if (glm::length((own - Vector3(5, 6, 3)) / Vector3(6, 4, 2.5)) < 1) return 1;
        if (glm::length((own - Vector3(13, 6, 4)) / Vector3(4, 4, 2)) < 1) return 2;
        return at[0] > 16 && at[1] > 10 && at[2] > 5 ? 1 : 0;
    }

    Grid grid_ = oblique_grid({19, 13, 9});
    Volume labels_ =
        make_volume({type() == VoxelType::float32 ? VoxelType::uint32 : type(), Kind::labels, grid_}, label_at);
    Volume scan_ = make_volume({.type = type(), .grid = grid_},
                               [](const Index3& at) { return (at[0] * 7 + at[1] * at[1] * 3 + at[2] * 11) % 50; });
    /// It crosses itself, winds twice around its middle, and leaves the volume.
    std::vector<glm::dvec2> star_{{0.13, 14.2}, {5.9, -7.1}, {-9.3, 3.2}, {9.4, 3.1}, {-5.8, -7.3}};
};

TEST_P(EditingKernels, TheBrushFollowsEachRule) {
    Painted voxels;
    voxels.add_run(offset_of({3, 2, 2}, grid_.size), 700, 1);
    const auto is_painted = [&](const Index3& at) {
        return !voxels.between(offset_of(at, grid_.size), offset_of(at, grid_.size) + 1).empty();
    };
    const auto adds = [&](const EditRules& rules, const std::function<bool(const Index3&, double)>& is_allowed) {
        return gives({{.shape = shape::Brush{voxels}, .label = 3, .rules = rules}},
                     [&](const Index3& at, double own) { return is_painted(at) && is_allowed(at, own) ? 3 : own; });
    };
    EXPECT_TRUE(adds({}, [](const Index3&, double) { return true; }));
    EXPECT_TRUE(adds({.intensities = ValueRange{10, 30.5}},
                     [&](const Index3& at, double) { return scan_.at(at) >= 10 && scan_.at(at) <= 30; }));
    EXPECT_TRUE(adds({.place = Place::inside_any}, [](const Index3&, double own) { return own != 0; }));
    EXPECT_TRUE(adds({.place = Place::outside_all}, [](const Index3&, double own) { return own == 0; }));
    EXPECT_TRUE(adds({.place = Place::inside_one, .inside = 2}, [](const Index3&, double own) { return own == 2; }));
    EXPECT_TRUE(adds({.locked = {2}}, [](const Index3&, double own) { return own != 2; }));
    EXPECT_TRUE(gives({{.shape = shape::Brush{voxels}, .action = Action::erase, .rules = {.locked = {1}}}},
                      [&](const Index3& at, double own) { return is_painted(at) && own != 1 ? 0 : own; }));
}

TEST_P(EditingKernels, APolygonHoldsWhatItWindsAroundInItsSlice) {
    for (const Vector3& normal : {grid_.axes[2], glm::normalize(Vector3(1, 2, 0.4))}) {
        const glm::dmat4 projection = projection_along(normal, position({9, 6, 4}));
        const double half_voxel = glm::compAdd(glm::abs(normal * grid_.steps())) / 2;
        const auto seen = [&](const Index3& at) { return projection * glm::dvec4(position(at), 1); };
        const auto is_in_slice = [&](const Index3& at) { return std::abs(seen(at).z) < half_voxel; };
        const shape::Polygon polygon{projection, star_, true};
        EXPECT_TRUE(gives({{.shape = polygon, .label = 3}}, [&](const Index3& at, double own) {
            return is_in_slice(at) && winds_around(star_, seen(at)) ? 3 : own;
        }));
        EXPECT_TRUE(gives(
            {{.shape = polygon, .action = Action::erase, .is_outside = true}},
            [&](const Index3& at, double own) { return is_in_slice(at) && !winds_around(star_, seen(at)) ? 0 : own; }));
    }
}

TEST_P(EditingKernels, ScissorsCutAlongTheRaysOfTheCamera) {
    const Rectangle area{7, 3, 300, 200};
    std::vector<glm::dvec2> corners = star_;
    for (glm::dvec2& corner : corners) corner = corner * 7.0 + glm::dvec2(157, 103);
    for (const bool is_parallel : {false, true}) {
        Camera camera = Camera::facing(grid_, Side::left);
        camera.orbit(0.4, 0.2);
        camera.is_parallel = is_parallel;
        const auto is_inside = [&](const Index3& at) {
            const Point pixel = camera.pixel_of(position(at), area).value_or(Point{});
            return winds_around(corners, {pixel.x, pixel.y});
        };
        shape::Polygon polygon{camera.projection(area), corners};
        EXPECT_TRUE(gives({{.shape = polygon, .action = Action::erase}},
                          [&](const Index3& at, double own) { return is_inside(at) ? 0 : own; }));
        EXPECT_TRUE(gives({{.shape = polygon, .action = Action::erase, .label = 1, .is_outside = true}},
                          [&](const Index3& at, double own) { return !is_inside(at) && own == 1 ? 0 : own; }));
        polygon.takes_only_segments = true;
        EXPECT_TRUE(gives({{.shape = polygon, .label = 3}},
                          [&](const Index3& at, double own) { return is_inside(at) && own != 0 ? 3 : own; }));
    }
}

TEST_P(EditingKernels, TheFillFloodsSimilarValuesButNotThroughLockedSegments) {
    const Index3 seed{2, 11, 4};
    for (const bool is_flat : {false, true}) {
        const auto filled = connected_to(seed, grid_.size, true, [&](const Index3& at) {
            return std::abs(scan_.at(at) - scan_.at(seed)) <= 19 && labels_.at(at) != 1 &&
                   (!is_flat || at[2] == seed[2]);
        });
        ASSERT_GT(filled.size(), 3);
        const shape::SimilarValues fill{position(seed), 19, is_flat ? std::optional(grid_.axes[2]) : std::nullopt};
        EXPECT_TRUE(gives({{.shape = fill, .label = 3, .rules = {.locked = {1}}}},
                          [&](const Index3& at, double own) { return filled.contains(at) ? 3 : own; }));
    }
}

TEST_P(EditingKernels, AnIslandIsKeptRemovedOrGivenAway) {
    const auto piece =
        connected_to({5, 6, 3}, grid_.size, false, [&](const Index3& at) { return labels_.at(at) == 1; });
    // The click lies just beside it.
    const shape::Island island{position({5, 6, 6})};
    ASSERT_EQ(labels_.at({5, 6, 6}), 0);
    EXPECT_TRUE(
        gives({{island, Action::erase}}, [&](const Index3& at, double own) { return piece.contains(at) ? 0 : own; }));
    EXPECT_TRUE(gives({{island, Action::erase, 0, true}},
                      [&](const Index3& at, double own) { return own == 1 && !piece.contains(at) ? 0 : own; }));
    EXPECT_TRUE(
        gives({{island, Action::add, 2}}, [&](const Index3& at, double own) { return piece.contains(at) ? 2 : own; }));
}

TEST_P(EditingKernels, GrowingShrinkingAndHollowingAreInMillimetres) {
    EXPECT_TRUE(gives({{shape::Zone{Part::margin, 2.2}, Action::add, 2}},
                      [&](const Index3& at, double own) { return distance_to(at, 2, true) < 2.2001 ? 2 : own; }));
    EXPECT_TRUE(gives({{shape::Zone{Part::rim, 1.5}, Action::erase, 1}}, [&](const Index3& at, double own) {
        return own == 1 && distance_to(at, 1, false) <= 1.5 ? 0 : own;
    }));
    EXPECT_TRUE(gives({{shape::Zone{Part::core, 1.5}, Action::erase, 1}}, [&](const Index3& at, double own) {
        const Vector3 to_border = glm::min(centre_of(at) + 1.0, centre_of(grid_.size) - centre_of(at)) * grid_.spacing;
        return own == 1 && std::min(distance_to(at, 1, false), glm::compMin(to_border)) > 1.5 ? 0 : own;
    }));
}

TEST_P(EditingKernels, SegmentsOverlapAndAreCombined) {
    // 3 is all that lies in a range of values, over the other two.
    const Edit overlay{.label = 3, .rules = {.intensities = ValueRange{0, 20}, .overlaps = true}};
    const auto holds = [&](const Edit& edit, std::size_t layer,
                           const std::function<double(bool in_third, double own)>& reference) {
        Invocation step = editing_step(grid_, {overlay, edit});
        step.context.layer = layer;
        return close_to(
            run_edits(styled_device(), step, labels_, &scan_),
            [&](const Index3& at) { return reference(scan_.at(at) <= 20, labels_.at(at)); }, 0);
    };
    const Edit united{.shape = shape::Segment{1}, .label = 3, .rules = {.overlaps = true}};
    EXPECT_TRUE(holds(united, 0, [](bool, double own) { return own; }));
    EXPECT_TRUE(holds(united, 1, [](bool is_in, double own) { return is_in || own == 1 ? 3 : 0; }));
    EXPECT_TRUE(holds({shape::Segment{3}, Action::erase, 1}, 0,
                      [](bool is_in, double own) { return is_in && own == 1 ? 0 : own; }));
    EXPECT_TRUE(holds({shape::Segment{2}, Action::erase, 3, true}, 1,
                      [](bool is_in, double own) { return is_in && own == 2 ? 3 : 0; }));
    // Overwriting reaches into all layers.
    EXPECT_TRUE(holds({shape::Segment{2}, Action::add, 1}, 1,
                      [](bool is_in, double own) { return is_in && own != 2 ? 3 : 0; }));
    // As one volume, the smaller of two segments shows.
    EXPECT_TRUE(
        gives({overlay}, [&](const Index3& at, double own) { return own == 0 && scan_.at(at) <= 20 ? 3 : own; }));
}

TEST_P(EditingKernels, SmoothingUnderTheBrushIsTheStepThereAndNothingElsewhere) {
    labels_.set({9, 1, 4}, 2);
    labels_.set({5, 6, 3}, 0);
    const Volume smooth = run_steps(styled_device(), labels_, {"smooth-labels:sigma=1.3mm"});
    Painted voxels;
    voxels.add_run(offset_of({0, 0, 4}, grid_.size), 19 * 13, 1);
    EXPECT_TRUE(gives({{.shape = shape::Brush{voxels}, .action = Action::smooth, .sigma = 1.3}},
                      [&](const Index3& at, double own) { return at[2] == 4 ? smooth.at(at) : own; }));
    EXPECT_TRUE(
        gives({{.action = Action::smooth, .sigma = 1.3}}, [&](const Index3& at, double) { return smooth.at(at); }));
}

TEST_P(EditingKernels, FillingBetweenSlicesOverwritesOtherSegments) {
    const auto is_in_square = [](const Index3& at) { return at[0] >= 3 && at[0] < 9 && at[1] >= 4 && at[1] < 8; };
    for_each_voxel(grid_.size, [&](const Index3& at) {
        if (is_in_square(at) && (at[2] == 1 || at[2] == 6)) labels_.set(at, 3);
    });
    EXPECT_TRUE(gives({{shape::Gaps{}, Action::add, 3}}, [&](const Index3& at, double own) {
        return is_in_square(at) && at[2] >= 1 && at[2] <= 6 ? 3 : own;
    }));
}

TEST_P(EditingKernels, ACutFollowsTheNeckOrElseTheDarkSeam) {
    const auto cut = [&] {
        return run_edits(styled_device(),
                         editing_step(grid_, {{shape::CutOff{{position({1, 5, 3})}, position({17, 6, 5})}}}), labels_,
                         &scan_);
    };
    // The voxels of the neck or seam may go either way.
    const auto parts_at = [&](const Volume& result, std::int64_t x) {
        return close_to(
            result, [&](const Index3& at) { return at[0] == x ? result.at(at) : labels_.at(at) * (at[0] > x ? 2 : 1); },
            0);
    };
    const auto is_in_bar = [](const Index3& at) {
        return at[0] > 0 && at[0] < 18 && at[1] > 1 && at[1] < 11 && at[2] > 1 && at[2] < 7;
    };
    labels_ = make_volume(labels_.header(), [&](const Index3& at) {
        return is_in_bar(at) && (at[0] != 7 || (at[1] == 6 && at[2] == 4));
    });
    scan_ = make_volume(scan_.header(), [](const Index3&) { return 100; });
    EXPECT_TRUE(parts_at(cut(), 7));

    labels_ = make_volume(labels_.header(), is_in_bar);
    scan_ = make_volume(scan_.header(),
                        [](const Index3& at) { return (at[0] == 12 ? 60 : 100) + (at[0] + at[1] * 2 + at[2]) % 5; });
    EXPECT_TRUE(parts_at(cut(), 12));
}

INSTANTIATE_TEST_SUITE_P(Tools, EditingKernels, KernelTest::cases(), KernelTest::case_name);

/// One of every kind.
Edit random_edit(const Grid& grid, std::mt19937& random) {
    const auto below = [&](std::int64_t count) { return static_cast<std::uint32_t>(random() % count); };
    const auto point = [&] { return grid.position_of(centre_of(voxel_at(below(voxel_count(grid.size)), grid.size))); };
    Painted voxels;
    voxels.add_run(below(voxel_count(grid.size) - 300), static_cast<std::int32_t>(1 + below(299)), 1);
    const std::array<decltype(Edit::shape), 9> shapes{
        shape::Everywhere{},
        shape::Brush{voxels},
        shape::Polygon{
            projection_along({1, 2, 3}, point()), {{-4, -5}, {6, -1}, {0.5, 7}}, below(2) == 0, below(4) == 0},
        shape::SimilarValues{point(), 1.0 * below(90), below(2) == 0 ? std::optional(Vector3(0, 1, 1)) : std::nullopt},
        shape::Island{point(), below(4)},
        shape::CutOff{{point()}, point()},
        shape::Segment{1 + below(4), below(2) == 0},
        shape::Zone{Part(below(3)), 0.9 * below(4)},
        below(2) == 0 ? shape::Gaps{} : shape::Gaps{1}};
    Edit edit{shapes.at(below(9)),
              Action(below(5) % 3),
              1 + below(4),
              below(9) == 0,
              1.2,
              {.place = Place(below(9) % 4), .inside = 2, .overlaps = below(8) == 0},
              grid};
    if (below(2) == 0 || edit.shape.index() == 0)
        edit.rules.intensities = ValueRange{1.0 * below(100), 100.0 + below(100)};
    if (below(5) == 0) edit.rules.locked = {1 + below(4)};
    return edit;
}

class EditReplay : public testing::Test {
protected:
    [[nodiscard]] static Invocation step_of(const EditList& edits) {
        return with_edits(Invocation(retouch_step), {.frames = {{0, {.edits = edits}}}});
    }

    Volume cached(const EditList& edits) {
        Invocation step = step_of(edits);
        step.context.edit_cache = cache_;
        return download(device(), run_step(device(), step.plan(labels_.header()), on_device_, &values_.block).volume);
    }

    Grid grid_ = oblique_grid({21, 14, 11});
    Volume scan_ = make_volume({.grid = grid_},
                               [own = noise(VoxelType::uint8, grid_.size)](const Index3& at) { return own.at(at); });
    Volume labels_ = make_volume({VoxelType::uint8, Kind::labels, grid_},
                                 [](const Index3& at) { return at[0] / 6 * (at[1] / 5) % 4; });
    DeviceVolume on_device_ = upload(device(), labels_);
    DeviceVolume values_ = upload(device(), scan_);
    Object cache_ = new_edit_cache();
    std::mt19937 random_{5};
};

TEST_F(EditReplay, UndoingRedoingAndCancellingGiveWhatAFileOfTheEditsGives) {
    std::vector<EditList> history(1);
    for (int round = 0; round < 60; ++round) {
        const bool goes_back = random_() % 4 == 0;
        const EditList edits =
            goes_back ? history[random_() % history.size()] : history.back().with(random_edit(grid_, random_));
        history.push_back(edits);
        try {
            const Device::Watch watch(
                device(), {.should_stop = [left = std::make_shared<int>(random_() % 30)] { return --*left < 0; }});
            cached(edits);
        } catch (const Cancelled&) {
            // The next run must not notice.
        }
        ASSERT_TRUE(
            same_voxels(cached(edits), run_edits(device(), with_edits_as_text(step_of(edits)), labels_, &scan_)))
            << round;
    }
}

TEST_F(EditReplay, ANewEditAndItsUndoReadNoMoreAfterManyThanAfterOne) {
    Painted dot{{40, 1}};
    const Edit edit{.shape = shape::Brush{dot}, .label = 3, .grid = grid_};
    // Each edit that runs reads the box of its voxels back.
    const auto cost = [&](const EditList& edits) {
        cached(edits);
        const std::int64_t before = device().downloaded_bytes();
        cached(edits.with(edit));
        cached(edits);
        return device().downloaded_bytes() - before;
    };
    EditList edits = EditList().with(edit);
    const std::int64_t first = cost(edits);
    for (int i = 0; i < 300; ++i) edits = edits.with(edit);
    EXPECT_EQ(cost(edits), first);
}

TEST_F(EditReplay, AnEditWithNothingToActOnSaysWhyAndChangesNothing) {
    const Vector3 outside = grid_.position_of({-9, 0, 0});
    const std::vector<std::pair<Edit, std::string>> cases{
        {{shape::Gaps{}, Action::add, 1}, "not drawn in slices"},
        {{shape::Zone{Part::margin, 3}, Action::add, 9}, "is empty"},
        {{shape::Zone{Part::margin, 0.2}, Action::add, 1}, "less than a voxel"},
        {{shape::Island{outside}, Action::erase, 0, true}, "no segment"},
        {{shape::SimilarValues{outside, 5}, Action::add, 1}, "outside the volume"},
        {{shape::Polygon{projection_along({0, 0, 1}, {0, 0, 900}), {{0, 0}, {9, 0}, {0, 9}}, true}, Action::add, 1},
         "holds nothing"},
        {{shape::CutOff{{grid_.position_of({8, 7, 5})}, grid_.position_of({14, 7, 5})}, Action::add, 4},
         "different pieces"},
        {{.label = 1, .rules = {.locked = {1}}}, "locked"}};
    for (auto [edit, reason] : cases) {
        edit.grid = grid_;
        Invocation step = step_of(EditList().with(edit));
        step.context.edit_cache = cache_;
        const StepResult result = run_step(device(), step.plan(labels_.header()), on_device_, &values_.block);
        EXPECT_THAT(sentences_of(result.report.warnings), testing::ElementsAre(testing::HasSubstr(reason)));
        EXPECT_TRUE(same_voxels(download(device(), result.volume), labels_)) << reason;
    }
}

TEST(EditList, OfVeryManyEditsIsFreedWithoutRecursion) {
    EditList edits;
    for (int i = 0; i < 200000; ++i) edits = edits.with({});
    const EditList start = edits.without_back();
    EXPECT_TRUE(edits.begins_with(start));
    EXPECT_FALSE(edits.begins_with(start.with({})));
}

}  // namespace
}  // namespace voxwright::test
