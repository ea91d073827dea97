#include "app/window/autosave.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <QMessageBox>

#include "app/window/widgets/follow.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr int copy_milliseconds = 2000;
constexpr int most_recent_files = 10;

}  // namespace

Autosave::Autosave(Session& session, QWidget& window, const Path& folder)
    : session_(session),
      window_(window),
      settings_(QString::fromStdString(folder / "settings.ini"), QSettings::IniFormat),
      recovery_(folder / "recovery") {
    session.scene.set_recovery_folder(folder / "recovery");
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this] { keep_copy(); });
    on_recovered_ = session.scene.recovered.connect([this](const Path& copy) { recovery_.adopt(copy); });
    follow(this, {session.scene.changed}, [this] {
        note_recent();
        const bool is_current = session_.scene.has_unsaved_work() ? copied_ == session_.scene.content() : !copied_;
        if (!is_current && !timer_.isActive()) timer_.start(copy_milliseconds);
    });
}

void Autosave::keep_copy() {
    if (!session_.scene.has_unsaved_work()) {
        recovery_.discard();
        copied_.reset();
        return;
    }
    try {
        if (recovery_.is_busy()) return timer_.start(copy_milliseconds);
        if (copied_ == session_.scene.content()) return;
        copied_ = session_.scene.content();
        recovery_.keep(session_.scene.snapshot());
        // The next call finds out whether the copy was written.
        timer_.start(copy_milliseconds);
    } catch (const std::exception& failure) {
        session_.notices.warn("No copy of your work could be kept against a crash. " + sentence_for(failure));
    }
}

void Autosave::note_recent() {
    const Path& shown = session_.scene.path().empty() ? session_.scan.path() : session_.scene.path();
    if (shown.empty() || std::exchange(noted_, shown) == shown) return;
    const QString name = QFileInfo(QString::fromStdString(shown)).absoluteFilePath();
    QStringList files = recent_files();
    files.removeAll(name);
    files.prepend(name);
    settings_.setValue("recent", files.mid(0, most_recent_files));
}

void Autosave::offer_rescue() {
    const std::optional<Path> abandoned = recovery_.find_abandoned();
    if (!abandoned) return;
    const QString time =
        QLocale().toString(QFileInfo(QString::fromStdString(*abandoned)).lastModified(), QLocale::ShortFormat);
    auto* question = new QMessageBox(QMessageBox::Question, "Voxwright",
                                     "Voxwright ended with unsaved work, of which there is a copy from " + time + ".",
                                     QMessageBox::NoButton, &window_);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setObjectName("rescue");
    question->addButton("Restore it", QMessageBox::AcceptRole);
    question->addButton("Discard it", QMessageBox::DestructiveRole);
    question->addButton("Later", QMessageBox::RejectRole);
    connect(question, &QMessageBox::finished, this, [this, question, copy = *abandoned] {
        const auto role = question->buttonRole(question->clickedButton());
        if (role == QMessageBox::AcceptRole) session_.loader.open(copy);
        if (role == QMessageBox::DestructiveRole) Recovery::remove(copy);
    });
    question->open();
}

}  // namespace voxwright
