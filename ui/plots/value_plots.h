#pragma once

#include "ui/model/overview_source.h"
#include "ui/plots/chart.h"
#include "ui/style/plot.h"

namespace clwb::ui {

/// Values against their index. Zooming fetches detail, and NaNs and mismatches are marked at every zoom level.
class LinePlot : public Plot, public Chart {
public:
    explicit LinePlot(const OverviewSource& source);

    void reset() override;
    void refresh() override { fetch(true); }
    void followSelection() override { update(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fetch(bool fitsValues);
    void display(const OverviewRequest& request, const Overview& overview, bool fitsValues);

    const OverviewSource& m_source;
    OverviewRequest m_shown;
    std::vector<OverviewCell> m_cells;
    QPoint m_pressedAt;
};

class Histogram : public Plot, public Chart {
public:
    explicit Histogram(const OverviewSource& source);

    void reset() override;
    void refresh() override { reset(); }
    void followSelection() override {} // a bar stands for many values

private:
    const OverviewSource& m_source;
};

} // namespace clwb::ui
