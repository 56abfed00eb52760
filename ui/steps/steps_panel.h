#pragma once

#include "ui/forms/list_panel.h"

namespace clwb::ui {

class StepsPanel : public ListPanel {
public:
    explicit StepsPanel(Session& session);

private:
    std::size_t count() const override;
    QStringList cellsOf(std::size_t index) const override;

    void addLaunch();
};

} // namespace clwb::ui
