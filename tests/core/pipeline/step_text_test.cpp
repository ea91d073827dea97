#include "app/engine/catalogue.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Invocation parse(const std::string& text) {
    return parse_step(all_steps(), text);
}

TEST(StepText, LengthsStayFractional) {
    const Grid grid{.spacing = {0.5, 1, 4}, .physical = true};
    EXPECT_THAT(as_array(parse("gaussian").voxels("sigma", grid)), ElementsAre(1, 1, 1));
    EXPECT_THAT(as_array(parse("gaussian:sigma=2x0x1.5").voxels("sigma", grid)), ElementsAre(2, 0, 1.5));
    EXPECT_THAT(as_array(parse("gaussian:sigma=1mm").voxels("sigma", grid)), ElementsAre(2, 1, 0.25));
    EXPECT_THAT(as_array(parse("gaussian:sigma=500x250x0um").voxels("sigma", grid)), ElementsAre(1, 0.25, 0));
    EXPECT_EQ(text_of(parse("gaussian:sigma=500x250x0um").value("sigma")), "500x250x0um");
}

TEST(StepText, ABackslashEscapesAComma) {
    const TemporaryFolder folder;
    write_text(folder / "a,b:c=d.json", "contents");
    EXPECT_EQ(parse("classify:model=" + folder / R"(a\,b:c=d.json)").find<TextFile>("model")->text, "contents");
}

TEST(StepText, EachMistakeIsWrongUsageAndNamed) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"blur", "no step 'blur'"},
        {"gaussian:size=1", "no key 'size'; use sigma, from or as"},
        {"gaussian:2", "key=value"},
        {"gaussian:sigma=1,sigma=2", "twice"},
        {"gaussian:sigma=-1", "from 0 to 64 voxels, not '-1'"},
        {"gaussian:sigma=65", "not '65'"},
        {"gaussian:sigma=nan", "not 'nan'"},
        {"gaussian:sigma=1x2", "not '1x2'"},
        {"gaussian:sigma=", "not ''"},
        {"dilate:radius=2cm", "not '2cm'"},
        {"threshold:low=3O0", "a number, not '3O0'"},
        {"crop:x=9..3", "rising"},
        {"crop:x=1.5..3", "indices"},
        {"scales:radii=1+-2", "joined by +"},
        {"unsharp:amount=-1", "from 0 to 100"},
        {"label:connectivity=8", "6, 18 or 26"},
    };
    for (const auto& mistake : mistakes) {
        EXPECT_THROW(parse(mistake.first), UsageError);
        EXPECT_THAT(error_of([&] { parse(mistake.first); }), HasSubstr(mistake.second));
    }
}

TEST(StepPlans, PhysicalLengthsAreCheckedAgainstTheVolume) {
    const auto problem = [](const Grid& grid) {
        return error_of([&] { std::ignore = parse("dilate:radius=2mm").plan({.grid = grid}); });
    };
    EXPECT_EQ(problem({}), "In step dilate, the volume has no spacing, so 2mm must be given in voxels.");
    EXPECT_THAT(problem({.spacing = {0.01, 1, 1}, .physical = true}), HasSubstr("200 voxels, and the limit is 64"));
    EXPECT_THAT(parse("dilate:radius=2mm").plan({.grid = {.spacing = {3, 3, 3}, .physical = true}}).warnings,
                ElementsAre(HasSubstr("one voxel")));
}

}  // namespace
}  // namespace voxwright::test
