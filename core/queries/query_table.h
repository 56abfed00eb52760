#pragma once

#include "core/queries/query.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h> // newer headers define CL_UNORM_INT24 and CL_DEPTH_STENCIL here

namespace clwb {

// Helpers for writing the tables of queries.

#define CLWB_SYMBOL(name, text)                                                                                        \
    Symbol {                                                                                                           \
        name, #name, text                                                                                              \
    }
#define CLWB_QUERY(name, type, needs, group, label, why, symbols)                                                      \
    Query {                                                                                                            \
        name, #name, Query::Type::type, needs, InfoGroup::group, label, why, symbols                                   \
    }

std::span<const Query> extensionQueries();

namespace symbols {

inline constexpr Symbol deviceTypes[] = {CLWB_SYMBOL(CL_DEVICE_TYPE_GPU, "GPU"), CLWB_SYMBOL(CL_DEVICE_TYPE_CPU, "CPU"),
                                         CLWB_SYMBOL(CL_DEVICE_TYPE_ACCELERATOR, "accelerator"),
                                         CLWB_SYMBOL(CL_DEVICE_TYPE_CUSTOM, "custom"),
                                         CLWB_SYMBOL(CL_DEVICE_TYPE_DEFAULT, "default")};
inline constexpr Symbol executionKinds[] = {CLWB_SYMBOL(CL_EXEC_KERNEL, "kernel"),
                                            CLWB_SYMBOL(CL_EXEC_NATIVE_KERNEL, "native kernel")};
inline constexpr Symbol cacheTypes[] = {CLWB_SYMBOL(CL_NONE, "none"),
                                        CLWB_SYMBOL(CL_READ_ONLY_CACHE, "read only cache"),
                                        CLWB_SYMBOL(CL_READ_WRITE_CACHE, "read write cache")};
inline constexpr Symbol localTypes[] = {CLWB_SYMBOL(CL_NONE, "none"), CLWB_SYMBOL(CL_LOCAL, "local"),
                                        CLWB_SYMBOL(CL_GLOBAL, "global")};
inline constexpr Symbol svmKinds[] = {CLWB_SYMBOL(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse grain buffer"),
                                      CLWB_SYMBOL(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine grain buffer"),
                                      CLWB_SYMBOL(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "fine grain system"),
                                      CLWB_SYMBOL(CL_DEVICE_SVM_ATOMICS, "atomics")};
inline constexpr Symbol fpConfig[] = {
    CLWB_SYMBOL(CL_FP_DENORM, "denorm"),
    CLWB_SYMBOL(CL_FP_INF_NAN, "inf nan"),
    CLWB_SYMBOL(CL_FP_ROUND_TO_NEAREST, "round to nearest"),
    CLWB_SYMBOL(CL_FP_ROUND_TO_ZERO, "round to zero"),
    CLWB_SYMBOL(CL_FP_ROUND_TO_INF, "round to inf"),
    CLWB_SYMBOL(CL_FP_FMA, "fma"),
    CLWB_SYMBOL(CL_FP_SOFT_FLOAT, "soft float"),
    CLWB_SYMBOL(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "correctly rounded divide sqrt")};
inline constexpr Symbol atomics[] = {CLWB_SYMBOL(CL_DEVICE_ATOMIC_ORDER_RELAXED, "order relaxed"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "order acq rel"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "order seq cst"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "scope work item"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "scope work group"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_DEVICE, "scope device"),
                                     CLWB_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "scope all devices")};
inline constexpr Symbol queueProperties[] = {CLWB_SYMBOL(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out-of-order"),
                                             CLWB_SYMBOL(CL_QUEUE_PROFILING_ENABLE, "profiling"),
                                             CLWB_SYMBOL(CL_QUEUE_ON_DEVICE, "on device"),
                                             CLWB_SYMBOL(CL_QUEUE_ON_DEVICE_DEFAULT, "on device default")};
inline constexpr Symbol deviceEnqueue[] = {CLWB_SYMBOL(CL_DEVICE_QUEUE_SUPPORTED, "supported"),
                                           CLWB_SYMBOL(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, "replaceable default")};
inline constexpr Symbol partitions[] = {CLWB_SYMBOL(CL_DEVICE_PARTITION_EQUALLY, "equally"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_BY_COUNTS, "by counts"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "by affinity domain"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_EQUALLY_EXT, "equally"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_BY_COUNTS_EXT, "by counts"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_BY_NAMES_EXT, "by names"),
                                        CLWB_SYMBOL(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, "by affinity domain")};
inline constexpr Symbol affinities[] = {
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_NUMA, "numa"),
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "l4 cache"),
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "l3 cache"),
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "l2 cache"),
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "l1 cache"),
    CLWB_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "next partitionable")};
inline constexpr Symbol oldAffinities[] = {CLWB_SYMBOL(CL_AFFINITY_DOMAIN_L1_CACHE_EXT, "l1 cache"),
                                           CLWB_SYMBOL(CL_AFFINITY_DOMAIN_L2_CACHE_EXT, "l2 cache"),
                                           CLWB_SYMBOL(CL_AFFINITY_DOMAIN_L3_CACHE_EXT, "l3 cache"),
                                           CLWB_SYMBOL(CL_AFFINITY_DOMAIN_L4_CACHE_EXT, "l4 cache"),
                                           CLWB_SYMBOL(CL_AFFINITY_DOMAIN_NUMA_EXT, "numa"),
                                           CLWB_SYMBOL(CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT, "next fissionable")};
inline constexpr Symbol memoryHandles[] = {
    CLWB_SYMBOL(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, "opaque fd"),
    CLWB_SYMBOL(CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, "dma buf"),
    CLWB_SYMBOL(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR, "opaque win32"),
    CLWB_SYMBOL(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR, "opaque win32 kmt")};
inline constexpr Symbol semaphoreHandles[] = {
    CLWB_SYMBOL(CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, "opaque fd"),
    CLWB_SYMBOL(CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, "sync fd"),
    CLWB_SYMBOL(CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR, "opaque win32"),
    CLWB_SYMBOL(CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR, "opaque win32 kmt")};
inline constexpr Symbol semaphoreTypes[] = {CLWB_SYMBOL(CL_SEMAPHORE_TYPE_BINARY_KHR, "binary")};
inline constexpr Symbol dotInputs[] = {
    CLWB_SYMBOL(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR, "4x8bit packed"),
    CLWB_SYMBOL(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR, "4x8bit")};
inline constexpr Symbol commandBuffers[] = {
    CLWB_SYMBOL(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR, "kernel printf"),
    CLWB_SYMBOL(CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR, "device side enqueue"),
    CLWB_SYMBOL(CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR, "simultaneous use"),
    CLWB_SYMBOL(CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR, "out of order")};
inline constexpr Symbol mutableLaunch[] = {CLWB_SYMBOL(CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, "global offset"),
                                           CLWB_SYMBOL(CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, "global size"),
                                           CLWB_SYMBOL(CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, "local size"),
                                           CLWB_SYMBOL(CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, "arguments"),
                                           CLWB_SYMBOL(CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, "exec info")};
inline constexpr Symbol intelFeatures[] = {CLWB_SYMBOL(CL_DEVICE_FEATURE_FLAG_DP4A_INTEL, "dp4a"),
                                           CLWB_SYMBOL(CL_DEVICE_FEATURE_FLAG_DPAS_INTEL, "dpas")};
inline constexpr Symbol unifiedMemory[] = {
    CLWB_SYMBOL(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, "access"),
    CLWB_SYMBOL(CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, "atomic access"),
    CLWB_SYMBOL(CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL, "concurrent access"),
    CLWB_SYMBOL(CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL, "concurrent atomic access")};
inline constexpr Symbol armScheduling[] = {
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM, "kernel batching"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM, "workgroup batch size"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM, "workgroup batch size modifier"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM, "deferred flush"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM, "register allocation"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM, "warp throttling"),
    CLWB_SYMBOL(CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM, "compute unit batch queue size")};
inline constexpr Symbol armTermination[] = {CLWB_SYMBOL(CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM, "success"),
                                            CLWB_SYMBOL(CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM, "failure"),
                                            CLWB_SYMBOL(CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM, "query")};
inline constexpr Symbol contextKeys[] = {CLWB_SYMBOL(CL_CONTEXT_PLATFORM, "platform"),
                                         CLWB_SYMBOL(CL_CONTEXT_INTEROP_USER_SYNC, "interop user sync")};
inline constexpr Symbol queueKeys[] = {CLWB_SYMBOL(CL_QUEUE_PROPERTIES, "properties"),
                                       CLWB_SYMBOL(CL_QUEUE_SIZE, "size")};
inline constexpr Symbol memoryTypes[] = {CLWB_SYMBOL(CL_MEM_OBJECT_BUFFER, "buffer"),
                                         CLWB_SYMBOL(CL_MEM_OBJECT_IMAGE1D, "1-D image"),
                                         CLWB_SYMBOL(CL_MEM_OBJECT_IMAGE1D_ARRAY, "array of 1-D images"),
                                         CLWB_SYMBOL(CL_MEM_OBJECT_IMAGE2D, "2-D image"),
                                         CLWB_SYMBOL(CL_MEM_OBJECT_IMAGE2D_ARRAY, "array of 2-D images"),
                                         CLWB_SYMBOL(CL_MEM_OBJECT_IMAGE3D, "3-D image")};
inline constexpr Symbol memoryFlags[] = {CLWB_SYMBOL(CL_MEM_READ_WRITE, "READ_WRITE"),
                                         CLWB_SYMBOL(CL_MEM_WRITE_ONLY, "WRITE_ONLY"),
                                         CLWB_SYMBOL(CL_MEM_READ_ONLY, "READ_ONLY"),
                                         CLWB_SYMBOL(CL_MEM_USE_HOST_PTR, "USE_HOST_PTR"),
                                         CLWB_SYMBOL(CL_MEM_ALLOC_HOST_PTR, "ALLOC_HOST_PTR"),
                                         CLWB_SYMBOL(CL_MEM_COPY_HOST_PTR, "COPY_HOST_PTR"),
                                         CLWB_SYMBOL(CL_MEM_HOST_WRITE_ONLY, "HOST_WRITE_ONLY"),
                                         CLWB_SYMBOL(CL_MEM_HOST_READ_ONLY, "HOST_READ_ONLY"),
                                         CLWB_SYMBOL(CL_MEM_HOST_NO_ACCESS, "HOST_NO_ACCESS")};
inline constexpr Symbol channelOrders[] = {CLWB_SYMBOL(CL_R, "R"),
                                           CLWB_SYMBOL(CL_A, "A"),
                                           CLWB_SYMBOL(CL_RG, "RG"),
                                           CLWB_SYMBOL(CL_RA, "RA"),
                                           CLWB_SYMBOL(CL_RGB, "RGB"),
                                           CLWB_SYMBOL(CL_RGBA, "RGBA"),
                                           CLWB_SYMBOL(CL_BGRA, "BGRA"),
                                           CLWB_SYMBOL(CL_ARGB, "ARGB"),
                                           CLWB_SYMBOL(CL_ABGR, "ABGR"),
                                           CLWB_SYMBOL(CL_INTENSITY, "INTENSITY"),
                                           CLWB_SYMBOL(CL_LUMINANCE, "LUMINANCE"),
                                           CLWB_SYMBOL(CL_Rx, "Rx"),
                                           CLWB_SYMBOL(CL_RGx, "RGx"),
                                           CLWB_SYMBOL(CL_RGBx, "RGBx"),
                                           CLWB_SYMBOL(CL_DEPTH, "DEPTH"),
                                           CLWB_SYMBOL(CL_sRGB, "sRGB"),
                                           CLWB_SYMBOL(CL_sRGBx, "sRGBx"),
                                           CLWB_SYMBOL(CL_sRGBA, "sRGBA"),
                                           CLWB_SYMBOL(CL_sBGRA, "sBGRA")};
inline constexpr Symbol channelTypes[] = {CLWB_SYMBOL(CL_SNORM_INT8, "SNORM_INT8"),
                                          CLWB_SYMBOL(CL_SNORM_INT16, "SNORM_INT16"),
                                          CLWB_SYMBOL(CL_UNORM_INT8, "UNORM_INT8"),
                                          CLWB_SYMBOL(CL_UNORM_INT16, "UNORM_INT16"),
                                          CLWB_SYMBOL(CL_UNORM_INT24, "UNORM_INT24"),
                                          CLWB_SYMBOL(CL_UNORM_SHORT_565, "UNORM_SHORT_565"),
                                          CLWB_SYMBOL(CL_UNORM_SHORT_555, "UNORM_SHORT_555"),
                                          CLWB_SYMBOL(CL_UNORM_INT_101010, "UNORM_INT_101010"),
                                          CLWB_SYMBOL(CL_UNORM_INT_101010_2, "UNORM_INT_101010_2"),
                                          CLWB_SYMBOL(CL_SIGNED_INT8, "SIGNED_INT8"),
                                          CLWB_SYMBOL(CL_SIGNED_INT16, "SIGNED_INT16"),
                                          CLWB_SYMBOL(CL_SIGNED_INT32, "SIGNED_INT32"),
                                          CLWB_SYMBOL(CL_UNSIGNED_INT8, "UNSIGNED_INT8"),
                                          CLWB_SYMBOL(CL_UNSIGNED_INT16, "UNSIGNED_INT16"),
                                          CLWB_SYMBOL(CL_UNSIGNED_INT32, "UNSIGNED_INT32"),
                                          CLWB_SYMBOL(CL_HALF_FLOAT, "HALF_FLOAT"),
                                          CLWB_SYMBOL(CL_FLOAT, "FLOAT")};
inline constexpr Symbol dotKinds[] = {{0, "signed", "signed"},
                                      {1, "unsigned", "unsigned"},
                                      {2, "mixed", "mixed"},
                                      {3, "saturating_signed", "saturating signed"},
                                      {4, "saturating_unsigned", "saturating unsigned"},
                                      {5, "saturating_mixed", "saturating mixed"}};

} // namespace symbols

} // namespace clwb
