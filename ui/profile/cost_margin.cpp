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
/// The shades of lines without a finding come first, and then those of lines with one.
constexpr int costMarkers = 2 * costShades;
static_assert(costMarkers <= CodeEditor::profileMarkerCount);
constexpr int costMarginWidth = 10;

} // namespace

CostMargin::CostMargin(CodeEditor& editor, const ProfileController& profiler)
    : QObject(&editor), m_editor(editor), m_profiler(profiler) {
    editor.setMarginType(CodeEditor::profileMargin, CodeEditor::SymbolMargin);
    editor.setMarginMarkerMask(CodeEditor::profileMargin, ((1 << costMarkers) - 1) << CodeEditor::firstProfileMarker);
    editor.viewport()->installEventFilter(this);
    defineMarkers();
    refresh();
    connect(&Theme::instance(), &Theme::changed, this, &CostMargin::defineMarkers);
    connect(&profiler, &ProfileController::profileChanged, this, &CostMargin::refresh);
    connect(&profiler, &ProfileController::staleChanged, this, &CostMargin::refresh);
}

void CostMargin::defineMarkers() {
    for (int marker = 0; marker < costMarkers; ++marker) {
        const double share = static_cast<double>(marker % costShades) / (costShades - 1);
        m_editor.markerDefine(CodeEditor::FullRectangle, CodeEditor::firstProfileMarker + marker);
        m_editor.setMarkerBackgroundColor(marker < costShades ? tint(colors().accent, 0.1 + 0.4 * share)
                                                              : tint(colors().bad, 0.4 + 0.6 * share),
                                          CodeEditor::firstProfileMarker + marker);
    }
}

void CostMargin::refresh() {
    for (int marker = 0; marker < costMarkers; ++marker)
        m_editor.markerDeleteAll(CodeEditor::firstProfileMarker + marker);
    bool hasMarks = false;
    if (const std::optional<Profile>& profile = m_profiler.profile(); profile && !m_profiler.isStale()) {
        double most = 0;
        for (const LineProfile& line : profile->lines)
            most = std::max(most, line.cost);
        for (const LineProfile& line : profile->lines) {
            if (line.file != m_editor.fileName() || line.cost <= 0)
                continue;
            const auto shade = static_cast<int>(std::lround(line.cost / most * (costShades - 1)));
            const bool wastes = std::ranges::any_of(profile->findings, [&](const ProfileFinding& finding) {
                return finding.line == line.line && finding.file == line.file;
            });
            m_editor.markerAdd(m_editor.rowOf(line.line),
                               CodeEditor::firstProfileMarker + (wastes ? costShades : 0) + shade);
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
    const int number = m_editor.lineUnder(position);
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
