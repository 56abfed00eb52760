#pragma once

#include <QObject>

namespace clwb {
struct LineProfile;
}

namespace clwb::ui {

class CodeEditor;
class ProfileController;

/// Colours an editor's margin by what each line costs, while the profile is up to date. It is a child of the editor.
class CostMargin : public QObject {
public:
    CostMargin(CodeEditor& editor, const ProfileController& profiler);

protected:
    /// Shows a line's counts as the margin's tooltip.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void defineMarkers();
    void refresh();
    const LineProfile* lineAt(const QPoint& position) const;

    CodeEditor& m_editor;
    const ProfileController& m_profiler;
};

} // namespace clwb::ui
