/* How many ferrets share the sites. Each holds a lease while there is work, and counts those. */
#pragma once

#include "common/daemon/lease.h"

typedef struct {
    Leases *leases;
    uint64_t token; /* 0 unless it is a member */
    unsigned size;
    int64_t counted;
} Membership;

void membership_init(Membership *membership);
void membership_clear(Membership *membership);

/* Joins if need be, and keeps `size` fresh. */
bool membership_join(Membership *membership, GError **error);
bool membership_leave(Membership *membership, GError **error);
