#pragma once

#include "ui/model/overview_source.h"
#include "ui/plots/chart.h"

#include <QComboBox>
#include <QTabWidget>

namespace clwb::ui {

class DiffPanel;
class PositionSlider;

/// Beside the table of values: the timings, and the charts of the result that the table shows.
class ViewsPanel : public QWidget {
public:
    ViewsPanel(RunController& runs, DiffPanel& table);

    /// The titles of the tabs, in their order.
    static QStringList viewTitles();
    void showView(int index) { m_tabs->setCurrentIndex(index); }

private:
    template <class View>
    void addChart(const QList<QAction*>& actions = {});
    /// Null while the timings are shown. A chart is made when it is first asked for.
    Chart* currentChart() const;
    void showControls();
    void followSelection();

    QTabWidget* m_tabs = new QTabWidget;
    QWidget* m_controls = new QWidget;
    QComboBox* m_series = new QComboBox;
    QComboBox* m_lane = new QComboBox;
    PositionSlider* m_snapshot;
    PositionSlider* m_slice;
    std::map<const Chart*, QWidget*> m_ownControls;
    OverviewSource m_source;
};

} // namespace clwb::ui
