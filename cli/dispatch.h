/* From the words of a command line to one call of a Command. */
#pragma once

/* Runs the command that the words name, reports its error, and gives the exit status. */
int dispatch(char **words);
