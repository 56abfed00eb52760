#include "ui/profile/cost_margin.h"

#include "ui/editor/code_editor.h"
#include "ui/model/profile_controller.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace clwb::ui {
namespace {

constexpr int costShades = 8;
static_assert(costShades <= CodeEditor::profileMarkerCount);
constexpr int costMarginWidth = 10;

} // namespace

CostMargin::CostMargin(CodeEditor& editor, const ProfileController& profiler)
    : QObject(&editor), m_editor(editor), m_profiler(profiler) {
    editor.setMarginType(CodeEditor::profileMargin, CodeEditor::SymbolMargin);
    editor.setMarginMarkerMask(CodeEditor::profileMargin, ((1 << costShades) - 1) << CodeEditor::firstProfileMarker);
    editor.viewport()->installEventFilter(this);
    defineMarkers();
    refresh();
    connect(&Theme::instance(), &Theme::changed, this, &CostMargin::defineMarkers);
    connect(&profiler, &ProfileController::profileChanged, this, &CostMargin::refresh);
    connect(&profiler, &ProfileController::staleChanged, this, &CostMargin::refresh);
}

void CostMargin::defineMarkers() {
    for (int shade = 0; shade < costShades; ++shade) {
        m_editor.markerDefine(CodeEditor::FullRectangle, CodeEditor::firstProfileMarker + shade);
        m_editor.setMarkerBackgroundColor(tint(colors().bad, 0.1 + 0.9 * shade / (costShades - 1)),
                                          CodeEditor::firstProfileMarker + shade);
    }
}

void CostMargin::refresh() {
    for (int shade = 0; shade < costShades; ++shade)
        m_editor.markerDeleteAll(CodeEditor::firstProfileMarker + shade);
    bool hasMarks = false;
    if (const std::optional<Profile>& profile = m_profiler.profile(); profile && !m_profiler.isStale()) {
        double most = 0;
        for (const LineProfile& line : profile->lines)
            most = std::max(most, line.cost);
        for (const LineProfile& line : profile->lines) {
            if (line.file != m_editor.fileName() || line.cost <= 0)
                continue;
            const auto shade = static_cast<int>(std::lround(line.cost / most * (costShades - 1)));
            m_editor.markerAdd(line.line - 1, CodeEditor::firstProfileMarker + shade);
            hasMarks = true;
        }
    }
    m_editor.setMarginWidth(CodeEditor::profileMargin, hasMarks ? costMarginWidth : 0);
}

/// The line numbers show the tooltip too, since the coloured strip alone is narrow.
const LineProfile* CostMargin::lineAt(const QPoint& position) const {
    const int left = m_editor.marginWidth(CodeEditor::markMargin),
              strip = m_editor.marginWidth(CodeEditor::profileMargin);
    if (strip == 0 || position.x() < left ||
        position.x() >= left + m_editor.marginWidth(CodeEditor::numberMargin) + strip)
        return nullptr;
    const long character = m_editor.SendScintilla(CodeEditor::SCI_POSITIONFROMPOINT,
                                                  static_cast<unsigned long>(position.x()), long{position.y()});
    const long number = m_editor.SendScintilla(CodeEditor::SCI_LINEFROMPOSITION, character) + 1;
    for (const LineProfile& line : m_profiler.profile()->lines)
        if (line.line == number && line.file == m_editor.fileName())
            return &line;
    return nullptr;
}

bool CostMargin::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    const LineProfile* line = lineAt(help->pos());
    if (line)
        QToolTip::showText(help->globalPos(),
                           plainTip(qt(lineDetailsText(*m_profiler.profile(), *line)) + "\n" +
                                    tr("These are counts under a model of the hardware, not times.")),
                           m_editor.viewport(), QRect(help->pos() - QPoint(4, 4), QSize(8, 8)));
    return line != nullptr;
}

} // namespace clwb::ui
