#include "app/layer/failed_calls.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace clwb::capturing {
namespace {

cl_icd_dispatch hooked;

struct CallName {
    std::array<char, 48> text{};

    template <std::size_t length>
    constexpr CallName(const char (&name)[length]) {
        std::copy_n(name, length, text.begin());
    }
};

void listFailure(const char* call, cl_int error) {
    guarded([&] {
        const NoteId name = noteOfName(call);
        if (LogEntry* entry = captureLog().add(EntryKind::FailedCall)) {
            entry->name = name;
            entry->error = error;
            Log::publish(*entry, EntryState::Refused);
        }
    });
}

template <auto call, CallName name, class Answer, class... Arguments>
Answer callAndList(Arguments... given) {
    cl_int error = CL_SUCCESS;
    Answer answer{};
    if constexpr (std::is_same_v<Answer, cl_int>) {
        error = answer = (hooked.*call)(given...);
    } else {
        std::tuple arguments(given...);
        cl_int* wanted = std::exchange(std::get<sizeof...(given) - 1>(arguments), &error);
        answer = std::apply(hooked.*call, arguments);
        if (wanted)
            *wanted = error;
    }
    if (error != CL_SUCCESS)
        listFailure(name.text.data(), error);
    return answer;
}

} // namespace

cl_icd_dispatch withFailuresListed(const cl_icd_dispatch& hooks) {
    hooked = hooks;
    cl_icd_dispatch calls{};
#define CLWB_LISTED(call) calls.call = callAndList<&cl_icd_dispatch::call, #call>
    CLWB_LISTED(clBuildProgram);
    CLWB_LISTED(clCloneKernel);
    CLWB_LISTED(clCompileProgram);
    CLWB_LISTED(clCreateBuffer);
    CLWB_LISTED(clCreateBufferWithProperties);
    CLWB_LISTED(clCreateCommandQueue);
    CLWB_LISTED(clCreateCommandQueueWithProperties);
    CLWB_LISTED(clCreateContext);
    CLWB_LISTED(clCreateContextFromType);
    CLWB_LISTED(clCreateEventFromEGLSyncKHR);
    CLWB_LISTED(clCreateEventFromGLsyncKHR);
    CLWB_LISTED(clCreateFromEGLImageKHR);
    CLWB_LISTED(clCreateFromGLBuffer);
    CLWB_LISTED(clCreateFromGLRenderbuffer);
    CLWB_LISTED(clCreateFromGLTexture);
    CLWB_LISTED(clCreateFromGLTexture2D);
    CLWB_LISTED(clCreateFromGLTexture3D);
    CLWB_LISTED(clCreateImage);
    CLWB_LISTED(clCreateImage2D);
    CLWB_LISTED(clCreateImage3D);
    CLWB_LISTED(clCreateImageWithProperties);
    CLWB_LISTED(clCreateKernel);
    CLWB_LISTED(clCreateKernelsInProgram);
    CLWB_LISTED(clCreatePipe);
    CLWB_LISTED(clCreateProgramWithBinary);
    CLWB_LISTED(clCreateProgramWithBuiltInKernels);
    CLWB_LISTED(clCreateProgramWithIL);
    CLWB_LISTED(clCreateProgramWithSource);
    CLWB_LISTED(clCreateSampler);
    CLWB_LISTED(clCreateSamplerWithProperties);
    CLWB_LISTED(clCreateSubBuffer);
    CLWB_LISTED(clCreateSubDevices);
    CLWB_LISTED(clCreateUserEvent);
    CLWB_LISTED(clEnqueueAcquireEGLObjectsKHR);
    CLWB_LISTED(clEnqueueAcquireGLObjects);
    CLWB_LISTED(clEnqueueBarrier);
    CLWB_LISTED(clEnqueueBarrierWithWaitList);
    CLWB_LISTED(clEnqueueCopyBuffer);
    CLWB_LISTED(clEnqueueCopyBufferRect);
    CLWB_LISTED(clEnqueueCopyBufferToImage);
    CLWB_LISTED(clEnqueueCopyImage);
    CLWB_LISTED(clEnqueueCopyImageToBuffer);
    CLWB_LISTED(clEnqueueFillBuffer);
    CLWB_LISTED(clEnqueueFillImage);
    CLWB_LISTED(clEnqueueMapBuffer);
    CLWB_LISTED(clEnqueueMapImage);
    CLWB_LISTED(clEnqueueMarker);
    CLWB_LISTED(clEnqueueMarkerWithWaitList);
    CLWB_LISTED(clEnqueueMigrateMemObjects);
    CLWB_LISTED(clEnqueueNDRangeKernel);
    CLWB_LISTED(clEnqueueNativeKernel);
    CLWB_LISTED(clEnqueueReadBuffer);
    CLWB_LISTED(clEnqueueReadBufferRect);
    CLWB_LISTED(clEnqueueReadImage);
    CLWB_LISTED(clEnqueueReleaseEGLObjectsKHR);
    CLWB_LISTED(clEnqueueReleaseGLObjects);
    CLWB_LISTED(clEnqueueSVMFree);
    CLWB_LISTED(clEnqueueSVMMap);
    CLWB_LISTED(clEnqueueSVMMemFill);
    CLWB_LISTED(clEnqueueSVMMemcpy);
    CLWB_LISTED(clEnqueueSVMMigrateMem);
    CLWB_LISTED(clEnqueueSVMUnmap);
    CLWB_LISTED(clEnqueueTask);
    CLWB_LISTED(clEnqueueUnmapMemObject);
    CLWB_LISTED(clEnqueueWaitForEvents);
    CLWB_LISTED(clEnqueueWriteBuffer);
    CLWB_LISTED(clEnqueueWriteBufferRect);
    CLWB_LISTED(clEnqueueWriteImage);
    CLWB_LISTED(clFinish);
    CLWB_LISTED(clFlush);
    CLWB_LISTED(clGetCommandQueueInfo);
    CLWB_LISTED(clGetContextInfo);
    CLWB_LISTED(clGetDeviceAndHostTimer);
    CLWB_LISTED(clGetDeviceIDs);
    CLWB_LISTED(clGetDeviceInfo);
    CLWB_LISTED(clGetEventInfo);
    CLWB_LISTED(clGetEventProfilingInfo);
    CLWB_LISTED(clGetGLObjectInfo);
    CLWB_LISTED(clGetGLTextureInfo);
    CLWB_LISTED(clGetHostTimer);
    CLWB_LISTED(clGetImageInfo);
    CLWB_LISTED(clGetKernelArgInfo);
    CLWB_LISTED(clGetKernelInfo);
    CLWB_LISTED(clGetKernelSubGroupInfo);
    CLWB_LISTED(clGetKernelSubGroupInfoKHR);
    CLWB_LISTED(clGetKernelWorkGroupInfo);
    CLWB_LISTED(clGetMemObjectInfo);
    CLWB_LISTED(clGetPipeInfo);
    CLWB_LISTED(clGetPlatformInfo);
    CLWB_LISTED(clGetProgramBuildInfo);
    CLWB_LISTED(clGetProgramInfo);
    CLWB_LISTED(clGetSamplerInfo);
    CLWB_LISTED(clGetSupportedImageFormats);
    CLWB_LISTED(clLinkProgram);
    CLWB_LISTED(clReleaseCommandQueue);
    CLWB_LISTED(clReleaseContext);
    CLWB_LISTED(clReleaseDevice);
    CLWB_LISTED(clReleaseEvent);
    CLWB_LISTED(clReleaseKernel);
    CLWB_LISTED(clReleaseMemObject);
    CLWB_LISTED(clReleaseProgram);
    CLWB_LISTED(clReleaseSampler);
    CLWB_LISTED(clRetainCommandQueue);
    CLWB_LISTED(clRetainContext);
    CLWB_LISTED(clRetainDevice);
    CLWB_LISTED(clRetainEvent);
    CLWB_LISTED(clRetainKernel);
    CLWB_LISTED(clRetainMemObject);
    CLWB_LISTED(clRetainProgram);
    CLWB_LISTED(clRetainSampler);
    CLWB_LISTED(clSetCommandQueueProperty);
    CLWB_LISTED(clSetContextDestructorCallback);
    CLWB_LISTED(clSetDefaultDeviceCommandQueue);
    CLWB_LISTED(clSetEventCallback);
    CLWB_LISTED(clSetKernelArg);
    CLWB_LISTED(clSetKernelArgSVMPointer);
    CLWB_LISTED(clSetKernelExecInfo);
    CLWB_LISTED(clSetMemObjectDestructorCallback);
    CLWB_LISTED(clSetProgramReleaseCallback);
    CLWB_LISTED(clSetProgramSpecializationConstant);
    CLWB_LISTED(clSetUserEventStatus);
    CLWB_LISTED(clWaitForEvents);
#undef CLWB_LISTED
    return calls;
}

} // namespace clwb::capturing
