#include "ui/window/gallery.h"

#include "ui/editor/code_editor.h"
#include "ui/model/examples.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QStandardItemModel>

namespace clwb::ui {

Gallery::Gallery(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Examples"));
    const std::vector<Example> examples = bundledExamples();
    auto* model = new QStandardItemModel(this);
    QFont bold = font();
    bold.setBold(true);
    for (std::size_t i = 0; i < examples.size(); ++i) {
        if (i == 0 || examples[i].group != examples[i - 1].group) {
            auto* group = new QStandardItem(examples[i].group);
            group->setFont(bold);
            group->setFlags(Qt::NoItemFlags);
            model->appendRow(group);
        }
        auto* item = new QStandardItem("   " + examples[i].title);
        item->setData(static_cast<qulonglong>(i));
        item->setEditable(false);
        model->appendRow(item);
    }
    auto* list = new ListView("gallery", tr("Examples"));
    list->setModel(model);
    list->setHeaderHidden(true);
    list->setFixedWidth(fontMetrics().horizontalAdvance('n') * 42);
    QLabel* title = makeLabel({}, LabelRole::Heading);
    QLabel* description = makeLabel({}, LabelRole::Hint);
    auto* source = new CodeEditor("");
    source->setReadOnly(true);
    source->setFocusPolicy(Qt::NoFocus);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* preview = new QWidget;
    QVBoxLayout* previewColumn = makeColumn(preview, false);
    previewColumn->setSpacing(6);
    previewColumn->addWidget(title);
    previewColumn->addWidget(description);
    previewColumn->addWidget(source, 1);
    QVBoxLayout* column = makeColumn(this, true);
    column->addLayout(makeRow({list, preview}), 1);
    column->addWidget(buttons);
    resize(980, 600);

    connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this, [=, this](const QModelIndex& index) {
        const Example& example = examples[index.data(Qt::UserRole + 1).toULongLong()];
        m_path = example.path;
        title->setText(example.title);
        description->setText(example.description);
        source->setText(qt(*bundledReader(QFileInfo(m_path).path())(loadExample(m_path).sources.front())));
    });
    connect(list, &ListView::doubleClicked, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    list->setCurrentIndex(model->index(1, 0));
}

} // namespace clwb::ui
