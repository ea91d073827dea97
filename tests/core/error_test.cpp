#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/warning.hpp"

namespace voxwright::test {
namespace {

TEST(Errors, NameTheirFileOrStepOnce) {
    Error reading("the file is empty");
    reading.add_file("read", "a.nrrd");
    reading.add_file("read", "other.nrrd");
    reading.add_step("combine");
    EXPECT_STREQ(reading.what(), "Cannot read 'a.nrrd': the file is empty.");
    EXPECT_EQ(reading.file, "a.nrrd");
    EXPECT_EQ(sentence_for(reading, "a.nrrd"), reading.what());
    EXPECT_EQ(sentence_for(reading, "scan"), "'scan': Cannot read 'a.nrrd': the file is empty.");

    UsageError running("The volume holds negative values.");
    running.add_step("keep");
    EXPECT_STREQ(running.what(), "In step keep, the volume holds negative values.");
    EXPECT_EQ(running.step, "keep");
    EXPECT_STREQ(file_error("write", "b", "OpenCL failed.").what(), "Cannot write 'b': OpenCL failed.");
}

TEST(Warnings, NameTheirFileOrStep) {
    Warnings warnings{"Slices are missing.", "the mask is empty", "Slices are missing."};
    warnings[1].step = "threshold";
    warnings[2].step = "combine";
    warnings[2].file = "b.nrrd";
    EXPECT_EQ(paragraph_of(warnings),
              "Slices are missing. In step threshold, the mask is empty. 'b.nrrd': Slices are missing.");
}

}  // namespace
}  // namespace voxwright::test
