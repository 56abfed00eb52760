#include "ui/capture/capture_form.h"

#include "core/base/wording.h"
#include "core/capture/running_capture.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QFileDialog>

namespace clwb::ui {

CaptureForm::CaptureForm() : m_column(makeColumn(this, true)) {
    constexpr int gap = 10;
    m_column->setSpacing(4);
    addApplication();
    m_column->addSpacing(gap);
    addKeeping();
    m_column->addSpacing(gap);
    addSaving();
    m_column->addStretch();
}

QLineEdit* CaptureForm::makeField(const char* name, const QString& label, Member member, const QString& hint,
                                  const QString& tip) {
    auto* field = new QLineEdit(m_request.*member);
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->setPlaceholderText(hint);
    field->setToolTip(plainTip(tip));
    connect(field, &QLineEdit::textChanged, this, [this, member](const QString& text) {
        m_request.*member = text;
        saveCaptureRequest(m_request);
    });
    connect(field, &QLineEdit::returnPressed, this, &CaptureForm::submitted);
    return field;
}

void CaptureForm::addWideField(QLineEdit* field, const std::function<QString()>& browse) {
    QHBoxLayout* row = makeRow({field});
    m_column->addWidget(makeLabel(field->accessibleName()));
    m_column->addLayout(row);
    if (!browse)
        return;
    QToolButton* button = makeButton(qPrintable(field->objectName() + "Browse"), "folder2-open", {},
                                     tr("%1: choose…").arg(field->accessibleName()));
    row->setSpacing(2);
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, [field, browse] {
        if (const QString path = browse(); !path.isEmpty())
            field->setText(path);
    });
}

void CaptureForm::addApplication() {
    m_program =
        makeField("captureProgram", tr("Program"), &CaptureRequest::program, tr("a path, or a name in PATH"),
                  tr("A name without a slash is looked for in PATH. Write ./app for one in the working folder."));
    QLineEdit* folder =
        makeField("captureFolder", tr("Working folder"), &CaptureRequest::folder, tr("that of this window"),
                  tr("The folder that the program starts in. By default, %1").arg(QDir::currentPath()));
    m_column->addWidget(makeLabel(tr("Application"), LabelRole::Heading));
    addWideField(m_program, [this, folder] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Choose a program"), m_request.program);
        if (!path.isEmpty() && folder->text().isEmpty())
            folder->setText(QFileInfo(path).path());
        return path;
    });
    addWideField(
        makeField("captureArguments", tr("Arguments"), &CaptureRequest::arguments, tr("--size 512 'a file.png'"),
                  tr("Quote as in a shell. There is no shell, so $NAME, *, ~, | and > are passed on as they are.")));
    addWideField(folder, [this] {
        return QFileDialog::getExistingDirectory(this, tr("Choose the working folder"), m_request.folder);
    });

    auto* environment = new QPlainTextEdit(m_request.environment);
    environment->setObjectName("captureEnvironment");
    environment->setAccessibleName(tr("Environment"));
    environment->setPlaceholderText(tr("NAME=VALUE, one on each line"));
    environment->setToolTip(tr("Added to this window's variables, and to the drivers' settings of the Devices page"));
    environment->setTabChangesFocus(true);
    environment->setFixedHeight(3 * fontMetrics().lineSpacing() + 12);
    connect(environment, &QPlainTextEdit::textChanged, this, [this, environment] {
        m_request.environment = environment->toPlainText();
        saveCaptureRequest(m_request);
    });
    m_column->addWidget(makeLabel(environment->accessibleName()));
    m_column->addWidget(environment);
}

void CaptureForm::addKeeping() {
    m_kernels = makeField("captureKernels", tr("Kernels"), &CaptureRequest::kernels, tr("names, with commas"),
                          tr("Keep the first launch of these kernels only"));
    m_launches = makeField("captureLaunches", tr("Launches"), &CaptureRequest::launches, tr("numbers, from 0"),
                           tr("Keep the launches with these numbers"));
    QLineEdit* budget =
        makeField("captureBudget", tr("Budget"), &CaptureRequest::budget, qt(bytesText(capturing::defaultBudgetBytes)),
                  tr("The most data to keep on the disk"));
    auto* rows = new QFormLayout;
    for (QLineEdit* field : {m_kernels, m_launches, budget})
        rows->addRow(makeLabel(field->accessibleName()), field);
    m_column->addWidget(makeLabel(tr("Keep as experiments"), LabelRole::Heading));
    m_column->addWidget(
        makeLabel(tr("Each kernel's first launch, unless you name kernels or launches."), LabelRole::Hint));
    m_column->addLayout(rows);
}

void CaptureForm::addSaving() {
    const QString usual = CaptureRequest().parentOfCaptures();
    m_column->addWidget(makeLabel(tr("Saving"), LabelRole::Heading));
    addWideField(makeField("captureSavedIn", tr("Folder for captures"), &CaptureRequest::capturesFolder,
                           tr("your data folder"), tr("By default, %1").arg(usual)),
                 [this] {
                     return QFileDialog::getExistingDirectory(this, tr("Choose the folder for captures"),
                                                              m_request.parentOfCaptures());
                 });
    m_column->addWidget(makeLabel(tr("Each capture gets a new folder there, which holds the application's kernels and "
                                     "data until you delete it."),
                                  LabelRole::Hint));
}

void CaptureForm::keepOnly(const QString& launches) {
    m_kernels->clear();
    m_launches->setText(launches);
}

void CaptureForm::focusProgram() {
    m_program->setFocus();
    m_program->selectAll();
}

} // namespace clwb::ui
