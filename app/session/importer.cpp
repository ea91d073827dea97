#include "app/session/importer.hpp"

#include "app/engine/catalogue.hpp"
#include "classify/model/model_file.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/formats.hpp"
#include "core/io/nrrd/segments.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

namespace {

/// Throws if it cannot be told which time point of the labels belongs to which of the scan.
Warnings warnings_about_times(const Path& path, std::int64_t of_labels, std::int64_t of_scan) {
    if (of_labels == 1 || of_labels == of_scan) return {};
    if (of_scan > 1) throw Error("'{}' has {} time points, but the scan has {}.", path.string(), of_labels, of_scan);
    return {Warning(
        fmt::format("'{}' has {} time points and the scan has one, so the first is shown.", path.string(), of_labels))};
}

}  // namespace

void Importer::import_file(const Path& path, std::function<Scheduler::Delivery(const Progress&)> read) {
    if (backend_.connection() != nullptr) scheduler_.add({"Opening " + name_of_source(path), std::move(read)});
}

void Importer::after_opening(const Path& path, std::function<void()> start) {
    import_file(path, [this, start = std::move(start)](const Progress&) -> Scheduler::Delivery {
        return [this, start] {
            if (scan_.is_open()) start();
        };
    });
}

void Importer::open_recipe(const Path& path) {
    after_opening(path, [this, path] { read_recipe(path); });
}

void Importer::open_labels(const Path& path) {
    after_opening(path, [this, path] { read_labels(path, [](const Scheduler::Delivery& add) { add(); }); });
}

void Importer::read_recipe(const Path& path) {
    import_file(path, [this, path, source = scan_.source()](const Progress&) -> Scheduler::Delivery {
        const OpenedRecipe recipe = recipe_named(path, {source.path, source.options});
        // Damaged edits fail here, on the worker.
        for (const RecipeEntry& entry : recipe.entries)
            naming_failure("read", path, [&] { return edits_of(entry.invocation); });
        return [this, recipe] {
            notices_.add_warnings(recipe.warnings);
            stack_.replace_stack(recipe.entries);
        };
    });
}

void Importer::open_model(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Scheduler::Delivery {
        const TextFile file{path, read_text(path)};
        static_cast<void>(model_from_text(file.text, file.name));
        return [this, file] { paint_.use_model(file); };
    });
}

void Importer::read_labels(const Path& path, std::function<void(const Scheduler::Delivery& add)> deliver) {
    const Header scan = scan_.header();
    OpenOptions options = scan_.source().options;
    options.scan_grid = whole_scan_grid(scan);
    import_file(
        path,
        [this, path, options, scan, times = scan_.source().times,
         deliver = std::move(deliver)](const Progress& progress) -> Scheduler::Delivery {
            const std::string id = std::filesystem::absolute(path).lexically_normal();
            const Segmentation segmentation = Segmentation::read(id, options, progress);
            const VolumeSource& layer = *segmentation.whole();
            LabelExtents extents;
            for (std::int64_t time = 0; time < segmentation.times(); ++time) {
                for_each_slab(layer.header, {}, [&](std::int64_t first, std::span<std::byte> slices) {
                    segmentation.whole(time)->reader->read(first, slices);
                    add_extents(layer.header, first, slices, extents);
                });
            }
            std::vector<LabelName> names = layer.header.names;
            for (const auto& [label, extent] : extents) {
                if (label != 0 && label < palette_size && std::ranges::count(names, label, &LabelName::label) == 0)
                    names.push_back(name_of_label(layer.header, label));
            }
            std::erase_if(names, [](const LabelName& name) { return name.label == 0; });
            for (LabelName& name : names) name.is_background = false;
            Warnings warnings = warnings_about_times(path, segmentation.times(), times);
            pass_on_warnings(path, layer.header, warnings);
            check_frame_of_reference(path, layer.header, scan, warnings);
            return [this, id, segmentation, names, warnings, deliver, grid = scan.grid] {
                if (grid != scan_.header().grid)
                    return notices_.report_error("The labels were not added, since another scan is open by now.");
                notices_.add_warnings(warnings);
                deliver([&] { paint_.add_segmentation(id, segmentation, names); });
            };
        });
}

void Importer::open_preset(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Scheduler::Delivery {
        return [this, preset = find_preset(std::filesystem::absolute(path))] { view_.apply_preset(preset); };
    });
}

void Importer::import_strokes(const Path& path) {
    if (!scan_.is_open()) return;
    const Header scan = scan_.header();
    import_file(path, [this, path, scan, grid = scan.grid](const Progress&) -> Scheduler::Delivery {
        const SourceRef file = open_source(path, VolumeUse::strokes, {.scan_grid = grid});
        NamedStrokes found = read_strokes(*file->reader, grid, path);
        Warnings warnings;
        pass_on_warnings(path, file->header, warnings);
        check_frame_of_reference(path, file->header, scan, warnings);
        const std::uint32_t background = background_among(found.names);
        for (LabelName& name : found.names) name.is_background = name.label == background;
        return [this, grid, names = found.names, warnings, strokes = as_strokes(found.painted, grid.size)] {
            if (grid != scan_.header().grid)
                return notices_.report_error("The strokes were not added, since another scan is open by now.");
            notices_.add_warnings(warnings);
            paint_.add_strokes(strokes, names);
        };
    });
}

}  // namespace voxwright
