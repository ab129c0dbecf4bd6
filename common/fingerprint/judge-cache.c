#include "common/fingerprint/judge-cache.h"

#include "common/daemon/peers.h"

static Judge *load(const JudgeCache *cache, const FingerprintSet *set, GError **error)
{
    g_autoptr(GError) damage = NULL;
    Judge *judge = judge_new(set, cache->survives_damage ? &damage : error);

    if (!damage)
        return judge;
    g_warning("space %u: %s", set->space, damage->message);
    return judge_new(&(FingerprintSet){ .round = set->round }, error);
}

Judge *judge_cache_get(JudgeCache *cache, Id space, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);

    if (!cache->by_space)
        cache->by_space = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)judge_unref);

    Judge *judge = g_hash_table_lookup(cache->by_space, GUINT_TO_POINTER(space));
    FingerprintArgs args = { space, judge ? judge_round(judge) : 0, !cache->strict, cache->strict };
    g_auto(FingerprintReply) reply = { 0 };

    if (!rpc_call(peer_crawl(), crawl_fingerprints_1, &args, &reply, error))
        return NULL;
    if (!judge || reply.set.round != args.known) {
        judge = load(cache, &reply.set, error);
        if (!judge)
            return NULL;
        g_hash_table_insert(cache->by_space, GUINT_TO_POINTER(space), judge);
    }
    return judge_ref(judge);
}

void judge_cache_clear(JudgeCache *cache)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);

    g_clear_pointer(&cache->by_space, g_hash_table_unref);
}
