#include "core/io/nrrd/teem.hpp"

#include <clocale>
#include <mutex>
#include <regex>

#include <fmt/printf.h>

#include "core/error.hpp"
#include "core/io/raw/byte_source.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// Teem is not thread-safe, and silently misreads numbers in a locale with a decimal comma.
class TeemGuard {
public:
    TeemGuard() : lock_(mutex()), plain_(newlocale(LC_ALL_MASK, "C", nullptr)), outer_(uselocale(plain_)) {
        nrrdStateVerboseIO = 0;
    }
    ~TeemGuard() {
        uselocale(outer_);
        freelocale(plain_);
    }
    TeemGuard(const TeemGuard&) = delete;
    TeemGuard& operator=(const TeemGuard&) = delete;

private:
    static std::mutex& mutex() {
        static std::mutex only;
        return only;
    }

    std::scoped_lock<std::mutex> lock_;
    locale_t plain_;
    locale_t outer_;
};

/// Teem reports a call trace, in lines such as "[nrrd] function: cause". The last line is the root cause.
std::string teem_complaint() {
    const std::unique_ptr<char, decltype(&std::free)> trail(biffGetDone(NRRD), &std::free);
    std::string_view cause = trail.get();
    while (cause.ends_with('\n')) cause.remove_suffix(1);
    cause.remove_prefix(cause.rfind('\n') + 1);
    if (const auto colon = cause.find(": "); colon != std::string_view::npos) cause.remove_prefix(colon + 2);
    return std::string(cause);
}

void check_data_file(std::string_view name, bool allows_outside) {
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(" \t")));
    check_data_name(name, allows_outside);
    // Teem passes the pattern to sprintf.
    static const std::regex plain_or_one_number("[^%]*(%[0-9]?[0-9]?d[^%]*)?");
    if (!std::regex_match(name.begin(), name.end(), plain_or_one_number)) {
        throw Error("the pattern '{}' for its data files is not valid", name);
    }
}

void scan_header(const Path& path, bool allows_outside) {
    // Teem quotes a malformed field in a buffer of fixed size, and aborts the process if it does not fit.
    constexpr std::size_t longest_field = 600;
    constexpr std::size_t longest_header = 4 << 20;
    const std::string start = read_start(path, longest_header);
    bool listing = false;
    bool detached = false;
    for (std::string_view rest = start; !rest.empty();) {
        std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (line.empty()) return;
        const std::size_t colon = line.find(": ");
        const std::string field = lower_case(line.substr(0, colon));
        if (!listing && (line.starts_with('#') || line.find(":=") < colon || field == "content")) continue;
        if (line.size() > longest_field) throw Error("its header has a line that is too long to be a NRRD field");
        if (listing) {
            check_data_file(line, allows_outside);
        } else if (colon != std::string_view::npos && (field == "data file" || field == "datafile")) {
            check_data_file(line.substr(colon + 2), allows_outside);
            listing = line.find("LIST", colon) != std::string_view::npos;
            detached = true;
        }
    }
    if (start.size() == longest_header) throw Error("its header is longer than {}", describe_bytes(longest_header));
    if (!detached) throw Error("the file is cut off within its header");
}

TeemFile read_with_teem(const Path& path, bool header_only) {
    const TeemGuard guard;
    TeemFile file;
    file.nrrd.reset(nrrdNew());
    file.state.reset(nrrdIoStateNew());
    file.state->skipData = file.state->keepNrrdDataFileOpen = header_only ? 1 : 0;
    // Teem takes the name "-" for standard input.
    if (nrrdLoad(file.nrrd.get(), (Path(".") / path).c_str(), file.state.get()) != 0) {
        throw Error("it is not valid NRRD ({})", teem_complaint());
    }
    if (header_only) file.data.reset(std::exchange(file.state->dataFile, nullptr));
    return file;
}

}  // namespace

TeemFile read_teem_header(const Path& path, bool allows_outside) {
    scan_header(path, allows_outside);
    return read_with_teem(path, true);
}

std::vector<std::string> data_file_names(const NrrdIoState& state) {
    if (state.dataFNFormat == nullptr) return {state.dataFN, state.dataFN + state.dataFNArr->len};
    constexpr std::size_t most_files = 1 << 20;
    std::vector<std::string> names;
    const std::int64_t step = state.dataFNStep;
    for (std::int64_t number = state.dataFNMin; step > 0 ? number <= state.dataFNMax : number >= state.dataFNMax;
         number += step) {
        if (names.size() == most_files) throw Error("it names more than {} data files", most_files);
        names.push_back(fmt::sprintf(state.dataFNFormat, number));
    }
    return names;
}

TeemFile read_teem_whole(const Path& path) {
    return read_with_teem(path, false);
}

}  // namespace voxwright
