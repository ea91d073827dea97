#include <iostream>
#include <set>

#include "app/cli/job.hpp"
#include "app/cli/summaries.hpp"
#include "core/error.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

namespace {

namespace fs = std::filesystem;

/// A file in the output folder for each scan. None is another's, or one of the scans. Without that folder, they are
/// empty.
std::vector<Path> result_paths(const Options& options) {
    if (options.output.empty()) return std::vector<Path>(options.scans.size());
    std::error_code problem;
    fs::create_directories(options.output, problem);
    if (problem) throw Error("Cannot make the folder '{}': {}.", options.output, problem.message());
    std::set<Path> taken;
    for (const std::string& scan : options.scans) taken.insert(fs::weakly_canonical(scan, problem));
    std::vector<Path> paths;
    for (const std::string& scan : options.scans) {
        const std::string stem = beside(scan, "").filename();
        Path path = Path(options.output) / (stem + ".nrrd");
        for (int number = 2; !taken.insert(fs::weakly_canonical(path, problem)).second; ++number) {
            path.replace_filename(fmt::format("{}_{}.nrrd", stem, number));
        }
        paths.push_back(path);
    }
    return paths;
}

bool wants_tables(const Options& options) {
    return !options.table.empty() || !options.summary.empty();
}

ParticleTable process(const Options& options, Job& job, const Tables& tables, const std::string& scan,
                      const Path& result) {
    const Recipe& recipe = options.recipe;
    job.turn_to(scan);
    const Input input(options, scan);
    const Header header = plan_recipe(recipe, input.header);
    ParticleTable table;
    Task task{.recipe = recipe};
    if (wants_tables(options)) {
        check_measurable(header);
        tables.check(header.grid.physical);
        task = job.measuring(recipe, table);
    }
    task.output = result;
    job.process(input, std::move(task));
    return table;
}

/// What became of one scan.
struct Verdict {
    std::string failure;
    ParticleTable table;
};

/// Gives the first rank the verdicts of all.
std::vector<Verdict> gather(Ranks& ranks, const Verdict& own) {
    const auto facts = ranks.share(std::vector{std::array{own.table.physical ? 1.0 : 0.0, own.table.volume_fraction}});
    const auto failures = ranks.gather(Ranks::packed<char>(own.failure));
    const auto rows = ranks.gather(Ranks::packed<Particle>(own.table.rows));
    std::vector<Verdict> all(ranks.own() == 0 ? ranks.count() : 0);
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
        std::vector<char> letters;
        Ranks::unpack(failures[rank], letters);
        all[rank] = {{letters.begin(), letters.end()}, {{}, facts[rank][0] != 0, facts[rank][1]}};
        Ranks::unpack(rows[rank], all[rank].table.rows);
    }
    return all;
}

/// The sentence of a failure, or nothing.
std::string attempt(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const std::exception& failure) {
        return sentence_for(failure);
    }
}

}  // namespace

void batch_command(const Options& options) {
    const bool measures = wants_tables(options);
    if (!measures && options.output.empty()) throw UsageError("Give --table, -o, or both.");

    const std::vector<Path> results = result_paths(options);
    Tables tables = open_tables(options, options.table, true);
    Job job(options);

    std::size_t failures = 0;
    const auto record = [&](const std::string& scan, std::string failure, const ParticleTable& table) {
        if (failure.empty() && measures) failure = attempt([&] { tables.check(table.physical); });
        // A table that cannot be written ends the batch.
        if (failure.empty())
            return job.report()["scans"].push_back(
                {{"scan", scan}, {"summary", measures ? add_and_print(tables, scan, table) : Json()}});
        ++failures;
        std::cerr << "voxwright-cli: " << sentence_for(Error("{}", failure), scan) << '\n';
        job.report()["scans"].push_back({{"scan", scan}, {"error", failure}});
    };

    Ranks& ranks = options.ranks();
    for (std::size_t first = 0; first < options.scans.size(); first += ranks.count()) {
        Verdict own;
        if (const std::size_t index = first + ranks.own(); index < options.scans.size())
            own.failure =
                attempt([&] { own.table = process(options, job, tables, options.scans[index], results[index]); });
        const std::vector<Verdict> all = gather(ranks, own);
        for (std::size_t i = 0; i < all.size() && first + i < options.scans.size(); ++i)
            record(options.scans[first + i], all[i].failure, all[i].table);
    }
    tables.finish();
    job.finish();
    if (failures > 0) throw Error("{} of {} scans failed.", failures, options.scans.size());
}

}  // namespace voxwright::cli
