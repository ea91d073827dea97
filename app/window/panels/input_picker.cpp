#include "app/window/panels/input_picker.hpp"

#include <algorithm>
#include "app/window/dialogs/file_dialog.hpp"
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
    if (!name.empty() && std::ranges::count(offers, name, &InputOffer::name) == 0) offers.push_back({name_of_source(name), name});
    if (std::exchange(offers_, offers) != offers || count() == 0) {
        clear();
        const char* otherwise = parameter_.supplied_by.empty() ? "None" : "Default";
        addItem(type_.use == VolumeUse::input ? "The step before" : otherwise);
        for (const InputOffer& offer : offers) addItem(QString::fromStdString(offer.title));
        if (type_.or_file) addItem("File…");
    }
    setCurrentIndex(name.empty() ? 0 : static_cast<int>(std::ranges::find(offers, name, &InputOffer::name) - offers.begin()) + 1);
}

void InputPicker::take(int index) {
    session_.project.end_gesture();
    if (index == 0) {
        session_.stack.set_value(id_, parameter_.name, {});
        return session_.project.end_gesture();
    }
    if (index <= std::ssize(offers_)) return session_.stack.take_input(id_, parameter_.name, InputOffer(offers_[index - 1]));
    display(name_);
    ask_for_file(this, QString::fromStdString(parameter_.help), session_.scan.path().parent_path(),
                 QString("Volumes (%1)").arg(volume_patterns),
                 [this](const Path& path) { session_.stack.take_input(id_, parameter_.name, {.name = path}); });
}

}  // namespace voxwright
