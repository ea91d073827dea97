#include "app/window/panels/start_page.hpp"

#include <QAction>
#include <QCoreApplication>
#include <QListWidget>
#include <QStyle>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr int most_listed_files = 6;

QLabel* centred(const char* role, const QString& text) {
    QLabel* label = plain_label(role);
    label->setText(text);
    label->setAlignment(Qt::AlignCenter);
    return label;
}

QWidget* make_drop_target(const QList<QAction*>& openers) {
    auto* target = new QFrame;
    target->setObjectName("drop_target");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QAction* action : openers) {
        if (!action->isEnabled()) continue;
        QPushButton* button =
            make_button({"", action->text().remove('&'), action->toolTip()}, [action] { action->trigger(); });
        button->setObjectName(action->objectName());
        button->setIcon(action->icon());
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* column = new QVBoxLayout(target);
    column->setContentsMargins(28, 30, 28, 30);
    column->setSpacing(10);
    column->addWidget(centred("lead", "Drop a scan, its folder or a scene here"));
    column->addWidget(centred("hint", "DICOM, NRRD, NIfTI, TIFF, MetaImage, OME-Zarr or raw data"));
    column->addSpacing(8);
    column->addLayout(buttons);
    return target;
}

QWidget* make_recent_list(const QStringList& files, const PathHandler& open) {
    auto* list = new QListWidget;
    list->setObjectName("recent_files");
    list->setToolTip("Click to open");
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const QString& file : files) {
        const Path path = file.toStdString();
        const std::string text = fmt::format("{}     in {}", name_of_source(path), path.parent_path().string());
        list->addItem(new QListWidgetItem(icon(Symbol::file), QString::fromStdString(text)));
    }
    list->setFixedHeight(26 * list->count() + 4);
    QObject::connect(list, &QListWidget::clicked, list,
                     [=](const QModelIndex& row) { open(files.at(row.row()).toStdString()); });
    return list;
}

}  // namespace

StartPage::StartPage(Session& session, const QList<QAction*>& openers, const QStringList& recent_files,
                     const PathHandler& open) {
    setObjectName("start_page");
    auto* logo = new QLabel;
    logo->setPixmap(icon(Symbol::cube).pixmap(64));
    logo->setAlignment(Qt::AlignCenter);
    auto* middle = new QWidget;
    middle->setFixedWidth(620);
    auto* column = new QVBoxLayout(middle);
    column->addWidget(logo);
    column->addWidget(centred("title", "Voxwright"));
    column->addWidget(centred("hint", "Look inside CT, MR and micro-CT scans"));
    column->addSpacing(18);
    column->addWidget(make_drop_target(openers));
    if (!recent_files.empty()) {
        column->addSpacing(14);
        column->addWidget(heading("Recent"));
        column->addWidget(make_recent_list(recent_files.mid(0, most_listed_files), open));
    }
    (new QVBoxLayout(this))->addWidget(middle, 0, Qt::AlignCenter);
    follow(this, {session.scan.changed}, [this, &session] { setVisible(!session.scan.is_open()); });
}

void StartPage::highlight(bool is_dragging) {
    setProperty("dragging", is_dragging);
    auto* target = findChild<QWidget*>("drop_target");
    style()->unpolish(target);
    style()->polish(target);
}

Path sample_path() {
    const Path prefix = Path(QCoreApplication::applicationDirPath().toStdString()).parent_path();
    for (const char* folder : {"share/voxwright", "sample"}) {
        if (std::error_code ignored; std::filesystem::exists(prefix / folder / "sample.nrrd", ignored))
            return prefix / folder / "sample.nrrd";
    }
    return {};
}

}  // namespace voxwright
