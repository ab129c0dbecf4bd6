/* Wins a fair share of the sites that have links, fills their queues, and gives them back. */
#pragma once

#include "ferretd/pipeline/ferret.h"

typedef struct Intake Intake;

Intake *intake_start(Ferret *ferret);
void intake_stop(Intake *intake);
