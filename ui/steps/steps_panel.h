#pragma once

#include "ui/forms/list_panel.h"

namespace clwb::ui {

class StepsPanel : public ListPanel {
public:
    explicit StepsPanel(Workspace& workspace);

private:
    std::size_t count() const override;
    QStringList cellsOf(std::size_t index) const override;
    std::string pointerOf(std::size_t index) const override {
        return pointerOfStep(workspace().experiment().steps, index);
    }
    void add(const StepAction& kind);
    /// A button for an edit of the selected step, which returns the step to select next.
    void addEditButton(const char* name, const char* iconName, const QString& text, const QString& tip,
                       std::function<std::size_t(Experiment&, std::size_t)> edit);
};

} // namespace clwb::ui
