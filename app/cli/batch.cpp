#include "app/engine/batch.hpp"

#include <iostream>
#include <set>

#include "app/cli/computation.hpp"
#include "app/cli/input_files.hpp"
#include "app/cli/journal.hpp"
#include "app/cli/named_input.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/catalogue.hpp"
#include "core/error.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

namespace {

namespace fs = std::filesystem;

bool wants_tables(const Options& options) {
    return !options.table.empty() || !options.summary.empty();
}

void make_result_folder(const Options& options) {
    if (options.output.empty()) return;
    std::error_code problem;
    if (fs::is_regular_file(options.output, problem))
        throw UsageError("-o takes a folder for the results, but '{}' is a file.", options.output);
    fs::create_directories(options.output, problem);
    if (problem) throw Error("Cannot make the folder '{}': {}.", options.output, problem.message());
}

/// A scan that is still to be done.
struct Assignment {
    std::string scan;
    /// Empty without a folder of results.
    Path result;
};

/// Gives each a file in the output folder. None is another's, or one of the scans, or replaces any other input.
void name_results(const Options& options, const Journal& journal, std::vector<Assignment>& assignments) {
    std::error_code ignored;
    std::set<Path> taken;
    const auto take = [&](const Path& path) {
        return taken.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second;
    };
    std::ranges::for_each(options.scans, take);
    for (const Path& result : journal.results()) {
        take(result);
        // A result of several layers has changed its ending.
        if (result.stem().extension() == ".seg") take(Path(result).replace_extension().replace_extension(".nrrd"));
    }
    std::optional<OutputGuard> guard;
    for (auto& [scan, result] : assignments) {
        const std::string stem = stem_of_volume(scan);
        result = Path(options.output) / (stem + ".nrrd");
        for (int number = 2; !take(result); ++number) result.replace_filename(fmt::format("{}_{}.nrrd", stem, number));
        if (!fs::exists(result, ignored)) continue;
        if (!guard) guard.emplace(input_files(options));
        // A read-only result costs only its own scan, so that is left to its writer.
        if (guard->would_replace(result)) guard->check(result, "choose another folder for the results");
    }
}

std::vector<Assignment> assignments_left(const Options& options, const Journal& journal) {
    std::vector<Assignment> assignments;
    for (std::size_t i = 0; i < options.scans.size(); ++i) {
        if (!journal.is_finished(i)) assignments.push_back({options.scans[i]});
    }
    if (!options.output.empty()) name_results(options, journal, assignments);
    return assignments;
}

/// Gives all ranks those of the first.
std::vector<Assignment> share_assignments(Ranks& ranks, const std::vector<Assignment>& own) {
    std::string text;
    for (const auto& [scan, result] : own) text.append(scan + '\0').append(result.string() + '\0');
    const std::vector<char> letters = ranks.share(std::vector(text.begin(), text.end()));
    const auto words = split({letters.data(), letters.size()}, '\0');
    std::vector<Assignment> all;
    for (std::size_t i = 0; i + 2 < words.size(); i += 2) all.push_back({std::string(words[i]), words[i + 1]});
    return all;
}

/// What became of one scan, as the first rank will write and print it.
struct Verdict {
    std::string failure;
    std::uint64_t scan_state = 0;
    TableLines lines;
    std::string printed;
    /// JSON, for the report.
    std::string summary;
    std::string result;
};

Verdict process(const Options& options, Computation& computation, const Batch& batch, const TableFiles& tables,
                const Assignment& assignment) {
    const auto& [scan, result] = assignment;
    computation.turn_to(scan);
    const ScanOutcome outcome = process_scan(computation.device(), batch, tables, scan, result,
                                             computation.settings(ProgressLine(options, name_of_source(scan)), result));
    computation.warn(outcome.warnings);
    if (!outcome.failure.empty()) return {.failure = outcome.failure};
    computation.record(outcome.report);
    Verdict verdict{.scan_state = state_of_files(outcome.files),
                    .lines = outcome.lines,
                    .printed = outcome.report.decisions(),
                    .summary = "null",
                    .result = outcome.result};
    if (options.table.empty()) verdict.lines.rows.clear();
    if (options.summary.empty()) verdict.lines.summary.clear();
    const auto table = outcome.report.result.as<Table>();
    const TableUnit unit = table ? tables.unit_for(table->physical) : TableUnit();
    if (const auto summary = table ? summarise(*table, unit) : std::nullopt) {
        verdict.printed.insert(0, summary_text(*summary, unit));
        verdict.summary = summary_json(*summary, unit).dump();
    }
    return verdict;
}

/// As CBOR, which unlike JSON takes names in any encoding.
std::string message_of(const Verdict& verdict) {
    const TableLines& lines = verdict.lines;
    std::string message;
    Json::to_cbor(Json::array({verdict.failure, verdict.scan_state, lines.is_physical, lines.heading, lines.rows,
                               lines.summary, verdict.printed, verdict.summary, verdict.result}),
                  message);
    return message;
}

Verdict verdict_in(const std::string& message) {
    const Json fields = Json::from_cbor(message);
    return {fields[0], fields[1], {fields[2], fields[3], fields[4], fields[5]}, fields[6], fields[7], fields[8]};
}

/// The sentence of a failure, or nothing.
std::string attempt(const std::string& scan, const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const std::exception& failure) {
        return sentence_for(failure, scan);
    }
}

/// The first rank's part: it keeps the journal, the tables and the report's list of scans.
class Recorder {
public:
    Recorder(const Options& options, TableFiles& tables)
        : options_(options), tables_(tables), journal_(options, tables) {
        for (std::size_t i = 0; i < options.scans.size(); ++i) {
            if (journal_.is_finished(i)) scans_.push_back({{"scan", options.scans[i]}, {"resumed", true}});
        }
        if (options.resumes && !options.quiet)
            std::cerr << fmt::format("{} of {} scans are finished already.\n", scans_.size(), options.scans.size());
    }

    [[nodiscard]] const Journal& journal() const { return journal_; }

    /// A table that cannot be written ends the batch.
    void record(const Assignment& assignment, const Verdict& verdict) {
        const std::string& scan = assignment.scan;
        std::string failure = verdict.failure;
        if (failure.empty() && wants_tables(options_)) failure = attempt(scan, [&] { tables_.check(verdict.lines); });
        if (!failure.empty()) {
            ++failures_;
            std::cerr << "voxwright-cli: " << failure << '\n';
            return scans_.push_back({{"scan", scan}, {"error", failure}});
        }
        {
            const HeldInterrupts held;
            journal_.add(scan, verdict.scan_state, verdict.result, verdict.lines);
            if (wants_tables(options_)) tables_.append(verdict.lines);
        }
        has_added_ = true;
        if (!verdict.printed.empty()) std::cout << scan << '\n' << verdict.printed << std::flush;
        scans_.push_back({{"scan", scan}, {"summary", Json::parse(verdict.summary)}});
    }

    void finish(Computation& computation) {
        // If every scan has failed, the earlier tables stay as they are.
        if (has_added_ || failures_ == 0) {
            const HeldInterrupts held;
            journal_.finish();
            tables_.finish();
        }
        computation.report()["scans"] = scans_;
        computation.finish();
        if (failures_ > 0) throw Error("{} of {} scans failed.", failures_, options_.scans.size());
    }

private:
    const Options& options_;
    TableFiles& tables_;
    Journal journal_;
    Json scans_ = Json::array();
    std::size_t failures_ = 0;
    bool has_added_ = false;
};

}  // namespace

void batch_command(const Options& options) {
    if (!wants_tables(options) && options.output.empty()) throw UsageError("Give --table, -o, or both.");
    if (options.measures && options.table.empty()) throw UsageError("--morphometry needs --table.");
    if (holds_hand_edits(options.recipe)) {
        throw Error(
            "The recipe holds hand edits, which belong to the scan that they were made on. Export it from the window "
            "again, which leaves them out, or use 'run' or 'measure' on that scan.");
    }
    if (const Step* last = options.recipe.empty() ? nullptr : &options.recipe.back().step();
        last != nullptr && last->gives != DataType::volume && last->gives != DataType::table)
        throw UsageError("A batch writes volumes and tables, but not what the step {} gives; use 'run' for each scan.",
                         last->name);
    make_result_folder(options);
    Ranks& ranks = options.ranks();
    const auto guard = [&](const Path& result) {
        if (std::error_code ignored; fs::exists(result, ignored))
            OutputGuard(input_files(options)).check(result, "choose another folder for the results");
    };
    const Batch batch{wants_tables(options) && !options.measures ? measuring(options.recipe, options) : options.recipe,
                      options.open,
                      kind_named(options.kind),
                      open_further_volumes(options),
                      options.overwrites,
                      guard,
                      parts_of_scan(options)};
    // Only the first rank's are files.
    TableFiles tables(ranks.own() == 0 ? options.table : "", ranks.own() == 0 ? options.summary : "", options.unit,
                      true);
    std::unique_ptr<Recorder> recorder;
    std::vector<Assignment> assignments;
    if (ranks.own() == 0) {
        recorder = std::make_unique<Recorder>(options, tables);
        assignments = assignments_left(options, recorder->journal());
    }
    assignments = share_assignments(ranks, assignments);

    Computation computation(options);
    if (options.cluster != nullptr) {
        // The first rank records while it works, so its work keeps away from the files.
        const TableFiles no_files("", "", options.unit, true);
        options.cluster->hand_out(
            assignments.size(),
            [&](std::size_t index) {
                return message_of(process(options, computation, batch, no_files, assignments[index]));
            },
            [&](std::size_t index, const std::string& message) {
                recorder->record(assignments[index], verdict_in(message));
            });
    } else {
        for (const Assignment& own : assignments)
            recorder->record(own, process(options, computation, batch, tables, own));
    }
    if (recorder) recorder->finish(computation);
}

}  // namespace voxwright::cli
