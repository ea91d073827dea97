#include "app/window/choices_bar.hpp"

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
    row->addStretch();
    bar->hide();
    document.subscribe([&document, bar] {
        const Choices& choices = document.choices();
        bar->setVisible(choices.series.size() > 1 || choices.channels > 1 || choices.times > 1);
    });
    return bar;
}

}  // namespace voxwright
