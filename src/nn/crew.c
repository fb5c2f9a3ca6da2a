#include "nn/crew.h"

#include "core/error.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Long enough to bridge the gap between two rounds, so that a busy crew never pays for waking.
static const double PATIENCE_S = 200e-6;

struct ad_crew {
    ad_crew_job *job;
    void *context;
    sem_t offered, finished; // one post for each job
    atomic_int next_job, next_worker;
    bool closing;
    int helper_count;
    pthread_t helpers[AD_CREW_LIMIT];
};

static void await(sem_t *semaphore) {
    const double give_up_s = omp_get_wtime() + PATIENCE_S;
    while (omp_get_wtime() < give_up_s) {
        if (sem_trywait(semaphore) == 0) {
            return;
        }
    }
    while (sem_wait(semaphore) != 0) { // interrupted by a signal
    }
}

static void run_next_job(ad_crew *crew, int worker) {
    crew->job(crew->context, crew->next_job++, worker);
    sem_post(&crew->finished);
}

static void *help(void *argument) {
    ad_crew *crew = argument;
    const int worker = ++crew->next_worker;
    for (await(&crew->offered); !crew->closing; await(&crew->offered)) {
        run_next_job(crew, worker);
    }
    return nullptr;
}

ad_status ad_crew_create(int size, ad_crew **created, ad_error *error) {
    ad_crew *crew = calloc(1, sizeof *crew);
    if (!crew) {
        return AD_OUT_OF_MEMORY(error);
    }
    sem_init(&crew->offered, 0, 0);
    sem_init(&crew->finished, 0, 0);
    for (; crew->helper_count < size - 1; crew->helper_count++) {
        const int failure = pthread_create(&crew->helpers[crew->helper_count], nullptr, help, crew);
        if (failure) {
            ad_crew_destroy(crew);
            return AD_FAIL(error, AD_FAILED, "cannot start a thread: %s", strerror(failure));
        }
    }
    *created = crew;
    return AD_OK;
}

void ad_crew_destroy(ad_crew *crew) {
    if (!crew) {
        return;
    }
    crew->closing = true;
    for (int i = 0; i < crew->helper_count; i++) {
        sem_post(&crew->offered);
    }
    for (int i = 0; i < crew->helper_count; i++) {
        pthread_join(crew->helpers[i], nullptr);
    }
    sem_destroy(&crew->offered);
    sem_destroy(&crew->finished);
    free(crew);
}

void ad_crew_run(ad_crew *crew, ad_crew_job *job, void *context, int count) {
    crew->job = job;
    crew->context = context;
    crew->next_job = 0;
    for (int i = 0; i < count; i++) {
        sem_post(&crew->offered);
    }
    while (sem_trywait(&crew->offered) == 0) {
        run_next_job(crew, 0);
    }
    for (int i = 0; i < count; i++) {
        await(&crew->finished);
    }
}
