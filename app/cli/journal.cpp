#include "app/cli/journal.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/cli/input_files.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/files/file_stamps.hpp"
#include "core/io/formats.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/recipe_file.hpp"

namespace voxwright::cli {

namespace {

namespace fs = std::filesystem;

/// FNV-1a, which unlike std::hash is the same in every build.
std::uint64_t hash_of(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
    return hash;
}

Path resolved(const Path& path) {
    std::error_code ignored;
    const Path whole = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return whole.has_filename() ? whole : whole.parent_path();
}

/// Empty if a table goes into a pipe, from which nothing can be taken up again.
Path journal_path(const Options& options) {
    std::error_code ignored;
    if (fs::is_other(options.table, ignored) || fs::is_other(options.summary, ignored)) return {};
    const std::string& table = options.table.empty() ? options.summary : options.table;
    Path owner = resolved(table.empty() ? options.output : table);
    if (!options.output.empty() && owner.parent_path() == resolved(options.output))
        owner = owner.parent_path() += "." + owner.filename().string();
    return owner.parent_path() / fmt::format(".{}.resume", owner.filename().string());
}

/// It stands for all that decides what a scan gives.
std::string journal_heading(const Options& options) {
    std::vector<RecipeEntry> steps;
    steps.reserve(options.recipe.size());
    for (const Invocation& invocation : options.recipe) steps.push_back({invocation});
    const OpenOptions& open = options.open;
    const std::string settings = fmt::format(
        "{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", recipe_to_text(steps, journal_path(options)),
        fmt::format("{} {}", state_of_files(second_files(options, options.recipe)), fmt::join(options.also, " ")),
        options.unit.empty() ? "mm" : options.unit, options.kind, open.series, open.channel.value_or(0),
        open.time.value_or(0), open.regrids, open.raw ? open.raw->text() : "", options.table.empty(),
        options.summary.empty(), options.output.empty());
    return fmt::format("voxwright-batch {} {:016x}", VOXWRIGHT_VERSION, hash_of(settings));
}

std::string line_of_entry(const Journal::Entry& entry) {
    std::ostringstream line;
    line << std::quoted(entry.scan) << ' ' << std::quoted(entry.place) << ' ' << std::quoted(entry.result);
    return line.str() + fmt::format(" {} {} {:d} {} {} {} {}\n", entry.scan_state, entry.result_state,
                                    entry.is_physical, entry.particles.bytes, entry.particles.hash, entry.summary.bytes,
                                    entry.summary.hash);
}

bool read_entry(std::istream& file, Journal::Entry& entry) {
    file >> std::quoted(entry.scan) >> std::quoted(entry.place) >> std::quoted(entry.result) >> entry.scan_state >>
        entry.result_state >> entry.is_physical >> entry.particles.bytes >> entry.particles.hash >>
        entry.summary.bytes >> entry.summary.hash;
    return file.get() == '\n';
}

/// Reads a table of an earlier run, from after its heading.
class EarlierTable {
public:
    explicit EarlierTable(const Path& path) : file_(path, std::ios::binary) {
        if (std::getline(file_, heading_))
            left_ = FileStamp::of(path).value_or(FileStamp{}).bytes - std::ssize(heading_) - 1;
    }

    /// Without the column of the scans.
    [[nodiscard]] std::string heading() const { return heading_.substr(heading_.find(',') + 1) + '\n'; }

    /// None unless the next bytes are those that were written.
    std::optional<std::string> take(const Journal::Stretch& stretch) {
        std::string text(std::clamp<std::int64_t>(stretch.bytes, 0, std::max<std::int64_t>(left_, 0)), '\0');
        left_ -= std::ssize(text);
        file_.read(text.data(), std::ssize(text));
        return hash_of(text) == stretch.hash ? std::optional(std::move(text)) : std::nullopt;
    }

private:
    std::ifstream file_;
    std::string heading_;
    std::int64_t left_ = 0;
};

}  // namespace

std::uint64_t state_of_files(const std::vector<Path>& files) {
    std::uint64_t state = 0;
    for (const Path& file : files) {
        if (const auto stamp = FileStamp::of(file); stamp && stamp->is_regular)
            state +=
                hash_of(fmt::format("{}/{}/{}", file.filename().string(), stamp->bytes, stamp->modified_nanoseconds));
    }
    return state;
}

Journal::Journal(const Options& options, TableFiles& tables)
    : options_(options),
      path_(journal_path(options)),
      heading_(journal_heading(options)),
      is_finished_(options.scans.size()) {
    if (options.resumes) resume(tables);
}

std::vector<Journal::Entry> Journal::read_entries() const {
    constexpr std::string_view advice = "leave out --resume to start again";
    if (path_.empty()) throw UsageError("--resume needs tables that are files.");
    std::ifstream file(path_, std::ios::binary);
    std::string heading;
    if (!std::getline(file, heading)) {
        for (const std::string& table : {options_.table, options_.summary}) {
            if (FileStamp::of(table).value_or(FileStamp{}).bytes > 0)
                throw Error("Cannot resume: there is no record of the batch that wrote '{}'; {}.", table, advice);
        }
        return {};
    }
    if (heading != heading_)
        throw Error(
            "Cannot resume: the batch was begun with another recipe, unit, options or version, or a second file has "
            "changed since; give the same, or {}.",
            advice);
    std::vector<Entry> entries;
    for (Entry entry; read_entry(file, entry);) entries.push_back(entry);
    return entries;
}

void Journal::resume(TableFiles& tables) {
    const std::vector<Entry> entries = read_entries();
    const std::vector<std::string>& scans = options_.scans;
    std::vector<std::string> places(scans.size());
    std::ranges::transform(scans, places.begin(), [&](const std::string& scan) { return place_of(scan); });
    std::vector<bool> is_matched(scans.size());
    EarlierTable particles(options_.table);
    EarlierTable summaries(options_.summary);
    for (const Entry& entry : entries) {
        auto rows = particles.take(entry.particles);
        auto summary = summaries.take(entry.summary);
        if (!rows || !summary) continue;
        std::size_t index = 0;
        while (index < scans.size() &&
               (is_matched[index] || (scans[index] != entry.scan && places[index] != entry.place)))
            ++index;
        // A scan that is not named this time keeps its rows.
        if (index < scans.size()) {
            is_matched[index] = true;
            is_finished_[index] = is_current(entry, scans[index]);
            if (!is_finished_[index]) continue;
        }
        kept_.push_back(entry);
        tables.carry_over({entry.is_physical, particles.heading(), std::move(*rows), std::move(*summary)});
    }
}

std::string Journal::place_of(const std::string& scan) const {
    return resolved(scan).lexically_proximate(path_.parent_path());
}

bool Journal::is_current(const Entry& entry, const std::string& scan) const {
    if (!FileStamp::of(file_of_part(scan))) return true;
    return state_of_files(files_of_volume(scan, options_.open)) == entry.scan_state &&
           (entry.result.empty() || state_of_files({Path(options_.output) / entry.result}) == entry.result_state);
}

std::vector<Path> Journal::results() const {
    std::vector<Path> paths;
    for (const Entry& entry : kept_) {
        if (!entry.result.empty()) paths.push_back(Path(options_.output) / entry.result);
    }
    return paths;
}

void Journal::add(const std::string& scan, std::uint64_t state, const Path& result, const TableLines& lines) {
    write(line_of_entry({scan,
                         place_of(scan),
                         state,
                         result.filename(),
                         state_of_files({result}),
                         lines.is_physical,
                         {std::ssize(lines.rows), hash_of(lines.rows)},
                         {std::ssize(lines.summary), hash_of(lines.summary)}}));
}

void Journal::finish() {
    if (!kept_.empty()) write("");
}

void Journal::write(const std::string& text) {
    if (path_.empty()) return;
    try {
        if (!file_) {
            AtomicFile& file = file_.emplace(path_);
            file.write(heading_ + '\n');
            for (const Entry& entry : kept_) file.write(line_of_entry(entry));
            file.commit();
        }
        file_->append(text);
    } catch (const Error& failure) {
        warn(options_, {fmt::format("{} So this batch cannot be resumed.", failure.what())});
        path_.clear();
    }
}

}  // namespace voxwright::cli
