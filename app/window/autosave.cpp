#include "app/window/autosave.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <QMessageBox>

#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr int copy_milliseconds = 2000;
constexpr int most_recent_files = 10;

}  // namespace

Autosave::Autosave(Document& document, QWidget& window, const Path& folder)
    : document_(document),
      window_(window),
      settings_(QString::fromStdString(folder / "settings.ini"), QSettings::IniFormat),
      recovery_(folder / "recovery") {
    document.set_recovery_folder(folder / "recovery");
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this] { keep_copy(); });
    document.subscribe([this] {
        if (const auto rescued = document_.take_rescued()) recovery_.adopt(*rescued);
        note_recent();
        const bool is_current = document_.has_unsaved_work() ? copied_ == document_.substance() : !copied_;
        if (!is_current && !timer_.isActive()) timer_.start(copy_milliseconds);
    });
}

void Autosave::keep_copy() {
    if (!document_.has_unsaved_work()) {
        recovery_.discard();
        copied_.reset();
        return;
    }
    try {
        if (recovery_.is_busy()) return timer_.start(copy_milliseconds);
        if (copied_ == document_.substance()) return;
        copied_ = document_.substance();
        recovery_.keep(document_.saved_scene());
        // To learn how it went.
        timer_.start(copy_milliseconds);
    } catch (const std::exception& failure) {
        document_.set_notice(
            {{Notice::Level::warning, "No copy of your work could be kept against a crash. " + sentence_for(failure)}});
    }
}

void Autosave::note_recent() {
    const Path& shown = document_.scene_path().empty() ? document_.path() : document_.scene_path();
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
        if (role == QMessageBox::AcceptRole) document_.open(copy);
        if (role == QMessageBox::DestructiveRole) Recovery::remove(copy);
    });
    question->open();
}

}  // namespace voxwright
