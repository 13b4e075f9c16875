/* waveforms/site.h: where in its workload an access comes from. */
#pragma once
#include <stdint.h>

/* The strings last as long as the workload. */
typedef struct {
    const char *method; /* NULL outside managed code */
    const char *file;   /* NULL where unknown */
    uint32_t line;
} site_t;

typedef struct {
    site_t (*describe)(void *context, uint32_t site);
    void *context;
} site_namer_t;
