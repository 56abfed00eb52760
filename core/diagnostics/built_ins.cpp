#include "core/diagnostics/built_ins.h"

#include "core/base/text.h"

namespace clwb {
namespace {

struct BuiltInFamily {
    std::string_view names; ///< separated by spaces; a final * stands for any ending
    BuiltInNeeds needs;
};

/// The first family that has a name decides.
constexpr BuiltInFamily builtInFamilies[] = {
    {"printf popcount", {"1.2"}},
    {"work_group_all work_group_any work_group_broadcast work_group_reduce_* work_group_scan_*",
     {"2.0", "__opencl_c_work_group_collective_functions"}},
    {"to_global to_local to_private get_fence", {"2.0", "__opencl_c_generic_address_space"}},
    {"read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe get_pipe_* "
     "reserve_id_t",
     {"2.0", "__opencl_c_pipes"}},
    {"enqueue_kernel enqueue_marker get_default_queue ndrange_* queue_t clk_event_t CLK_ENQUEUE_FLAGS_*",
     {"2.0", "__opencl_c_device_enqueue"}},
    {"atomic_load atomic_store atomic_exchange atomic_compare_exchange_strong atomic_compare_exchange_weak "
     "atomic_fetch_add atomic_fetch_sub atomic_fetch_or atomic_fetch_xor atomic_fetch_and atomic_fetch_min "
     "atomic_fetch_max memory_order_seq_cst",
     {"2.0", "__opencl_c_atomic_order_seq_cst"}},
    {"atomic_long atomic_ulong atomic_double", {"2.0", "", "cl_khr_int64_extended_atomics"}},
    {"atomic_int atomic_uint atomic_float atomic_flag* atomic_init atomic_work_item_fence atomic_load_explicit "
     "atomic_store_explicit atomic_exchange_explicit atomic_compare_exchange_* atomic_fetch_* memory_order* "
     "memory_scope* ATOMIC_VAR_INIT work_group_barrier get_global_linear_id get_local_linear_id "
     "get_enqueued_local_size ctz",
     {"2.0"}},
    {"intel_sub_group_*", {"", "", "cl_intel_subgroups"}},
    {"sub_group_shuffle_up sub_group_shuffle_down", {"2.0", "", "cl_khr_subgroup_shuffle_relative"}},
    {"sub_group_shuffle sub_group_shuffle_xor", {"2.0", "", "cl_khr_subgroup_shuffle"}},
    {"sub_group_ballot* sub_group_inverse_ballot sub_group_broadcast_first sub_group_non_uniform_broadcast",
     {"2.0", "", "cl_khr_subgroup_ballot"}},
    {"sub_group_elect sub_group_non_uniform_all* sub_group_non_uniform_any",
     {"2.0", "", "cl_khr_subgroup_non_uniform_vote"}},
    {"sub_group_non_uniform_*", {"2.0", "", "cl_khr_subgroup_non_uniform_arithmetic"}},
    {"sub_group_rotate sub_group_clustered_rotate", {"2.0", "", "cl_khr_subgroup_rotate"}},
    {"sub_group_clustered_*", {"2.0", "", "cl_khr_subgroup_clustered_reduce"}},
    {"sub_group_all sub_group_any sub_group_barrier sub_group_broadcast sub_group_reduce_* sub_group_scan_* "
     "get_sub_group_* get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups",
     {"2.0", "", "cl_khr_subgroups"}},
    {"bitfield_insert bitfield_extract_* bit_reverse", {"", "", "cl_khr_extended_bit_ops"}},
    {"dot_acc_sat* dot_4x8packed_*", {"", "", "cl_khr_integer_dot_product"}},
    {"async_work_group_copy_2D2D async_work_group_copy_3D3D", {"", "", "cl_khr_extended_async_copies"}},
    {"convert_half* read_imageh write_imageh", {"", "", "cl_khr_fp16"}},
    {"convert_double*", {"", "", "cl_khr_fp64"}},
    {"amd_bitalign amd_bytealign amd_pack amd_unpack* amd_lerp amd_sad*", {"", "", "cl_amd_media_ops"}},
    {"amd_bfe amd_bfm amd_max3 amd_min3 amd_median3", {"", "", "cl_amd_media_ops2"}},
};

} // namespace

const BuiltInNeeds* needsOfBuiltIn(std::string_view name) {
    for (const BuiltInFamily& family : builtInFamilies)
        for (const std::string& pattern : splitWords(family.names))
            if (pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern)
                return &family.needs;
    return nullptr;
}

} // namespace clwb
