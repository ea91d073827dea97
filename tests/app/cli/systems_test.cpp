// Drivers, launchers and encoders that differ from those of a usual Debian system.

#include "core/io/formats.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class OtherSystems : public testing::Test {
protected:
    void SetUp() override { write_volume(folder_ / "scan.nrrd", phantom()); }

    void expect_script(const std::string& script) {
        const Finished finished = run_shell("set -x\n" + script, folder_.path());
        EXPECT_EQ(finished.status, 0) << finished.out << finished.error;
    }

    TemporaryFolder folder_;
};

TEST_F(OtherSystems, ADeviceThatComputesWronglyIsNotUsedAndIsTestedOnce) {
    const std::vector<DeviceInfo> devices = list_devices();
    if (devices.size() != 1 || devices.front().platform != pocl_platform) GTEST_SKIP() << "It needs PoCL alone.";
    expect_script(R"sh(
        export XDG_CACHE_HOME=$PWD/cache
        work() { voxwright-cli run scan.nrrd -o out.nrrd invert 2> message; }
        # With this, the kernel that resamples no longer interpolates.
        if POCL_EXTRA_BUILD_FLAGS='-DIS_LINEAR=0' work; then exit 1; fi
        grep "is not used, since it gives a wrong result for 'resample" message
        test ! -e out.nrrd
        if work; then exit 1; fi
        rm cache/voxwright/*.tested
        work
    )sh");
}

TEST_F(OtherSystems, ADeviceThatCrashesInItsTestIsGivenUpAfterTwoAttempts) {
    const std::vector<DeviceInfo> devices = list_devices();
    if (devices.size() != 1 || devices.front().platform != pocl_platform) GTEST_SKIP() << "It needs PoCL alone.";
    expect_script(R"sh(
        export XDG_CACHE_HOME=$PWD/cache
        ulimit -c 0
        work() { voxwright-cli run scan.nrrd -o out.nrrd invert 2> message; }
        status_of_crash() { POCL_EXTRA_BUILD_FLAGS='-Dreturn=while(__builtin_trap(),1)return' work || echo $?; }
        test "$(status_of_crash)" -gt 128
        test "$(status_of_crash)" -gt 128
        test "$(status_of_crash)" = 1
        grep "is not used, since its test has crashed twice" message
        rm cache/voxwright/*.tested
        test "$(status_of_crash)" -gt 128
        work
    )sh");
}

TEST_F(OtherSystems, TasksThatCannotJoinEachOtherAreRefused) {
    expect_script(R"sh(
        work() { env "$@" voxwright-cli run scan.nrrd -o out.nrrd invert 2> message; }
        for variable in SLURM_STEP_NUM_TASKS PMI_SIZE; do
            if work $variable=4 SLURM_NTASKS=4 SLURM_PROCID=0; then exit 1; fi
            grep -e '4 tasks .* srun --mpi=pmix' message
        done
        test ! -e out.nrrd
        work SLURM_NTASKS=4 SLURM_PROCID=0
        work SLURM_NTASKS=1 SLURM_STEP_NUM_TASKS=1
    )sh");
}

TEST_F(OtherSystems, AMovieDependsOnTheFileAndNotOnWhatFfmpegSays) {
    if (run_program({"ffmpeg", "-version"}).status != 0) GTEST_SKIP() << "ffmpeg is not installed";
    expect_script(R"sh(
        real=$(command -v ffmpeg)
        mkdir bin
        film() {
            printf '#!/bin/bash\n%s\n' "$2" > bin/ffmpeg
            chmod +x bin/ffmpeg
            PATH=$PWD/bin:$PATH voxwright-cli render scan.nrrd -o "$1" --turntable 3 --size 41x31
        }
        facts() { ffprobe -v error -count_frames -show_entries stream=codec_name,width,nb_read_frames -of csv=p=0 "$1"; }

        film warned.mp4 "echo 'libncursesw.so.6: no version information available' >&2; exec $real \"\$@\""
        test "$(facts warned.mp4)" = h264,41,3
        film plain.mp4 "[[ \$* == *libx264* ]] && exit 1; $real \"\$@\" | sed /libx264/d"
        test "$(facts plain.mp4)" = mpeg4,41,3
        if film cut.mp4 "$real \"\$@\"; last=\${*: -1}; [[ \$last != file:* ]] || truncate -s -9 \${last#file:}"; then exit 1; fi
        test ! -e cut.mp4
    )sh");
}

}  // namespace
}  // namespace voxwright::test
