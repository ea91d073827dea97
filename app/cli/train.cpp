#include "app/cli/job.hpp"
#include "classify/model_file.hpp"

namespace voxwright::cli {

void train_command(const Options& options) {
    if (options.training_scans.size() != options.training_strokes.size()) {
        throw UsageError("Each scan needs its own --labels, but there are {} scans and {} files of strokes.",
                         options.training_scans.size(), options.training_strokes.size());
    }
    AtomicFile output(options.output);
    Job job(options);
    std::vector<Sample> samples;
    for (std::size_t i = 0; i < options.training_scans.size(); ++i) {
        const Input input(options, options.training_scans[i]);
        const Painted painted = read_painted(options.training_strokes[i], input.header.grid);
        std::ranges::copy(gather_samples(job.device(), job.load(input).block, painted), std::back_inserter(samples));
    }

    Model model;
    const double milliseconds = job.time([&] { model = train_model(samples, options.training); });
    job.report()["steps"].push_back({{"step", "train"}, {"ms", milliseconds}, {"samples", samples.size()}});
    output.write(model_to_text(model));
    output.commit();
    job.finish();
}

}  // namespace voxwright::cli
