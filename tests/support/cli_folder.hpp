#pragma once

#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// For tests that run voxwright-cli on files in a folder of their own.
class CliFolder : public testing::Test {
protected:
    using Words = std::initializer_list<std::string_view>;

    /// It must succeed.
    Finished cli(const std::string& arguments) const;
    /// Runs `measure`, and gives the summary's lines that begin with one of `lines`, and then the `columns`, each value
    /// cut to `most_digits` characters.
    std::string measurements(const std::string& arguments, Words lines, Words columns,
                             std::size_t most_digits = std::string::npos) const;

    TemporaryFolder folder_;
};

}  // namespace voxwright::test
