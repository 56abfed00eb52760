#pragma once

#include <QWidget>

namespace clwb::ui {

/// One of the views beside the table of values.
class Chart {
public:
    Chart() = default;
    Chart(const Chart&) = delete;
    Chart& operator=(const Chart&) = delete;
    virtual ~Chart() = default;

    /// Zooms out, and fetches the values again.
    virtual void reset() = 0;
    /// Fetches the values again, for another snapshot, slice or lane, and keeps the zoom.
    virtual void refresh() = 0;
    /// The table's selection has moved.
    virtual void followSelection() = 0;
    /// The chart's own controls, for the row below it. The caller takes ownership.
    virtual QWidget* makeControls() { return nullptr; }
};

} // namespace clwb::ui
