#pragma once

#include "ui/model/overview_source.h"
#include "ui/style/plot.h"

namespace clwb::ui {

/// Values against their index. Zooming fetches detail, and NaNs and mismatches are marked at every zoom level.
class LinePlot : public Plot {
public:
    explicit LinePlot(const OverviewSource& source);

    /// Zooms out to the whole result, and fetches its values again.
    void reset();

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

class Histogram : public Plot {
public:
    explicit Histogram(const OverviewSource& source);

    void reset();

private:
    const OverviewSource& m_source;
};

} // namespace clwb::ui
