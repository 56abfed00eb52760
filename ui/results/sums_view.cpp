#include "ui/results/sums_view.h"

#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/icons.h"

namespace clwb::ui {

SumsView::SumsView(RunController& runs) : ListView("sums", tr("Sums of all results")) {
    auto* model = new TableModel({tr("Result"), tr("Sum"), tr("Check"), tr("First values")}, this);
    model->alignRight(1);
    setModel(model);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto refresh = [model, &runs] {
        std::vector<TableModel::Row> rows;
        for (const Result& result : runs.report() ? runs.report()->results : std::vector<Result>())
            rows.push_back(
                {.cells = {qt(result.name), qt(result.sum.text()), qt(comparisonText(result)), qt(headText(result))},
                 .icon = iconOf(result, runs.isOutOfDate()),
                 .data = static_cast<int>(rows.size())});
        std::ranges::stable_sort(rows, {}, [](const TableModel::Row& row) { return row.cells.front(); });
        model->setRows(std::move(rows));
    };
    connect(&runs, &RunController::reportChanged, this, refresh);
    connect(&runs, &RunController::outOfDateChanged, this, refresh);
    refresh();
}

QIcon iconOf(const Result& result, bool isOutOfDate) {
    return isOutOfDate             ? icon("clock-history", &Colors::muted)
           : result.mismatches > 0 ? iconOf(Severity::Error)
           : result.compared > 0   ? icon("check-circle-fill", &Colors::good)
                                   : icon("question-circle-fill", &Colors::muted);
}

} // namespace clwb::ui
