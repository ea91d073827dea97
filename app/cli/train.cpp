#include "app/cli/computation.hpp"
#include "app/cli/named_input.hpp"
#include "app/engine/training.hpp"

namespace voxwright::cli {

void train_command(const Options& options) {
    if (options.scans.size() != options.training_strokes.size()) {
        throw UsageError("Each scan needs its own --labels, but there are {} scans and {} files of strokes.",
                         options.scans.size(), options.training_strokes.size());
    }
    check_result_name(DataType::model, options.output);
    std::vector<PaintedInput> scans;
    for (std::size_t i = 0; i < options.scans.size(); ++i) {
        Input scan = Input::of_volume(options.scans[i], options.open, ProgressLine(options, "Opening").progress());
        scan.kind = kind_named(options.kind);
        add_further_volumes(options, options.scans[i], scan.sources, i, options.scans.size());
        scan.sources.files->lay_over(scan.sources.original->header);
        const SourceRef strokes = scan.sources.files->open(options.training_strokes[i], VolumeUse::strokes, {});
        scans.push_back({std::move(scan), strokes});
    }

    Computation computation(options);
    std::size_t done = 0;
    Training training = options.training;
    training.also = further_names(options);
    train_on_scans(scans, options.recipe, training, [&](const Input& scan, const Recipe& steps) {
        if (scans.size() > 1) computation.turn_to(scan.name());
        const CompiledRun compiled = compile_run(options, scan, steps);
        return ++done < scans.size() ? computation.run(compiled, {})
                                     : computation.run_to_file(compiled, {options.output});
    });
    computation.finish();
}

}  // namespace voxwright::cli
