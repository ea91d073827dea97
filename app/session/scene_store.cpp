#include "app/session/scene_store.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/engine/project_exports.hpp"
#include "app/session/output_check.hpp"
#include "app/session/session.hpp"
#include "core/error.hpp"

namespace voxwright {

SceneStore::SceneStore(Session& session) : session_(session) {
    for (Event<>* event : {&session.project.changed, &session.view.changed, &session.options.changed})
        subscriptions_.emplace_back(event->connect([this] { changed(); }));
    subscriptions_.emplace_back(session.backend.disconnecting.connect([this] { saving_ = {}; }));
}

SavedScene SceneStore::snapshot() const {
    const PreviewOptions& options = session_.options;
    const bool shows_particles = options.particle_style().has_value();
    const ParticleStyle& particles = options.last_particle_style();
    return {session_.scan.source(),
            session_.project.current(),
            session_.view.current(),
            options.class_style(),
            shows_particles || particles != ParticleStyle{} ? std::optional(particles) : std::nullopt,
            session_.view.animation_settings(),
            session_.view.arrangement(),
            shows_particles};
}

SceneContent SceneStore::content() const {
    const View& view = session_.view.current();
    SceneContent own{session_.project.current(),
                     view.rendering,
                     view.annotations,
                     session_.options.class_style(),
                     session_.options.last_particle_style().filter,
                     session_.view.animation_settings()};
    own.project.shown = 0;
    own.project.time = own.project.painted_time = 0;
    return own;
}

bool SceneStore::has_unsaved_work() const {
    const SceneContent own = content();
    if (!path_.empty()) return own != saved_;
    // Until there is a scene, merely looking at a volume in another way does not count.
    return session_.scan.is_open() &&
           (own.project != saved_.project || own.rendering.clipping != Clipping{} ||
            own.annotations.text != saved_.annotations.text || own.particle_filter != saved_.particle_filter);
}

void SceneStore::save(const Path& path, bool replaces_changes) {
    if (!session_.scan.is_open()) return;
    const auto write = [this, path, replaces_changes,
                        check = output_check(session_.scan.source(), session_.project.current()), saved = content(),
                        volume = session_.scan.volume()](const SavedScene& scene) {
        check({path});
        if (!replaces_changes && known_files_.has_changed(path)) {
            return session_.scheduler.post([this, path] {
                session_.notices.warn(fmt::format("Nothing was saved, since '{}' has changed on disk.", path.string()));
                save_conflicted(path);
            });
        }
        const std::string text = scene_to_text(scene, path);
        write_text(path, text);
        known_files_.note(path, text);
        session_.scheduler.post([this, path, saved, volume, warnings = scene.warnings] {
            session_.notices.inform(fmt::format("The scene is in '{}'.", path.string()));
            session_.notices.add_warnings(warnings);
            if (volume != session_.scan.volume()) return;
            path_ = path;
            saved_ = saved;
            changed();
        });
    };
    if (session_.long_runs.is_busy()) {
        // The worker may be busy for hours, so this saves no model. The strokes can train it again.
        saving_ = std::async(std::launch::async, [this, write, scene = snapshot()]() mutable {
            try {
                scene.record_sources();
                write(scene);
            } catch (const std::exception& failure) {
                session_.scheduler.post(
                    [this, sentence = sentence_for(failure)] { session_.notices.report_error(sentence); });
            }
        });
        return;
    }
    const auto run = [write, scene = snapshot(), wanted = session_.updater.request(),
                      &worker = session_.backend.worker()](const Progress& progress) mutable {
        if (const auto model = learned_model(worker.evaluator, wanted.open(), progress))
            scene.project.keep_model(*model);
        scene.record_sources({.should_stop = progress.should_stop});
        write(scene);
        return Scheduler::Delivery();
    };
    session_.scheduler.add({"Writing " + name_of_source(path), run, true});
}

void SceneStore::reset(bool is_untouched) {
    path_.clear();
    saved_ = is_untouched ? content() : SceneContent{};
}

void SceneStore::count_as_saved() {
    saved_ = content();
    changed();
}

void SceneStore::note_opened(const Path& path, const std::string& text, const Source& saved_source) {
    known_files_.note(path, text);
    if (!recovery_folder_.empty() && path.parent_path() == recovery_folder_) return recovered(path);
    path_ = path;
    const Source& source = session_.scan.source();
    if (source.path == saved_source.path && source.checksum == saved_source.checksum) saved_ = content();
}

}  // namespace voxwright
