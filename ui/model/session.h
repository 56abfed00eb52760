#pragma once

#include "ui/model/debug_controller.h"
#include "ui/model/left_out_code.h"
#include "ui/model/measurements.h"
#include "ui/model/profile_controller.h"
#include "ui/model/run_controller.h"
#include "ui/model/workspace.h"

namespace clwb::ui {

/// Owns and connects all the state behind one window. A panel takes only the parts that it uses.
class Session : public Workspace {
public:
    /// `localRunner` starts a runner on this machine.
    explicit Session(const RunnerCommand& localRunner);

    RunController& runs() { return m_runs; }
    Measurements& measurements() { return m_measurements; }
    ProfileController& profiler() { return m_profiler; }
    DebugController& debugger() { return m_debugger; }
    LeftOutCode& leftOutCode() { return m_leftOutCode; }

private:
    RunController m_runs{document(), devices(), jobs(), checker()};
    Measurements m_measurements{devices(), m_runs};
    ProfileController m_profiler{document(), devices(), jobs(), m_runs, m_measurements};
    DebugController m_debugger{document(), devices(), jobs(), m_runs, m_measurements};
    LeftOutCode m_leftOutCode{devices(), jobs(), checker()};
};

} // namespace clwb::ui
