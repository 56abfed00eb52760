#include "ui/results/sums_view.h"

#include "core/report/verdict.h"
#include "ui/style/icons.h"
#include "ui/style/strings.h"
#include "ui/style/table_model.h"

namespace clwb::ui {

SumsView::SumsView(Session& session) : ListView("sums", tr("Sums of all results")) {
    auto* model = new TableModel({tr("Result"), tr("Sum"), tr("Check"), tr("First values")}, this);
    model->alignRight(1);
    setModel(model);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto refresh = [model, &session] {
        std::vector<TableModel::Row> rows;
        for (const Result& result : session.report() ? session.report()->results : std::vector<Result>())
            rows.push_back(
                {.cells = {qt(result.name), qt(result.sum.text()), qt(comparisonText(result)), qt(headText(result))},
                 .icon = iconOf(result, session.isOutOfDate()),
                 .data = static_cast<int>(rows.size())});
        std::ranges::stable_sort(rows, {}, [](const TableModel::Row& row) { return row.cells.front(); });
        model->setRows(std::move(rows));
    };
    connect(&session, &Session::reportChanged, this, refresh);
    connect(&session, &Session::outOfDateChanged, this, refresh);
    refresh();
}

QIcon iconOf(const Result& result, bool isOutOfDate) {
    return isOutOfDate             ? icon("clock-history", &Colors::muted)
           : result.mismatches > 0 ? iconOf(Severity::Error)
           : result.compared > 0   ? icon("check-circle-fill", &Colors::good)
                                   : icon("question-circle-fill", &Colors::muted);
}

} // namespace clwb::ui
