#pragma once

#include <Qsci/qsciscintilla.h>

namespace clwb::ui {

/// The messages shown under a line. QScintilla 2.14's own annotation() does not return their text.
inline QString annotationAt(const QsciScintilla* editor, int line) {
    const auto read = [&](char* text) {
        return editor->SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, static_cast<unsigned long>(line),
                                     static_cast<void*>(text));
    };
    QByteArray text(read(nullptr), 0);
    read(text.data());
    return QString::fromUtf8(text);
}

} // namespace clwb::ui
