#include "ui/devices/drivers_view.h"

#include "core/base/wording.h"
#include "ui/model/runner_settings.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QPlainTextEdit>
#include <QPushButton>

namespace clwb::ui {
namespace {

std::vector<TableModel::Row> rowsOf(const DeviceListing& listing) {
    std::vector<TableModel::Row> rows;
    for (const ListedDriver& driver : listing.drivers) {
        const std::string platforms = driver.platforms.empty() ? "" : joined(driver.platforms) + ": ";
        rows.push_back({{qt(driver.file + "\n" + driver.library),
                         qt(platforms + (driver.problem.empty() ? counted(driver.devices, "device") : driver.problem))},
                        driver.problem.empty() ? icon("check-circle-fill", &Colors::good)
                                               : iconOf(driver.platforms.empty() ? Severity::Error : Severity::Note)});
    }
    return rows;
}

QString stateOf(const DeviceListing& listing) {
    const auto error = std::ranges::find(listing.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != listing.diagnostics.end())
        return qt(error->message);
    const QString search = (listing.drivers.empty() ? QObject::tr("There is no .icd file in %1.")
                                                    : QObject::tr("Each .icd file in %1 names a driver's library."))
                               .arg(qt(listing.driverSearch));
    return listing.devices().empty()
               ? QObject::tr("No OpenCL device was found. %1 %2").arg(search, qt(noDeviceAdvice()))
               : search;
}

} // namespace

DriversView::DriversView(Devices& devices) {
    QLabel* state = makeLabel({}, LabelRole::Hint);
    state->setObjectName("driverState");
    auto* model = new TableModel({tr("Driver"), tr("Outcome")}, this);
    QTableView* table = makeWrappingTable("drivers", tr("Drivers"), model, 1);
    auto* variables = new QPlainTextEdit(environmentText(savedEnvironment()));
    variables->setObjectName("environment");
    variables->setAccessibleName(tr("The runner's environment"));
    variables->setPlaceholderText(tr("None is set. For example: RUSTICL_ENABLE=llvmpipe"));
    variables->setFont(codeFont());
    variables->setTabChangesFocus(true);
    variables->setFixedHeight(fontMetrics().lineSpacing() * 6);
    QLabel* error = makeLabel({}, LabelRole::Error);
    error->setObjectName("environmentError");
    error->hide();
    auto* apply = new QPushButton(icon("arrow-clockwise"), tr("Apply and rescan"));
    apply->setObjectName("applyEnvironment");
    auto* twoDevices = new QPushButton(tr("Two PoCL devices"));
    twoDevices->setObjectName("twoDevices");
    twoDevices->setToolTip(tr("Splits PoCL into two devices, to try work across devices without a second GPU."));

    QVBoxLayout* column = makeColumn(this, true);
    column->addWidget(makeLabel(tr("Drivers"), LabelRole::Heading));
    column->addWidget(state);
    column->addWidget(table, 1);
    column->addWidget(makeLabel(tr("The runner's environment"), LabelRole::Heading));
    column->addWidget(makeLabel(tr("A line for each variable. POCL_DEVICES and RUSTICL_ENABLE choose those drivers' "
                                   "devices, and OCL_ICD_VENDORS names another folder of .icd files."),
                                LabelRole::Hint));
    column->addWidget(variables);
    column->addWidget(error);
    column->addLayout(makeRow({apply, twoDevices, nullptr}));

    const auto rescan = [=, &devices](bool withTwoDevices) {
        try {
            auto environment = parseEnvironment(variables->toPlainText());
            if (withTwoDevices)
                environment["POCL_DEVICES"] = "pthread pthread";
            variables->setPlainText(environmentText(environment));
            error->hide();
            saveEnvironment(environment);
            devices.rescan(environment);
        } catch (const Failure& failure) {
            error->setText(qt(failure.what()));
            error->show();
        }
    };
    const auto refresh = [=, &devices] {
        const auto& listing = devices.listing();
        state->setText(listing ? stateOf(*listing) : tr("Looking for devices…"));
        setRole(state, listing && listing->devices().empty() ? LabelRole::Warning : LabelRole::Hint);
        model->setRows(listing ? rowsOf(*listing) : std::vector<TableModel::Row>());
    };
    connect(apply, &QPushButton::clicked, this, [=] { rescan(false); });
    connect(twoDevices, &QPushButton::clicked, this, [=] { rescan(true); });
    connect(&devices, &Devices::changed, this, refresh);
    refresh();
}

} // namespace clwb::ui
