# The window's state and item models. Qt Widgets is not linked, so a widget here does not compile. Qt Gui provides the
# undo stack and icons.
clwb_library(clwb_ui_model ui/model)
set_target_properties(clwb_ui_model PROPERTIES AUTOMOC ON)
target_compile_options(clwb_ui_model PRIVATE ${CLWB_QUICK_COMPILE})
target_link_libraries(clwb_ui_model PUBLIC clwb_front_end Qt6::Gui)
target_precompile_headers(clwb_ui_model PRIVATE <algorithm> <filesystem> <set> <stop_token> <QDir> <QTimer> <QUndoStack>)

file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)
qt_add_resources(clwb_ui_model examples PREFIX / BASE ${PROJECT_SOURCE_DIR}
                 FILES ${examples} ${PROJECT_SOURCE_DIR}/resources/gallery.txt)
