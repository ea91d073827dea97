#include "app/window/panels/input_picker.hpp"

#include <algorithm>

#include <QVBoxLayout>

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

InputPicker::InputPicker(Session& session, StepId id, const Parameter& parameter, const NameType& type)
    : session_(session), id_(id), parameter_(parameter), type_(type) {
    setObjectName(QString::fromStdString(parameter.name) + "_picker");
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(this, &QComboBox::activated, this, [this](int index) { take(index); });
}

void InputPicker::display(const std::string& name) {
    name_ = name;
    std::vector<InputOffer> offers = session_.stack.offers_for(id_);
    if (type_.use == VolumeUse::labels || type_.use == VolumeUse::strokes) {
        // These take only files, and so the layers of labels.
        std::erase_if(offers, [&](const InputOffer& offer) {
            const ProjectLayer* layer = session_.project.current().find_layer(offer.name);
            return layer == nullptr || layer->is_result() || !layer->is_labels;
        });
    }
    if (!name.empty() && std::ranges::count(offers, name, &InputOffer::name) == 0)
        offers.push_back({name_of_source(name), name});
    if (std::exchange(offers_, offers) != offers || count() == 0) {
        clear();
        const char* otherwise = parameter_.supplied_by.empty() ? "None" : "Default";
        addItem(type_.use == VolumeUse::input ? "Previous step" : otherwise);
        for (const InputOffer& offer : offers) addItem(QString::fromStdString(offer.title));
        if (type_.or_file) addItem("File…");
    }
    setCurrentIndex(
        name.empty() ? 0 : static_cast<int>(std::ranges::find(offers, name, &InputOffer::name) - offers.begin()) + 1);
}

void InputPicker::take(int index) {
    session_.project.end_gesture();
    if (index == 0) {
        session_.stack.set_value(id_, parameter_.name, {});
        return session_.project.end_gesture();
    }
    if (index <= std::ssize(offers_))
        return session_.stack.take_input(id_, parameter_.name, InputOffer(offers_[index - 1]));
    display(name_);
    ask_for_file(this, QString::fromStdString(parameter_.help), session_.scan.path().parent_path(),
                 QString("Volumes (%1)").arg(volume_patterns),
                 [this](const Path& path) { session_.stack.take_input(id_, parameter_.name, {.name = path}); });
}

InputTicks::InputTicks(Session& session, StepId id, const Parameter& parameter)
    : session_(session), id_(id), parameter_(parameter), hint_(plain_label("hint")) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    hint_->setText("Add a layer first");
    column->addWidget(hint_);
}

void InputTicks::display(const std::vector<std::string>& names) {
    taken_ = names;
    offered_.clear();
    for (const InputOffer& offer : session_.stack.offers_for(id_)) {
        if (session_.project.current().find_layer(offer.name) != nullptr) offered_.push_back(offer.name);
    }
    std::ranges::copy_if(names, std::back_inserter(offered_),
                         [&](const std::string& name) { return std::ranges::count(offered_, name) == 0; });
    // Spare ones are only hidden, since this may run within the click of one.
    while (ticks_.size() < offered_.size()) {
        QCheckBox* tick = ticks_.emplace_back(new QCheckBox);
        tick->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(tick, &QCheckBox::clicked, this,
                [this, index = ticks_.size() - 1](bool ticked) { take(std::string(offered_.at(index)), ticked); });
        layout()->addWidget(tick);
    }
    for (std::size_t i = 0; i < ticks_.size(); ++i) {
        ticks_[i]->setVisible(i < offered_.size());
        if (i >= offered_.size()) continue;
        ticks_[i]->setText(QString::fromStdString(name_of_source(offered_[i])).replace('&', "&&"));
        ticks_[i]->setObjectName(QString::fromStdString(parameter_.name + "_" + offered_[i]));
        ticks_[i]->setChecked(std::ranges::count(names, offered_[i]) > 0);
    }
    hint_->setVisible(offered_.empty());
}

void InputTicks::take(const std::string& name, bool is_taken) {
    std::vector<std::string> names = taken_;
    std::erase(names, name);
    if (is_taken) names.push_back(name);
    session_.project.end_gesture();
    session_.stack.set_value(id_, parameter_.name, join_names(names));
    session_.project.end_gesture();
}

}  // namespace voxwright
