#include "core/compute/buffer_pool.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

std::shared_ptr<BufferPool> pool_of(std::int64_t budget, std::optional<std::int64_t> refuses_beyond) {
    return std::make_shared<BufferPool>(
        device().native(),
        BufferPool::Settings{.budget = budget, .largest_buffer = budget, .refuses_beyond = refuses_beyond});
}

TEST(RefusedMemory, InACallToTheDriverIsTriedAgainAndThenLowersTheBudget) {
    for (const cl_int refusal : {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES}) {
        const auto pool = pool_of(8192, 8192);
        const Buffer held = pool->allocate(4096);
        int calls = 0;
        pool->call_driver("work", [&] { return ++calls == 1 ? refusal : CL_SUCCESS; });
        EXPECT_EQ(pool->use().budget, 8192);
        EXPECT_THROW(pool->call_driver("work", [&] { return refusal; }), OutOfMemory);
        EXPECT_EQ(pool->use().budget, 3072);
    }
}

TEST(RefusedMemory, IsNotBlamedForALackOfResourcesWhileMemoryIsFree) {
    const auto pool = pool_of(8192, std::nullopt);
    EXPECT_THAT(error_of([&] { pool->check(CL_OUT_OF_RESOURCES, "work"); }), testing::HasSubstr("OpenCL error -5"));
    EXPECT_EQ(pool->use().budget, 8192);
}

}  // namespace
}  // namespace voxwright::test
