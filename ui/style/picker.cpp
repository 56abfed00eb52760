#include "ui/style/picker.h"

#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStandardItemModel>

namespace clwb::ui {
namespace {

class Picker : public QDialog {
public:
    Picker(QWidget* parent, const QString& title, const std::vector<PickerItem>& items)
        : QDialog(parent), m_items(items), m_list(new ListView("pickerList", title)) {
        setObjectName("picker");
        setWindowTitle(title);
        m_search->setObjectName("pickerSearch");
        m_search->setAccessibleName(tr("Search"));
        m_search->setPlaceholderText(tr("Type a part of the name"));
        m_search->addAction(icon("search", &Colors::muted), QLineEdit::LeadingPosition);
        m_list->setModel(m_model);
        m_list->setHeaderHidden(true);
        m_list->setEditTriggers(QAbstractItemView::NoEditTriggers);
        m_list->setEmptyText(tr("Nothing has that name."));
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        m_list->header()->setResizeContentsPrecision(-1);
        QVBoxLayout* column = makeColumn(this, true);
        column->addWidget(m_search);
        column->addWidget(m_list);
        resize(600, 400);
        connect(m_search, &QLineEdit::textChanged, this, &Picker::narrow);
        connect(m_list, &ListView::clicked, this, &Picker::acceptIfEnabled);
        narrow();
    }

    void select(int row) { m_list->setCurrentIndex(m_model->index(row, 0)); }
    std::size_t chosen() const { return m_list->currentIndex().siblingAtColumn(0).data(Qt::UserRole).toUInt(); }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            acceptIfEnabled();
        } else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
            static_cast<QObject*>(m_list)->event(event); // sendEvent() would pass an unused key back to this dialog
            event->accept();
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    void acceptIfEnabled() {
        if (m_list->currentIndex().flags().testFlag(Qt::ItemIsEnabled))
            accept();
    }

    /// While something is typed, the shortest labels that can be used come first.
    void narrow() {
        const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
        std::vector<unsigned> shown;
        for (unsigned i = 0; i < m_items.size(); ++i)
            if (std::ranges::all_of(
                    words, [&](const QString& word) { return m_items[i].label.contains(word, Qt::CaseInsensitive); }))
                shown.push_back(i);
        if (!words.isEmpty())
            std::ranges::stable_sort(
                shown, {}, [this](unsigned i) { return std::pair(!m_items[i].isEnabled, m_items[i].label.size()); });
        m_model->setRowCount(0);
        for (const unsigned i : shown) {
            const QList row{new QStandardItem(m_items[i].label), new QStandardItem(m_items[i].detail)};
            row[0]->setData(i, Qt::UserRole);
            row[1]->setForeground(colors().muted);
            row[1]->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            for (QStandardItem* cell : row)
                cell->setEnabled(m_items[i].isEnabled);
            m_model->appendRow(row);
        }
        select(0);
    }

    const std::vector<PickerItem>& m_items;
    QLineEdit* m_search = new QLineEdit;
    ListView* m_list;
    QStandardItemModel* m_model = new QStandardItemModel(0, 2, this);
};

} // namespace

std::optional<std::size_t> pickFromList(QWidget* parent, const QString& title, const std::vector<PickerItem>& items,
                                        std::size_t current) {
    Picker picker(parent, title, items);
    picker.select(static_cast<int>(current));
    return picker.exec() == QDialog::Accepted ? std::optional(picker.chosen()) : std::nullopt;
}

} // namespace clwb::ui
