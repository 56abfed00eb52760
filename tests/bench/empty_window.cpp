// The baseline of the window's start: an empty Qt window that holds a QScintilla.
#include "tests/bench/first_paint.h"

#include <QApplication>
#include <QMainWindow>
#include <Qsci/qsciscintilla.h>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QMainWindow window;
    window.setCentralWidget(new QsciScintilla);
    window.resize(1280, 720);
    const ExitAfterFirstPaint exit(window);
    window.show();
    return QApplication::exec();
}
