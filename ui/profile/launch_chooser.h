#pragma once

#include "core/model/experiment.h"
#include "core/profile/profile.h"

#include <QComboBox>
#include <QSpinBox>

namespace clwb::ui {

/// Chooses the launch to profile, and its pass if it is in a loop. It shows only what there is a choice of.
class LaunchChooser : public QWidget {
public:
    /// `name` is the prefix of its controls' object names.
    explicit LaunchChooser(const QString& name);

    /// Keeps the choice if that step is still a launch.
    void setSteps(const std::vector<StepSpec>& steps);
    void choose(std::size_t step);
    /// Sets the request's step and pass.
    void applyTo(ProfileRequest& request) const;

private:
    void showPass();

    QComboBox* m_step = new QComboBox;
    QSpinBox* m_pass = new QSpinBox;
};

} // namespace clwb::ui
