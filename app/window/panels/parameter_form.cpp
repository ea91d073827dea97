#include "app/window/panels/parameter_form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include "app/session/selection.hpp"
#include "app/session/wording.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/panels/input_picker.hpp"
#include "app/window/widgets/theme.hpp"
#include "app/window/widgets/value_slider.hpp"

namespace voxwright {

namespace {

QString name_of(const Parameter& parameter) {
    return QString::fromStdString(parameter.name);
}

QString label_of(const Parameter& parameter) {
    return QString::fromStdString(title_of(parameter));
}

}  // namespace

ParameterForm::ParameterForm(Session& session, const StackEntry& entry)
    : session_(session), id_(entry.id), step_(&entry.invocation.step()), rows_(new QFormLayout(this)) {
    rows_->setContentsMargins(0, 0, 0, 0);
    rows_->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    for (const Parameter* parameter : step_->all_parameters()) {
        if (parameter->name == "from") add_fold();
        if (const auto* file = std::get_if<FileType>(&parameter->type); file != nullptr && file->is_hand_made) continue;
        displays_[parameter->name] =
            std::visit([&](const auto& type) { return add_control(*parameter, type); }, parameter->type);
    }
}

void ParameterForm::add_fold() {
    auto* fold = new QToolButton;
    fold->setObjectName("more_keys");
    fold->setText("Input and output…");
    fold->setToolTip("Take the input from an earlier result or a layer, or keep this one under a name");
    rows_->addRow(fold);
    fold_row_ = rows_->rowCount() - 1;
    connect(fold, &QToolButton::clicked, this, [this] { unfold(true); });
}

void ParameterForm::unfold(bool unfolds) {
    is_unfolded_ |= unfolds;
    for (int row = fold_row_; row < rows_->rowCount(); ++row) {
        if (const bool shows = is_unfolded_ != (row == fold_row_); rows_->isRowVisible(row) != shows)
            rows_->setRowVisible(row, shows);
    }
}

void ParameterForm::display(const Invocation& invocation) {
    for (const auto& [name, show_value] : displays_) show_value(invocation.value(name));
    unfold(!session_.project.current().layers.empty() || invocation.find<std::string>("from") != nullptr ||
           invocation.find<std::string>("as") != nullptr);
}

void ParameterForm::add_row(const Parameter& parameter, QWidget* label, QWidget* control, const QString& advice) {
    for (QWidget* widget : {label, control}) widget->setToolTip(QString::fromStdString(parameter.help) + "." + advice);
    // The form would put a label at the top of a high row.
    label->setMinimumHeight(control->sizeHint().height());
    rows_->addRow(label, control);
}

void ParameterForm::commit(const Parameter& parameter, Value value) {
    session_.project.end_gesture();
    session_.stack.set_value(id_, parameter.name, std::move(value));
    session_.project.end_gesture();
}

void ParameterForm::commit_text(const Parameter& parameter, const std::string& text) {
    try {
        commit(parameter, text.empty() ? parameter.initial() : parameter.parse(text));
        session_.notices.clear();
    } catch (const UsageError& cause) {
        // The cause begins with the key.
        const std::string_view clause = cause.what();
        session_.notices.report_error(
            fmt::format("“{}”{}.", title_of(parameter), clause.substr(std::min(clause.find(' '), clause.size()))));
    } catch (const Error& failure) {
        session_.notices.report_error(failure.what());
    }
    // The field returns to the true value if the text changed nothing.
    if (const StackEntry* entry = session_.project.current().selected(); entry != nullptr && serves(*entry))
        display(entry->invocation);
}

ValueRange ParameterForm::level_range() const {
    const auto& intensity = session_.preview.outcome().layers.intensity;
    return intensity ? intensity->histogram.range : ValueRange{0, 255};
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const LengthType& type) {
    if (!type.initial) return add_field(parameter);
    // The slider keeps the unit that was typed last.
    const auto unit = std::make_shared<LengthUnit>(LengthUnit::voxel);
    auto* slider = new ValueSlider(
        name_of(parameter), {.on_slide =
                                 [this, &parameter, unit](double amount) {
                                     session_.stack.set_value(id_, parameter.name, Length::uniform(amount, *unit));
                                 },
                             .on_typed = [this, &parameter](const std::string& text) { commit_text(parameter, text); },
                             .on_release = [this] { session_.project.end_gesture(); }});
    auto* label = new QLabel;
    add_row(parameter, label, slider, "\nIn voxels; or type 2x2x1, 1.5mm or 40um.");
    return [this, &parameter, label, slider, unit, type](const Value& value) {
        const auto& length = std::get<Length>(value);
        *unit = length.unit;
        label->setText(label_of(parameter) + (length.unit == LengthUnit::voxel ? ", voxels" : ""));
        const double millimetres = glm::compMin(session_.preview.grid().spacing);
        const double per_voxel =
            length.unit == LengthUnit::voxel ? 1 : millimetres * (length.unit == LengthUnit::um ? 1000 : 1);
        slider->display(glm::compMax(length.amounts), length.text(), {0, type.usual * per_voxel},
                        qRound(type.usual / type.notch));
    };
}

ParameterForm::Display ParameterForm::add_field(const Parameter& parameter) {
    auto* field = new ValueField(
        [this, &parameter](const std::string& text) { commit_text(parameter, text); },
        std::holds_alternative<NameType>(parameter.type) ? ValueField::Content::name : ValueField::Content::numbers);
    field->setObjectName(name_of(parameter) + "_field");
    field->setMaximumWidth(QWIDGETSIZE_MAX);
    field->setAlignment(Qt::AlignLeft);
    // The field is narrow, so the placeholder is just the example.
    const std::string accepted = parameter.accepts();
    const std::size_t example = accepted.find("such as");
    field->setPlaceholderText(QString::fromStdString(accepted.substr(example != std::string::npos ? example : 0)));
    // The help of a number or length that may be left out says what then happens.
    if (example == std::string::npos && !std::holds_alternative<IntervalType>(parameter.type))
        field->setPlaceholderText(parameter.help.find("by default") != std::string::npos ? "default" : "not set");
    const auto* interval = std::get_if<IntervalType>(&parameter.type);
    const bool is_length =
        std::holds_alternative<LengthType>(parameter.type) || std::holds_alternative<LengthsType>(parameter.type);
    auto* label = new QLabel;
    add_row(parameter, label, field, "\nIt takes " + QString::fromStdString(accepted) + ".");
    return [&parameter, field, label, is_length, is_box = interval != nullptr && interval->axis](const Value& value) {
        const std::string text = text_of(value);
        field->display(text);
        label->setText(label_of(parameter) +
                       (is_box || (is_length && !text.empty() && !text.ends_with('m')) ? ", voxels" : ""));
    };
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const NumberType& type) {
    if (!type.initial) return add_field(parameter);
    auto* slider = new ValueSlider(
        name_of(parameter), {.on_slide =
                                 [this, &parameter, &type](double number) {
                                     session_.stack.set_value(id_, parameter.name, std::max(number, type.least));
                                 },
                             .on_typed = [this, &parameter](const std::string& text) { commit_text(parameter, text); },
                             .on_release = [this] { session_.project.end_gesture(); }});
    add_row(parameter, new QLabel(label_of(parameter)), slider);
    return [this, slider, &type](const Value& value) {
        slider->display(std::get<double>(value), text_of(value), {0, type.usual.value_or(level_range().width() / 4)},
                        200);
    };
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const LevelType& /*type*/) {
    auto* given = new QCheckBox(label_of(parameter));
    given->setObjectName(name_of(parameter) + "_given");
    auto* slider = new ValueSlider(
        name_of(parameter),
        {.on_slide = [this, &parameter](double level) { session_.stack.set_value(id_, parameter.name, level); },
         .on_typed = [this, &parameter](const std::string& text) { commit_text(parameter, text); },
         .on_release = [this] { session_.project.end_gesture(); }});
    const auto last_level = std::make_shared<double>(rounded_within(level_range().at(0.75), level_range()));
    connect(given, &QCheckBox::clicked, this,
            [this, &parameter, last_level](bool on) { commit(parameter, on ? Value(*last_level) : Value()); });
    add_row(parameter, given, slider);
    return [this, &parameter, given, slider, last_level](const Value& value) {
        const auto* level = std::get_if<double>(&value);
        const std::vector<Level> levels = selected_levels(session_);
        const auto own = std::ranges::find(levels, &parameter, &Level::parameter);
        if (own != levels.end()) *last_level = own->value;
        if (level != nullptr) *last_level = *level;
        given->setChecked(level != nullptr);
        slider->setEnabled(level != nullptr);
        slider->display(*last_level, own != levels.end() ? text_of(own->value) : text_of(value), level_range(), 1000);
    };
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const ChoiceType& type) {
    if (type.words == std::vector<std::string>{"true", "false"}) return add_tick(parameter);
    auto* box = new QComboBox;
    box->setObjectName(name_of(parameter) + "_choice");
    for (const std::string& word : type.words) box->addItem(QString::fromStdString(word));
    connect(box, &QComboBox::textActivated, this,
            [this, &parameter](const QString& word) { commit(parameter, word.toStdString()); });
    add_row(parameter, new QLabel(label_of(parameter)), box);
    return [box](const Value& value) { box->setCurrentText(QString::fromStdString(text_of(value))); };
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const NameType& type) {
    if (parameter.name == "as") return add_field(parameter);
    if (parameter.lists_volumes()) {
        auto* ticks = new InputTicks(session_, id_, parameter);
        add_row(parameter, new QLabel(label_of(parameter)), ticks);
        return [ticks](const Value& value) { ticks->display(split_names(value)); };
    }
    auto* picker = new InputPicker(session_, id_, parameter, type);
    add_row(parameter, new QLabel(label_of(parameter)), picker);
    return [picker](const Value& value) { picker->display(text_of(value)); };
}

ParameterForm::Display ParameterForm::add_tick(const Parameter& parameter) {
    auto* tick = new QCheckBox(label_of(parameter));
    tick->setObjectName(name_of(parameter) + "_tick");
    connect(tick, &QCheckBox::clicked, this,
            [this, &parameter](bool ticked) { commit(parameter, std::string(ticked ? "true" : "false")); });
    tick->setToolTip(QString::fromStdString(parameter.help) + ".");
    rows_->addRow(tick);
    return [tick](const Value& value) { tick->setChecked(text_of(value) == "true"); };
}

ParameterForm::Display ParameterForm::add_control(const Parameter& parameter, const FileType& type) {
    QLabel* chosen = plain_label("value");
    chosen->setWordWrap(false);
    auto* choose = new QToolButton;
    choose->setIcon(icon(Symbol::folder));
    choose->setObjectName(name_of(parameter) + "_file");
    auto* leave_out = new QToolButton;
    chosen->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    leave_out->setIcon(icon(Symbol::remove));
    leave_out->setToolTip(QString::fromStdString(type.otherwise));
    connect(choose, &QToolButton::clicked, this, [this, &parameter, &type] {
        ask_for_file(this, QString::fromStdString(parameter.help), session_.scan.path().parent_path(),
                     QString::fromStdString(type.pattern),
                     [this, &parameter](const Path& path) { commit_text(parameter, path); });
    });
    connect(leave_out, &QToolButton::clicked, this, [this, &parameter] { commit(parameter, {}); });

    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(chosen, 1);
    row->addWidget(choose);
    row->addWidget(leave_out);
    add_row(parameter, new QLabel(label_of(parameter)), both);
    return [chosen, leave_out, &type](const Value& value) {
        const std::string name = name_of_source(text_of(value));
        chosen->setText(QString::fromStdString(name.empty() ? type.otherwise : name));
        leave_out->setVisible(!name.empty());
    };
}

}  // namespace voxwright
