#include "ui/window/manual.h"

#include <QDesktopServices>
#include <QFile>
#include <QListWidget>
#include <QRegularExpression>
#include <QSplitter>
#include <QTextBlock>
#include <QTextBrowser>
#include <array>

namespace clwb::ui {
namespace {

constexpr std::array pages{
    "tutorial",     "window",    "experiment-format", "verdicts",  "command-line", "devices", "buffers-and-queues",
    "finding-bugs", "debugging", "timing-and-tuning", "profiling", "remote",       "export",  "troubleshooting",
    "performance"};

/// The pictures are left out, since they show the window that the reader has open.
class Browser : public QTextBrowser {
public:
    QVariant loadResource(int, const QUrl& name) override {
        QFile file(":/docs/" + name.fileName());
        return file.open(QIODevice::ReadOnly)
                   ? QString::fromUtf8(file.readAll()).remove(QRegularExpression(R"(!\[.*\)\n)"))
                   : QString();
    }
};

QWidget* makeManual(QWidget* parent) {
    auto* list = new QListWidget;
    list->setObjectName("manualPages");
    list->setAccessibleName(QObject::tr("Pages"));
    auto* text = new Browser;
    text->setObjectName("manualText");
    text->setAccessibleName(QObject::tr("Text"));
    text->setOpenLinks(false);
    text->document()->setDocumentMargin(16);
    for (const QString page : pages) {
        const QString title = text->loadResource(0, page + ".md").toString().section('\n', 0, 0).mid(2);
        (new QListWidgetItem(title, list))->setData(Qt::UserRole, page + ".md");
    }
    QObject::connect(list, &QListWidget::currentItemChanged, text, [text](const QListWidgetItem* item) {
        text->setSource(item->data(Qt::UserRole).toString(), QTextDocument::MarkdownResource);
    });
    QObject::connect(text, &QTextBrowser::anchorClicked, list, [list, text](const QUrl& link) {
        if (link.scheme() == "https")
            QDesktopServices::openUrl(link);
        for (int row = 0; row < list->count(); ++row)
            if (list->item(row)->data(Qt::UserRole) == link.fileName())
                list->setCurrentRow(row);
        for (QTextBlock block = text->document()->begin(); link.hasFragment() && block.isValid();
             block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 &&
                block.text().toLower().replace(' ', '-').startsWith(link.fragment())) {
                text->moveCursor(QTextCursor::End); // so that the heading ends up at the top
                text->setTextCursor(QTextCursor(block));
            }
        }
    });
    list->setCurrentRow(0);
    auto* manual = new QSplitter(parent);
    manual->setWindowFlag(Qt::Window);
    manual->setObjectName("manualWindow");
    manual->setWindowTitle(QObject::tr("clworkbench manual"));
    manual->addWidget(list);
    manual->addWidget(text);
    manual->setStretchFactor(1, 1);
    manual->setSizes({200, 850});
    manual->resize(1050, 640);
    return manual;
}

} // namespace

void showManual(QWidget* parent) {
    QWidget* manual = parent->findChild<QWidget*>("manualWindow");
    manual = manual ? manual : makeManual(parent);
    manual->show();
    manual->raise();
    manual->activateWindow();
}

} // namespace clwb::ui
