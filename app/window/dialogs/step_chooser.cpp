#include "app/window/dialogs/step_chooser.hpp"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QScreen>

#include "app/engine/catalogue.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

/// Lower is better, and negative is no match.
int rank_of(const Step& step, const QString& text) {
    const QString title = QString::fromStdString(step.title);
    const QString name = QString::fromStdString(step.name);
    if (title.compare(text, Qt::CaseInsensitive) == 0 || name == text) return 0;
    if (title.contains(text, Qt::CaseInsensitive) || name.startsWith(text)) return 1;
    const QString keywords = QString::fromStdString(step.keywords);
    if (keywords.split(", ").contains(text, Qt::CaseInsensitive)) return 2;
    const QString all =
        keywords + QString::fromStdString(fmt::format(" {} {} {} {}", step.title, step.name, step.group, step.summary));
    return std::ranges::all_of(text.split(' '),
                               [&](const QString& word) { return all.contains(word, Qt::CaseInsensitive); })
               ? 3
               : -1;
}

}  // namespace

StepChooser::StepChooser(Session& session, QWidget* parent)
    : QFrame(parent, Qt::Popup),
      session_(session),
      field_(new QLineEdit),
      list_(new QListWidget),
      summary_(plain_label("hint")) {
    setObjectName("step_chooser");
    field_->setObjectName("step_search");
    field_->setPlaceholderText("Search, such as “smooth” or “holes”");
    field_->setToolTip("Type a part of a step's name, or of what it does. Enter adds it.");
    field_->installEventFilter(this);
    list_->setObjectName("step_choices");
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    summary_->setAlignment(Qt::AlignTop);
    summary_->setFixedHeight(4 * fontMetrics().lineSpacing());
    auto* column = new QVBoxLayout(this);
    column->addWidget(field_);
    column->addWidget(list_, 1);
    column->addWidget(summary_);

    connect(field_, &QLineEdit::textChanged, this, [this](const QString& text) { search(text.simplified()); });
    connect(field_, &QLineEdit::returnPressed, this, [this] { add(list_->currentRow()); });
    connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& index) { add(index.row()); });
    connect(list_, &QListWidget::entered, list_, &QListWidget::setCurrentIndex);
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0 && steps_.at(row) != nullptr)
            summary_->setText(QString::fromStdString(steps_[row]->summary + "."));
    });
}

void StepChooser::show_below(const QWidget& widget) {
    field_->clear();
    search("");
    const QPoint corner = widget.mapToGlobal(widget.rect().bottomLeft());
    const int bottom = widget.screen()->availableGeometry().bottom();
    const int height = std::clamp(bottom - corner.y() - 8, 360, 640);
    setGeometry(corner.x(), std::min(corner.y() + 3, bottom - height), 330, height);
    show();
    field_->setFocus();
}

bool StepChooser::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    return moves && QCoreApplication::sendEvent(list_, event);
}

void StepChooser::search(const QString& text) {
    StepList found = all_steps();
    std::erase_if(found, [&](const Step* step) { return rank_of(*step, text) < 0; });
    std::ranges::stable_sort(found, {}, [&](const Step* step) { return rank_of(*step, text); });
    list_->setCurrentRow(-1);
    list_->clear();
    steps_.clear();
    for (std::string group; const Step* step : found) {
        if (text.isEmpty() && std::exchange(group, step->group) != step->group) {
            steps_.push_back(nullptr);
            (new QListWidgetItem(QString::fromStdString(group).toUpper(), list_))->setFlags(Qt::NoItemFlags);
        }
        steps_.push_back(step);
        list_->addItem(QString::fromStdString(step->title));
    }
    summary_->setText("No step matches.");
    list_->setCurrentRow(text.isEmpty() ? 1 : 0);
}

void StepChooser::add(int row) {
    if (row < 0 || steps_.at(row) == nullptr) return;
    close();
    session_.stack.add_step(*steps_[row]);
}

}  // namespace voxwright
