#include "ui/window/page_stack.h"

#include "ui/window/workbench_page.h"

namespace clwb::ui {

PageStack::PageStack(WorkbenchPage* workbench) : m_workbench(workbench) {
    addWidget(workbench);
}

void PageStack::addPage(QAction* action, const std::function<QWidget*()>& make) {
    action->setCheckable(true);
    m_actions->addAction(action);
    connect(action, &QAction::triggered, this, [this, make, page = static_cast<QWidget*>(nullptr)]() mutable {
        if (!page) {
            page = make();
            addWidget(page);
        }
        setCurrentWidget(page);
    });
}

void PageStack::showWorkbench() {
    pageActions().front()->setChecked(true);
    setCurrentWidget(m_workbench);
}

QWidget* PageStack::showPage(const char* name) {
    for (QAction* action : pageActions())
        if (action->objectName() == name)
            action->trigger();
    return currentWidget();
}

} // namespace clwb::ui
