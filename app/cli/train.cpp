#include "app/cli/job.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/files/file_names.hpp"

namespace voxwright::cli {

void train_command(const Options& options) {
    if (options.scans.size() != options.training_strokes.size()) {
        throw UsageError("Each scan needs its own --labels, but there are {} scans and {} files of strokes.",
                         options.scans.size(), options.training_strokes.size());
    }
    check_text_name(options.output, TextFormat::json);
    Recipe recipe = options.recipe;
    recipe.erase(std::ranges::find_if(recipe, is_classifier), recipe.end());
    AtomicFile output(options.output);
    Job job(options);
    Training training = options.training;
    training.travels = true;
    Trainer trainer(training);
    for (std::size_t i = 0; i < options.scans.size(); ++i) {
        if (options.scans.size() > 1) job.turn_to(options.scans[i]);
        const Input input = Input(options, options.scans[i]).settled(options, recipe);
        const NamedStrokes strokes = read_strokes(options.training_strokes[i], input.header.grid);
        warn(options, strokes.warnings);
        job.process(input, {.recipe = recipe,
                            .use = [&](const Slabs& scan, const Slabs*) { trainer.add_scan(scan, strokes); },
                            .fills_outside_region = false});
    }
    job.turn_to("");
    Model model;
    job.report_training(trainer, job.time([&] { model = trainer.train(); }));
    model.steps_before = steps_to_record(recipe);
    output.write(model_to_text(model));
    output.commit();
    job.finish();
}

}  // namespace voxwright::cli
