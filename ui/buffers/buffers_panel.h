#pragma once

#include "ui/forms/list_panel.h"

namespace clwb::ui {

class BuffersPanel : public ListPanel {
public:
    explicit BuffersPanel(Workspace& workspace);

private:
    std::size_t count() const override;
    QStringList cellsOf(std::size_t index) const override;
};

} // namespace clwb::ui
