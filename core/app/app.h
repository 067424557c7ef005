/* The program that every firmware entry starts. */
#pragma once

#include "core/app/board.h"
#include "core/app/firmware.h"
#include "core/report/report.h"

/* Reads the options and cases, runs, reports, and does what finish= says. memory_open() comes first. */
enum outcome app_main(const struct firmware *firmware, const struct board *board);
