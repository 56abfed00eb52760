#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>
#include <functional>

namespace clwb::ui {

// The few kinds of widget that every panel is made of.

enum class LabelRole { Plain, Hint, Heading, Code, Error, Warning };

/// A label that never reads its text as markup. It wraps unless its role is the plain one.
QLabel* makeLabel(const QString& text = {}, LabelRole role = LabelRole::Plain);
void setRole(QLabel* label, LabelRole role);
/// Sets a label's text and role, and hides the label while the text is empty.
void showText(QLabel* label, const QString& text, LabelRole role);

/// A button with the object name `name`. If it has no text, `tip` must say what it does.
QToolButton* makeButton(const char* name, const char* iconName, const QString& text, const QString& tip = {});

/// A tab's title, such as "Launches (2,048)". A count of zero is left out.
QString withCount(const QString& title, std::size_t count);

/// A row without margins. A null item is a stretch.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> items);
/// The layout of `parent`, without margins or spacing unless `padded`.
QVBoxLayout* makeColumn(QWidget* parent, bool padded);
/// `content` in a frameless area that scrolls up and down.
QWidget* makeScrolling(QWidget* content);

/// Puts two widgets into a splitter, with a thin line between them.
void split(QSplitter* splitter, const char* name, QWidget* first, QWidget* second, const QList<int>& sizes);

/// Read-only text in the code font.
QPlainTextEdit* makeLog(const char* name, const QString& accessibleName);

/// A flat list with columns, which says what to do while it is empty.
class ListView : public QTreeView {
public:
    ListView(const char* name, const QString& accessibleName);

    void setEmptyText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_emptyText;
};

/// Like a ListView, for up to millions of rows, which it never visits all. Its columns do not fit themselves to their
/// text.
class LongListView : public QTableView {
public:
    LongListView(const char* name, const QString& accessibleName, QAbstractItemModel* model);

    /// Makes the first columns as wide as these texts need.
    void fitColumnsTo(const QStringList& samples);
    void setEmptyText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_emptyText;
};

/// A table without headers, whose rows are as tall as their text needs. One column takes the spare width.
QTableView* makeWrappingTable(const char* name, const QString& accessibleName, QAbstractItemModel* model,
                              int wideColumn);

/// Asks for a file with one of the `filters`, as in "CSV (*.csv)". Empty if the user cancels.
QString askSavePath(QWidget* parent, const QString& title, const QString& name, const QStringList& filters);
/// Asks for a path as askSavePath() does, and writes `contents(path)` there. A failure is shown to the user.
void exportFile(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
                const std::function<std::string(const QString&)>& contents);

/// Calls `update` at once if the widget is visible, and otherwise when it is next shown.
std::function<void()> whenVisible(QWidget* widget, std::function<void()> update);

/// Holds a panel that is made when it is first shown or asked for, so that the window starts quickly.
class LazyPanel : public QWidget {
public:
    explicit LazyPanel(std::function<QWidget*()> make) : m_make(std::move(make)) {}
    QWidget* panel();

protected:
    void showEvent(QShowEvent*) override { panel(); }

private:
    std::function<QWidget*()> m_make;
    QWidget* m_panel = nullptr;
};

/// Shows a modal message, whose text is never read as markup.
void showProblem(QWidget* parent, const QString& title, const QString& text);

/// Asks a modal question, whose text is never read as markup. True if the user presses the button with `actionText`.
bool confirm(QWidget* parent, const QString& title, const QString& question, const QString& actionText = {});

/// Calls `action`, and shows the Failure that it may throw. Returns false if it threw.
bool attempt(QWidget* parent, const QString& title, const std::function<void()>& action);

} // namespace clwb::ui
