#pragma once

#include "ui/plots/chart.h"
#include "ui/plots/picture_view.h"

#include <QLabel>
#include <QMenu>

#include <set>

namespace clwb::ui {

/// Chooses what a PictureView shows: the result that the table has, beside an input, the expected values and the
/// difference.
class PictureChart : public PictureView, public Chart {
public:
    explicit PictureChart(const OverviewSource& source);

    void reset() override;
    void refresh() override;
    void followSelection() override { readOut(); }
    QWidget* makeControls() override;

private:
    void showPlace(const QString& name) override { m_place->setText(name); }
    /// The inputs that can stand beside the result, the likeliest first.
    std::vector<Subject> inputs() const;
    void fillMenu(QMenu& menu);

    const OverviewSource& m_charted;
    QLabel* m_place = new QLabel(this);
    std::set<Series> m_hiddenSeries;
    std::optional<std::string> m_input; ///< the name that the user chose, which is empty for no input
    Options m_chosen;
    std::vector<std::uint64_t> m_shape; ///< of the result that was shown last
};

} // namespace clwb::ui
