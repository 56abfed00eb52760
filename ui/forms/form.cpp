#include "ui/forms/form.h"

#include "core/authoring/edits.h"
#include "core/expr/evaluator.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QStandardItemModel>
#include <QWheelEvent>

namespace clwb::ui {
namespace {

/// Each keystroke is an edit of the document, so a field's own undo would only work against the document's.
class UndoToDocument : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject*, QEvent* event) override {
        const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
        return key && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
    }
};

/// Scrolling through a form must not change the choices that pass under the pointer.
class Chooser : public QComboBox {
public:
    Chooser() {
        setFocusPolicy(Qt::StrongFocus);
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(5);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setMaxVisibleItems(16);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

bool leadsInto(const std::string& pointer, const std::string& object) {
    return pointer == object || pointer.starts_with(object + "/");
}

} // namespace

Form::Form(Workspace& workspace, std::function<std::optional<std::string>()> pointer)
    : m_workspace(workspace), m_pointer(std::move(pointer)), m_message(makeLabel({}, LabelRole::Error)) {
    m_message->setObjectName("formMessage");
    m_message->hide();
    QVBoxLayout* column = makeColumn(this, true);
    column->addLayout(m_rows);
    column->addWidget(m_message);
    column->addStretch();
    connect(&workspace.document(), &Document::experimentChanged, this, &Form::refresh);
    connect(&workspace.devices(), &Devices::changed, this, &Form::refresh);
    connect(&workspace.checker(), &BuildChecker::checked, this, &Form::refresh);
}

void Form::adopt(QWidget* field, const QString& key, const QString& label) {
    field->setObjectName(key);
    field->setProperty("isField", true);
    field->setAccessibleName(label);
}

void Form::commit(QWidget* field, const Document::Change& change, bool merges) {
    const auto pointer = m_pointer();
    if (!pointer)
        return;
    const QScopedValueRollback committing(m_committing, field);
    m_workspace.document().edit(tr("Change %1").arg(field->accessibleName().toLower()), change,
                                merges ? qt(*pointer) + field->objectName() : QString());
}

QLineEdit* Form::text(const QString& key, const QString& label, Binding<std::string> binding,
                      const QString& placeholder) {
    auto* field = new QLineEdit;
    adopt(field, key, label);
    field->setPlaceholderText(placeholder);
    field->setMaxLength(INT_MAX);
    field->installEventFilter(new UndoToDocument(field));
    connect(field, &QLineEdit::textEdited, this, [this, field, binding](const QString& text) {
        commit(
            field, [&](Experiment& experiment) { binding.set(experiment, text.toStdString()); }, true);
    });
    onRefresh(field, [this, field, binding] {
        // What is being typed may be a longer spelling of the same value, such as "8, " for "8".
        const std::string value = binding.get(m_workspace.experiment());
        const QString shown = qt(*m_pointer() + ":" + value);
        if (field->property("shown") != shown && field != m_committing) {
            field->setText(qt(value));
            field->setCursorPosition(0);
        }
        field->setProperty("shown", shown);
    });
    return field;
}

QLineEdit* Form::name(const QString& key, const QString& label, Locator<std::string> locator) {
    auto* field = new QLineEdit;
    adopt(field, key, label);
    const auto finish = [this, field, locator] {
        if (!field->isModified() || !m_pointer())
            return;
        const std::string from = located(locator, m_workspace.experiment()), to = field->text().trimmed().toStdString();
        field->setText(qt(from));
        try {
            checkName(to, {});
            if (to != from && unusedName(m_workspace.experiment(), to) != to)
                refuse({}, to + " already names a buffer or a param: choose another name");
        } catch (const Failure& failure) {
            return showMessage(qt(failure.what()), Severity::Error);
        }
        commit(
            field,
            [&](Experiment& experiment) {
                rename(experiment, from, to, m_workspace.checker().kernels());
                locator(experiment) = to;
            },
            false);
    };
    connect(field, &QLineEdit::editingFinished, this, finish);
    connect(&m_workspace.jobs(), &JobSource::aboutToPrepare, field, finish);
    onRefresh(field, [this, field, locator] {
        if (!(field->hasFocus() && field->isModified()))
            field->setText(qt(located(locator, m_workspace.experiment())));
    });
    return field;
}

QComboBox* Form::choice(const QString& key, const QString& label, const QStringList& options, Binding<int> binding) {
    auto* field = new Chooser;
    adopt(field, key, label);
    field->addItems(options);
    connect(field, &QComboBox::activated, this, [this, field, binding](int index) {
        commit(
            field, [&](Experiment& experiment) { binding.set(experiment, index); }, false);
    });
    onRefresh(field, [this, field, binding] { field->setCurrentIndex(binding.get(m_workspace.experiment())); });
    return field;
}

QComboBox* Form::choice(const QString& key, const QString& label, std::function<QStringList()> options,
                        Binding<std::string> binding) {
    auto* field = new Chooser;
    adopt(field, key, label);
    connect(field, &QComboBox::textActivated, this, [this, field, binding](const QString& text) {
        commit(
            field, [&](Experiment& experiment) { binding.set(experiment, text.toStdString()); }, false);
    });
    onRefresh(field, [this, field, binding, options = std::move(options)] {
        const QString value = qt(binding.get(m_workspace.experiment()));
        QStringList all = options();
        if (!value.isEmpty() && !all.contains(value))
            all.append(value);
        if (field->property("options") != all) {
            field->setProperty("options", all);
            field->clear();
            field->addItems(all);
        }
        field->setCurrentIndex(static_cast<int>(all.indexOf(value)));
    });
    return field;
}

QCheckBox* Form::check(const QString& key, const QString& label, Binding<bool> binding) {
    auto* field = new QCheckBox(label);
    adopt(field, key, label);
    connect(field, &QCheckBox::clicked, this, [this, field, binding](bool checked) {
        commit(
            field, [&](Experiment& experiment) { binding.set(experiment, checked); }, false);
    });
    onRefresh(field, [this, field, binding] { field->setChecked(binding.get(m_workspace.experiment())); });
    return field;
}

QWidget* Form::addRow(const QString& label, std::initializer_list<QWidget*> widgets) {
    auto* row = new QWidget;
    row->setLayout(makeRow(widgets));
    m_rows->addRow(makeLabel(label), row);
    return row;
}

void Form::onRefresh(QObject* owner, std::function<void()> update) {
    m_updates.emplace_back(owner, std::move(update));
}

void Form::showWhen(QWidget* widget, std::function<bool()> condition) {
    onRefresh(widget, [this, widget, condition = std::move(condition)] { m_rows->setShown(widget, condition()); });
}

void Form::refresh() {
    if (!isVisible() || !m_pointer())
        return;
    // An update may add fields, and remove later ones.
    for (std::size_t i = 0; i < m_updates.size(); ++i)
        if (const auto [owner, update] = m_updates[i]; owner)
            update();
    std::erase_if(m_updates, [](const auto& entry) { return !entry.first; });
    showProblems();
}

void Form::showEvent(QShowEvent*) {
    refresh();
}

QWidget* Form::fieldAt(const std::string& pointer) const {
    const std::string object = *m_pointer() + "/";
    for (QWidget* field : findChildren<QWidget*>())
        if (field->property("isField").toBool() && field->isVisibleTo(this) &&
            leadsInto(pointer, object + field->objectName().toStdString()))
            return field;
    return nullptr;
}

void Form::showProblems() {
    const std::string object = *m_pointer();
    QSet<QWidget*> invalid;
    QStringList messages;
    Severity worst = Severity::Note;
    for (const Diagnostic& problem : m_workspace.checker().problems()) {
        if (problem.pointer.empty() || !leadsInto(problem.pointer, object))
            continue;
        QWidget* field = fieldAt(problem.pointer);
        if (object.empty() && !field) // the whole experiment's form lacks a field for most keys
            continue;
        if (problem.severity == Severity::Error)
            invalid.insert(field);
        messages.append(qt(problem.message));
        worst = std::min(worst, problem.severity);
    }
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        if (field->property("invalid").toBool() != invalid.contains(field)) {
            field->setProperty("invalid", invalid.contains(field));
            field->style()->polish(field);
        }
    }
    showMessage(messages.join('\n'), worst);
}

void Form::showMessage(const QString& text, Severity severity) {
    setRole(m_message, severity == Severity::Error     ? LabelRole::Error
                       : severity == Severity::Warning ? LabelRole::Warning
                                                       : LabelRole::Hint);
    m_message->setText(text);
    m_message->setVisible(!text.isEmpty());
}

void Form::reveal(const std::string& pointer) {
    refresh();
    if (QWidget* field = m_pointer() ? fieldAt(pointer) : nullptr)
        field->setFocus(Qt::TabFocusReason);
}

void setOptionEnabled(QComboBox* box, int index, bool enabled, const QString& reason) {
    QStandardItem* item = static_cast<QStandardItemModel*>(box->model())->item(index);
    item->setEnabled(enabled);
    item->setToolTip(enabled ? QString() : plainTip(reason));
}

} // namespace clwb::ui
