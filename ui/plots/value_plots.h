#pragma once

#include "ui/plots/overview_source.h"
#include "ui/style/plot.h"

namespace clwb::ui {

/// Values against their index. Zooming fetches detail, and NaNs and mismatches are marked however thin it is.
class LinePlot : public Plot {
public:
    explicit LinePlot(const OverviewSource& source);

    /// Starts again from the whole result.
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
