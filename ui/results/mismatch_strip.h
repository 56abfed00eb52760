#pragma once

#include "ui/model/diff_model.h"

#include <QWidget>

namespace clwb::ui {

/// The whole result from left to right, with its mismatches and the rows on the screen.
class MismatchStrip : public QWidget {
    Q_OBJECT

public:
    explicit MismatchStrip(const DiffModel& model);

signals:
    /// `wrong` says that the stretch of the buffer which starts at `index` has a mismatch.
    void clicked(std::uint64_t index, bool wrong);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    std::uint64_t scalarAt(double x) const;

    const DiffModel& m_model;
};

} // namespace clwb::ui
