#include "ui/results/timings_view.h"

#include "core/base/wording.h"
#include "core/report/timing_rows.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace clwb::ui {
namespace {

constexpr int timeColumn = 1;
constexpr int barColumn = 2;

/// Draws a bar under the cell's text. The row's data is the bar's share of the width and its colour's index.
class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QVariantList bar = index.data(Qt::UserRole).toList();
        QRectF box = option.rect.adjusted(2, 2, -4, -2);
        box.setWidth(std::max(2.0, box.width() * bar[0].toDouble()));
        if (bar[0].toDouble() > 0)
            painter->fillRect(box, tint(colors().series[bar[1].toUInt()], box.width() < 6 ? 1 : 0.38));
        QStyledItemDelegate::paint(painter, option, index);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {60, option.fontMetrics.height() + 7};
    }
};

std::vector<TableModel::Row> rowsOf(const Report& report) {
    std::vector<TimingRow> timings = timingRows(report);
    for (TimingRow& timing : timings)
        if (report.sanitized && timing.kind == TimingRow::Kind::Kernel) // Oclgrind reports the simulation's time
            timing.durationNs.reset();
    std::int64_t longest = 1;
    for (const TimingRow& timing : timings)
        longest = std::max(longest, timing.kind == TimingRow::Kind::Build ? 0 : timing.durationNs.value_or(0));
    std::vector<TableModel::Row> rows;
    for (const TimingRow& timing : timings) {
        const auto time = static_cast<double>(timing.durationNs.value_or(0));
        const int color = timing.kind == TimingRow::Kind::Kernel ? 1 : timing.kind == TimingRow::Kind::Transfer ? 0 : 5;
        const std::string where = report.queues.size() > 1 && timing.where != "host" ? timing.where + " · " : "";
        rows.push_back({.cells = {qt(timing.what), timing.durationNs ? qt(durationText(time)) : QObject::tr("no time"),
                                  qt(where + timing.note)},
                        .tip = qt(timing.what + ", on " + (timing.where == "host" ? "the host" : timing.where) + "\n" +
                                  timing.note),
                        .data = QVariantList{
                            timing.kind == TimingRow::Kind::Build ? 0 : time / static_cast<double>(longest), color}});
    }
    return rows;
}

} // namespace

TimingsView::TimingsView(RunController& runs) : ListView("timings", tr("Timings")) {
    auto* model = new TableModel({tr("Command"), tr("Time"), {}}, this);
    model->alignRight(timeColumn);
    setModel(model);
    setItemDelegateForColumn(barColumn, new BarDelegate(this));
    setSelectionMode(NoSelection);
    setHeaderHidden(true);
    setEmptyText(tr("Each upload, launch and download is timed here."));
    const auto refresh = [this, model, &runs] {
        model->setRows(runs.report() ? rowsOf(*runs.report()) : std::vector<TableModel::Row>());
        setHeaderHidden(model->rowCount() == 0);
        setEnabled(!runs.isOutOfDate());
    };
    connect(&runs, &RunController::reportChanged, this, refresh);
    connect(&runs, &RunController::timingChanged, this, refresh);
    connect(&runs, &RunController::outOfDateChanged, this, [this, &runs] { setEnabled(!runs.isOutOfDate()); });
}

} // namespace clwb::ui
