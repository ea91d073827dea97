#pragma once

#include <QFormLayout>
#include <QWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// The controls of one step of the stack, made from its description alone.
class ParameterForm : public QWidget {
public:
    ParameterForm(Session& session, const StackEntry& entry);

    /// Opening a scene renumbers the steps, so the id alone does not identify one.
    [[nodiscard]] bool serves(const StackEntry& entry) const {
        return entry.id == id_ && &entry.invocation.step() == step_;
    }
    void display(const Invocation& invocation);

private:
    using Display = std::function<void(const Value&)>;

    Display add_control(const Parameter& parameter, const LengthType& type);
    Display add_control(const Parameter& parameter, const NumberType& type);
    Display add_control(const Parameter& parameter, const LevelType& type);
    Display add_control(const Parameter& parameter, const ChoiceType& type);
    Display add_control(const Parameter& parameter, const FileType& type);
    Display add_control(const Parameter& parameter, const NameType& type);
    /// All other types get a text field.
    template <typename Type>
    Display add_control(const Parameter& parameter, const Type& /*type*/) {
        return add_field(parameter);
    }
    Display add_tick(const Parameter& parameter);
    Display add_field(const Parameter& parameter);
    /// `from` and `as` hide behind a button until they are wanted.
    void add_fold();
    void unfold(bool unfolds);
    void add_row(const Parameter& parameter, QWidget* label, QWidget* control, const QString& advice = "");

    /// Each is one step of undo.
    void commit(const Parameter& parameter, Value value);
    void commit_text(const Parameter& parameter, const std::string& text);
    [[nodiscard]] ValueRange level_range() const;

    Session& session_;
    StepId id_;
    const Step* step_;
    QFormLayout* rows_;
    int fold_row_ = 0;
    bool is_unfolded_ = false;
    std::map<std::string, Display> displays_;
};

}  // namespace voxwright
