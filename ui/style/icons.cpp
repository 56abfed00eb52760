#include "ui/style/icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace clwb::ui {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(const char* name, QColor Colors::*color) : m_name(name), m_color(color) {}

    QIconEngine* clone() const override { return new TintedIcon(*this); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QString color = (mode == QIcon::Disabled ? tint(colors().muted, 0.6) : colors().*m_color).name();
        const QString key = m_name + color + QString::number(size.width());
        QPixmap pixmap;
        if (size.isEmpty() || QPixmapCache::find(key, &pixmap))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        if (QFile file(":/icons/" + m_name + ".svg"); file.open(QIODevice::ReadOnly)) {
            QPainter painter(&pixmap);
            QSvgRenderer(file.readAll().replace("currentColor", color.toLatin1())).render(&painter);
        }
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QString m_name;
    QColor Colors::*m_color;
};

} // namespace

QIcon icon(const char* name, QColor Colors::*color) {
    return QIcon(new TintedIcon(name, color));
}

QIcon iconOf(Severity severity) {
    if (severity == Severity::Error)
        return icon("x-circle-fill", &Colors::bad);
    return severity == Severity::Warning ? icon("exclamation-triangle-fill", &Colors::warning)
                                         : icon("info-circle-fill", &Colors::accent);
}

QIcon iconOf(Status status) {
    return status == Status::Passed       ? icon("check-circle-fill", &Colors::good)
           : status == Status::Unverified ? icon("question-circle-fill", &Colors::warning)
           : status == Status::Cancelled  ? icon("stop-circle-fill", &Colors::muted)
                                          : icon("x-circle-fill", &Colors::bad);
}

} // namespace clwb::ui
