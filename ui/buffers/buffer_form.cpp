#include "ui/buffers/buffer_form.h"

#include "core/authoring/edits.h"
#include "core/authoring/flag_help.h"
#include "core/authoring/image_kind.h"
#include "core/authoring/memory_strategy.h"
#include "ui/forms/data_files.h"
#include "ui/forms/locators.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QAbstractItemView>

namespace clwb::ui {
namespace {

/// The selected buffer, as the fields' conditions see it.
struct Subject {
    Form& form;
    Locator<BufferSpec> buffer;

    const BufferSpec& spec() const { return located(buffer, form.workspace().experiment()); }
    bool isRegion() const { return spec().as<SubBufferSpec>() != nullptr; }
    const BufferSpec* parent() const { return form.workspace().experiment().parentOf(spec()); }
    MemoryFlags flagsInForce() const { return parent() ? spec().flags.inheriting(parent()->flags) : spec().flags; }

    Svm svmInForce() const { return (parent() ? *parent() : spec()).svm; }

    template <class T>
    Locator<T> member(T BufferSpec::*field) const {
        return [buffer = buffer, field](Experiment& experiment) -> T& { return buffer(experiment).*field; };
    }
};

void addShapeRows(const Subject& it) {
    Form& form = it.form;
    const Locator<Extent> extent = optionalPart(it.buffer, [](BufferSpec& buffer) { return buffer.extent(); });
    const auto isImage = [it] { return it.spec().as<ImageSpec>() != nullptr; };
    QLabel* shapeLabel = makeLabel(Form::tr("Shape"));
    QLineEdit* shape =
        form.text("shape", Form::tr("Shape"), bindList(memberOf(extent, &Extent::shape)), Form::tr("rows, columns"));
    shape->setToolTip(Form::tr("With a shape, Results can show the buffer as a grid or a picture."));
    QToolButton* picture = makeButton("loadPicture", "folder2-open", Form::tr("Load PNG…"),
                                      Form::tr("Fill the image with a picture, and take its size"));
    QObject::connect(picture, &QToolButton::clicked, &form,
                     [it] { choosePicture(it.form.workspace(), it.buffer, &it.form); });
    form.addRow(Form::tr("Name"),
                {form.name("name", Form::tr("Name"), it.member(&BufferSpec::name)), shapeLabel, shape, picture});
    for (QWidget* widget : std::initializer_list<QWidget*>{shapeLabel, shape, picture})
        form.showWhen(widget, [isImage, isPicture = widget == picture] { return isImage() == isPicture; });

    const Binding<std::string> type{[it](const Experiment&) {
                                        if (const auto* array = it.spec().as<ArraySpec>(); array && array->type)
                                            return array->type->name();
                                        const auto* structs = it.spec().as<StructArraySpec>();
                                        return structs ? structs->record : std::string();
                                    },
                                    [it, extent](Experiment& experiment, const std::string& name) {
                                        BufferSpec& spec = it.buffer(experiment);
                                        const auto* structs = spec.as<StructArraySpec>();
                                        if (const auto type = ElementType::parse(name);
                                            type && !findRecord(it.form.workspace().checker().target().records, name))
                                            spec.memory = ArraySpec{type, extent(experiment)};
                                        else if (!structs || structs->record != name)
                                            spec.memory = StructArraySpec{name, extent(experiment)};
                                        std::erase_if(spec.misplacedKeys, [](const auto& key) {
                                            return key.first == "type" || key.first == "fields";
                                        });
                                    }};
    const auto typeNames = [&form] {
        QStringList names;
        for (const RecordType& record : form.workspace().checker().target().records)
            names.append(qt(record.name));
        return names + qt(ElementType::allNames());
    };
    const auto count = [&] {
        return form.text("count", Form::tr("Count"), bindMember<std::string>(extent, &Extent::count),
                         Form::tr("elements"));
    };
    QComboBox* types = form.choice("type", Form::tr("Type"), typeNames, type);
    QCheckBox* reinterpret =
        form.check("reinterpret", Form::tr("Reinterpret"), bindMember<bool>(it.buffer, &BufferSpec::reinterpret));
    reinterpret->setToolTip(Form::tr("Let a kernel take these bits as another type."));
    form.showWhen(form.addRow(Form::tr("Type × count"), {types, makeLabel("×"), count(), reinterpret}),
                  [it, isImage] { return !it.isRegion() && !isImage(); });

    QLineEdit* first =
        form.text("first_element", Form::tr("First element"),
                  bindMember<std::string>(asKind<SubBufferSpec>(it.buffer), &SubBufferSpec::firstElement), "0");
    form.showWhen(form.addRow(Form::tr("First element"), {first, makeLabel(Form::tr("Count")), count()}),
                  [it] { return it.isRegion(); });
}

/// A row with a chooser, and the meaning of the choice beneath it.
void addExplainedRow(Form& form, const QString& label, QComboBox* chooser, std::function<const char*()> meaning) {
    QLabel* hint = makeLabel({}, LabelRole::Hint);
    hint->setObjectName(chooser->objectName() + "Meaning");
    form.onRefresh(hint, [hint, meaning = std::move(meaning)] { hint->setText(meaning()); });
    auto* cell = new QWidget;
    QVBoxLayout* column = makeColumn(cell, false);
    column->setSpacing(1);
    column->addWidget(chooser);
    column->addWidget(hint);
    QLabel* title = makeLabel(label);
    title->setFixedHeight(chooser->sizeHint().height());
    form.rows().addRow(title, cell);
}

void addImageRows(const Subject& it) {
    Form& form = it.form;
    const auto isImage = [it] { return it.spec().as<ImageSpec>() != nullptr; };
    const Locator<ImageSpec> image = asKind<ImageSpec>(it.buffer);
    const auto kind = [&form, image] { return kindOf(located(image, form.workspace().experiment())); };
    QComboBox* kinds = form.choice(
        "imageKind", Form::tr("Image kind"), qt(allNames<ImageKind>()),
        {[kind](const Experiment&) { return static_cast<int>(kind()); },
         [image](Experiment& experiment, int index) { setKind(image(experiment), static_cast<ImageKind>(index)); }});
    addExplainedRow(form, Form::tr("Kind"), kinds, [kind] { return meaningOf(kind()); });
    form.showWhen(kinds->parentWidget(), isImage);

    const auto side = [&](const char* key, const QString& label, Expr ImageSpec::*member, const QString& tip) {
        QLineEdit* field = form.text(key, label, bindMember<std::string>(image, member), label.toLower());
        field->setToolTip(tip);
        return field;
    };
    form.showWhen(
        form.addRow(
            Form::tr("Pixels"),
            {side("image/width", Form::tr("Width"), &ImageSpec::width, Form::tr("The width")), makeLabel("×"),
             side("image/height", Form::tr("Height"), &ImageSpec::height,
                  Form::tr("The height. A 1-D image has none.")),
             makeLabel("×"),
             side("image/depth", Form::tr("Depth"), &ImageSpec::depth, Form::tr("The depth of a 3-D image")),
             side("image/layers", Form::tr("Layers"), &ImageSpec::layers, Form::tr("How many images an array has"))}),
        isImage);

    const Locator<ImageFormat> format = memberOf(image, &ImageSpec::format);
    form.showWhen(form.addRow(Form::tr("Format"),
                              {form.choice("image/order", Form::tr("Channel order"), qt(allNames<ChannelOrder>()),
                                           bindMember<int>(format, &ImageFormat::order)),
                               form.choice("image/channel_type", Form::tr("Channel type"), qt(allNames<ChannelType>()),
                                           bindMember<int>(format, &ImageFormat::channelType))}),
                  isImage);
}

void addSvmRow(const Subject& it) {
    const Binding<int> binding{[it](const Experiment&) { return static_cast<int>(it.spec().svm); },
                               [it](Experiment& experiment, int index) {
                                   setSvm(experiment, it.buffer(experiment), static_cast<Svm>(index));
                               }};
    QComboBox* chooser = it.form.choice(
        "svm", Form::tr("Memory"),
        {Form::tr("buffer object"), Form::tr("coarse-grained SVM"), Form::tr("fine-grained SVM")}, binding);
    chooser->setToolTip(Form::tr("Shared virtual memory (SVM) has the same address on the host and on the device. It "
                                 "has no host pointer or host access flags."));
    addExplainedRow(it.form, Form::tr("Memory"), chooser, [it] { return meaningOf(it.spec().svm); });
    it.form.showWhen(chooser->parentWidget(),
                     [it] { return it.spec().svm != Svm::None || (!it.isRegion() && !it.spec().as<ImageSpec>()); });
}

/// A chooser for one group of flags, with the meaning of the choice beneath it.
template <class Group>
QComboBox* addFlagRow(const Subject& it, const char* key, const QString& label, int choices, Group MemoryFlags::*group,
                      std::function<const char*()> meaning) {
    QStringList options;
    for (int i = 0; i < choices; ++i) {
        MemoryFlags flags;
        flags.*group = static_cast<Group>(i);
        options.append(i == 0 ? Form::tr("no flag") : qt(joined(flags.names(), " | ")));
    }
    Binding<int> binding = bindMember<int>(it.member(&BufferSpec::flags), group);
    binding.set = [it, set = binding.set](Experiment& experiment, int index) {
        BufferSpec& spec = it.buffer(experiment);
        const bool tookPointer = spec.flags.takesHostPointer();
        set(experiment, index);
        if (!tookPointer && spec.flags.takesHostPointer())
            spec.upload = Via::Default; // the data now arrives with the buffer
        dropForbiddenChoices(experiment);
    };
    QComboBox* chooser = it.form.choice(key, label, options, binding);
    addExplainedRow(it.form, label, chooser, std::move(meaning));
    return chooser;
}

void addFlagRows(const Subject& it) {
    QComboBox* kernel = addFlagRow(it, "kernelAccess", Form::tr("Kernel access"), 4, &MemoryFlags::kernel,
                                   [it] { return meaningOf(it.spec().flags.kernel, it.isRegion()); });
    QComboBox* pointer = addFlagRow(it, "hostPointer", Form::tr("Host pointer"), 5, &MemoryFlags::pointer,
                                    [it] { return meaningOf(it.spec().flags.pointer); });
    QComboBox* host = addFlagRow(it, "hostAccess", Form::tr("Host access"), 4, &MemoryFlags::host,
                                 [it] { return meaningOf(it.spec().flags.host, it.isRegion()); });
    // A flag that the buffer cannot have is shown while a file has it, so that it can be removed.
    const auto isObject = [it] { return it.svmInForce() == Svm::None; };
    it.form.showWhen(kernel->parentWidget(),
                     [=] { return isObject() || !it.isRegion() || it.spec().flags.kernel != KernelAccess::Default; });
    it.form.showWhen(pointer->parentWidget(),
                     [=] { return (isObject() && !it.isRegion()) || it.spec().flags.pointer != HostPointer::None; });
    it.form.showWhen(host->parentWidget(), [=] { return isObject() || it.spec().flags.host != HostAccess::Default; });
    it.form.onRefresh(kernel, [it, kernel, host] {
        const MemoryFlags parent = it.parent() ? it.parent()->flags : MemoryFlags{};
        const QString reason = Form::tr("A sub-buffer cannot widen its parent's access.");
        for (int i = 0; i < kernel->count(); ++i) {
            const MemoryFlags flags{.kernel = static_cast<KernelAccess>(i), .host = static_cast<HostAccess>(i)};
            setOptionEnabled(kernel, i, !flags.widensKernelAccessOf(parent), reason);
            setOptionEnabled(host, i, !flags.widensHostAccessOf(parent), reason);
        }
    });
}

QComboBox* transferChooser(const Subject& it, const char* key, const QString& label, Via BufferSpec::*member,
                           Via direct) {
    const std::array ways{Via::Default, direct, Via::Map, Via::Pinned};
    const Binding<int> binding{
        [=](const Experiment&) { return static_cast<int>(std::ranges::find(ways, it.spec().*member) - ways.begin()); },
        [=](Experiment& experiment, int index) {
            it.buffer(experiment).*member = ways[static_cast<std::size_t>(index)];
        }};
    QComboBox* chooser = it.form.choice(
        key, label, {Form::tr("as needed"), qt(nameOf(direct)), qt(nameOf(Via::Map)), qt(nameOf(Via::Pinned))},
        binding);
    chooser->setToolTip(
        Form::tr("'pinned' keeps the host's array in a mapped ALLOC_HOST_PTR buffer, which a GPU moves fastest. Where "
                 "a host-access flag forbids a transfer, the tool uses an untimed staging copy."));
    it.form.onRefresh(chooser, [=] {
        const MemoryFlags flags = it.flagsInForce();
        const bool allowed = direct == Via::Write ? flags.hostMayWrite() && !it.isRegion() : flags.hostMayRead();
        for (const int index : {1, 2, 3})
            setOptionEnabled(chooser, index, allowed,
                             direct == Via::Write && it.isRegion()
                                 ? Form::tr("A sub-buffer is uploaded with its parent.")
                                 : Form::tr("%1 forbids it.").arg(qt(nameOf(flags.host))));
    });
    return chooser;
}

/// For a buffer of structs, the fill and the expectation are those of the chosen field.
void addValueRows(const Subject& it) {
    auto* chooser = new QComboBox;
    chooser->setObjectName("field");
    chooser->setAccessibleName(Form::tr("Field"));
    const Locator<StructArraySpec> structs = asKind<StructArraySpec>(it.buffer);
    const auto record = [it, structs] {
        const Target target = it.form.workspace().checker().target();
        const RecordType* found = findRecord(target.records, located(structs, it.form.workspace().experiment()).record);
        return found ? *found : RecordType{};
    };
    it.form.showWhen(it.form.addRow(Form::tr("Field"), {chooser}), [record] { return !record().fields.empty(); });
    const auto fieldIn = [structs, chooser](Experiment& experiment) {
        return findNamed(structs(experiment).fields, chooser->currentData().toString().toStdString());
    };
    it.form.onRefresh(chooser, [=] {
        const QVariant chosen = chooser->currentData();
        if (chooser->view()->isVisible())
            return;
        chooser->clear();
        chooser->addItem(Form::tr("all that have no values of their own"));
        for (const RecordField& field : record().fields)
            chooser->addItem(qt(field.name + ": " + field.type.name()), qt(field.name));
        chooser->setCurrentIndex(
            findNamed(located(structs, it.form.workspace().experiment()).fields, chosen.toString().toStdString())
                ? std::max(0, chooser->findData(chosen))
                : 0);
    });
    QObject::connect(chooser, &QComboBox::activated, &it.form, [=] {
        it.form.workspace().document().edit(Form::tr("Choose field"), [&](Experiment& experiment) {
            if (chooser->currentIndex() > 0 && !fieldIn(experiment))
                structs(experiment).fields.emplace_back(chooser->currentData().toString().toStdString(), FieldSpec{});
        });
        it.form.refresh();
    });
    const auto either = [it, fieldIn]<class T>(T FieldSpec::*ofField, T BufferSpec::*ofBuffer) -> Locator<T> {
        return [=](Experiment& experiment) -> T& {
            return fieldIn(experiment) ? fieldIn(experiment)->*ofField : it.buffer(experiment).*ofBuffer;
        };
    };
    addFillRow(it.form, either(&FieldSpec::fill, &BufferSpec::fill),
               [it] { return !it.isRegion() || it.spec().fill.kind != Values::Kind::None; });
    addExpectationRows(
        it.form, either(&FieldSpec::expect, &BufferSpec::expect), either(&FieldSpec::tolerance, &BufferSpec::tolerance),
        [] { return true; },
        [it, chooser] {
            const std::string field = chooser->currentData().toString().toStdString();
            return ExpectedSubject{it.spec().name + (field.empty() ? "" : "." + field),
                                   it.flagsInForce().kernel != KernelAccess::ReadOnly};
        });
}

void addCall(const Subject& it) {
    QLabel* call = makeLabel({}, LabelRole::Code);
    call->setObjectName("creationCall");
    it.form.rows().addRow(call);
    it.form.onRefresh(call, [it, call] {
        try {
            const Plan plan = planLayout(it.form.workspace().experiment(), it.form.workspace().checker().target());
            call->setText(qt(creationCall(plan, plan.buffers[*plan.findBuffer(it.spec().name)])));
        } catch (const Failure&) {
            call->setText(Form::tr("// The call is shown once the sizes are valid."));
        }
    });
}

} // namespace

void buildBufferForm(Form& form, const Locator<BufferSpec>& buffer) {
    const Subject it{form, buffer};
    addShapeRows(it);
    addImageRows(it);
    addValueRows(it);
    addSvmRow(it);
    addFlagRows(it);
    form.addRow(Form::tr("Upload"),
                {transferChooser(it, "upload", Form::tr("Upload"), &BufferSpec::upload, Via::Write),
                 makeLabel(Form::tr("Download")),
                 transferChooser(it, "download", Form::tr("Download"), &BufferSpec::download, Via::Read)});
    addCall(it);
}

} // namespace clwb::ui
