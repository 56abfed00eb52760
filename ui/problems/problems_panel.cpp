#include "ui/problems/problems_panel.h"

#include "core/diagnostics/header_offers.h"
#include "ui/model/examples.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QAction>
#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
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
    if (list == "include_dirs")
        return QObject::tr("include folders");
    return item.isEmpty() ? list : list.chopped(1) + " " + item;
}

void addIncludeFolder(Document& document, const std::string& folder) {
    document.edit(QObject::tr("Add include folder"), [&](Experiment& experiment) {
        if (std::ranges::count(experiment.includeDirs, folder) == 0)
            experiment.includeDirs.push_back(folder);
    });
}

void browseForHeaders(Document& document, QWidget& parent) {
    const QString base = isBundled(document.state().folder) ? QString() : document.state().folder;
    const QString folder =
        QFileDialog::getExistingDirectory(&parent, QObject::tr("Choose the folder that holds the header"), base);
    if (!folder.isEmpty())
        addIncludeFolder(document, (base.isEmpty() ? folder : QDir(base).relativeFilePath(folder)).toStdString());
}

/// `found` is the folder that holds the missing header, or empty.
void offerFolders(const std::string& found, Document& document, QWidget& row) {
    auto* layout = static_cast<QHBoxLayout*>(row.layout());
    const QString tip = QObject::tr("Adds the folder to Include folders, under Parameters");
    if (!found.empty()) {
        const QString name = found == ".." ? QObject::tr("the parent folder") : "“" + withoutMnemonics(qt(found)) + "”";
        QToolButton* use =
            makeButton("addIncludeFolder", "plus-lg", QObject::tr("Look for headers in %1").arg(name), tip);
        layout->insertWidget(layout->count() - 1, use);
        QObject::connect(use, &QToolButton::clicked, &document,
                         [&document, found] { addIncludeFolder(document, found); });
    }
    QToolButton* browse =
        makeButton("browseIncludeFolder", "folder2-open", QObject::tr("Choose the header's folder…"), tip);
    layout->insertWidget(layout->count() - 1, browse);
    // The call is queued, because a check that ends while the dialog is open deletes the button.
    QObject::connect(
        browse, &QToolButton::clicked, &row, [&document, &row] { browseForHeaders(document, row); },
        Qt::QueuedConnection);
}

/// Fills the row with a button for each define and each include folder that the problems suggest.
void offerFixes(BuildChecker& checker, Document& document, QWidget& row) {
    constexpr int mostOffers = 4;
    auto* layout = static_cast<QHBoxLayout*>(row.layout());
    qDeleteAll(row.findChildren<QToolButton*>());
    for (const Diagnostic& problem : checker.problems()) {
        if (asksForIncludeFolder(problem))
            offerFolders(problem.detail, document, row);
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

/// Adds "Debug this" to the context menu of Sanitize's findings, and makes a row with the same command as a button.
QWidget* offerToDebugFindings(BuildChecker& checker, DebugController& debugger, QTableView& table) {
    auto* action = new QAction(icon("bug"), QObject::tr("Debug this"), &table);
    action->setObjectName("debugFinding");
    auto* button = new QPushButton(action->icon(), action->text());
    button->setObjectName("debugFinding");
    QLabel* hint = makeLabel({}, LabelRole::Hint);
    auto* row = new QWidget;
    QHBoxLayout* layout = makeRow({button, hint});
    layout->setStretch(1, 1);
    layout->setContentsMargins(6, 3, 6, 3);
    row->setLayout(layout);
    table.addAction(action);

    // Until a row is selected, the command applies to the first finding.
    const auto chosen = [&checker, &table]() -> const Diagnostic* {
        const std::vector<Diagnostic>& problems = checker.problems();
        const auto selected = static_cast<std::size_t>(table.currentIndex().row());
        if (selected < problems.size())
            return DebugController::canDebug(problems[selected]) ? &problems[selected] : nullptr;
        const auto first = std::ranges::find_if(problems, DebugController::canDebug);
        return first == problems.end() ? nullptr : &*first;
    };
    const auto refresh = [=, &checker, &table] {
        const Diagnostic* finding = chosen();
        const bool hasFindings = std::ranges::any_of(checker.problems(), DebugController::canDebug);
        row->setHidden(!hasFindings);
        table.setContextMenuPolicy(hasFindings ? Qt::ActionsContextMenu : Qt::NoContextMenu);
        action->setEnabled(finding != nullptr);
        button->setEnabled(finding != nullptr);
        hint->setText(finding
                          ? QObject::tr("Step through the work-item of the finding at %1.").arg(qt(finding->place()))
                          : QObject::tr("Select a finding that names a work-item."));
    };
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::triggered, row, [chosen, &debugger] {
        if (const Diagnostic* finding = chosen())
            debugger.debugFinding(*finding);
    });
    QObject::connect(&checker, &BuildChecker::checked, row, refresh);
    QObject::connect(table.selectionModel(), &QItemSelectionModel::currentRowChanged, row, refresh);
    refresh();
    return row;
}

} // namespace

ProblemsPanel::ProblemsPanel(BuildChecker& checker, Document& document, DebugController& debugger) {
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
    column->insertWidget(0, offerToDebugFindings(checker, debugger, *table));

    const auto showDetail = [table, detail, &checker] {
        const auto row = static_cast<std::size_t>(std::max(0, table->currentIndex().row()));
        detail->setText(row < checker.problems().size() && checker.problems()[row].hasDetailToShow() &&
                                !asksForIncludeFolder(checker.problems()[row])
                            ? qt(checker.problems()[row].detail)
                            : QString());
        detail->setVisible(!detail->text().isEmpty());
    };
    const auto refresh = [=, &checker, &document] {
        std::vector<TableModel::Row> rows;
        for (const Diagnostic& problem : checker.problems())
            rows.push_back({{qt(problem.message), placeOf(problem, document.experiment())}, iconOf(problem.severity)});
        offerFixes(checker, document, *offers);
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
