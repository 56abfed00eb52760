#pragma once

#include "ui/model/overview_source.h"

#include <QTabWidget>

namespace clwb::ui {

class DiffPanel;

/// Beside the table of values: the timings, and the plots of the result that the table shows.
class ViewsPanel : public QTabWidget {
public:
    ViewsPanel(RunController& runs, DiffPanel& table);

private:
    template <class View>
    void addView(const QString& title, const QList<QAction*>& actions = {});

    OverviewSource m_source;
    std::map<QWidget*, std::function<void()>> m_resets;
};

} // namespace clwb::ui
