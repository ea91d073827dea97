#include <iostream>
#include <set>
#include "app/cli/job.hpp"
#include "app/cli/tables.hpp"
#include "core/error.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

namespace {

namespace fs = std::filesystem;

/// A file in the output folder for each scan. None is another's, or one of the scans.
std::vector<Path> result_paths(const Options& options) {
    if (options.output.empty()) return {};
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

}  // namespace

void batch_command(const Options& options) {
    const bool measures = !options.table.empty() || !options.summary.empty();
    if (!measures && options.output.empty()) throw UsageError("Give --table, -o, or both.");
    const Recipe recipe = recipe_of(options);
    const std::vector<Path> results = result_paths(options);
    Tables tables(options, options.table, true);
    Job job(options);

    std::size_t failures = 0;
    for (std::size_t i = 0; i < options.scans.size(); ++i) {
        const std::string& scan = options.scans[i];
        job.turn_to(scan);
        std::optional<ParticleTable> table;
        try {
            const Input input(options, scan);
            const Header header = plan_recipe(recipe, input.header);
            if (measures) check_measurable(header);
            if (measures) tables.check(header.grid);
            const Link result = job.run(input, recipe, {}, measures);
            if (!results.empty()) job.save(result.volume, *create_volume(results[i], result.volume.header));
            if (measures)
                table = job.measure(result.volume, header.kind != Kind::intensity ? result.backdrop : std::nullopt);
        } catch (const std::exception& failure) {
            ++failures;
            std::cerr << "voxwright-cli: " << naming(scan, failure) << '\n';
            job.report()["scans"].push_back({{"scan", scan}, {"error", sentence_for(failure)}});
            continue;
        }
        // A table that cannot be written ends the batch.
        job.report()["scans"].push_back({{"scan", scan}, {"summary", table ? tables.add(scan, *table) : Json()}});
    }
    tables.finish();
    job.finish();
    if (failures > 0) throw Error("{} of {} scans failed.", failures, options.scans.size());
}

}  // namespace voxwright::cli
