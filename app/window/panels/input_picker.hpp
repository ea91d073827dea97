#pragma once

#include <string>
#include <vector>

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

#include "app/session/session.hpp"

namespace voxwright {

/// Picks the volume that a parameter of a step names: the scan, an earlier result, a layer or a file.
class InputPicker : public QComboBox {
public:
    InputPicker(Session& session, StepId id, const Parameter& parameter, const NameType& type);

    void display(const std::string& name);

private:
    void take(int index);

    Session& session_;
    StepId id_;
    const Parameter& parameter_;
    const NameType& type_;
    /// The items that follow the first, which leaves the parameter out. Where files are taken, one more asks for a
    /// file.
    std::vector<InputOffer> offers_;
    std::string name_;
};

/// For a parameter that takes any number of volumes: a check box for each layer.
class InputTicks : public QWidget {
public:
    InputTicks(Session& session, StepId id, const Parameter& parameter);

    void display(const std::vector<std::string>& names);

private:
    void take(const std::string& name, bool is_taken);

    Session& session_;
    StepId id_;
    const Parameter& parameter_;
    std::vector<std::string> offered_, taken_;
    std::vector<QCheckBox*> ticks_;
    QLabel* hint_;
};

}  // namespace voxwright
