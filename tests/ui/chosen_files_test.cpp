#include "core/data/npy.h"
#include "tests/ui/window_driver.h"

#include <QDropEvent>
#include <QInputDialog>
#include <QMimeData>

using namespace clwb;
using namespace clwb::ui;

class ChosenFilesTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_root;

    QString file(const QString& name, const QByteArray& bytes) {
        putFile(m_root.filePath("my 数据/" + name), bytes);
        return m_root.filePath("my 数据/" + name);
    }

    static void drop(QWidget* widget, QPoint at, const QString& path) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
        QApplication::sendEvent(widget, &enter);
        QDropEvent dropped(at, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
        QApplication::sendEvent(widget, &dropped);
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void theOtherBuffersFollowAFileOnRequest() {
        const std::string values("\1\0\0\0\2\0\0\0\3\0\0\0", 12);
        WindowDriver user;
        user.choose("fillKind", "File");
        QString question;
        user.answerWithFile(file("a.npy", QByteArray::fromStdString(npyPrefix(ScalarKind::Int, {3}) + values)));
        user.answerWith(QMessageBox::Yes, &question);
        user.click("fillBrowse");
        QVERIFY2(question.contains("c: 3 elements"), qPrintable(question));
        QCOMPARE(user.run(), "Passed");
        EVENTUALLY(user.rowText("diff", 2)[1] == "3");
    }

    void aFileOfAnotherTypeIsConvertedOnRequest() {
        WindowDriver user;
        const std::string zeros(std::size_t{2048} * 8, '\0');
        const QString path = file("a.npy", QByteArray::fromStdString(npyPrefix(ScalarKind::Double, {2048}) + zeros));
        user.answerWith(QMessageBox::Yes);
        drop(user.find("fillKind"), {}, path);
        EVENTUALLY(user.experiment().buffers[0].fill.reading.converts);
        QVERIFY(user.find<QCheckBox>("fill/convert")->isChecked());
        QCOMPARE(user.run(), "Passed");
    }

    void aTableIsDroppedOnABuffersRow() {
        WindowDriver user;
        auto* list = user.find<QTreeView>("buffers");
        user.whenAsked<QInputDialog>([](QInputDialog* dialog) {
            dialog->setTextValue("y");
            dialog->accept();
        });
        user.answerWith(QMessageBox::Yes);
        drop(list->viewport(), list->visualRect(list->model()->index(1, 0)).center(),
             file("t.csv", "x,y\n1,20\n3,40\n"));
        EVENTUALLY(user.experiment().buffers[1].fill.reading.column == "y");
        QCOMPARE(user.run(), "Passed");
        EVENTUALLY(user.rowText("diff", 1)[2] == "40");
        user.type("fill/column", "0");
        QCOMPARE(user.run(), "Passed");
        EVENTUALLY(user.rowText("diff", 1)[2] == "3");
    }

    void aPictureGoesInAndComesOut() {
        QImage picture(5, 3, QImage::Format_RGBA8888);
        picture.fill(QColor(10, 200, 30));
        picture.setPixelColor(4, 2, QColor(1, 2, 3));
        QVERIFY(picture.save(file("in.png", "")));
        file("k.cl", "kernel void k(read_only image2d_t in, write_only image2d_t out) {\n"
                     "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                     "  write_imagef(out, at, read_imagef(in, at));\n}");
        WindowDriver user;
        user.window.open(
            file("e.json", R"({"format": 1, "source": "k.cl", "steps": [{"launch": "k", "global": [64, 64]}],
            "buffers": [{"name": "in", "image": {"width": 64, "height": 64}, "fill": 0},
                        {"name": "out", "image": {"width": 64, "height": 64}, "expect": "in[i]"}]})"));
        user.answerWithFile(m_root.filePath("my 数据/in.png"));
        user.answerWith(QMessageBox::Yes);
        user.click("loadPicture");
        QCOMPARE(user.experiment().buffers[0].fill.file, "in.png");
        QCOMPARE(user.run(), "Passed");
        const QString out = m_root.filePath("out.png");
        user.answerWithFile(out);
        user.trigger("savePicture");
        EVENTUALLY(QFile::exists(out));
        QCOMPARE(QImage(out).convertToFormat(picture.format()), picture);
    }
};

QTEST_MAIN(ChosenFilesTest)
#include "chosen_files_test.moc"
