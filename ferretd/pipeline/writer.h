/* Sends results and the sites' news to the store, in batches. */
#pragma once

#include "ferretd/pipeline/ferret.h"

typedef struct ResultWriter ResultWriter;

ResultWriter *writer_start(Ferret *ferret);
void writer_stop(ResultWriter *writer);
