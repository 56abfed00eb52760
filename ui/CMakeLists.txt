find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(BOOTSTRAP_ICONS_DIR play-fill.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)

find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)

add_subdirectory(model)

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${PROJECT_SOURCE_DIR} *)
list(REMOVE_ITEM folders ui/CMakeLists.txt ui/model)
clwb_library(clwb_ui ${folders})
set_target_properties(clwb_ui PROPERTIES AUTOMOC ON)
target_compile_options(clwb_ui PRIVATE ${CLWB_QUICK_COMPILE})
target_link_libraries(clwb_ui PUBLIC clwb_ui_model Qt6::Widgets ${QSCINTILLA_LIBRARY} ${QCUSTOMPLOT_LIBRARY} Qt6::PrintSupport
                              PRIVATE Qt6::Svg)
target_compile_definitions(clwb_ui PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(clwb_ui PRIVATE <algorithm> <filesystem> <set> <stop_token> <QAbstractTableModel> <QAction>
                          <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QFormLayout> <QHeaderView> <QLabel>
                          <QLineEdit> <QPainter> <QPushButton> <QTimer> <QToolButton> <QTreeView> <QtGui/qevent.h>)

file(STRINGS ${PROJECT_SOURCE_DIR}/resources/icons.txt icons)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons.txt)
list(TRANSFORM icons REPLACE "(.+)" "${BOOTSTRAP_ICONS_DIR}/\\1.svg")
qt_add_resources(clwb_ui icons PREFIX /icons BASE ${BOOTSTRAP_ICONS_DIR} FILES ${icons})

file(GLOB_RECURSE documents CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(clwb_ui bundled PREFIX / BASE ${PROJECT_SOURCE_DIR}
                 FILES ${documents} ${PROJECT_SOURCE_DIR}/resources/clworkbench.svg
                       ${PROJECT_SOURCE_DIR}/resources/builtins.txt)
