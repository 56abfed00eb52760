#include "ui/problems/problems_panel.h"

#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QHeaderView>
#include <QTableView>

namespace clwb::ui {
namespace {

/// The place as the window names it: "k.cl:4:19", "buffer a", "step 0".
QString placeOf(const Diagnostic& diagnostic, const Experiment& experiment) {
    if (!diagnostic.file.empty())
        return qt(diagnostic.place());
    const QStringList parts = qt(diagnostic.pointer).split('/');
    const QString list = parts.value(1), item = parts.value(2);
    if (list == "buffers" && !item.isEmpty() && item.toUInt() < experiment.buffers.size())
        return QObject::tr("buffer %1").arg(qt(experiment.buffers[item.toUInt()].name));
    return item.isEmpty() ? list : list.chopped(1) + " " + item;
}

void offerDefines(BuildChecker& checker, Document& document, QWidget& row) {
    constexpr int mostOffers = 4;
    auto* layout = static_cast<QHBoxLayout*>(row.layout());
    qDeleteAll(row.findChildren<QToolButton*>());
    for (const Diagnostic& problem : checker.problems()) {
        if (problem.code != Code::UndefinedMacro || layout->count() > mostOffers)
            continue;
        const QString name = qt(problem.detail).section('=', 0, 0), value = qt(problem.detail).section('=', 1);
        QToolButton* button =
            makeButton(qPrintable("define:" + name), "plus-lg", QObject::tr("Define %1 as %2").arg(name, value),
                       QObject::tr("The value can be changed under Parameters"));
        layout->insertWidget(layout->count() - 1, button);
        QObject::connect(button, &QToolButton::clicked, &document, [&document, name, value] {
            document.edit(QObject::tr("Add define"), [&](Experiment& experiment) {
                const Expr* param = findNamed(experiment.params, name.toStdString());
                if (!findNamed(experiment.defines, name.toStdString()))
                    experiment.defines.emplace_back(name.toStdString(), param ? *param : value.toStdString());
                std::erase_if(experiment.params, [&](const auto& entry) { return entry.first == name.toStdString(); });
            });
        });
    }
    row.setVisible(layout->count() > 1);
}

} // namespace

ProblemsPanel::ProblemsPanel(BuildChecker& checker, Document& document) {
    auto* model = new TableModel({tr("Problem"), tr("Where")}, this);
    QTableView* table = makeWrappingTable("problems", tr("Problems"), model, 0);

    QLabel* none =
        makeLabel(tr("No problems. The source is built and the forms are checked as you type."), LabelRole::Hint);
    none->setAlignment(Qt::AlignCenter);
    QLabel* detail = makeLabel({}, LabelRole::Code);
    detail->setMaximumHeight(fontMetrics().height() * 7);
    detail->setAlignment(Qt::AlignTop);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(table, 1);
    column->addWidget(none, 1);
    column->addWidget(detail);
    auto* offers = new QWidget;
    offers->setLayout(makeRow({nullptr}));
    offers->layout()->setContentsMargins(6, 3, 6, 3);
    column->insertWidget(0, offers);

    const auto showDetail = [table, detail, &checker] {
        const auto row = static_cast<std::size_t>(std::max(0, table->currentIndex().row()));
        detail->setText(row < checker.problems().size() && checker.problems()[row].hasDetailToShow()
                            ? qt(checker.problems()[row].detail)
                            : QString());
        detail->setVisible(!detail->text().isEmpty());
    };
    const auto refresh = [=, &checker, &document] {
        std::vector<TableModel::Row> rows;
        for (const Diagnostic& problem : checker.problems())
            rows.push_back({{qt(problem.message), placeOf(problem, document.experiment())}, iconOf(problem.severity)});
        offerDefines(checker, document, *offers);
        table->setVisible(!rows.empty());
        none->setVisible(rows.empty());
        model->setRows(std::move(rows));
        showDetail();
    };
    const auto activate = [this, &checker](const QModelIndex& index) {
        emit activated(Diagnostic(checker.problems()[static_cast<std::size_t>(index.row())]));
    };
    connect(&checker, &BuildChecker::checked, this, refresh);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, showDetail);
    connect(table, &QTableView::clicked, this, activate);
    connect(table, &QTableView::activated, this, activate);
    refresh();
}

} // namespace clwb::ui
