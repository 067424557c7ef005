/* The frequency of the time-stamp counter. */
#pragma once

#include <stdint.h>

/* Asks the CPU, or else times the firmware's sleep. */
uint64_t tsc_find_hz(void (*sleep)(uint32_t milliseconds));
