#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <QTreeView>

namespace clwb::ui {

// The few kinds of widget that every panel is made of.

enum class LabelRole { Plain, Hint, Heading, Code, Error, Warning };

/// Never reads its text as markup. All but plain labels wrap.
QLabel* makeLabel(const QString& text = {}, LabelRole role = LabelRole::Plain);
void setRole(QLabel* label, LabelRole role);

/// `name` is its object name. With no text, `tip` alone says what it does.
QToolButton* makeButton(const char* name, const char* iconName, const QString& text, const QString& tip = {});

/// A row without margins. A null item is a stretch.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> items);
/// The layout of `parent`, without margins or spacing unless `padded`.
QVBoxLayout* makeColumn(QWidget* parent, bool padded);
/// `content` in a frameless area that scrolls up and down.
QWidget* makeScrolling(QWidget* content);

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

/// A modal message whose text stays text.
void showProblem(QWidget* parent, const QString& title, const QString& text);

} // namespace clwb::ui
