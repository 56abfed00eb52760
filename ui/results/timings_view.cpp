#include "ui/results/timings_view.h"

#include "core/base/wording.h"
#include "core/report/timing_rows.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace clwb::ui {
namespace {

constexpr int timeColumn = 1;
constexpr int noteColumn = 2;
constexpr std::size_t kernelColor = 1;

/// Draws a whole row in the first column: the command, its time, a bar, and the note. A note that does not fit beside
/// the bar goes below, in as many lines as it needs. The row's data is the bar's share of the width and its colour's
/// index.
class TimingDelegate : public QStyledItemDelegate {
public:
    explicit TimingDelegate(QAbstractItemView& view) : QStyledItemDelegate(&view), m_view(view) {}

    /// Call it when the rows have changed.
    void measureNames() {
        m_longestName = 0;
        for (int row = 0; row < m_view.model()->rowCount(); ++row)
            m_longestName =
                std::max(m_longestName,
                         1 + m_view.fontMetrics().horizontalAdvance(m_view.model()->index(row, 0).data().toString()));
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QVariantList bar = index.data(Qt::UserRole).toList();
        const Parts parts = partsOf(index);
        const bool isKernel = bar[1].toUInt() == kernelColor;
        painter->save();
        painter->translate(option.rect.topLeft());
        if (isKernel)
            painter->fillRect(QRect(QPoint(), option.rect.size()), tint(colors().series[kernelColor], 0.1));
        if (bar[0].toDouble() > 0)
            painter->fillRect(QRectF(parts.bar.topLeft(),
                                     QSizeF(std::max(2.0, parts.bar.width() * bar[0].toDouble()), parts.bar.height())),
                              tint(colors().series[bar[1].toUInt()], m_view.isEnabled() ? 0.8 : 0.3));
        painter->setPen(colors().muted);
        painter->drawText(parts.note, Qt::TextWordWrap, index.siblingAtColumn(noteColumn).data().toString());
        painter->setPen(m_view.isEnabled() ? colors().text : colors().muted);
        painter->drawText(parts.name, 0,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, parts.name.width()));
        painter->drawText(parts.time, Qt::AlignRight, index.siblingAtColumn(timeColumn).data().toString());
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override {
        return {60, partsOf(index).note.bottom() + 1 + padding};
    }

private:
    static constexpr int padding = 3, margin = 8;

    struct Parts {
        QRect name, time, bar, note;
    };

    Parts partsOf(const QModelIndex& index) const {
        const QFontMetrics metrics = m_view.fontMetrics();
        const int width = m_view.viewport()->width() - 2 * margin, line = metrics.height();
        Parts parts;
        parts.name = {margin, padding, std::min(m_longestName, width / 2), line};
        parts.time = {parts.name.right() + margin, padding, metrics.horizontalAdvance("no time "), line};
        parts.bar = {parts.time.right() + margin, padding + 3, std::clamp(width / 8, 30, 160), line - 6};
        const QString note = index.siblingAtColumn(noteColumn).data().toString();
        parts.note = {parts.bar.right() + margin, padding, width - parts.bar.right(), line};
        if (metrics.horizontalAdvance(note) > parts.note.width()) {
            parts.note = {3 * margin, padding + line + 1, width - 2 * margin, 0};
            parts.note.setHeight(metrics.boundingRect(parts.note, Qt::TextWordWrap, note).height());
        }
        return parts;
    }

    const QAbstractItemView& m_view;
    int m_longestName = 0;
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
    setModel(model);
    auto* delegate = new TimingDelegate(*this);
    setItemDelegate(delegate);
    setUniformRowHeights(false);
    setVerticalScrollMode(ScrollPerPixel);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    hideColumn(timeColumn);
    hideColumn(noteColumn);
    setSelectionMode(NoSelection);
    setHeaderHidden(true);
    setEmptyText(tr("Each upload, launch and download is timed here."));
    const auto refresh = [this, model, delegate, &runs] {
        model->setRows(runs.report() ? rowsOf(*runs.report()) : std::vector<TableModel::Row>());
        delegate->measureNames();
        scheduleDelayedItemsLayout();
        setEnabled(!runs.isOutOfDate());
    };
    connect(&runs, &RunController::reportChanged, this, refresh);
    connect(&runs, &RunController::timingChanged, this, refresh);
    connect(&runs, &RunController::outOfDateChanged, this, [this, &runs] { setEnabled(!runs.isOutOfDate()); });
}

void TimingsView::resizeEvent(QResizeEvent* event) {
    ListView::resizeEvent(event);
    scheduleDelayedItemsLayout(); // the notes wrap elsewhere now
}

} // namespace clwb::ui
