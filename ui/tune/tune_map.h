#pragma once

#include "core/studies/tuning.h"

#include <QWidget>

namespace clwb::ui {

/// A cell for each pair of values of the tuning's first two axes, showing its fastest verified point.
class TuneMap : public QWidget {
    Q_OBJECT

public:
    explicit TuneMap(const Tuning& tuning);

signals:
    /// An index into the tuning's points.
    void clicked(std::size_t point);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Grid;

    const Tuning& m_tuning;
};

} // namespace clwb::ui
