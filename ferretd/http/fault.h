/* Whose fault it is that a request brought no answer of the site. */
#pragma once

#include "ferretd/http/transfer.h"

/* Sets `fault` and `problem`, where there is one. */
void fault_find(const Transfer *transfer, Response *response);
