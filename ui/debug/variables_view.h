#pragma once

#include "ui/model/debug_controller.h"
#include "ui/model/debug_variables_model.h"
#include "ui/style/widgets.h"

#include <set>

namespace clwb::ui {

/// The variables of the selected call. What is opened, what is selected and the scroll position last from step to step.
class VariablesView : public ListView {
public:
    explicit VariablesView(DebugController& debugger);

private:
    void refresh();

    DebugController& m_debugger;
    VariablesModel* m_model = new VariablesModel(this);
    std::set<std::string> m_openPaths;
    bool m_isRefreshing = false;
};

} // namespace clwb::ui
