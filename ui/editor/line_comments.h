#pragma once

namespace clwb::ui {

class CodeEditor;

/// Comments out the selected lines, or the caret's, as one step that can be undone. If all of them are comments, it
/// takes the marks away.
void toggleLineComments(CodeEditor& editor);

} // namespace clwb::ui
