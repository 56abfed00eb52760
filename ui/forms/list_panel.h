#pragma once

#include "ui/forms/form.h"
#include "ui/model/table_model.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// A tab that edits a part of the experiment.
class SetupPanel : public QWidget {
public:
    /// Shows the field that a JSON pointer leads to. False if that is not in this panel; `show` is called first if it
    /// is.
    virtual bool reveal(const std::string& pointer, const std::function<void()>& show) = 0;
};

/// One of the experiment's lists: a table of its items, a row of buttons, and a form for the selected item.
class ListPanel : public SetupPanel {
public:
    bool reveal(const std::string& pointer, const std::function<void()>& show) override;

    /// The selected item's index, or nothing while the list is empty.
    std::optional<std::size_t> selected() const;
    void select(std::size_t index);

protected:
    /// `key` is the list's key in the experiment file, and also the table's object name.
    ListPanel(Workspace& workspace, const char* key, const QString& title, const QStringList& headers);

    virtual std::size_t count() const = 0;
    virtual QStringList cellsOf(std::size_t index) const = 0;
    virtual std::string pointerOf(std::size_t index) const { return pointerTo(m_pointer, index); }
    void showEvent(QShowEvent*) override { refresh(); }

    /// Adds a button after the earlier ones. If `enabled` is given, it decides when the button is enabled.
    QToolButton* addButton(QToolButton* button, const std::function<void()>& action,
                           std::function<bool()> enabled = {});
    ListView& list() const { return *m_list; }
    Form& form() const { return *m_form; }
    Workspace& workspace() const { return m_form->workspace(); }

private:
    /// The innermost item that a pointer leads into.
    std::optional<std::size_t> itemAt(const std::string& pointer) const;
    void refresh();
    void showSelection();

    std::string m_pointer;
    TableModel* m_model;
    ListView* m_list;
    QHBoxLayout* m_buttons;
    Form* m_form;
    std::vector<std::pair<QToolButton*, std::function<bool()>>> m_conditions;
};

} // namespace clwb::ui
