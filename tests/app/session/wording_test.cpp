#include <regex>

#include "app/engine/catalogue.hpp"
#include "app/session/wording.hpp"
#include "tests/support/step_examples.hpp"

namespace voxwright::test {
namespace {

TEST(WindowTerms, NoRefusalOfAStepAtItsDefaultsNamesAKeyOrAFlag) {
    const std::regex command_line("--[a-z]|[a-z]=|voxwright-cli|step [a-z]+-[a-z]|In step [a-z]");
    std::vector<Header> inputs{example_segmentation(Kind::mask).header(), example_segmentation(Kind::labels).header()};
    for (const Appearance appearance : {Appearance::grey_scan, Appearance::labels})
        inputs.emplace_back(phantom().header()).appearance = appearance;
    int refusals = 0;
    for (const Step* step : all_steps()) {
        for (const Header& input : inputs) {
            const std::string error = error_of([&] { static_cast<void>(Invocation(*step).plan(input)); });
            refusals += error == "no error" ? 0 : 1;
            EXPECT_FALSE(std::regex_search(in_window_terms(error), command_line)) << in_window_terms(error);
        }
    }
    EXPECT_GT(refusals, 50);
}

}  // namespace
}  // namespace voxwright::test
