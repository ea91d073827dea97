#include "tests/support/parsers.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "core/error.hpp"

namespace voxwright::test {

namespace {

std::string setting(const char* name) {
    const char* value = secure_getenv(name);
    if (value == nullptr) throw Error("{} is not set; run scripts/fuzz.", name);
    return value;
}

void list_examples() {
    const TemporaryFolder folder;
    for (const auto& [name, parser] : write_parser_examples(folder.path())) std::cout << name << '\n';
    std::cout.flush();
}

/// Hands each input to the parser of the example that VOXWRIGHT_FUZZ names, and seeds the folder VOXWRIGHT_CORPUS.
class Target {
public:
    Target() : name_(setting("VOXWRIGHT_FUZZ")), parse_(write_parser_examples(folder_.path()).at(name_)) {
        std::filesystem::copy_file(folder_ / name_, Path(setting("VOXWRIGHT_CORPUS")) / "example",
                                   std::filesystem::copy_options::overwrite_existing);
    }

    void parse(std::string_view bytes) const {
        std::ofstream(folder_ / name_, std::ios::binary) << bytes;
        error_of([&] { parse_(folder_ / name_); });
    }

    static const Target& only() {
        static const Target target;
        return target;
    }

private:
    TemporaryFolder folder_;
    std::string name_;
    Parser parse_;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    if (setting("VOXWRIGHT_FUZZ") == "list") {
        list_examples();
        std::_Exit(0);
    }
    Target::only();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
    Target::only().parse({bytes, count});
    return 0;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace voxwright::test
