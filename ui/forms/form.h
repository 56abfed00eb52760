#pragma once

#include "ui/forms/form_rows.h"
#include "ui/model/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>

namespace clwb::ui {

/// How a widget reads and changes the experiment.
template <class T>
struct Binding {
    std::function<T(const Experiment&)> get;
    std::function<void(Experiment&, T)> set;
};

/// Finds a part of the experiment.
template <class T>
using Locator = std::function<T&(Experiment&)>;

template <class T>
const T& located(const Locator<T>& locator, const Experiment& experiment) {
    return locator(const_cast<Experiment&>(experiment));
}

/// Binds a member of a part. An enum member can be bound as its index.
template <class Bound, class Part, class T>
Binding<Bound> bindMember(const Locator<Part>& part, T Part::*member) {
    return {[=](const Experiment& experiment) { return static_cast<Bound>(located(part, experiment).*member); },
            [=](Experiment& experiment, Bound value) { part(experiment).*member = static_cast<T>(value); }};
}

/// Fields for one object of the experiment, such as a buffer. Each keystroke is an undoable edit, every change of the
/// experiment is shown, and the problems that point into the object mark their fields.
///
/// A field's `key` is its JSON pointer from that object, without the first slash, and is its object name too.
class Form : public QWidget {
public:
    /// `pointer` gives the object's JSON pointer, or nothing while there is no object. No binding is called then.
    Form(Workspace& workspace, std::function<std::optional<std::string>()> pointer);

    Workspace& workspace() const { return m_workspace; }
    FormRows& rows() const { return *m_rows; }

    // These make a field, and leave placing it to the caller. `label` is for screen readers and undo.
    QLineEdit* text(const QString& key, const QString& label, Binding<std::string> binding,
                    const QString& placeholder = {});
    /// A field for a name that other fields refer to. When typing ends, a valid and unused name is applied to all uses.
    QLineEdit* name(const QString& key, const QString& label, Locator<std::string> locator);
    QComboBox* choice(const QString& key, const QString& label, const QStringList& options, Binding<int> binding);
    /// A value that is not among the options is shown as an extra option.
    QComboBox* choice(const QString& key, const QString& label, std::function<QStringList()> options,
                      Binding<std::string> binding);
    QCheckBox* check(const QString& key, const QString& label, Binding<bool> binding);

    /// Adds a row of widgets, and returns the widget that holds them.
    QWidget* addRow(const QString& label, std::initializer_list<QWidget*> widgets);
    /// Calls `update` at each refresh, for as long as `owner` lives.
    void onRefresh(QObject* owner, std::function<void()> update);
    /// Shows `widget` only while `condition` holds. If the widget is a row of the form, its label follows.
    void showWhen(QWidget* widget, std::function<bool()> condition);

    void refresh();
    /// Gives the focus to the field that a pointer leads to.
    void reveal(const std::string& pointer);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void adopt(QWidget* field, const QString& key, const QString& label);
    void commit(QWidget* field, const Document::Change& change, bool merges);
    QWidget* fieldAt(const std::string& pointer) const;
    void showProblems();
    void showMessage(const QString& text, Severity severity);

    Workspace& m_workspace;
    std::function<std::optional<std::string>()> m_pointer;
    FormRows* m_rows = new FormRows;
    QLabel* m_message;
    std::vector<std::pair<QPointer<QObject>, std::function<void()>>> m_updates;
    QWidget* m_committing = nullptr;
};

/// Enables or disables one option.
void setOptionEnabled(QComboBox* box, int index, bool enabled, const QString& reason = {});

} // namespace clwb::ui
