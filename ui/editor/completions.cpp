#include "ui/editor/completions.h"

#include "core/base/text.h"
#include "core/source/c_text.h"
#include "core/source/wrapped_source.h"
#include "ui/editor/code_editor.h"
#include "ui/model/strings.h"

#include <QFile>
#include <QRegularExpression>
#include <Qsci/qscilexer.h>

namespace clwb::ui {
namespace {

/// Each line of resources/builtins.txt is a declaration, with bars between the names that share it.
const QMap<QString, QString>& builtInTips() {
    static const QMap<QString, QString> tips = [] {
        QMap<QString, QString> all;
        QFile file(":/resources/builtins.txt");
        file.open(QIODevice::ReadOnly);
        for (const QString& line : QString(file.readAll()).split('\n', Qt::SkipEmptyParts)) {
            const QString head = line.section('(', 0, 0);
            for (const QString& name : head.section(' ', -1).split('|'))
                all[name] = head.section(' ', 0, -2) + " " + name + line.mid(head.size());
        }
        return all;
    }();
    return tips;
}

} // namespace

QString builtInDeclaration(const QString& name) {
    return builtInTips().value(name);
}

void Completions::updateAutoCompletionList(const QStringList& context, QStringList& list) {
    if (context.size() != 1)
        return;
    for (const int set : {1, 2, 4})
        for (const std::string& word : splitWords(lexer()->keywords(set)))
            if (word.starts_with(context.last().toStdString()) && !list.contains(qt(word)))
                list.append(qt(word));
    if (list.contains(context.last())) // else Enter after a complete word would pick from the list
        list.clear();
}

QStringList Completions::callTips(const QStringList& context, int, QsciScintilla::CallTipsStyle, QList<int>& shifts) {
    const QString name = context.value(context.size() - 2);
    QStringList tips;
    std::string source = m_editor.contents();
    try {
        source = unwrappedSource(source);
    } catch (const std::runtime_error&) {
        source.clear(); // Problems says what is wrong with the wrapper
    }
    const CText text(source);
    for (const FunctionText& function : functionsIn(text.code))
        if (function.name == name.toStdString())
            tips.append(name + "(" + qt(textOf(function.parameters)).replace(" ,", ",").replace("* ", "*") + ")");
    if (builtInTips().contains(name))
        tips.append(builtInTips()[name]);
    shifts.fill(0, tips.size());
    return tips;
}

} // namespace clwb::ui
