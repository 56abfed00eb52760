#pragma once

#include "ui/layout/panel_frame.h"
#include "ui/style/badge_tabs.h"

class QToolButton;

namespace clwb::ui {

/// Tabs whose pages are frames. A double-click on a tab maximises it, and its context menu has the other commands.
class PanelTabs : public BadgeTabs {
public:
    PanelTabs(const char* name, const QString& accessibleName);

    /// `index` may be -1, for the end.
    PanelFrame* insertPanel(int index, const QString& id, const QString& title, QWidget* content);
    /// Chooses the panel's tab, unless the user has hidden it or moved it to a window.
    void prefer(PanelFrame* frame);
};

/// A button for a corner, whose menu maximises, hides or moves the frame around the button. With `tabs`, it does so for
/// their current panel too.
QToolButton* makePanelButton(const PanelTabs* tabs = nullptr);

} // namespace clwb::ui
