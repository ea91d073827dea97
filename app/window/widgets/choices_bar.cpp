#include "app/window/widgets/choices_bar.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

#include "app/window/widgets/follow.hpp"

namespace voxwright {

namespace {

struct Choice {
    const char* name;
    QString title;
    /// What the file offers, and which of that is open.
    std::function<std::pair<QStringList, int>()> offers;
    std::function<void(int)> pick;
    bool shows_count = true;
};

void add_choice(Session& session, QBoxLayout& row, const Choice& choice) {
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
    // If the opening fails or is cancelled, the box returns to what is open.
    follow(box, {session.scan.changed, session.scheduler.activity_changed},
           [label, box, choice, listed = QStringList()]() mutable {
               const auto [offers, taken] = choice.offers();
               label->setText(choice.shows_count ? QString("%1 (one of %2)").arg(choice.title).arg(offers.size())
                                                 : choice.title);
               label->setVisible(offers.size() > 1);
               box->setVisible(offers.size() > 1);
               if (std::exchange(listed, offers) != offers) {
                   box->clear();
                   box->addItems(offers);
               }
               if (!box->view()->isVisible()) box->setCurrentIndex(taken);
           });
}

void add_layer_choice(Session& session, QBoxLayout& row, const std::function<void(const OpenOptions&)>& open) {
    const auto layers = [&session] {
        const Choices& choices = session.scan.choices();
        QStringList all{"All"};
        while (choices.has_layers && choices.channels > 1 && all.size() <= choices.channels)
            all << QString::number(all.size() - 1);
        return std::pair(all, static_cast<int>(session.scan.source().options.channel.value_or(-1) + 1));
    };
    const auto pick = [&session, open](int index) {
        OpenOptions options = session.scan.source().options;
        options.channel = index > 0 ? std::optional(index - 1) : std::nullopt;
        open(options);
    };
    add_choice(session, row, {"layer", "Layer", layers, pick, false});
}

bool asks_for_kind(const Session& session) {
    return session.scan.is_open() && session.scan.header().appearance == Appearance::labels;
}

void add_kind_choice(Session& session, QBoxLayout& row) {
    auto* label = new QLabel("The file does not say what its voxels are, and they look like labels. Treat them as");
    auto* box = new QComboBox;
    box->setObjectName("kind");
    box->setToolTip("Filters blend intensities, but keep labels apart");
    box->setPlaceholderText("Choose…");
    box->addItems({"Labels", "Intensities"});
    QObject::connect(box, &QComboBox::activated, box,
                     [&session](int index) { session.stack.choose_kind(index == 0 ? Kind::labels : Kind::intensity); });
    row.addWidget(label);
    row.addWidget(box);
    follow(box, {session.scan.changed, session.project.changed}, [&session, label, box] {
        label->setVisible(asks_for_kind(session));
        box->setVisible(asks_for_kind(session));
        const std::optional<Kind> kind = session.stack.chosen_kind();
        const int index = kind == Kind::intensity ? 1 : 0;
        if (!box->view()->isVisible()) box->setCurrentIndex(kind ? index : -1);
    });
}

}  // namespace

QWidget* make_choices_bar(Session& session, const std::function<void(const OpenOptions&)>& open) {
    auto* bar = new QFrame;
    bar->setObjectName("choices_bar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 4, 8, 4);
    const auto all_series = [&session] {
        QStringList titles;
        for (const Choices::Series& series : session.scan.choices().series)
            titles << QString::fromStdString(series.title);
        return std::pair(titles, 0);
    };
    add_choice(session, *row, {"series", "Series", all_series, [&session, open](int index) {
                                   open({.series = session.scan.choices().series.at(index).key});
                               }});

    add_layer_choice(session, *row, open);
    add_kind_choice(session, *row);
    row->addStretch();
    bar->hide();
    follow(bar, {session.scan.changed}, [&session, bar] {
        const Choices& choices = session.scan.choices();
        bar->setVisible(choices.series.size() > 1 || (choices.has_layers && choices.channels > 1) ||
                        asks_for_kind(session));
    });
    return bar;
}

}  // namespace voxwright
