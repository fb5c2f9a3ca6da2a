// What the files that call oneDNN share.
#ifndef AD_NN_ONEDNN_H
#define AD_NN_ONEDNN_H

#include <dnnl.h>
#include <dnnl_debug.h>
#include <omp.h>

// Makes `call` unless the plan has already failed.
#define STEP(plan, call) ((plan)->status = (plan)->status == dnnl_success ? (call) : (plan)->status)

// oneDNN 3 made memory descriptors opaque.
#if DNNL_VERSION_MAJOR >= 3
typedef const_dnnl_memory_desc_t layout;
typedef dnnl_memory_desc_t owned_layout;
#define LAYOUT_OF(owned) (owned)
#define DESCRIBE_LAYOUT dnnl_memory_desc_create_with_tag
#define FREE_LAYOUT(owned) dnnl_memory_desc_destroy(owned)
#else
typedef const dnnl_memory_desc_t *layout;
typedef dnnl_memory_desc_t owned_layout;
#define LAYOUT_OF(owned) (&(owned))
#define DESCRIBE_LAYOUT dnnl_memory_desc_init_by_tag
#define FREE_LAYOUT(owned) (void)(owned)
#endif

// oneDNN takes its thread count from OpenMP, both when it plans and when it runs.
static inline int swap_thread_count(int threads) {
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    return before;
}

#endif
