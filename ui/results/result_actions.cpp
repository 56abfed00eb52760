#include "ui/results/result_actions.h"

#include "core/authoring/edits.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/data/csv.h"
#include "core/plan/file_values.h"
#include "core/report/value_names.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QTimer>

namespace clwb::ui {
namespace {

/// A spreadsheet has 2^20 rows.
constexpr std::uint64_t mostCsvRows = (std::uint64_t{1} << 20) - 1;

std::string csvOf(Client& client, std::size_t index, const Result& result, const CallOptions& options) {
    std::vector<std::string> cells{"index"};
    std::ranges::transform(result.inputs, std::back_inserter(cells), &ResultInput::name);
    cells.insert(cells.end(), {"device", "host", "mismatch"});
    std::string text = csvLine(cells);
    for (std::uint64_t at = 0; at < result.scalars();) {
        const auto page = client.page({index, at, result.scalars() - at}, options);
        if (!page || page->rows.empty())
            refuse(Code::FileError, {}, "the values ended with their runner: run again");
        for (const PageRow& row : page->rows) {
            cells = {std::to_string(at++)};
            for (std::size_t i = 0; i < row.inputs.size(); ++i)
                cells.push_back(row.inputs[i] ? scalarText(result.inputs[i].type.scalar, *row.inputs[i]) : "");
            cells.insert(cells.end(),
                         {row.unwritten ? "unwritten" : scalarText(result.type.scalar, row.got),
                          row.want ? scalarText(result.type.scalar, *row.want) : "", row.mismatch ? "1" : "0"});
            text += csvLine(cells);
        }
    }
    return text;
}

} // namespace

ResultActions::ResultActions(RunController& runs, Document& document, DebugController& debugger, DiffModel& model,
                             DiffTable& table)
    : QObject(&table), m_runs(runs), m_document(document), m_model(model), m_table(table),
      m_debugThis(new QAction(icon("bug"), tr("&Debug this"), this)) {
    m_debugThis->setObjectName("debugThis");
    m_debugThis->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
    connect(m_debugThis, &QAction::triggered, this, [this, &debugger] {
        if (const auto scalar = m_table.current())
            debugger.debugValue(m_model.result().name, *scalar);
    });
    QAction* pin = add("pinResult", tr("&Pin as expected"), [this] { this->pin(); });
    pin->setIcon(icon("pin-angle"));
    add("goToIndex", tr("&Go to index…"), [this] { goToIndex(); })->setShortcut(Qt::CTRL | Qt::Key_G);
    QAction* hex = add("hexView", tr("Show as &hex"), [] {});
    hex->setCheckable(true);
    connect(hex, &QAction::toggled, &model, &DiffModel::setHex);
    QAction* copy = add("copyValues", tr("&Copy the selected row, or those shown"), [this] { this->copy(); });
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    add("saveNpy", tr("Save the va&lues…"), [this] {
        saveValues(".npy", {tr("NumPy array (*.npy)"), tr("CSV (*.csv)"), tr("Text with tabs (*.txt)"),
                            tr("Raw bytes (*.bin)")});
    });
    QAction* picture = add("savePicture", tr("S&ave as PNG…"), [this] { saveValues(".png", {tr("PNG (*.png)")}); });
    add("saveCsv", tr("Save the comparison as C&SV…"), [this] { saveCsv(); });
    table.addAction(m_debugThis);
    table.addActions(m_all);
    table.setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto refresh = [=, this] {
        m_debugThis->setEnabled(m_table.current() && !m_runs.isRunning() && !m_model.showsInput());
        for (QAction* action : m_all)
            action->setEnabled(m_model.result().count > 0 && !m_runs.isRunning() &&
                               (action != picture || !m_model.result().shape.empty()) &&
                               (action != pin || !m_model.showsInput()));
    };
    connect(&model, &DiffModel::modelReset, this, refresh);
    connect(&table, &DiffTable::selectionMoved, this, refresh);
    connect(&runs, &RunController::stateChanged, this, refresh);
    refresh();
}

QAction* ResultActions::add(const char* name, const QString& text, const std::function<void()>& action) {
    m_all.append(new QAction(text, this));
    m_all.back()->setObjectName(name);
    connect(m_all.back(), &QAction::triggered, this, action);
    return m_all.back();
}

void ResultActions::fetch(const QString& title, std::function<std::string(Client&, const CallOptions&)> make,
                          std::function<void(const std::string&)> done) {
    m_runs.runner().submit(
        RunnerThread::Lane::Export,
        [make = std::move(make)](Client& client, const CallOptions& options) -> std::variant<std::string, Diagnostic> {
            try {
                return make(client, options);
            } catch (const Failure& failure) {
                return failure.diagnostic;
            }
        },
        [this, title, done = std::move(done)](const std::variant<std::string, Diagnostic>& answer) {
            // A dialog must not run within the runner's own call, since the runner may be replaced meanwhile.
            QTimer::singleShot(0, this, [=, this] {
                if (answer.index() == 0)
                    done(std::get<0>(answer));
                else
                    showProblem(&m_table, title, qt(std::get<1>(answer).message));
            });
        });
}

void ResultActions::fetchNpy(const QString& title, std::function<void(const std::string&)> done) {
    const Result& result = m_model.result();
    if (result.scalars() * sizeOf(result.type.scalar) > limits::windowResultBytes)
        return showProblem(&m_table, title,
                           tr("The window takes results of up to %1. 'clwb run --save' writes any size.")
                               .arg(qt(bytesText(limits::windowResultBytes))));
    fetch(
        title,
        [index = m_model.resultIndex(), result](Client& client, const CallOptions& options) {
            return client.npyOf(index, result, options);
        },
        std::move(done));
}

void ResultActions::goToIndex() {
    const Result result = m_model.result();
    QString text = QInputDialog::getText(
        &m_table, tr("Go to index"),
        tr("From %1 to %2:").arg(qt(shortValueName(result, 0)), qt(shortValueName(result, result.scalars() - 1))));
    if (result.shape.empty())
        text.remove(','); // it can only separate thousands
    if (const auto scalar = scalarNamed(result, text.toStdString()))
        m_table.goTo(*scalar);
    else if (!text.trimmed().isEmpty())
        showProblem(&m_table, tr("Go to index"), tr("“%1” is no index of %2.").arg(text, qt(result.name)));
}

void ResultActions::copy() const {
    QString text;
    for (int row = 0; row < m_model.rowCount(); ++row)
        for (int column = 0; column < m_model.columnCount() &&
                             (!m_table.currentIndex().isValid() || m_table.currentIndex().row() == row);
             ++column)
            text += m_model.index(row, column).data().toString().remove("• ") +
                    (column + 1 < m_model.columnCount() ? '\t' : '\n');
    QApplication::clipboard()->setText(text);
}

void ResultActions::pin() {
    fetchNpy(tr("Cannot pin"), [this, name = m_model.result().name](const std::string& bytes) {
        const std::string file = m_document.attach(m_document.name().toStdString() + "_" + name, bytes);
        m_document.edit(tr("Pin result"), [&](Experiment& experiment) {
            if (Values* expect = expectationOf(experiment, name))
                *expect = {.kind = Values::Kind::File, .file = file};
        });
    });
}

void ResultActions::saveCsv() {
    const Result result = m_model.result();
    if (result.scalars() > mostCsvRows)
        return showProblem(
            &m_table, tr("Cannot save"),
            tr("CSV is limited to %1 rows, as spreadsheets are: save it as .npy.").arg(qt(grouped(mostCsvRows))));
    fetch(
        tr("Cannot save"),
        [index = m_model.resultIndex(), result](Client& client, const CallOptions& options) {
            return csvOf(client, index, result, options);
        },
        [this, name = qt(result.name)](const std::string& text) {
            exportFile(&m_table, tr("Save the values"), name + ".csv", {tr("CSV (*.csv)")},
                       [&](const QString&) { return text; });
        });
}

void ResultActions::saveValues(const QString& ending, const QStringList& filters) {
    fetchNpy(tr("Cannot save"), [=, this, result = m_model.result()](const std::string& npy) {
        exportFile(&m_table, tr("Save the values"), qt(result.name) + ending, filters, [&](const QString& path) {
            return resultFile(path.toStdString(), m_document.experiment(), result, npy);
        });
    });
}

} // namespace clwb::ui
