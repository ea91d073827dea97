#include "app/cli/job.hpp"
#include "classify/model_file.hpp"
#include "classify/steps.hpp"

namespace voxwright::cli {

void train_command(const Options& options) {
    if (options.scans.size() != options.training_strokes.size()) {
        throw UsageError("Each scan needs its own --labels, but there are {} scans and {} files of strokes.",
                         options.scans.size(), options.training_strokes.size());
    }
    Recipe recipe = recipe_of(options);
    recipe.erase(std::ranges::find_if(recipe, is_classifier), recipe.end());
    AtomicFile output(options.output);
    Job job(options);
    std::vector<Sample> samples;
    for (std::size_t i = 0; i < options.scans.size(); ++i) {
        const Input input(options, options.scans[i]);
        const Painted painted = read_painted(options.training_strokes[i], input.header.grid);
        const DeviceVolume volume = job.run(input, recipe).volume;
        std::ranges::copy(gather_samples(job.device(), volume.block, carried_over(painted, volume.header)),
                          std::back_inserter(samples));
    }

    Model model;
    const double milliseconds = job.time([&] { model = train_model(samples, options.training); });
    job.report()["steps"].push_back({{"step", "train"}, {"ms", milliseconds}, {"samples", samples.size()}});
    output.write(model_to_text(model));
    output.commit();
    job.finish();
}

}  // namespace voxwright::cli
