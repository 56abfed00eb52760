#include "ui/forms/data_files.h"

#include "core/base/wording.h"
#include "core/data/npy.h"
#include "core/platform/files.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QFileDialog>
#include <QImageReader>
#include <QMessageBox>

#include <cmath>

namespace clwb::ui {
namespace {

QString askOpenPath(Workspace& workspace, QWidget* parent, const QString& title, const QString& filter) {
    return QFileDialog::getOpenFileName(parent, title, QFileInfo(workspace.document().suggestedPath()).path(),
                                        filter + QObject::tr(";;All files (*)"));
}

/// Sets a size. If the size is a param's name, that param is set instead, so that the launch's size follows.
void setSize(Experiment& experiment, Expr& size, std::uint64_t value) {
    Expr* param = findNamed(experiment.params, size);
    (param ? *param : size) = std::to_string(value);
}

bool shouldFollow(QWidget* parent, const BufferSpec& buffer, const PlannedBuffer& planned, const NpyHeader& header) {
    QMessageBox box(QMessageBox::Question, QObject::tr("The file differs from the buffer"), {},
                    QMessageBox::Yes | QMessageBox::No, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(
        QObject::tr(
            "The file holds %1 of %2, and %3 holds %4 of %5. Nothing is converted. Change %3 to match the file?")
            .arg(qt(counted(header.scalarsOf(header.fields.front()), "value")), qt(nameOf(*header.fields.front().kind)),
                 qt(buffer.name), qt(grouped(planned.scalars())), qt(nameOf(planned.type.scalar))));
    return box.exec() == QMessageBox::Yes;
}

} // namespace

void chooseNpy(Workspace& workspace, const Locator<Values>& values, QWidget* parent) {
    const QString path =
        askOpenPath(workspace, parent, QObject::tr("Choose a NumPy file"), QObject::tr("NumPy arrays (*.npy *.NPY)"));
    if (path.isEmpty())
        return;
    NpyHeader header;
    try {
        header = parseNpyHeader(readFile(path.toStdString(), UINT64_MAX));
    } catch (const std::runtime_error& error) {
        return showProblem(parent, QObject::tr("Cannot use %1").arg(QFileInfo(path).fileName()), qt(error.what()));
    }
    Experiment edited = workspace.experiment();
    Values& target = values(edited);
    target = {.kind = Values::Kind::File, .file = workspace.document().relativePath(path)};
    const auto buffer = std::ranges::find_if(
        edited.buffers, [&](const BufferSpec& spec) { return &spec.fill == &target || &spec.expect == &target; });
    try {
        ArraySpec* array = buffer == edited.buffers.end() ? nullptr : buffer->as<ArraySpec>();
        if (array && array->type && !header.hasRecords && header.fields.front().kind) {
            const PlannedBuffer planned = planLayout(edited, workspace.checker().target())
                                              .buffers[static_cast<std::size_t>(buffer - edited.buffers.begin())];
            if ((planned.type.scalar != header.fields.front().kind ||
                 planned.scalars() != header.scalarsOf(header.fields.front())) &&
                shouldFollow(parent, *buffer, planned, header)) {
                array->type = {*header.fields.front().kind,
                               header.scalarsOf(header.fields.front()) % planned.type.lanes == 0 ? planned.type.lanes
                                                                                                 : 1};
                array->extent.shape.clear();
                setSize(edited, array->extent.count, header.scalarsOf(header.fields.front()) / array->type->lanes);
            }
        }
    } catch (const Failure&) {
        // Nothing to report here: the form shows invalid sizes, and a run reports a file that does not fit.
    }
    workspace.document().edit(QObject::tr("Choose file"), [&](Experiment& experiment) { experiment = edited; });
}

void choosePicture(Workspace& workspace, const Locator<BufferSpec>& image, QWidget* parent) {
    const QString path =
        askOpenPath(workspace, parent, QObject::tr("Choose a picture"), QObject::tr("Pictures (*.png *.PNG)"));
    QImageReader reader(path);
    const QImage picture = path.isEmpty() ? QImage() : reader.read().convertToFormat(QImage::Format_RGBA8888);
    if (picture.isNull())
        return path.isEmpty() ? void()
                              : showProblem(parent, QObject::tr("Cannot use %1").arg(QFileInfo(path).fileName()),
                                            reader.errorString());
    ImageFormat format = located(image, workspace.experiment()).as<ImageSpec>()->format;
    if (format.pixelType().lanes != 1)
        format.order = ChannelOrder::RGBA;
    if (format.channelType != ChannelType::Float && format.channelType != ChannelType::UInt8)
        format.channelType = ChannelType::UNorm8;
    const ElementType type = format.pixelType();
    const auto width = static_cast<std::uint64_t>(picture.width()),
               height = static_cast<std::uint64_t>(picture.height());
    std::string bytes = npyPrefix(type.scalar, {height, width, type.lanes});
    for (int y = 0; y < picture.height(); ++y) {
        for (const uchar *pixel = picture.constScanLine(y), *end = pixel + 4 * width; pixel < end; pixel += 4) {
            for (unsigned lane = 0; lane < type.lanes; ++lane) {
                const int level = type.lanes == 1 ? qGray(pixel[0], pixel[1], pixel[2]) : pixel[lane];
                const float unit = static_cast<float>(level) / 255;
                if (isFloating(type.scalar))
                    bytes.append(reinterpret_cast<const char*>(&unit), sizeof unit);
                else
                    bytes.append(1, static_cast<char>(level));
            }
        }
    }
    const std::string file =
        workspace.document().attach(QFileInfo(path).completeBaseName().toStdString(), std::move(bytes));
    workspace.document().edit(QObject::tr("Load picture"), [&](Experiment& experiment) {
        BufferSpec& buffer = image(experiment);
        buffer.fill = {.kind = Values::Kind::File, .file = file};
        ImageSpec& pixels = *buffer.as<ImageSpec>();
        pixels.format = format;
        if (pixels.width == pixels.height && width != height)
            pixels.height.clear();
        setSize(experiment, pixels.width, width);
        setSize(experiment, pixels.height, height);
    });
}

QImage pictureOf(const Result& result, std::string_view npy, bool isBgra) {
    const ScalarKind kind = result.type.scalar;
    const unsigned lanes = result.type.lanes;
    const auto* data = reinterpret_cast<const std::byte*>(npy.data() + parseNpyHeader(npy).dataOffset);
    const auto at = [&](std::uint64_t index) { return loadScalar(kind, data + index * sizeOf(kind)).real(); };
    double low = 0, high = isFloating(kind) ? 1 : 255;
    for (std::uint64_t i = 0; i < result.scalars(); ++i) {
        if (const double value = at(i); std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    QImage picture(static_cast<int>(result.shape[1]), static_cast<int>(result.shape[0]), QImage::Format_RGBA8888);
    for (std::uint64_t pixel = 0; pixel < result.count && !picture.isNull(); ++pixel) {
        for (unsigned lane = 0; lane < 4; ++lane) {
            const unsigned from = lanes == 1 && lane < 3 ? 0 : isBgra && lane < 3 ? 2 - lane : lane;
            const double value = from < lanes ? (at(pixel * lanes + from) - low) / (high - low) : lane == 3;
            picture.bits()[pixel * 4 + lane] = static_cast<uchar>(std::isfinite(value) ? std::lround(255 * value) : 0);
        }
    }
    return picture;
}

} // namespace clwb::ui
