#include "app/window/widgets/choices_bar.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

namespace voxwright {

namespace {

struct Choice {
    const char* name;
    QString title;
    /// What the file offers, and which of that is open.
    std::function<std::pair<QStringList, int>()> offers;
    std::function<void(int)> pick;
};

void add_choice(Document& document, QBoxLayout& row, const Choice& choice) {
    auto* label = new QLabel;
    auto* box = new QComboBox;
    box->setObjectName(choice.name);
    box->setToolTip("Open another " + choice.title.toLower() + " of this scan");
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(460);
    QObject::connect(box, &QComboBox::activated, box, [choice](int index) {
        if (index != choice.offers().second) choice.pick(index);
    });
    row.addWidget(label);
    row.addWidget(box);
    document.subscribe([label, box, choice, listed = QStringList()]() mutable {
        const auto [offers, taken] = choice.offers();
        label->setText(QString("%1 (one of %2)").arg(choice.title).arg(offers.size()));
        label->setVisible(offers.size() > 1);
        box->setVisible(offers.size() > 1);
        if (std::exchange(listed, offers) != offers) {
            box->clear();
            box->addItems(offers);
        }
        if (!box->view()->isVisible()) box->setCurrentIndex(taken);
    });
}

bool asks_for_kind(const Document& document) {
    return document.is_open() && document.header().appearance == Appearance::labels;
}

void add_kind_choice(Document& document, QBoxLayout& row) {
    auto* label = new QLabel("The file does not say what its voxels are, and they look like labels. Treat them as");
    auto* box = new QComboBox;
    box->setObjectName("kind");
    box->setToolTip("Filters blend intensities, but keep labels apart");
    box->setPlaceholderText("Choose…");
    box->addItems({"Labels", "Intensities"});
    QObject::connect(box, &QComboBox::activated, box,
                     [&document](int index) { document.choose_kind(index == 0 ? Kind::labels : Kind::intensity); });
    row.addWidget(label);
    row.addWidget(box);
    document.subscribe([&document, label, box] {
        label->setVisible(asks_for_kind(document));
        box->setVisible(asks_for_kind(document));
        const std::optional<Kind> kind = document.chosen_kind();
        const int index = kind == Kind::intensity ? 1 : 0;
        if (!box->view()->isVisible()) box->setCurrentIndex(kind ? index : -1);
    });
}

}  // namespace

QWidget* make_choices_bar(Document& document, const std::function<void(const OpenOptions&)>& open) {
    auto* bar = new QFrame;
    bar->setObjectName("choices_bar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 4, 8, 4);
    const auto all_series = [&document] {
        QStringList titles;
        for (const Choices::Series& series : document.choices().series) titles << QString::fromStdString(series.title);
        return std::pair(titles, 0);
    };
    add_choice(document, *row, {"series", "Series", all_series, [&document, open](int index) {
                                    open({.series = document.choices().series.at(index).key});
                                }});
    const auto add_number = [&](const char* name, const QString& title, std::int64_t Choices::*count,
                                std::int64_t OpenOptions::*member) {
        const auto numbers = [&document, count, member] {
            QStringList all;
            while (all.size() < std::min<std::int64_t>(document.choices().*count, 10000))
                all << QString::number(all.size());
            return std::pair(all, static_cast<int>(document.open_options().*member));
        };
        const auto pick = [&document, open, member](int index) {
            OpenOptions options = document.open_options();
            options.*member = index;
            open(options);
        };
        add_choice(document, *row, {name, title, numbers, pick});
    };
    add_number("channel", "Channel", &Choices::channels, &OpenOptions::channel);
    add_number("time_point", "Time point", &Choices::times, &OpenOptions::time);
    add_kind_choice(document, *row);
    row->addStretch();
    bar->hide();
    document.subscribe([&document, bar] {
        const Choices& choices = document.choices();
        bar->setVisible(choices.series.size() > 1 || choices.channels > 1 || choices.times > 1 ||
                        asks_for_kind(document));
    });
    return bar;
}

}  // namespace voxwright
