#include "app/layer/objects.h"

namespace clwb::capturing {
namespace {

constexpr char sharedWithOpenGl[] = "memory that is shared with OpenGL";
constexpr char sharedWithEgl[] = "memory that is shared with EGL";
constexpr char aPipe[] = "a pipe";

template <auto call, const char* obstacle, class Handle, class... Arguments>
Handle createObject(Arguments... arguments) {
    const Handle handle = (driver.*call)(arguments...);
    if (handle)
        guarded([&] {
            auto object = std::make_shared<HeldObject>();
            object->handle = handle;
            object->isSampler = std::is_same_v<Handle, cl_sampler>;
            object->obstacle = obstacle;
            known<HeldObject>().set(handle, std::move(object));
        });
    return handle;
}

template <const char* obstacle, auto... creators>
void hookCreators(cl_icd_dispatch& calls) {
    ((calls.*creators = createObject<creators, obstacle>), ...);
}

template <auto call, class Handle>
cl_int retainObject(Handle handle) {
    if (const auto object = known<HeldObject>().find(handle))
        ++object->references;
    return (driver.*call)(handle);
}

template <auto call, class Handle>
cl_int releaseObject(Handle handle) {
    if (const auto object = known<HeldObject>().find(handle); object && --object->references == 0)
        known<HeldObject>().erase(handle);
    return (driver.*call)(handle);
}

} // namespace

void hookObjects(cl_icd_dispatch& calls) {
    using Calls = cl_icd_dispatch;
    hookCreators<nullptr, &Calls::clCreateBuffer, &Calls::clCreateBufferWithProperties, &Calls::clCreateSubBuffer,
                 &Calls::clCreateImage, &Calls::clCreateImage2D, &Calls::clCreateImage3D,
                 &Calls::clCreateImageWithProperties, &Calls::clCreateSampler, &Calls::clCreateSamplerWithProperties>(
        calls);
    hookCreators<sharedWithOpenGl, &Calls::clCreateFromGLBuffer, &Calls::clCreateFromGLTexture,
                 &Calls::clCreateFromGLTexture2D, &Calls::clCreateFromGLTexture3D, &Calls::clCreateFromGLRenderbuffer>(
        calls);
    hookCreators<sharedWithEgl, &Calls::clCreateFromEGLImageKHR>(calls);
    hookCreators<aPipe, &Calls::clCreatePipe>(calls);
    calls.clRetainMemObject = retainObject<&Calls::clRetainMemObject>;
    calls.clReleaseMemObject = releaseObject<&Calls::clReleaseMemObject>;
    calls.clRetainSampler = retainObject<&Calls::clRetainSampler>;
    calls.clReleaseSampler = releaseObject<&Calls::clReleaseSampler>;
}

} // namespace clwb::capturing
