#pragma once

#include "ui/forms/list_panel.h"

namespace clwb::ui {

/// The command queues, and how their context is made.
class QueuesPanel : public ListPanel {
public:
    explicit QueuesPanel(Workspace& workspace);

    bool reveal(const std::string& pointer, const std::function<void()>& show) override;

private:
    std::size_t count() const override;
    QStringList cellsOf(std::size_t index) const override;
    void addDeviceRow(const Locator<QueueSpec>& queue);
    void addSwitches(const Locator<QueueSpec>& queue);
    void addContextRow();
};

} // namespace clwb::ui
