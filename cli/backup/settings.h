/*
 * The settings in a backup. Those that describe the library come into force in the home where it
 * is restored. The others name hosts, ports and perhaps another database, and are only offered.
 */
#pragma once

#include "cli/backup/store.h"

/* The text of fossick.conf, with what FOSSICK_ variables say of the library. */
char *backup_settings_text(void);

typedef struct {
    const char *text;                /* the backup's */
    int64_t limits[RETENTION_COUNT]; /* for the restored library */
    bool is_plain[RETENTION_COUNT];  /* the daemons here take it from fossick.conf alone */
} Transplant;

/* Before the load. `running` says whether daemons wait with the settings that `up` has read. */
bool transplant_begin(Transplant *transplant, Store *store, const char *text, bool running,
                      GError **error);

/* Within the load: records limits that purge no more than the backup's did, or this home's. */
bool transplant_hold(Transplant *transplant, Store *store, GError **error);

/* After the load: writes fossick.conf, and tells the user. A failure here loses no page. */
void transplant_finish(const Transplant *transplant, Store *store);
