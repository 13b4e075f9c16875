/* hw/engine.h: how a transfer is carried out. Both ways give the same data and the same counts. */
#pragma once

typedef enum {
    ENGINE_FAST, /* whole accesses at once */
    ENGINE_PIN,  /* the controller and the chips, cycle by cycle */
} engine_t;
