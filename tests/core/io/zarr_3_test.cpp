#include <blosc.h>
#include <nlohmann/json.hpp>
#include <zstd.h>

#include "core/io/formats.hpp"
#include "tests/support/containers.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Zarr3 : public testing::Test {
protected:
    void put(const std::string& file, const std::string& bytes) const {
        fs::create_directories((path_ / file).parent_path());
        write_text(path_ / file, bytes);
    }

    /// By default one chunk of 2 × 2 × 3 bytes.
    void describe_array(const std::string& patch) const {
        json stored = json::parse(R"({"zarr_format": 3, "node_type": "array", "shape": [2, 2, 3], "data_type": "uint8",
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2, 2, 3]}}, "fill_value": 46,
            "chunk_key_encoding": {"name": "default"}, "codecs": [{"name": "bytes"}]})");
        stored.merge_patch(json::parse(patch));
        put("zarr.json", stored.dump());
    }

    void set_in(const std::string& file, const std::string& pointer, const std::string& value) const {
        json stored = json::parse(read_text(path_ / file));
        stored[json::json_pointer(pointer)] = json::parse(value);
        put(file, stored.dump());
    }

    [[nodiscard]] std::string letters(const OpenOptions& options = {}) const {
        const Volume volume = read_volume(path_, options);
        return {reinterpret_cast<const char*>(volume.bytes().data()), volume.bytes().size()};
    }
    [[nodiscard]] std::string refusal() const {
        return error_of([&] { read_volume(path_); });
    }

    static std::string zstd(const std::string& bytes) {
        std::string packed(ZSTD_compressBound(bytes.size()), '\0');
        return packed.substr(0, ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    }

    TemporaryFolder folder_;
    Path path_ = folder_ / "scan.zarr";
};

TEST_F(Zarr3, ReadsShardsWithTheIndexAtEitherEnd) {
    for (const bool is_index_first : {false, true}) {
        write_sharded_zarr(path_, is_index_first);
        EXPECT_EQ(letters(), "abcdefghijklmnop");
        put("0/c/0/0/0", zarr_shard({"", with_crc32c("efgh"), "", with_crc32c("mnop")}, is_index_first));
        EXPECT_EQ(letters(), "\7\7\7\7efgh\7\7\7\7mnop");
    }
    const Header header = open_volume(path_ / "zarr.json")->header();
    EXPECT_EQ(header.grid, (Grid{.size = {4, 2, 2}, .spacing = {0.00025, 0.0005, 0.002}, .physical = true}));
    EXPECT_THAT(header.warnings, testing::IsEmpty());
}

TEST_F(Zarr3, ReadsOnlyTheNeededChunksOfAShardAndChecksThem) {
    write_sharded_zarr(path_);
    const std::string shard = zarr_shard({"abcd1234", with_crc32c("efgh"), with_crc32c("ijkl"), with_crc32c("mnop")});
    put("0/c/0/0/0", shard);
    std::array<std::byte, 8> slice{};
    open_volume(path_)->read(1, slice);
    EXPECT_EQ(slice.back(), std::byte{'p'});
    EXPECT_THAT(refusal(), HasSubstr("'c/0/0/0' is damaged"));
    for (const std::size_t kept : {std::size_t{0}, std::size_t{20}, shard.size() - 1}) {
        put("0/c/0/0/0", shard.substr(0, kept));
        EXPECT_THAT(refusal(), HasSubstr("cut off"));
    }
}

TEST_F(Zarr3, UndoesEachCodecAndChainsOfThem) {
    const std::string plain = "abcdefghijkl";
    std::string blosc(100, '\0');
    blosc.resize(blosc_compress_ctx(5, 1, 1, plain.size(), plain.data(), blosc.data(), blosc.size(), "zstd", 0, 1));
    put("plain", plain);
    const std::string gzip = run_program({"gzip", "-c", path_ / "plain"}).out;
    const std::map<std::string, std::string> chunks{{R"("zstd")", zstd(plain)},
                                                    {R"("blosc")", blosc},
                                                    {R"("gzip")", gzip},
                                                    {R"("gzip", "crc32c")", with_crc32c(gzip)},
                                                    {R"("crc32c", "zstd")", zstd(with_crc32c(plain))}};
    for (const auto& [codecs, chunk] : chunks) {
        describe_array(R"({"codecs": ["bytes", )" + codecs + "]}");
        put("c/0/0/0", chunk);
        EXPECT_EQ(letters(), plain) << codecs;
        put("c/0/0/0", chunk.substr(0, chunk.size() - 1));
        EXPECT_THAT(refusal(), HasSubstr("damaged")) << codecs;
    }
}

TEST_F(Zarr3, UndoesATransposeAlsoAroundShardsThatAreCompressedWhole) {
    const std::string transpose = R"({"name": "transpose", "configuration": {"order": [2, 0, 1]}})";
    describe_array(R"({"codecs": [)" + transpose + R"(, "bytes"]})");
    put("c/0/0/0", "adgjbehkcfil");
    EXPECT_EQ(letters(), "abcdefghijkl");
    describe_array(R"({"codecs": [)" + transpose + R"(, {"name": "sharding_indexed", "configuration": {
        "chunk_shape": [1, 1, 2], "codecs": ["bytes"], "index_codecs": ["bytes", "crc32c"]}}, "zstd"]})");
    put("c/0/0/0", zstd(zarr_shard({"ad", "gj", "be", "", "cf", "il"})));
    EXPECT_EQ(letters(), "abcdefg.ij.l");
}

TEST_F(Zarr3, FindsChunksUnderEitherKeyEncoding) {
    const std::map<std::string, std::string> keys{{"c.1.0.0", R"("default", "configuration": {"separator": "."})"},
                                                  {"1.0.0", R"("v2")"},
                                                  {"1/0/0", R"("v2", "configuration": {"separator": "/"})"}};
    for (const auto& [key, encoding] : keys) {
        fs::remove_all(path_);
        describe_array(R"({"shape": [3, 2, 3], "chunk_key_encoding": {"name": )" + encoding + "}}");
        put(key, "abcdefghijkl");
        EXPECT_EQ(letters(), "............abcdef") << key;
    }
}

TEST_F(Zarr3, TakesByteOrderFillValuesAndNamesOfAxes) {
    for (const auto& [fill, value] : {std::pair{"0x40200000", 2.5}, {"-Infinity", -infinity}}) {
        describe_array(fmt::format(R"({{"data_type": "float32", "fill_value": "{}"}})", fill));
        EXPECT_EQ(read_volume(path_).at({2, 1, 1}), value);
    }
    put("c/0/0/0", "aabbccddeeffgghhiijjkk\1\2");
    describe_array(R"({"data_type": "int16", "codecs": [{"name": "bytes", "configuration": {"endian": "big"}}]})");
    EXPECT_EQ(read_volume(path_).at({2, 1, 1}), 258);
    put("c/0/0/0", "abcdefghijkl");
    describe_array(R"({"dimension_names": ["y", "x", "c"]})");
    EXPECT_EQ(letters({.channel = 1}), "behk");
}

TEST_F(Zarr3, OpensTheLayoutOfBioformats2rawAndLabelGroups) {
    const auto group = [](const std::string& ome) {
        return R"({"zarr_format": 3, "node_type": "group", "attributes": {"ome": )" + ome + "}}";
    };
    write_sharded_zarr(path_ / "0");
    put("zarr.json", group(R"({"bioformats2raw.layout": 3})"));
    EXPECT_EQ(letters(), "abcdefghijklmnop");
    write_sharded_zarr(path_ / "1");
    fs::remove(path_ / "1/0/c/0/0/0");
    EXPECT_THAT(refusal(), HasSubstr("several images"));
    EXPECT_EQ(letters({.series = "1"}), std::string(16, '\7'));

    write_sharded_zarr(path_ / "0/labels/cells");
    put("0/labels/zarr.json", group(R"({"labels": ["cells"]})"));
    set_in("0/labels/cells/zarr.json", "/attributes/ome/image-label",
           R"({"colors": [{"label-value": 97, "rgba": [255, 0, 255, 255]}],
               "properties": [{"label-value": 97, "name": "nucleus"}]})");
    const Header labels = open_volume(path_ / "0/labels")->header();
    EXPECT_EQ(labels.kind, Kind::labels);
    EXPECT_THAT(labels.names, ElementsAre(LabelName{97, "nucleus", {1, 0, 1}}));
}

TEST_F(Zarr3, NoSpacingOrUnitIsGuessedInSilence) {
    const auto expect = [&](const std::string& unit, const std::string& scale, double depth, const char* warning) {
        write_sharded_zarr(path_);
        set_in("zarr.json", "/attributes/ome/multiscales/0/axes/0/unit", unit);
        set_in("zarr.json", "/attributes/ome/multiscales/0/datasets/0/coordinateTransformations/0/scale/0", scale);
        const Header header = open_volume(path_)->header();
        EXPECT_EQ(header.grid.spacing, Vector3(0.00025, 0.0005, depth));
        EXPECT_THAT(header.warnings, ElementsAre(HasSubstr(warning)));
    };
    expect("null", "1", 0.00025, "no distance between slices");
    expect("null", "2", 0.002, "no unit for the distance between slices");
    expect(R"("micrometer")", "0", 0.00025, "no distance between slices");
    expect(R"("step")", "2", 0.00025, "'step'");
}

TEST_F(Zarr3, RefusesWhatItCannotRead) {
    const std::map<std::string, std::string> causes{
        {R"({"codecs": ["bytes", "numcodecs.lzma"]})", "'numcodecs.lzma'"},
        {R"({"codecs": ["numcodecs.delta", "bytes"]})", "'numcodecs.delta'"},
        {R"({"codecs": [{"name": "transpose", "configuration": {"order": [0, 0, 7]}}, "bytes"]})", "each axis once"},
        {R"({"codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [1, 1, 2], "index_codecs": []}}]})",
         "whole chunks"},
        {R"({"chunk_grid": {"configuration": {"chunk_shape": [9999, 9999, 9999]}}})", "its chunks must hold"},
        {R"({"data_type": "complex64"})", "'complex64'"},
        {R"({"zarr_format": 4})", "versions 2 and 3"}};
    for (const auto& [patch, cause] : causes) {
        describe_array(patch);
        EXPECT_THAT(refusal(), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace voxwright::test
